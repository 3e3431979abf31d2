package sisr

import (
	"unsafe"

	"geotour/geo"
	"geotour/internal/lane"
	"geotour/vrp"
	"geotour/vrp/internal/rule"
	"geotour/vrp/internal/timetable"
)

const (
	maxSubroutes = 10
	maxRemoved   = 32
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

// move is the edits of one proposal.
type move struct {
	ticket              int64
	count, removedCount int32
	// Bits by the place in removed: the requests that were on no route, those that are on none now, and the stops that
	// another of their group has replaced.
	wasOut, isOut, isReplaced uint32
	removed                   [maxRemoved]int32 // the first stop of each request
	keys                      [maxRemoved]int64 // for sorting them
	subroutes                 [maxSubroutes]subroute
}

// Draft makes a move against a plan that stays as it is.
//
//kernel:private
type Draft struct {
	*Plan
	*move
	opened  uint64   // a bit for each subroute's slot, modulo 64
	change  geo.Cost // in the prices that steer
	breadth int32    // the most stops that a subroute is opened with
	balance balancePenalty

	trials trials
	room
}

// room is for the subroutes of drafts, each as wide as the model says.
type room struct {
	places    []int32
	edges     []rule.Edge
	summaries []rule.Summary
	segments  []rule.LoadSegment
	calls     []timetable.Call // for one subroute of each draft
	legs      []geo.Cost       // the same, on the host
}

// roomSizes counts the values in a room.
type roomSizes struct{ places, summaries, segments, calls int }

func (m *Model) roomFor(drafts, subroutes, width int) roomSizes {
	sizes := roomSizes{places: drafts * subroutes * width}
	if m.Has(rule.Intricate) {
		sizes.summaries, sizes.segments, sizes.calls = sizes.places, sizes.places*int(m.Segments()), drafts*width
	}
	return sizes
}

func (s roomSizes) bytes() int {
	return s.places*int(unsafe.Sizeof(rule.Edge{})+4) + s.summaries*int(unsafe.Sizeof(rule.Summary{})) +
		s.segments*int(unsafe.Sizeof(rule.LoadSegment{})) + s.calls*int(unsafe.Sizeof(timetable.Call{}))
}

func (s roomSizes) onHost() room {
	return room{
		places: make([]int32, s.places), edges: make([]rule.Edge, s.places), summaries: make([]rule.Summary, s.summaries),
		segments: make([]rule.LoadSegment, s.segments), calls: make([]timetable.Call, s.calls),
	}
}

// newDraft returns a draft for the host, with room for so many subroutes.
func newDraft(p *Plan, subroutes int) *Draft {
	d := &Draft{Plan: p, move: &move{}, breadth: p.narrowest(), room: p.roomFor(1, subroutes, int(p.width)).onHost()}
	d.legs = make([]geo.Cost, widest)
	return d
}

// narrowest returns the stops that a subroute is opened with, unless a proposal looks wide.
func (m *Model) narrowest() int32 {
	if m.Has(rule.Intricate) {
		return m.width
	}
	return narrow
}

// Reset drops all edits.
func (d *Draft) Reset() {
	d.count, d.removedCount = 0, 0
	d.wasOut, d.isOut, d.isReplaced = 0, 0, 0
	d.opened, d.change = 0, 0
}

func (d *Draft) isFull() bool { return d.count == maxSubroutes }

func (d *Draft) isOpen(slot int32) bool {
	if d.opened>>(slot&63)&1 == 1 {
		for k := range d.count {
			if d.subroutes[k].slot == slot {
				return true
			}
		}
	}
	return false
}

func (d *Draft) add(slot int32) *subroute {
	s := &d.subroutes[d.count]
	d.opened |= 1 << (slot & 63)
	if lane.IsFirst() {
		s.Route, s.rest = d.Routes[slot], rule.Totals{}
		s.slot, s.first = slot, d.Stops+slot
		s.size, s.cut, s.holds = 2, 0, true
		s.price = d.priceOf(&s.Route)
		first := d.count * d.width
		s.places, s.view.Edges = d.places[first:], d.edges[first:]
		if d.Has(rule.Intricate) {
			s.view.Summaries, s.view.Loads = d.summaries[first:], d.segments[first*d.Segments():]
		}
		d.count++
	}
	return s
}

// openEmpty opens an empty slot for a vehicle. It leaves the subroute to be measured.
func (d *Draft) openEmpty(slot, vehicle int32) *subroute {
	s := d.add(slot)
	d.giveVehicle(s, vehicle)
	return s
}

// giveVehicle changes the vehicle of a whole route.
func (d *Draft) giveVehicle(s *subroute, vehicle int32) {
	if lane.IsFirst() {
		v := &d.Vehicles[vehicle]
		s.Vehicle, s.head, s.tail = vehicle, v.Leaving, v.Ending
		s.places[0], s.places[s.size-1] = v.Start, v.End
	}
}

// open copies the route around a node, and sets cut to the edge that follows that node.
//
//kernel:bulky
func (d *Draft) open(around int32) *subroute {
	s := d.add(d.Links[around].Slot)
	whole := s.Stops <= d.breadth
	if lane.IsFirst() {
		if !whole {
			first := around
			for back := d.breadth / 2; back > 0 && d.IsStop(first); back-- {
				first = d.Links[first].prev
			}
			s.first, s.rest = first, s.Totals
		}
		d.copyPlaces(s, around)
	}
	if !whole {
		d.AddUp(&s.rest, &d.Vehicles[s.Vehicle], s.places, s.view.Edges, s.size-1, -1)
	}
	return s
}

// copyPlaces also copies the edges on the host, where insert goes on from them. A card measures them again.
func (d *Draft) copyPlaces(s *subroute, around int32) {
	e, places, size := &d.Edges[s.first], s.places, int32(1)
	s.head, places[0] = e.Before, e.From
	if d.Has(vrp.Releases) { // which the plan's edge has waited for
		s.head = d.Vehicles[s.Vehicle].Leaving
	}
	for {
		next := d.NodeAfter(e)
		if next == around {
			s.cut = size
		}
		if lane.Count == 1 {
			s.view.Edges[size-1] = *e
			s.holds = s.holds && e.Passes() // a given plan may keep its windows, and yet not by the estimates
		}
		places[size] = e.To
		size++
		if next < 0 || size-1 > d.breadth {
			break
		}
		e = &d.Edges[next]
	}
	s.tail, s.size = e.After, size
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
	price := d.priceOf(&s.Route)
	d.change += price - s.price
	s.price = price
}

// addPlace puts a place into an edge. It leaves the subroute to be measured.
//
//kernel:bulky
func (s *subroute) addPlace(edge, place int32) {
	copy(s.places[edge+2:], s.places[edge+1:s.size])
	s.places[edge+1], s.size = place, s.size+1
}

//kernel:bulky
func (s *subroute) dropPlace(at int32) {
	copy(s.places[at:], s.places[at+1:s.size])
	s.size--
}

// split puts a place into an edge. On the host it brings the edges' legs and the totals up to date, unless there are none.
func (d *Draft) split(s *subroute, edge, place int32) {
	s.addPlace(edge, place)
	if lane.Count == 1 && s.Stops > 0 {
		copy(s.view.Edges[edge+1:], s.view.Edges[edge:s.size-2])
		v, in, on := &d.Vehicles[s.Vehicle], &s.view.Edges[edge], &s.view.Edges[edge+1]
		s.Cost -= in.Leg
		s.Length -= d.Length(in.From, in.To, in.Leg)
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

// taken returns how many more of a vehicle the draft uses than the plan.
func (d *Draft) taken(vehicle int32) (more int32) {
	for k := range d.count {
		s := &d.subroutes[k]
		if s.Stops > 0 && s.Vehicle == vehicle {
			more++
		}
		if was := &d.Routes[s.slot]; was.Stops > 0 && was.Vehicle == vehicle {
			more--
		}
	}
	return more
}

func (d *Draft) isIdle(vehicle int32) bool { return d.Idle[vehicle] > d.taken(vehicle) }

// isValid reports whether the edits change anything, and keep every rule. It marks the subroutes that they change.
func (d *Draft) isValid() bool {
	broken, changed := false, false
	for k := range lane.Each(d.count) {
		s := &d.subroutes[k]
		taken := d.taken(s.Vehicle)
		broken = broken || !s.holds || s.OnlyCollects || taken > d.Idle[s.Vehicle]
		s.scarce = taken > 0 && d.Vehicles[s.Vehicle].Count < d.Slots
	}
	if lane.Any(broken) {
		return false
	}
	for k := range d.count {
		s := &d.subroutes[k]
		s.changed = d.differs(s)
		changed = changed || s.changed
	}
	return changed
}

func (d *Draft) differs(s *subroute) bool {
	if was := &d.Routes[s.slot]; s.Stops == 0 || was.Stops != s.Stops || was.Vehicle != s.Vehicle {
		return was.Stops+s.Stops > 0
	}
	differs := false
	for k := range lane.Each(s.size - 1) {
		node := d.nodeAt(s, k)
		differs = differs || d.Links[node].Slot != s.slot || d.Edges[node].To != s.places[k+1]
	}
	return lane.Any(differs)
}
