package lk

import (
	"slices"

	"geotour/backend"
	"geotour/geo"
	"geotour/internal/geodesy"
	"geotour/vrp"
)

const (
	// bond is the cost between the two nodes of one place. No gain outweighs removing it.
	bond geo.Cost = -1 << 58 //kernel:share
	// mostMeasured is the most places on the Earth whose true costs are put into a table.
	mostMeasured = 600
	// A tour shorter than coarseLength is counted in finer steps, so that penalties can be less than one of its own.
	coarseLength = 1 << 36
	fineSteps    = 32
)

// graph is the symmetric problem that the search solves. Its nodes are numbered along the first tour, which
// keeps near ones close in memory. If costs are asymmetric, a place has two nodes, as Jonker and Volgenant
// (1983) have it: an even one to arrive at, bonded to the next to leave from.
type graph struct {
	nodes    int
	places   []int32           // those visited, along the first tour
	space    *geodesy.Estimate // of those, if they have positions
	table    []geo.Cost        // if not nil, it gives the costs
	rows     []int32           // of the table, by index into places
	width    int               // of the table
	directed bool
	fineness geo.Cost // steps to one of the problem's
	dummy    int32    // the node after those of the places, which only a path has
	fixed    [2]bool  // whether its start is, and its finish

	// A node's penalty adds to the cost of all its legs. That lengthens all tours alike, but shows chains
	// better which legs belong.
	penalty []geo.Cost
}

// newGraph takes the places that terminals.lead gives.
func newGraph(run *backend.Run, costs geo.Costs, way terminals, places []int32, length geo.Cost) *graph {
	if !way.roundTrip() {
		places = way.finish(places)
	}
	g := &graph{nodes: len(places), places: places, directed: !costs.Symmetric(), fineness: 1, fixed: way.fixed()}
	switch costs := costs.(type) {
	case *geo.Table:
		g.table, g.rows, g.width = costs.Cells(), places, costs.Len()
	case *geodesy.Formula:
		visited := costs.Select(places, run.Loop)
		if g.space = visited.Estimate(run.Loop); g.space.Bend != 0 && len(places) <= mostMeasured {
			g.measure(run, visited)
		}
	}
	if g.directed {
		g.nodes *= 2
	}
	g.dummy = int32(g.nodes)
	if !way.roundTrip() {
		g.nodes++
	}
	if length < coarseLength {
		g.fineness = fineSteps
	}
	g.penalty = make([]geo.Cost, g.nodes)
	return g
}

func (g *graph) measure(run *backend.Run, costs geo.Costs) {
	n := costs.Len()
	g.table = make([]geo.Cost, n*n)
	g.rows, g.width = make([]int32, n), n
	run.For(n, 32, func(_, lo, hi int) {
		for i := lo; i < hi; i++ {
			g.rows[i] = int32(i)
			costs.Row(i, i+1, g.table[i*n+i+1:(i+1)*n])
			for j := i + 1; j < n; j++ {
				g.table[j*n+i] = g.table[i*n+j]
			}
		}
	})
}

// cost returns that of a leg with its penalties.
func (g *graph) cost(a, b int32) geo.Cost {
	switch {
	case a == g.dummy || b == g.dummy:
		return g.closingCost(a + b - g.dummy)
	case g.directed && a^b == 1:
		return bond
	}
	return g.plainCost(a, b) + g.penalty[a] + g.penalty[b]
}

// plainCost is for the nodes of places.
func (g *graph) plainCost(a, b int32) geo.Cost {
	switch {
	case g.table == nil:
		return g.space.Between(&g.space.Places[a], &g.space.Places[b]) * g.fineness
	case !g.directed:
		return g.lookUp(int(a), int(b)) * g.fineness
	case a^b == 1:
		return bond
	case (a^b)&1 == 0:
		return g.unreachable()
	case a&1 == 0:
		a, b = b, a
	}
	return g.lookUp(int(a/2), int(b/2)) * g.fineness
}

// legAfter works out the cost of the leg from a position to the next.
func (g *graph) legAfter(r *ring, position int32) geo.Cost {
	return g.cost(r.cells[position].node, r.cells[r.wrap(position+1)].node)
}

// lookUp takes indices into places.
func (g *graph) lookUp(from, to int) geo.Cost {
	return g.table[int(g.rows[from])*g.width+int(g.rows[to])]
}

func (g *graph) unreachable() geo.Cost { return geo.Unreachable * g.fineness }

// tripAlong returns the places of a round trip in the order of its nodes, from the same first one.
func (g *graph) tripAlong(order []int32) []int32 {
	at := slices.Index(order, 0)
	places := g.placesOf(order[at:], order[:at])
	if g.directed && order[(at+1)%g.nodes] != 1 {
		slices.Reverse(places[1:])
	}
	return places
}

// placesOf returns the places of some runs of nodes.
func (g *graph) placesOf(runs ...[]int32) []int32 {
	places := make([]int32, 0, len(g.places))
	for _, nodes := range runs {
		for _, node := range nodes {
			switch {
			case !g.directed:
				places = append(places, g.places[node])
			case node&1 == 0:
				places = append(places, g.places[node/2])
			}
		}
	}
	return places
}

// terminals are the places before and after the stops. Either may be vrp.Nowhere.
type terminals struct{ from, to int }

func (t terminals) roundTrip() bool { return t.from == t.to && t.from != vrp.Nowhere }

// fixed tells for the start and then the finish whether it is a place.
func (t terminals) fixed() [2]bool { return [2]bool{t.from != vrp.Nowhere, t.to != vrp.Nowhere} }

// lead returns the start, if it is a place, and then the stops.
func (t terminals) lead(stops []int32) []int32 {
	if t.from == vrp.Nowhere {
		return slices.Clone(stops)
	}
	return append([]int32{int32(t.from)}, stops...)
}

// finish appends the finish, if it is a place.
func (t terminals) finish(places []int32) []int32 {
	if t.to == vrp.Nowhere {
		return places
	}
	return append(places, int32(t.to))
}

// duplicates gives, for a place that stands for others at its position, those others.
type duplicates map[int32][]int32

// withoutDuplicates returns the first place at each position. Duplicates would else fill the candidates of all round
// it.
func withoutDuplicates(run clock, costs geo.Costs, places []int32) ([]int32, duplicates) {
	formula, ok := costs.(*geodesy.Formula)
	if !ok || len(places) <= mostEnumerated {
		return places, nil
	}
	sites, _ := formula.Recipe()
	firstAt, others := make(map[geodesy.Site]int32, len(places)), duplicates{}
	distinct := make([]int32, 0, len(places))
	for k, place := range places {
		if k%nodeGrain == nodeGrain-1 && run.Stopped() {
			return places, nil
		}
		if first, seen := firstAt[sites[place]]; seen {
			others[first] = append(others[first], place)
		} else {
			firstAt[sites[place]] = place
			distinct = append(distinct, place)
		}
	}
	return distinct, others
}

// restore puts the other places at each position back, behind the first.
func (h duplicates) restore(places []int32) []int32 {
	if len(h) == 0 {
		return places
	}
	all := make([]int32, 0, len(places))
	for _, place := range places {
		all = append(append(all, place), h[place]...)
	}
	return all
}
