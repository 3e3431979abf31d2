package roads_test

import (
	"cmp"
	"container/heap"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/paulmach/orb"
	"pgregory.net/rapid"

	"geotour/backend"
	"geotour/geo"
	"geotour/geo/roads"
	"geotour/internal/testkit"
)

// plainRoads is the manual's model, vertex by vertex and turn by turn, without links, nodes or a hierarchy.
type plainRoads struct {
	*roads.Layer
	metric   geo.Metric
	vertices []*plainVertex
	byJoint  map[int32]*plainVertex
	memory   int // the most vertices of a restriction before its turn
}

type plainVertex struct {
	at           orb.Point
	arms         []*plainArm
	gate         roads.Access
	restrictions [][]orb.Point // the banned ways whose turn is here
	isNear       bool          // to a restriction
}

type plainArm struct {
	to               *plainVertex
	back             *plainArm
	metres, kmh      float64
	wait             float64 // at its end
	access           roads.Access
	rank             uint8
	through, crosses bool
}

func (v *plainVertex) towards(p orb.Point) *plainArm {
	if k := slices.IndexFunc(v.arms, func(a *plainArm) bool { return a.to.at == p }); k >= 0 {
		return v.arms[k]
	}
	return nil
}

func newPlainRoads(layer *roads.Layer, metric geo.Metric) *plainRoads {
	p := &plainRoads{Layer: layer, metric: metric, byJoint: map[int32]*plainVertex{}, memory: 2}
	for k := range layer.Lines {
		p.addLine(&layer.Lines[k])
	}
	for _, r := range layer.Restrictions {
		p.addRestriction(r)
	}
	for _, v := range p.vertices {
		if len(v.arms) < 3 {
			for _, a := range v.arms {
				a.through = true
			}
		} else if a, b, rank, _ := p.straightest(v); a != nil {
			a.through, b.through = true, true
			if c, d, other, cosine := p.straightest(v); other == rank && cosine < -math.Sqrt(0.5) {
				c.crosses, d.crosses = true, true
			}
		}
	}
	return p
}

func (p *plainRoads) addLine(line *roads.Line) {
	var course []*plainVertex
	for k, joint := range line.Joints {
		if joint < 0 || p.byJoint[joint] == nil {
			p.byJoint[joint] = &plainVertex{at: line.Points[k]}
			p.vertices = append(p.vertices, p.byJoint[joint])
		}
		course = append(course, p.byJoint[joint])
	}
	waits := map[int]roads.Mark{}
	for _, m := range line.Marks {
		waits[int(m.At)], course[m.At].gate = m, m.Access
	}
	for k, to := range course[1:] {
		from, metres := course[k], p.metric.Distance(course[k].at, to.at)
		if at := slices.IndexFunc(from.arms, func(a *plainArm) bool { return a.to == to }); at >= 0 {
			twin := from.arms[at]
			twin.kmh, twin.back.kmh = max(twin.kmh, line.Forward), max(twin.back.kmh, line.Backward)
			twin.rank, twin.back.rank = max(twin.rank, line.Rank), max(twin.rank, line.Rank)
		} else if from != to {
			on := &plainArm{to: to, metres: metres, kmh: line.Forward, wait: float64(waits[k+1].Forward), access: line.Access, rank: line.Rank}
			on.back = &plainArm{to: from, back: on, metres: metres, kmh: line.Backward, wait: float64(waits[k].Backward), access: line.Access, rank: line.Rank}
			from.arms, to.arms = append(from.arms, on), append(to.arms, on.back)
		}
	}
}

func (p *plainRoads) addRestriction(r roads.Restriction) {
	v, way := p.byJoint[r.Joint], []orb.Point{r.From}
	if from := v.towards(r.From); from == nil || from.back.kmh == 0 {
		return
	}
	for k := 0; ; k++ {
		way = append(way, v.at)
		p.memory = max(p.memory, len(way))
		v.markNear(100, map[*plainVertex]float64{})
		for _, a := range v.arms {
			isNamed := k == len(r.Via) && slices.Contains(r.To, a.to.at) || k < len(r.Via) && a.to.at == r.Via[k]
			if r.Only && !isNamed || !r.Only && isNamed && k == len(r.Via) {
				v.restrictions = append(v.restrictions, append(slices.Clone(way), a.to.at))
			}
		}
		if k == len(r.Via) {
			return
		}
		v = v.towards(r.Via[k]).to
	}
}

func (v *plainVertex) markNear(left float64, best map[*plainVertex]float64) {
	if before, isMet := best[v]; left >= 0 && (!isMet || left > before) {
		best[v], v.isNear = left, true
		for _, a := range v.arms {
			a.to.markNear(left-a.metres, best)
		}
	}
}

