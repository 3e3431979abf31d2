package cvrp

import (
	"cmp"
	"slices"
	"time"

	"geotour/backend"
	"geotour/geo"
	"geotour/internal/splitmix"
	"geotour/vrp"
	"geotour/vrp/internal/work"
)

// Savings makes round clusters, whose long legs to the depot pass many stops of other routes. The annealing seldom
// finds that such a leg could serve them, but readily gives up stops that it should not. So long routes start as
// petals, which reach from their farthest stop most of the way to the depot.
const (
	petalsFrom = 50 // stops on the average route
	// elongation weighs a stop's way from the depot against that to the tip: 0 gives a disc, and 1 the thinnest petal.
	elongation = 0.95
	// Petals come in a rough order, so they may cost more than savings, by this share of its legs between stops.
	roughness = 0.11
	// They may measure so many legs for each proposal of the budget, and take one in petalsShare of its time.
	legsPerProposal, petalsShare = 100, 5
	// A petal is full once so many stops have not fitted.
	mostRefused = 8
)

// bestStart returns the savings routes or, if they promise more, petals that fill so many slots at most.
func (m *model) bestStart(run *backend.Run, savings []vrp.Route, slots int, budget work.Budget) []vrp.Route {
	if budget.Resumes || int(m.stops) < petalsFrom*len(savings) {
		return savings
	}
	longest := slices.MaxFunc(savings, func(a, b vrp.Route) int { return cmp.Compare(len(a.Stops), len(b.Stops)) })
	room := 2 * len(longest.Stops)
	legs := int64(m.stops) * int64(len(savings)+len(longest.Stops)) / 2
	if budget.Iterations > 0 && legs/legsPerProposal > budget.Iterations {
		return savings
	}
	run.Stage("petals", run.Host())
	petals := m.petals(run, room, slots, lateAfterShare(run, budget.Deadline))
	if petals == nil || float64(m.costOf(petals)-m.costOf(savings)) > roughness*float64(m.betweenStops(savings)) {
		return savings
	}
	return petals
}

// betweenStops returns what routes cost without their legs from and to the depot.
func (m *model) betweenStops(routes []vrp.Route) geo.Cost {
	cost := m.costOf(routes)
	for _, r := range routes {
		cost -= m.leg(m.stops, r.Stops[0]) + m.leg(r.Stops[len(r.Stops)-1], m.stops)
	}
	return cost
}

// lateAfterShare returns a test for a cancel, or that the petals' share of the time to a deadline is over.
func lateAfterShare(run *backend.Run, deadline time.Time) func() bool {
	end := time.Now().Add(time.Until(deadline) / petalsShare)
	return func() bool { return run.Cancelled() || !deadline.IsZero() && time.Now().After(end) }
}

// petals returns valid routes through all stops, with room for so many each, or nil.
func (m *model) petals(run *backend.Run, room, slots int, late func() bool) (routes []vrp.Route) {
	for f := newFlower(m, room); len(f.left) > 0; {
		if len(routes) == slots || late() {
			return nil
		}
		routes = append(routes, vrp.Route{Stops: f.pluck(run)})
	}
	err := run.Each(len(routes), func(_, k int) { routes[k] = m.byInsertion(routes[k].Stops, late) })
	isBroken := func(r vrp.Route) bool { return r.Stops == nil || r.Length > m.empty.length }
	if err != nil || slices.ContainsFunc(routes, isBroken) {
		return nil
	}
	return routes
}

// flower is the stops that are yet to be parted into petals.
type flower struct {
	*model
	room    int
	left    []int32    // the farthest from the depot first
	scores  []geo.Cost // as left has them; the lowest join the petal
	isTaken []bool     // by stop
}

func newFlower(m *model, room int) *flower {
	f := &flower{
		model: m, room: room, left: make([]int32, m.stops), scores: make([]geo.Cost, m.stops),
		isTaken: make([]bool, m.stops),
	}
	for stop := range m.stops {
		f.left[stop] = stop
	}
	slices.SortStableFunc(f.left, func(a, b int32) int { return cmp.Compare(m.stopData[b].out, m.stopData[a].out) })
	return f
}

// pluck takes the farthest stop, and as many as fit of those along the way to it.
func (f *flower) pluck(run *backend.Run) (stops []int32) {
	tip := f.left[0]
	run.Loop(len(f.left), func(lo, hi int) {
		f.measureLegs(tip, backward, f.left[lo:hi], f.scores[lo:hi])
		for k := lo; k < hi; k++ {
			f.scores[k] += geo.Cost(elongation * float64(f.stopData[f.left[k]].out))
		}
	})
	f.scores[0] = -1 // a table may have shorter ways to the tip than its own leg
	spare, refused := f.empty, 0
	for _, k := range lowest(f.scores[:len(f.left)], f.room) {
		stop := f.left[k]
		if demand := f.stopData[stop].demand; spare.refuses(demand) == 0 {
			spare.add(demand, 0, 1)
			stops = append(stops, stop)
			f.isTaken[stop] = true
		} else {
			refused++
		}
		if refused == mostRefused {
			break
		}
	}
	f.left = slices.DeleteFunc(f.left, func(stop int32) bool { return f.isTaken[stop] })
	return stops
}

// lowest returns where so many of the lowest scores are, in their order. Of equal ones the first wins.
func lowest(scores []geo.Cost, count int) (places []int) {
	trim := func() {
		slices.SortFunc(places, func(a, b int) int { return cmp.Or(cmp.Compare(scores[a], scores[b]), a-b) })
		places = places[:min(len(places), count)]
	}
	for k, score := range scores {
		if k < 2*count || score < scores[places[count-1]] {
			places = append(places, k)
		}
		if len(places) == 2*count {
			trim()
		}
	}
	trim()
	return places
}

// byInsertion puts stops at their cheapest places, in a random order. The route has none if it is late or has a gap.
func (m *model) byInsertion(stops []int32, late func() bool) (route vrp.Route) {
	var random splitmix.Random
	walk, legs := []int32{m.stops, m.stops}, []geo.Cost{0}
	in := make([]geo.Cost, len(stops)+1)
	on := in
	if !m.symmetric {
		on = make([]geo.Cost, len(in))
	}
	for k := range stops {
		if late() {
			return vrp.Route{}
		}
		drawn := k + int(random.Below(int32(len(stops)-k)))
		stops[k], stops[drawn] = stops[drawn], stops[k]
		m.measureLegs(stops[k], backward, walk, in[:len(walk)])
		if !m.symmetric {
			m.measureLegs(stops[k], forward, walk, on[:len(walk)])
		}
		best := 0
		for at, leg := range legs {
			if in[at]+on[at+1]-leg < in[best]+on[best+1]-legs[best] {
				best = at
			}
		}
		walk = slices.Insert(walk, best+1, stops[k])
		legs = slices.Replace(legs, best, best+1, in[best], on[best+1])
	}
	for _, leg := range legs {
		if leg >= geo.Unreachable {
			return vrp.Route{}
		}
		route.Length += leg
	}
	route.Stops = walk[1 : len(walk)-1]
	return route
}
