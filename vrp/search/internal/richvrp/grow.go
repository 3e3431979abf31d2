package richvrp

import (
	"cmp"
	"container/heap"
	"slices"
	"time"

	"geotour/backend"
	"geotour/geo"
	"geotour/vrp"
	"geotour/vrp/internal/rule"
	"geotour/vrp/search/internal/sisr"
)

const (
	// longestGrown bounds a route's stops, as each insertion looks at all of them.
	longestGrown, stopsInPiece = 256, 64
	// Growth is given up once it has looked at so many edges for each stop that it has served, or for any.
	looksForStop, looksAnyway = 2048, 1 << 21
	// A route that runs out of candidates looks round so many more stops, until it has seen so many more requests.
	widerStops, widerRequests = 256, 64
	// Past the deadline, it looks round so many.
	widerWhenLate = 32
	// One in so much of the price of a request's own trip counts in its favour: far ones would cost later routes most.
	// With backhauls, that must not keep a route from those along its way.
	pullOneIn, pullWithBackhauls = 4, 8
)

// grower fills one route after another (after Solomon, 1987). A route begins with the farthest request, and takes the
// cheapest of those near its stops for as long as one fits. Unlike savings, that fills the waits between windows.
type grower struct {
	*bulk
	slot       int32
	candidates candidates
	keys       []geo.Cost // by leader: its lowest among the candidates
	seenBy     []int32    // by stop: one more than the last slot that has come across it
	seen       []int32    // by this slot, in order
	widened    int        // so many of those have been looked round
}

// grown returns no routes if they get long, or their windows leave too many choices. Nor does it if they are too late
// to be needed, or if the vehicles run out with no time for another plan: far stops are the wrong ones to serve then.
func grown(run *backend.Run, m *model) ([]vrp.Route, error) {
	began, f := time.Now(), newFiller(run, m, nil, nil)
	f.isGreedy = true
	g := &grower{bulk: newBulk(f), keys: make([]geo.Cost, m.Stops), seenBy: make([]int32, m.Stops)}
	slices.SortStableFunc(f.left, func(a, b int32) int {
		return cmp.Or(f.byWant(a, b), cmp.Compare(f.Data[b].Alone, f.Data[a].Alone))
	})
	for _, seed := range f.left {
		if !f.IsWaiting(seed) || run.Err() != nil {
			continue
		}
		if f.Serve(seed, rule.NoLimit, f.used, func(*sisr.Insertion) bool { return true }) == vrp.NoStop {
			if slices.Max(f.Idle) == 0 && m.lacksTimeFor(time.Since(began)) {
				return nil, run.Err()
			}
			continue
		}
		g.slot = f.used
		f.used++
		g.grow()
		g.looks -= looksForStop * int(f.Routes[g.slot].Stops)
		if f.Routes[g.slot].Stops >= longestGrown || g.looks > looksAnyway || m.hasPlan && after(m.deadline)() {
			return nil, run.Err()
		}
	}
	return f.List(), run.Err()
}

// grownInPieces is grown for routes of any length, which it chains together from short ones.
func grownInPieces(run *backend.Run, m *model) (routes []vrp.Route, err error) {
	vehicles := slices.Clone(m.Vehicles)
	for k := range vehicles {
		vehicles[k].Count, vehicles[k].MaxStops = m.Stops, min(vehicles[k].MaxStops, stopsInPiece)
	}
	pieces, err := grown(run, m.with(m.Features, vehicles))
	ways := make([][][]int32, len(vehicles))
	for _, piece := range pieces {
		ways[piece.Vehicle] = append(ways[piece.Vehicle], piece.Stops)
	}
	trial := sisr.NewFilling(m.Model, nil)
	for row := range ways {
		routes = appendChains(run, trial, routes, row, ways[row])
	}
	return routes, err
}