// straightest returns the best pair of the arms that are not yet the through road.
func (p *plainRoads) straightest(v *plainVertex) (first, second *plainArm, rank int, cosine float64) {
	rank = -1
	for _, a := range v.arms {
		for _, b := range v.arms {
			across := p.metric.Distance(a.to.at, b.to.at)
			its := (a.metres*a.metres + b.metres*b.metres - across*across) / (2 * a.metres * b.metres)
			if a.metres*b.metres == 0 {
				its = 0
			}
			lower := int(min(a.rank, b.rank))
			if a != b && !a.through && !b.through && a.back.kmh > 0 && b.kmh > 0 && (lower > rank || lower == rank && its < cosine) {
				first, second, rank, cosine = a, b, lower, its
			}
		}
	}
	return first, second, rank, cosine
}

// isBanned takes a way up to a vertex, of which only the end counts.
func (v *plainVertex) isBanned(way []orb.Point, next orb.Point) bool {
	return slices.ContainsFunc(v.restrictions, func(banned []orb.Point) bool {
		n := len(banned) - 1
		return banned[n] == next && len(way) >= n && slices.Equal(way[len(way)-n:], banned[:n])
	})
}

type plainLabel struct {
	entries int
	cost    float64
	way     []orb.Point
	by      *plainArm
}

func (a plainLabel) compare(b plainLabel) int {
	return cmp.Or(a.entries-b.entries, cmp.Compare(a.cost, b.cost))
}

type plainQueue []plainLabel

func (q plainQueue) Len() int           { return len(q) }
func (q plainQueue) Less(i, j int) bool { return q[i].compare(q[j]) < 0 }
func (q plainQueue) Swap(i, j int)      { q[i], q[j] = q[j], q[i] }
func (q *plainQueue) Push(l any)        { *q = append(*q, l.(plainLabel)) }
func (q *plainQueue) Pop() (l any) {
	l, *q = (*q)[len(*q)-1], (*q)[:len(*q)-1]
	return l
}

// dijkstra returns the metres or seconds to each vertex that is reached.
func (p *plainRoads) dijkstra(from *plainVertex, fastest bool) map[*plainVertex]float64 {
	type key struct {
		by     *plainArm
		before string
	}
	best, settled, queue := map[*plainVertex]float64{from: 0}, map[key]bool{}, &plainQueue{}
	follow := func(l plainLabel, level roads.Access, seconds float64, a *plainArm) {
		cost := a.metres
		if fastest {
			cost = seconds + 3.6*a.metres/a.kmh
		}
		way := append(slices.Clone(l.way[max(len(l.way)+1-p.memory, 0):]), a.to.at)
		heap.Push(queue, plainLabel{l.entries + max(int(a.access)-int(level), 0), l.cost + cost, way, a})
	}
	lowest := slices.MinFunc(from.arms, func(a, b *plainArm) int { return cmp.Compare(a.access, b.access) })
	for _, a := range from.arms {
		if a.kmh > 0 {
			follow(plainLabel{way: []orb.Point{from.at}}, lowest.access, 0, a)
		}
	}
	for queue.Len() > 0 {
		l := heap.Pop(queue).(plainLabel)
		v, k, came := l.by.to, key{by: l.by}, l.by.back
		if len(l.way) > 2 {
			k.before = fmt.Sprint(l.way)
		}
		if settled[k] {
			continue
		}
		settled[k] = true
		if _, isReached := best[v]; !isReached {
			best[v] = l.cost
		}
		level := max(came.access, v.gate)
		l.entries += int(level - came.access)
		isOpen := func(a *plainArm) bool { return a.kmh > 0 && !v.isBanned(l.way, a.to.at) }
		canGoOn := slices.ContainsFunc(v.arms, func(a *plainArm) bool { return a != came && isOpen(a) && a.access <= level })
		for _, a := range v.arms {
			if isOpen(a) && (a != came || !canGoOn || len(v.arms) > 2 && !v.isNear) {
				follow(l, level, l.by.wait+p.TurnSeconds*turnsBetween(v, came, a), a)
			}
		}
	}
	return best
}

func turnsBetween(v *plainVertex, from, to *plainArm) (turns float64) {
	if len(v.arms) == 1 {
		return 4
	}
	for _, a := range []*plainArm{from, to} {
		if !a.through && (!from.crosses || !to.crosses) {
			turns++
		}
	}
	return turns
}

