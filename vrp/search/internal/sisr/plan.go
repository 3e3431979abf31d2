package sisr

import (
	"math"

	"geotour/geo"
	"geotour/internal/lane"
	"geotour/vrp"
	"geotour/vrp/internal/rule"
)

// Unserved is the slot of a stop that is on no route.
const Unserved = -1

// Plan holds routes in slots, some of them empty. Its nodes are the stops, then each slot's start, then with
// reloads the one after each stop.
type Plan struct {
	Model
	Slots     int32
	Links     []Link  // by node
	rule.View         // by node: the edge that leaves it
	Routes    []Route // by slot
	Idle      []int32 // by vehicle: how many are on no route
	// absence counts a request's rounds on no route, less the number of this round while that goes on.
	absence []int64
	waiting []bool // by the leader of a request: it is on no route
	standing
}

// standing is how good a plan is.
type standing struct {
	Score      vrp.Score
	overloaded int64 // routes
}

// Link says where a node is. Before a slot's start comes its last node, if it has stops.
type Link struct{ prev, Slot int32 }

// Route is what a slot holds. Without stops it has no vehicle, and its totals are zero.
type Route struct {
	Vehicle int32
	rule.Totals
	overtime vrp.Time
	rate     float64 // the slot's fine for an overload of one average stop
}

// NodeCount returns how many there are.
func (p *Plan) NodeCount() int32 {
	if p.Has(vrp.Reloads) {
		return 2*p.Stops + p.Slots
	}
	return p.Stops + p.Slots
}

// nodeOf returns that of a place which follows another, or -1 for the end of a route.
func (p *Plan) nodeOf(before, place int32) int32 {
	switch {
	case p.IsStop(place):
		return place
	case p.Has(vrp.Reloads) && p.IsReload(place):
		return p.Stops + p.Slots + before
	default:
		return -1
	}
}

// NodeAfter returns the node that an edge leads to, or -1.
func (p *Plan) NodeAfter(e *rule.Edge) int32 { return p.nodeOf(e.From, e.To) }

// nodeAt returns the node of one of a subroute's places, but its last.
func (p *Plan) nodeAt(s *subroute, k int32) int32 {
	if k == 0 {
		return s.first
	}
	return p.nodeOf(s.places[k-1], s.places[k])
}

// IsWaiting reports whether a stop's request is on no route.
func (p *Plan) IsWaiting(stop int32) bool { return p.waiting[p.LeaderOf(stop)] }

// apply makes the changes of a move, in the round of that number.
func (p *Plan) apply(m *move, number int64) {
	for k := range m.count {
		if m.subroutes[k].changed {
			p.write(&m.subroutes[k])
		}
	}
	for k := range lane.Each(m.removedCount) {
		stop, wasOut, isOut := m.removed[k], m.wasOut>>k&1 == 1, m.isOut>>k&1 == 1
		if wasOut != isOut {
			p.setServed(p.LeaderOf(stop), wasOut, number)
		}
		if !wasOut && (isOut || m.isReplaced>>k&1 == 1) {
			p.Links[stop].Slot = Unserved
			if second := p.PartnerOf(stop); second != vrp.NoStop {
				p.Links[second].Slot = Unserved
			}
		}
	}
}

// setServed books the leader of a request.
func (p *Plan) setServed(leader int32, served bool, number int64) {
	sign, data := int64(1), &p.Data[leader]
	if served {
		sign = -1
	}
	p.waiting[leader] = !served
	p.absence[leader] -= sign * number
	lane.Add(&p.Score.Locked, sign*int64(data.locked))
	lane.Add(&p.Score.Priority, sign*data.Priority)
	lane.Add(&p.Score.Unserved, sign*int64(data.count))
	lane.Add(&p.Score.Cost, geo.Cost(sign)*data.Prize)
}

// write puts a subroute into its slot, and carries its times on along the rest of the route.
func (p *Plan) write(s *subroute) {
	if lane.IsFirst() {
		p.book(&p.Routes[s.slot], -1)
		p.book(&s.Route, 1)
		p.Routes[s.slot] = s.Route
	}
	for k := range lane.Each(s.size - 1) {
		e, node := &s.view.Edges[k], p.nodeAt(s, k)
		p.Links[node].Slot, p.Edges[node] = s.slot, *e
		if next := p.NodeAfter(e); next >= 0 {
			p.Links[next].prev = node
		} else {
			p.Links[p.Stops+s.slot].prev = node
		}
		if p.Has(rule.Intricate) {
			p.Summaries[node] = s.view.Summaries[k]
			for kind := range p.Segments() {
				p.Loads[node*p.Kinds+kind] = s.view.Loads[k*p.Kinds+kind]
			}
		}
	}
	if !p.Has(vrp.TimeLimits) {
		return
	}
	if lane.IsFirst() {
		for e := &s.view.Edges[s.size-2]; p.IsStop(e.To); e = &p.Edges[e.To] {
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
		v := &p.Vehicles[r.Vehicle]
		lane.Add(&p.Idle[r.Vehicle], -sign)
		lane.Add(&p.Score.Cost, geo.Cost(sign)*(v.Price(r.Cost)+v.Wage(r.Duty)))
		if p.Has(vrp.FewestVehicles) {
			lane.Add(&p.Score.Routes, int64(sign))
		}
		if p.isOverloaded(r) {
			lane.Add(&p.overloaded, int64(sign))
		}
	}
}

// beats reports whether the plan keeps the rules, and is better than a score.
func (s *standing) beats(score vrp.Score) bool { return s.overloaded == 0 && s.Score.Beats(score) }

// bestAtFirst returns the score of the best plan, if there has been no other.
func (p *Plan) bestAtFirst() vrp.Score {
	if p.overloaded > 0 {
		return vrp.Score{Locked: math.MaxInt64}
	}
	return p.Score
}

// peaked are the features under which a score has a maximum over all routes.
const peaked = vrp.Balance | vrp.Days

// MeasurePeaks brings those parts of the score up to date.
//
//kernel:share
func (p *Plan) MeasurePeaks() {
	if !p.Has(peaked) {
		return
	}
	var longest geo.Cost
	var end vrp.Time
	for slot := range lane.Each(p.Slots) {
		longest, end = max(longest, p.Routes[slot].Cost), max(end, p.Routes[slot].End)
	}
	p.Score.End = -lane.Min(-end)
	if p.Has(vrp.Balance) {
		p.Score.Longest = -lane.Min(-longest)
	}
}
