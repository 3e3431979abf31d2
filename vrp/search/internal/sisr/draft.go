package sisr

import (
	"geotour/geo"
	"geotour/internal/lane"
	"geotour/vrp"
	"geotour/vrp/internal/rule"
)

const (
	maxSubroutes = 10
	maxRemoved   = 32
)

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
func (d *Draft) openEmpty(slot, vehicle int32) { d.giveVehicle(d.add(slot), vehicle) }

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
		differs = differs || d.Edges[d.nodeAt(s, k)].To != s.places[k+1]
	}
	return lane.Any(differs)
}
