package sisr

import (
	"geotour/geo"
	"geotour/internal/lane"
	"geotour/vrp"
	"geotour/vrp/internal/rule"
)

// Unserved is the slot of a stop that is on no route.
const Unserved = -1

// Plan holds routes in slots, some of them empty. Its nodes are the stops, then each slot's start.
type Plan struct {
	Model
	Slots  int32
	Links  []Link      // by node
	Edges  []rule.Edge // by node: the one that leaves it
	Routes []Route     // by slot
	Idle   []int32     // by vehicle: how many are on no route
	// absence counts a stop's rounds on no route, less the number of this round while that goes on.
	absence []int64
	Score   vrp.Score
}

// Link says where a node is.
type Link struct{ prev, Slot int32 }

// Route is what a slot holds. Without stops it has no vehicle, and its totals are zero.
type Route struct {
	Vehicle int32
	rule.Totals
}

// apply makes the changes of a move, in the round of that number.
func (p *Plan) apply(m *move, number int64) {
	for k := range m.count {
		if m.subroutes[k].changed {
			p.write(&m.subroutes[k])
		}
	}
	for k := range lane.Each(m.removedCount) {
		if (m.wasOut^m.isOut)>>k&1 == 1 {
			p.setServed(m.removed[k], m.wasOut>>k&1 == 1, number)
		}
	}
}

func (p *Plan) setServed(stop int32, served bool, number int64) {
	sign := int64(1)
	if !served {
		sign = -1
		p.Links[stop].Slot = Unserved
	}
	p.absence[stop] += sign * number
	lane.Add(&p.Score.Priority, -sign*p.Data[stop].Priority)
	lane.Add(&p.Score.Unserved, -sign)
}

// write puts a subroute into its slot, and carries its times on along the rest of the route.
func (p *Plan) write(s *subroute) {
	if lane.IsFirst() {
		p.book(&p.Routes[s.slot], -1)
		p.book(&s.Route, 1)
		p.Routes[s.slot] = s.Route
	}
	for k := range lane.Each(s.size - 1) {
		e, node := &s.edges[k], s.places[k]
		if k == 0 {
			node = s.first
		}
		p.Links[node].Slot, p.Edges[node] = s.slot, *e
		if p.IsStop(e.To) {
			p.Links[e.To].prev = node
		}
	}
	if !p.Has(vrp.TimeLimits) {
		return
	}
	if lane.IsFirst() {
		for e := &s.edges[s.size-2]; p.IsStop(e.To); e = &p.Edges[e.To] {
			p.Edges[e.To].Before = p.Forward(e)
		}
		for node := s.first; p.IsStop(node); node = p.Links[node].prev {
			p.Edges[p.Links[node].prev].After = p.Backward(&p.Edges[node])
		}
	}
}

// book counts a route in, or with -1 out.
func (p *Plan) book(r *Route, sign int32) {
	if r.Stops > 0 {
		lane.Add(&p.Idle[r.Vehicle], -sign)
		lane.Add(&p.Score.Cost, geo.Cost(sign)*p.Vehicles[r.Vehicle].Price(r.Cost))
	}
}

// MeasureLongest brings that part of the score up to date.
//
//kernel:share
func (p *Plan) MeasureLongest() {
	if !p.Has(vrp.Balance) {
		return
	}
	var longest geo.Cost
	for slot := range lane.Each(p.Slots) {
		longest = max(longest, p.Routes[slot].Cost)
	}
	p.Score.Longest = -lane.Min(-longest)
}
