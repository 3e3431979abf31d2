package matrix

import (
	"cmp"
	"math"
	"slices"

	"geotour/backend"
	"geotour/internal/geodesy"
	"geotour/internal/kd"
)

// Choice picks targets for each origin. A zero field sets no limit.
type Choice struct {
	Nearest int     // how many at most
	Within  float64 // how far at most, in the matrix's scale
}

// Index finds the chosen targets exactly: chords in space rule most out, and true distances rank the rest.
// An origin is never among its own targets, and places without a position are in no pair.
type Index struct {
	matrix *Matrix
	choice Choice
	tree   *kd.Tree
}

// NewIndex indexes the matrix's targets.
func NewIndex(run *backend.Run, m *Matrix, choice Choice) (*Index, error) {
	choice.Nearest, choice.Within = cmp.Or(choice.Nearest, math.MaxInt), cmp.Or(choice.Within, math.Inf(1))
	if m.costs != nil {
		return &Index{matrix: m, choice: choice, tree: nil}, nil
	}
	targets := m.targets
	entries := make([]kd.Entry, 0, targets.n)
	for k, p := range targets.points {
		if !targets.isMissing(k) {
			entries = append(entries, kd.Entry{At: targets.Metric().InSpace(p), Place: int32(k)})
		}
	}
	tree := kd.New(entries, func(n int, body func(int)) { run.For(n, 1, func(_, k, _ int) { body(k) }) })
	if err := run.Err(); err != nil {
		return nil, err
	}
	return &Index{matrix: m, choice: choice, tree: tree}, nil
}

// Rows returns the chosen targets of n origins, from first on. It runs on the host whatever the back end.
func (x *Index) Rows(run *backend.Run, first, n int) ([]Row, error) {
	run.Stage("nearest targets", run.Host())
	origins, targets := x.matrix.Size()
	rows, queries := make([]Row, n), make([]*query, run.Threads())
	grain := min(max(1<<14/min(x.choice.Nearest, targets), 1), 256)
	run.For(n, grain, func(worker, lo, hi int) {
		if queries[worker] == nil {
			queries[worker] = &query{Index: x}
		}
		for k := lo; k < hi; k++ {
			rows[k] = queries[worker].row(first + k)
		}
		if worker == 0 {
			run.Report(float64(first+hi) / float64(origins))
		}
	})
	return rows, run.Err()
}

// query is one thread's search. Its chords are squared.
type query struct {
	*Index
	metric geodesy.Metric
	at     [3]float64
	self   int32
	limit  float64 // no longer chord can be chosen

	shortest  []float64 // a heap of the Nearest shortest chords, the longest on top
	found     []neighbour
	places    []int32
	distances []float64
}

type neighbour struct {
	length float64 // first the chord, then the distance
	place  int32
}

func (q *query) row(origin int) Row {
	m := q.matrix
	row := Row{Origin: origin, Targets: []int32{}}
	if m.origins.isMissing(origin) {
		return row
	}
	q.places, q.distances = q.places[:0], q.distances[:0]
	if m.costs == nil {
		q.search(origin)
	} else {
		q.lookUpAll(origin)
	}
	chosen := q.rank()
	row.Targets, row.Distances = make([]int32, len(chosen)), make([]float64, len(chosen))
	for k, n := range chosen {
		row.Targets[k], row.Distances[k] = n.place, n.length
	}
	return row
}

// search measures the targets that their chords do not rule out.
func (q *query) search(origin int) {
	m := q.matrix
	q.metric = m.targets.Metric()
	chord := q.metric.LongestChord(q.choice.Within / m.scale)
	q.at, q.self = q.metric.InSpace(m.origins.points[origin]), int32(m.self(origin))
	q.limit = chord * chord
	q.shortest, q.found = q.shortest[:0], q.found[:0]
	q.visit(q.tree.Root())
	for _, n := range q.found {
		if n.length <= q.limit {
			q.places = append(q.places, n.place)
		}
	}
	q.distances = slices.Grow(q.distances, len(q.places))[:len(q.places)]
	m.targets.Pick(&m.origins.All()[origin], q.places, m.scale, q.distances)
}

func compareNeighbours(a, b neighbour) int {
	if a.length != b.length {
		return cmp.Compare(a.length, b.length)
	}
	return cmp.Compare(a.place, b.place)
}

// rank returns the chosen ones among the measured places. It sorts and cuts the list whenever that has
// doubled, so a crowd at one position costs no full sort.
func (q *query) rank() []neighbour {
	chosen, last := q.found[:0], neighbour{length: q.choice.Within, place: math.MaxInt32}
	for k, place := range q.places {
		if n := (neighbour{length: q.distances[k], place: place}); compareNeighbours(n, last) <= 0 {
			chosen = append(chosen, n)
		}
		if len(chosen)/2 > q.choice.Nearest {
			slices.SortFunc(chosen, compareNeighbours)
			chosen, last = chosen[:q.choice.Nearest], chosen[q.choice.Nearest-1]
		}
	}
	slices.SortFunc(chosen, compareNeighbours)
	q.found = chosen
	return chosen[:min(len(chosen), q.choice.Nearest)]
}

// visit takes the leaves that come within the limit, the nearer half of each node first.
func (q *query) visit(node kd.Node) {
	if node.IsLeaf() {
		q.take(q.tree.Entries[node.First:node.End])
		return
	}
	near, far := node.Halves()
	toNear, toFar := q.tree.Boxes[near.Index].SquareTo(&q.at), q.tree.Boxes[far.Index].SquareTo(&q.at)
	if toFar < toNear {
		near, far, toNear, toFar = far, near, toFar, toNear
	}
	if toNear <= q.limit {
		q.visit(near)
	}
	if toFar <= q.limit {
		q.visit(far)
	}
}

func (q *query) take(leaf []kd.Entry) {
	counted, shortened := q.choice.Nearest < len(q.tree.Entries), false
	for k := range leaf {
		e := &leaf[k]
		if square := kd.Square(&e.At, &q.at); square <= q.limit && e.Place != q.self {
			q.found = append(q.found, neighbour{length: square, place: e.Place})
			shortened = counted && q.keepShortest(square) || shortened
		}
	}
	if shortened {
		chord := q.metric.RivalChord(math.Sqrt(q.shortest[0]))
		q.limit = min(q.limit, chord*chord)
	}
}

// keepShortest offers a chord to the heap, and reports whether that is full and has a new top.
func (q *query) keepShortest(square float64) bool {
	heap := q.shortest
	if len(heap) < q.choice.Nearest {
		heap = append(heap, square)
		for at := len(heap) - 1; at > 0 && heap[(at-1)/2] < square; at = (at - 1) / 2 {
			heap[at], heap[(at-1)/2] = heap[(at-1)/2], square
		}
		q.shortest = heap
		return len(heap) == q.choice.Nearest
	}
	if square >= heap[0] {
		return false
	}
	at := 0
	for child := 1; child < len(heap); at, child = child, 2*child+1 {
		if child+1 < len(heap) && heap[child+1] > heap[child] {
			child++
		}
		if heap[child] <= square {
			break
		}
		heap[at] = heap[child]
	}
	heap[at] = square
	return true
}
