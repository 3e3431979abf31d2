package roads

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/paulmach/orb"

	"geotour/backend"
	"geotour/geo"
	"geotour/internal/fault"
	"geotour/internal/geodesy"
	"geotour/internal/memory"
)

const (
	// MaxVertices bounds the vertices of a network.
	MaxVertices = 50_000_000
	// mostSteps bounds the length and the time of all roads together, in steps.
	mostSteps      = 1e16
	bytesPerVertex = 100
	bytesPerLine   = 150
)

// network is the lines, cut into links at the junctions, which are the lines' ends and shared vertices.
type network struct {
	surface
	scale  float64 // steps in a metre, or in a unit of the plane
	metres float64 // in a unit of the plane; 1 for other metrics

	points    []orb.Point // by vertex
	positions []position
	junctions []int32 // the vertex of each
	links     []link
	shape     []int32   // the links' vertices
	along     []float64 // by shape: the steps from the start of its link
}

type link struct {
	ends        [2]int32   // junctions
	first, last int32      // in shape
	pace        [2]float64 // milliseconds a step, forward and backward; 0 if closed
	straight    bool       // it was one segment
}

func (n *network) lengthOf(l *link) geo.Cost { return rounded(n.along[l.last]) }

func rounded(steps float64) geo.Cost { return geo.Cost(steps + 0.5) }

// builder makes a network. Its steps do nothing once the run is cancelled or err is set.
type builder struct {
	*network
	run    *backend.Run
	lines  []Line
	starts []int32 // by line: its first vertex
	err    error
}

func newNetwork(r *backend.Run, lines []Line, options Options) (*network, error) {
	b := &builder{
		network: &network{surface: newSurface(geodesy.Metric(options.Metric)), scale: 1000, metres: 1},
		run:     r, lines: lines,
	}
	if err := b.place(); err != nil {
		return nil, err
	}
	if options.Metric == geo.Plane {
		const smallExtent, fineScale = 1000, 1e6
		b.metres = cmp.Or(options.PlaneUnit, 1)
		if bound := orb.MultiPoint(b.points).Bound(); geo.Plane.Distance(bound.Min, bound.Max) < smallExtent {
			b.scale = fineScale
		}
	}
	if slices.ContainsFunc(lines, func(line Line) bool { return line.Joints != nil }) {
		b.cut(b.joinByNumber())
	} else {
		b.cut(b.joinByPosition(options.Tolerance))
	}
	if err := cmp.Or(r.Err(), b.err); err != nil {
		return nil, err
	}
	if len(b.links) == 0 {
		return nil, fault.Input("the roads have no line that can be travelled")
	}
	b.mergeTwins()
	return b.network, b.measure()
}

func (b *builder) inOrder(n int, body func(k int)) {
	b.run.Among(1, n, 4096, func(_, lo, hi int) {
		for k := lo; k < hi && b.err == nil; k++ {
			body(k)
		}
	})
}

func checkSize(vertices, lines int) error {
	if vertices > MaxVertices {
		return fault.TooLarge("the roads have over %d vertices, which is the limit; clip them to the area of the stops",
			MaxVertices)
	}
	return memory.Check(fmt.Sprintf("a road network of %d vertices", vertices),
		uint64(bytesPerVertex*vertices+bytesPerLine*lines))
}

// place checks the lines and puts their vertices in space.
func (b *builder) place() error {
	count, numbered := 0, false
	b.starts = make([]int32, len(b.lines)+1)
	for k := range b.lines {
		count, numbered = count+len(b.lines[k].Points), numbered || b.lines[k].Joints != nil
		b.starts[k+1] = int32(count)
	}
	if err := checkSize(count, len(b.lines)); err != nil {
		return err
	}
	b.points, b.positions = make([]orb.Point, 0, count), make([]position, count)
	b.inOrder(len(b.lines), func(k int) {
		line := &b.lines[k]
		if err := b.check(line, numbered); err != nil {
			b.err = fault.Input("road feature %d: %w", cmp.Or(line.Feature, int64(k+1)), err)
		}
		b.points = append(b.points, line.Points...)
	})
	b.run.Loop(len(b.points), func(lo, hi int) {
		for k := lo; k < hi; k++ {
			b.positions[k] = b.InSpace(b.points[k])
		}
	})
	return cmp.Or(b.run.Err(), b.err)
}

func (b *builder) check(line *Line, numbered bool) error {
	for _, speed := range [2]float64{line.Forward, line.Backward} {
		if speed != 0 && !isSpeed(speed) {
			return fmt.Errorf("the speed %g is outside %g to %d km/h", speed, leastSpeed, mostSpeed)
		}
	}
	if numbered && (len(line.Joints) != len(line.Points) ||
		len(line.Joints) > 0 && int(slices.Max(line.Joints)) >= len(b.positions)) {
		return fault.Input("its joints do not match its vertices")
	}
	for _, p := range line.Points {
		if err := geo.Metric(b.Metric).Validate(p); err != nil {
			return err
		}
	}
	return nil
}

// cut makes the links. same gives the vertex that stands for each.
func (b *builder) cut(same []int32) {
	const junction = 2
	uses, courses := make([]uint8, len(same)), make([]int32, len(b.lines)) // courses: by line, its distinct vertices
	b.inOrder(len(b.lines), func(k int) {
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
	numbers, links, vertices := make([]int32, len(same)), 0, 0
	b.inOrder(len(same), func(vertex int) {
		if uses[vertex] == junction {
			numbers[vertex] = int32(len(b.junctions))
			b.junctions = append(b.junctions, int32(vertex))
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
		for to := 1; to < len(course); to++ {
			if uses[course[to]] == junction {
				b.addLink(&b.lines[k], course[from:to+1], [2]int32{numbers[course[from]], numbers[course[to]]})
				from = to
			}
		}
	})
}

func (b *builder) addLink(line *Line, vertices []int32, ends [2]int32) {
	l := link{ends: ends, first: int32(len(b.shape)), straight: len(vertices) == 2}
	for side, kmh := range [2]float64{line.Forward, line.Backward} {
		if kmh > 0 {
			l.pace[side] = 3600 * b.metres / b.scale / kmh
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
				if twin := &b.links[kept[high]-1]; min(twin.ends[0], twin.ends[1]) == int32(low) {
					l.absorb(twin)
				}
			}
			kept[high] = k
		}
	})
	b.links = slices.DeleteFunc(b.links, func(l link) bool { return l.pace == [2]float64{} })
}

func (l *link) absorb(twin *link) {
	for side, pace := range twin.pace {
		if twin.ends != l.ends {
			side = 1 - side
		}
		if pace > 0 && (l.pace[side] == 0 || pace < l.pace[side]) {
			l.pace[side] = pace
		}
	}
	twin.pace = [2]float64{}
}

func (b *builder) measure() error {
	b.along = make([]float64, len(b.shape))
	b.run.For(len(b.links), 1024, func(_, lo, hi int) {
		for _, l := range b.links[lo:hi] {
			for k := l.first; k < l.last; k++ {
				length := b.length(&b.positions[b.shape[k]], &b.positions[b.shape[k+1]])
				b.along[k+1] = math.FMA(length, b.scale, b.along[k])
			}
		}
	})
	total := 0.0
	for _, l := range b.links {
		total += b.along[l.last] * max(1, l.pace[0], l.pace[1])
	}
	if total > mostSteps {
		return fault.TooLarge("the roads are too long or too slow to add up; check their unit and speeds")
	}
	return b.run.Err()
}