func (g *grower) grow() {
	g.listEdges(g.slot)
	g.candidates, g.seen, g.widened = g.candidates[:0], g.seen[:0], 0
	for _, node := range g.batches[g.slot].nodes {
		if g.IsStop(node) { // and neither the start, nor a return between the ends of a shipment
			g.offerNearest(node)
		}
	}
	for g.Routes[g.slot].Stops < longestGrown && !g.run.Cancelled() && (len(g.candidates) > 0 || g.widen()) {
		c := heap.Pop(&g.candidates).(candidate)
		if !g.IsWaiting(c.leader) || c.key != g.keys[c.leader] {
			continue
		}
		g.keys[c.leader] = rule.NoLimit
		best := g.cheapestOnRoute(c.leader)
		switch {
		case !best.isFound():
		case len(g.candidates) > 0 && g.keyOf(&best) > g.candidates[0].key:
			g.push(&best)
		case g.layWith(g.slot, []placing{best}):
			g.CommitLaid()
			g.listEdges(g.slot)
			g.offerNearest(best.stop)
			if second := g.PartnerOf(best.stop); second != vrp.NoStop {
				g.offerNearest(second)
			}
		}
	}
}

func (g *grower) cheapestOnRoute(leader int32) placing {
	best := noPlacing(rule.NoLimit)
	for member := leader; ; {
		if g.Admitted(&g.Routes[g.slot], member) {
			lo, hi := g.edgesFor(member, &g.batches[g.slot])
			for edge := lo; edge < hi; edge++ {
				g.tryEdge(&best, member, g.slot, int32(edge))
			}
		}
		if member = g.Requests[member].NextMember; member == leader {
			return best
		}
	}
}

// see reports whether the route comes across a stop for the first time.
func (g *grower) see(stop int32) bool {
	if g.seenBy[stop] == g.slot+1 {
		return false
	}
	g.seenBy[stop], g.keys[stop], g.seen = g.slot+1, rule.NoLimit, append(g.seen, stop)
	return true
}

// offerNearest makes candidates of the requests near a stop that the route has taken.
func (g *grower) offerNearest(stop int32) {
	for _, other := range &g.Nearest[stop] {
		if other == stop { // which fills the list up
			break
		}
		leader, isNew := g.LeaderOf(other), g.see(other)
		if !g.IsWaiting(leader) {
			continue
		}
		g.see(leader)
		best := noPlacing(rule.NoLimit)
		switch {
		case g.FirstOf(other) != other && isNew:
			best = g.cheapestOnRoute(leader)
		case g.FirstOf(other) == other && g.Admitted(&g.Routes[g.slot], other):
			g.tryEdge(&best, other, g.slot, g.edgeAfter[stop]-1)
			g.tryEdge(&best, other, g.slot, g.edgeAfter[stop])
		}
		g.push(&best)
	}
}

// widen seeks candidates farther off, and reports whether it has found any.
func (g *grower) widen() bool {
	requests, end := 0, g.widened+widerStops
	if after(g.deadline)() {
		end = g.widened + widerWhenLate
	}
	for ; g.widened < min(end, len(g.seen)) && requests < widerRequests; g.widened++ {
		for _, other := range &g.Nearest[g.seen[g.widened]] {
			if g.see(other) && g.IsWaiting(other) {
				leader := g.LeaderOf(other)
				g.see(leader)
				g.push(new(g.cheapestOnRoute(leader)))
				requests++
			}
		}
	}
	return len(g.candidates) > 0
}

func (g *grower) keyOf(p *placing) geo.Cost {
	alone := min(g.Data[p.stop].Alone, geo.MaxCost)
	if g.Has(vrp.DeliveriesFirst) {
		return p.price - alone/pullWithBackhauls
	}
	return p.price - alone/pullOneIn
}

func (g *grower) push(p *placing) {
	if !p.isFound() {
		return
	}
	if leader, key := g.LeaderOf(p.stop), g.keyOf(p); key < g.keys[leader] {
		g.keys[leader] = key
		heap.Push(&g.candidates, candidate{key: key, leader: leader})
	}
}

// candidate is a request, ranked by its price when it was last looked at.
type candidate struct {
	key    geo.Cost
	leader int32
}

// candidates is a heap.Interface, with the lowest key first.
type candidates []candidate

func (c *candidates) Len() int { return len(*c) }

func (c *candidates) Less(i, j int) bool {
	a, b := (*c)[i], (*c)[j]
	return a.key < b.key || a.key == b.key && a.leader < b.leader
}

func (c *candidates) Swap(i, j int) { (*c)[i], (*c)[j] = (*c)[j], (*c)[i] }

func (c *candidates) Push(more any) { *c = append(*c, more.(candidate)) }

func (c *candidates) Pop() any {
	last := (*c)[len(*c)-1]
	*c = (*c)[:len(*c)-1]
	return last
}
