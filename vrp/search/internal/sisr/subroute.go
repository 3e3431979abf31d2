package sisr

import (
	"geotour/geo"
	"geotour/internal/lane"
	"geotour/vrp"
	"geotour/vrp/internal/rule"
)

// subroute is a private copy of a route, or of a part of a long one. Its first and last places stay where they are.
type subroute struct {
	Route
	slot, first int32 // first is the plan's node for places[0]
	size        int32 // of places
	cut         int32 // the edge that a removed string has left
	holds       bool
	changed     bool
	scarce      bool // the move takes one more of its vehicle, of which others might take the last
	price       geo.Cost
	rest        rule.Totals          // of the route outside the subroute
	head, tail  rule.DurationSegment // of the route up to the first place, and from the last on
	places      []int32
	view        rule.View
}

func (d *Draft) isWhole(s *subroute) bool { return !d.IsStop(s.places[0]) && d.reachesEnd(s) }

func (d *Draft) reachesEnd(s *subroute) bool { return !d.IsStop(s.places[s.size-1]) }

// measure brings a subroute up to date with its places.
//
//go:noinline
func (d *Draft) measure(s *subroute) {
	v, count := &d.Vehicles[s.Vehicle], s.size-1
	if lane.IsFirst() {
		s.Totals = s.rest
		s.view.Edges[0].Before, s.view.Edges[count-1].After = s.head, s.tail
	}
	d.AddUp(&s.Totals, v, s.places, s.view.Edges, count, 1)
	switch {
	case count == 1 && s.Stops == 0:
		s.Totals, s.holds = rule.Totals{}, true
	case d.Has(rule.Intricate):
		s.holds = d.Judge(v, &s.Totals, s.view, d.calls, count)
	default:
		d.Spread(s.view.Edges, count, 0, count-1)
		s.holds = d.Holds(v, &s.Totals, s.view.Edges, count)
	}
	d.reprice(s)
}

func (d *Draft) reprice(s *subroute) {
	if d.hasGrace() {
		var overtime vrp.Time
		if s.Stops > 0 {
			overtime = d.Vehicles[s.Vehicle].Overtime(s.view.Edges[0].Whole(), d.grace)
		}
		s.overtime = overtime
	}
	price := d.priceOf(&s.Route)
	d.change += price - s.price
	s.price = price
}

// addPlace puts a place into an edge. It leaves the subroute to be measured.
//
//kernel:bulky
func (s *subroute) addPlace(edge, place int32) {
	copy(s.places[edge+2:], s.places[edge+1:s.size])
	s.places[edge+1], s.size = place, s.size+1 // one statement, as each costs the lanes two barriers
}

//kernel:bulky
func (s *subroute) dropPlace(at int32) {
	copy(s.places[at:], s.places[at+1:s.size])
	s.size--
}

// split puts a place into an edge. On the host it brings the edges' legs and the totals up to date, unless there are
// none.
func (d *Draft) split(s *subroute, edge, place int32) {
	s.addPlace(edge, place)
	if lane.Count == 1 && s.Stops > 0 {
		copy(s.view.Edges[edge+1:], s.view.Edges[edge:s.size-2])
		v, in, on := &d.Vehicles[s.Vehicle], &s.view.Edges[edge], &s.view.Edges[edge+1]
		s.Cost -= in.Leg
		s.Length -= d.LengthOf(v, in.From, in.To, in.Leg)
		in.To, on.From = place, place
		d.AddLeg(&s.Totals, v, in)
		d.AddLeg(&s.Totals, v, on)
		d.AddStop(&s.Totals, place)
	}
}

// insert puts a stop into an edge that it fits. On the host it leaves what measure would, with less work.
func (d *Draft) insert(s *subroute, edge, stop int32) {
	if lane.Count == 1 && s.Stops > 0 && s.holds {
		d.split(s, edge, stop)
		d.Spread(s.view.Edges, s.size-1, edge, edge+1)
		d.reprice(s)
	} else {
		s.addPlace(edge, stop)
		d.measure(s)
	}
}

// settle is measure after split, under Intricate features.
func (d *Draft) settle(s *subroute, wasEmpty bool) {
	if lane.Count > 1 || wasEmpty {
		d.measure(s)
	} else {
		s.Stops += s.Reloads // which Judge takes off again
		s.view.Edges[0].Before = s.head
		s.holds = d.Judge(&d.Vehicles[s.Vehicle], &s.Totals, s.view, d.calls, s.size-1)
		d.reprice(s)
	}
}

// remove takes the stops from one place of a subroute up to another out. It leaves the subroute to be measured.
func (d *Draft) remove(s *subroute, lo, hi int32) {
	copy(d.removed[d.removedCount:], s.places[lo:hi])
	copy(s.places[lo:], s.places[hi:s.size])
	if lane.IsFirst() {
		d.removedCount += hi - lo
		s.size -= hi - lo
		s.cut = lo - 1
	}
}

// reverse turns the places from one up to another round.
func (s *subroute) reverse(lo, hi int32) {
	for k := range lane.Each((hi - lo) / 2) {
		s.places[lo+k], s.places[hi-1-k] = s.places[hi-1-k], s.places[lo+k]
	}
}
