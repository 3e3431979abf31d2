package roads

import "slices"

// cut makes the links. same gives the vertex that stands for each.
func (b *builder) cut(same []int32, restrictions []Restriction) {
	const junction = 2
	uses, courses := make([]uint8, len(same)), make([]int32, len(b.lines)) // courses: by line, its distinct vertices

	marks := map[int][]Mark{} // by line, each at the vertex that stands for its own
	b.inOrder(len(b.lines), func(k int) {
		for _, m := range b.lines[k].Marks {
			m.At = same[b.starts[k]+m.At]
			marks[k], uses[m.At] = append(marks[k], m), junction
		}
		course := slices.Compact(same[b.starts[k]:b.starts[k+1]])
		if len(course) < 2 || b.lines[k].Forward+b.lines[k].Backward == 0 {
			return
		}
		for at, vertex := range course {
			uses[vertex] = min(uses[vertex]+1, junction)
			if at >= 2 && vertex == course[at-2] {
				uses[course[at-1]] = junction // the line doubles back on itself
			}
		}
		uses[course[0]], uses[course[len(course)-1]], courses[k] = junction, junction, int32(len(course))
	})
	for _, r := range restrictions {
		if vertex := b.vertexAt(r.Joint); vertex >= 0 && uses[vertex] > 0 {
			uses[vertex] = junction
		}
	}
	b.numbers = make([]int32, len(same))
	links, vertices := 0, 0
	b.inOrder(len(same), func(vertex int) {
		if uses[vertex] == junction {
			b.junctions = append(b.junctions, int32(vertex))
			b.numbers[vertex] = int32(len(b.junctions))
		}
	})
	b.inOrder(len(b.lines), func(k int) {
		for _, vertex := range same[b.starts[k]:][min(courses[k], 1):courses[k]] {
			links, vertices = links+int(uses[vertex]/junction), vertices+1
		}
	})
	b.links, b.shape = make([]link, 0, links), make([]int32, 0, links+vertices)
	b.inOrder(len(b.lines), func(k int) {
		course, from := same[b.starts[k]:][:courses[k]], 0
		like := b.linkLike(&b.lines[k])
		for to := 1; to < len(course); to++ {
			if uses[course[to]] == junction {
				b.addLink(like, course[from:to+1], marks[k])
				from = to
			}
		}
	})
}

// vertexAt returns the one that stands for a joint, or -1.
func (b *builder) vertexAt(joint int32) int32 {
	if joint < 0 || int(joint) >= len(b.firstOf) {
		return -1
	}
	return b.firstOf[joint] - 1
}

func (b *builder) junctionAt(joint int32) (junction int32, found bool) {
	if vertex := b.vertexAt(joint); vertex >= 0 {
		return b.numbers[vertex] - 1, b.numbers[vertex] > 0
	}
	return 0, false
}

// linkLike returns what all links of a line have in common.
func (b *builder) linkLike(line *Line) link {
	l, metres := link{access: line.Access, rank: line.Rank, isFerry: line.IsFerry}, 0.0
	for k := 1; k < len(line.Points) && line.Seconds > 0; k++ {
		metres += b.metres * b.Distance(line.Points[k-1], line.Points[k])
	}
	for side, kmh := range [2]float64{line.Forward, line.Backward} {
		if kmh > 0 && line.Seconds > 0 {
			kmh = min(max(3.6*metres/line.Seconds, leastSpeed), mostSpeed)
		}
		if kmh > 0 {
			l.pace[side] = 3600 * b.metres / b.scale / kmh
		}
	}
	return l
}

func (b *builder) addLink(l link, vertices []int32, marks []Mark) {
	first, last := vertices[0], vertices[len(vertices)-1]
	l.ends = [2]int32{b.numbers[first] - 1, b.numbers[last] - 1}
	l.first, l.straight = int32(len(b.shape)), len(vertices) == 2
	for _, m := range marks {
		if m.At == last {
			l.waits[0], l.gates[0] = int32(m.Forward*TimeScale), m.Access
		}
		if m.At == first {
			l.waits[1], l.gates[1] = int32(m.Backward*TimeScale), m.Access
		}
	}
	for k, vertex := range vertices {
		if k > 0 && b.isLong(&b.positions[vertices[k-1]], &b.positions[vertex]) && b.err == nil {
			b.addBetween(vertices[k-1], vertex)
		}
		b.shape = append(b.shape, vertex)
	}
	l.last = int32(len(b.shape) - 1)
	b.links = append(b.links, l)
}

func (b *builder) addBetween(from, to int32) {
	points := b.subdivide(b.points[from], b.points[to])
	if b.err = b.run.Err(); b.err == nil && len(b.points)>>20 != (len(b.points)+len(points))>>20 {
		b.err = checkSize(len(b.points)+len(points), 0)
	}
	for _, p := range points {
		b.shape = append(b.shape, int32(len(b.points)))
		b.points, b.positions = append(b.points, p), append(b.positions, b.InSpace(p))
	}
}

// mergeTwins makes one link of those that lie on each other. Many layers draw a two-way street as two one-way
// lines, and a stop on it can leave in both directions.
func (b *builder) mergeTwins() {
	heads, next := make([]int32, len(b.junctions)), make([]int32, len(b.links)) // chains of a link plus one
	b.inOrder(len(b.links), func(k int) {
		if l := &b.links[k]; l.straight {
			low := min(l.ends[0], l.ends[1])
			next[k], heads[low] = heads[low], int32(k+1)
		}
	})
	kept := make([]int32, len(b.junctions)) // by the higher end: the link last seen to it
	b.inOrder(len(heads), func(low int) {
		for k := heads[low]; k != 0; k = next[k-1] {
			l := &b.links[k-1]
			high := max(l.ends[0], l.ends[1])
			if kept[high] != 0 {
				if twin := &b.links[kept[high]-1]; min(twin.ends[0], twin.ends[1]) == int32(low) && l.covers(twin) {
					l.absorb(twin)
				}
			}
			kept[high] = k
		}
	})
	b.links = slices.DeleteFunc(b.links, func(l link) bool { return l.pace == [2]float64{} })
}

// covers reports whether one link can stand for both. The more open one must allow all that the other does.
func (l *link) covers(twin *link) bool {
	if twin.access < l.access {
		l, twin = twin, l
	}
	return l.access == twin.access || l.isTwoWay()
}

// absorb takes the quicker of the two in each direction. Of a public and a private twin, it keeps the public one.
func (l *link) absorb(twin *link) {
	if twin.access < l.access {
		l.pace, l.access = [2]float64{}, twin.access
	}
	for side, pace := range twin.pace {
		own := side
		if twin.ends != l.ends {
			own = 1 - side
		}
		if pace > 0 && twin.access == l.access && (l.pace[own] == 0 || pace < l.pace[own]) {
			l.pace[own], l.waits[own], l.gates[own] = pace, twin.waits[side], twin.gates[side]
		}
	}
	l.rank, l.isFerry = max(l.rank, twin.rank), l.isFerry && twin.isFerry
	twin.pace = [2]float64{}
}