// comparePlainly routes from some of the stops to all, and returns the paths.
func comparePlainly(t rapid.TB, p *plainRoads, stops []*plainVertex, origins int, fastest bool) (paths [][]orb.Point) {
	const rounding = 0.05 // metres or seconds: a millimetre or a millisecond for each link
	run := testkit.Start(backend.MCPU)
	defer run.Close()
	var given roads.Stops
	for _, v := range stops {
		given.Points = append(given.Points, v.at)
	}
	r := testkit.Must(p.Route(run, given, roads.Options{Metric: p.metric, Fastest: fastest, SnapToScraps: true}))
	lengths, times, err := r.Tables(run)
	if err != nil {
		t.Fatal(err)
	}
	for i, from := range stops[:origins] {
		best := p.dijkstra(from, fastest)
		for j, to := range stops {
			path, length, time := r.Path(i, j)
			got := float64(length) / r.Scale()
			if fastest {
				got = float64(time) / roads.TimeScale
			}
			want, isReached := best[to]
			if length != lengths.Cost(i, j) || time != times.Cost(i, j) || isReached != (path != nil) || isReached && math.Abs(got-want) > rounding {
				t.Fatalf("%v to %v: %g, and %d steps in the table; want %g, if %t", from.at, to.at, got, lengths.Cost(i, j), want, isReached)
			}
			if hasRoundTrip := isReached && lengths.Cost(j, i) < geo.Unreachable; hasRoundTrip != (r.Reason(j, i) == "") {
				t.Fatalf("%v and %v: the reason is %q", from.at, to.at, r.Reason(j, i))
			}
			drawn := 0.0
			for k := 1; k < len(path); k++ {
				drawn += p.metric.Distance(path[k-1], path[k])
			}
			if isReached && math.Abs(drawn-float64(length)/r.Scale()) > rounding {
				t.Fatalf("%v is %g long, not %d steps", path, drawn, length)
			}
			paths = append(paths, path)
		}
	}
	return paths
}

// crookedTown has streets of up to three blocks on a crooked lattice, with signals, gates and restrictions.
func crookedTown(r *rand.Rand) *roads.Layer {
	side, spacing := 3+r.IntN(5), 40+100*r.Float64()
	layer, corners := &roads.Layer{TurnSeconds: float64(5 * r.IntN(2))}, make([]orb.Point, side*side)
	marks, joints := make([]roads.Mark, len(corners)), map[int]int32{}
	for k := range corners {
		corners[k] = orb.Point{spacing * (float64(k%side) + 0.6*r.Float64()), spacing * (float64(k/side) + 0.6*r.Float64())}
		if r.IntN(10) == 0 {
			marks[k] = roads.Mark{Forward: float32(8 * r.IntN(2)), Backward: 8, Access: roads.Access(r.IntN(3))}
		}
	}
	add := func(first, step, blocks int) {
		line := roads.Line{Forward: 20 + 40*r.Float64(), Rank: uint8(r.IntN(2)), Access: roads.Access(max(r.IntN(10)-7, 0))}
		if r.IntN(5) > 0 {
			line.Backward = line.Forward
		}
		for k := first; k <= first+blocks*step; k += step {
			if mark := marks[k]; mark != (roads.Mark{}) {
				mark.At = int32(len(line.Points))
				line.Marks = append(line.Marks, mark)
			}
			if _, isMet := joints[k]; !isMet {
				joints[k] = int32(len(joints))
			}
			line.Points, line.Joints = append(line.Points, corners[k]), append(line.Joints, joints[k])
		}
		layer.Lines = append(layer.Lines, line)
	}
	for street := range 2 * side {
		for at := r.IntN(2); at < side-1; at += r.IntN(3) / 2 {
			blocks := min(1+r.IntN(3), side-1-at)
			if street < side {
				add(street*side+at, 1, blocks)
			} else {
				add(at*side+street-side, side, blocks)
			}
			at += blocks
		}
	}
	return layer
}

// restrictAtRandom follows random ways from junction to junction.
func restrictAtRandom(r *rand.Rand, layer *roads.Layer) {
	p := newPlainRoads(layer, geo.Plane)
	for range r.IntN(2 * len(layer.Lines)) {
		line := layer.Lines[r.IntN(len(layer.Lines))]
		joint := line.Joints[len(line.Joints)-1]
		v := p.byJoint[joint]
		turn := roads.Restriction{Joint: joint, From: v.arms[r.IntN(len(v.arms))].to.at, Only: r.IntN(4) == 0}
		for range max(r.IntN(7)-3, 0) {
			if next := v.arms[r.IntN(len(v.arms))].to; len(next.arms) != 2 {
				v, turn.Via = next, append(turn.Via, next.at)
			}
		}
		turn.To = []orb.Point{v.arms[r.IntN(len(v.arms))].to.at}
		layer.Restrictions = append(layer.Restrictions, turn)
	}
}

func TestLegsEqualPlainDijkstraOverTurns(t *testing.T) {
	testkit.Check(t, 150, func(t *rapid.T) {
		r := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		layer := crookedTown(r)
		restrictAtRandom(r, layer)
		p := newPlainRoads(layer, geo.Plane)
		stops := make([]*plainVertex, 12)
		for k := range stops {
			stops[k] = p.vertices[r.IntN(len(p.vertices))]
		}
		for _, path := range comparePlainly(t, p, stops, 4, rapid.Bool().Draw(t, "fastest")) {
			for k := 1; k < len(path)-1; k++ {
				v := p.vertices[slices.IndexFunc(p.vertices, func(v *plainVertex) bool { return v.at == path[k] })]
				if v.isBanned(path[:k+1], path[k+1]) {
					t.Fatalf("%v takes a banned turn at %v", path, v.at)
				}
			}
		}
	})
}
