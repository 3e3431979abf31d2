package richvrp

import (
	"slices"

	"geotour/geo"
	"geotour/vrp"
)

// Kernel twins have these names in capitals.
const (
	maxStretches = 10
	maxRemoved   = 32
)

// stretch is a private copy of a route, or of a part of a long one. Its first and last places stay where they
// are. Kernel twin: Stretch.
type stretch struct {
	route
	slot, first int32 // first is the plan's node for at[0]
	cut         int32 // the gap that a removed string has left
	holds       bool
	changed     bool
	scarce      bool // the draft takes one more of its vehicle, of which others might take the last
	price       geo.Cost
	rest        use  // of the route outside the stretch
	head, tail  span // of the route up to the first place, and from the last on
	at          []int32
	gaps        []gap
}

// draft is the edits of one proposal. Kernel twin: Draft.
type draft struct {
	*plan
	stretches []stretch
	opened    uint64 // a bit for each of their slots, modulo 64
	removed   []int32
	// Bits by the place in removed: the stops that were on no route, and those that are on none now.
	wasOut, isOut uint32
	change        geo.Cost // in the prices that steer
	breadth       int32    // the most stops that a stretch is opened with
	pressure
	ticket int64
	legs   [widest]geo.Cost // room for tryByEstimates
}

func newDraft(p *plan) *draft {
	return &draft{plan: p, stretches: make([]stretch, 0, maxStretches), breadth: narrow}
}

func (d *draft) reset() {
	d.stretches, d.removed, d.opened, d.wasOut, d.isOut, d.change = d.stretches[:0], d.removed[:0], 0, 0, 0, 0
}

func (d *draft) isFull() bool { return len(d.stretches) == maxStretches }

func (d *draft) isOpen(slot int32) bool {
	if d.opened>>(slot&63)&1 == 1 {
		for k := range d.stretches {
			if d.stretches[k].slot == slot {
				return true
			}
		}
	}
	return false
}

func (d *draft) add(slot int32) *stretch {
	d.stretches, d.opened = d.stretches[:len(d.stretches)+1], d.opened|1<<(slot&63)
	s := &d.stretches[len(d.stretches)-1]
	s.route, s.slot, s.first, s.cut, s.rest = d.routes[slot], slot, d.stops+slot, 0, use{}
	s.price, s.at, s.gaps, s.holds = d.priceOf(&s.route), s.at[:0], s.gaps[:0], true
	return s
}

// openEmpty opens an empty slot for a vehicle.
func (d *draft) openEmpty(slot int32, vehicle int64) *stretch {
	s := d.add(slot)
	s.at = append(s.at, 0, 0)
	d.giveVehicle(s, vehicle)
	d.measure(s)
	return s
}

// giveVehicle changes the vehicle of a whole route.
func (d *draft) giveVehicle(s *stretch, vehicle int64) {
	v := &d.vehicles[vehicle]
	s.vehicle, s.head, s.tail = vehicle, v.leaving, v.ending
	s.at[0], s.at[len(s.at)-1] = v.start, v.end
}

// open copies the route around a node, and sets cut to the gap that follows that node.
func (d *draft) open(around int32) *stretch {
	s := d.add(d.nodes[around].slot)
	whole := s.stops <= int64(d.breadth)
	if !whole {
		s.first = around
		for back := d.breadth / 2; back > 0 && d.isStop(s.first); back-- {
			s.first = d.nodes[s.first].prev
		}
	}
	n := &d.nodes[s.first]
	for s.head, s.at = n.before, append(s.at, n.from); ; n = &d.nodes[n.to] {
		if n.to == around && d.isStop(around) {
			s.cut = int32(len(s.at))
		}
		s.holds = s.holds && d.passes(&n.gap) // a given plan may keep its windows, and yet not by the estimates
		if s.at, s.gaps = append(s.at, n.to), append(s.gaps, n.gap); !d.isStop(n.to) || len(s.gaps) > int(d.breadth) {
			break
		}
	}
	if s.tail = n.after; !whole {
		inside := d.sum(s)
		s.rest = s.use
		d.addUse(&s.rest, &inside, -1)
	}
	return s
}

func (d *draft) isWhole(s *stretch) bool { return !d.isStop(s.at[0]) && d.reachesEnd(s) }

func (d *draft) reachesEnd(s *stretch) bool { return !d.isStop(s.at[len(s.at)-1]) }

// sum makes the gaps between a stretch's places, without their spans, and returns what its inside uses.
func (d *draft) sum(s *stretch) (u use) {
	v := &d.vehicles[s.vehicle]
	s.gaps = slices.Grow(s.gaps[:0], len(s.at))[:len(s.at)-1]
	for k := range s.gaps {
		g := &s.gaps[k]
		g.from, g.to = s.at[k], s.at[k+1]
		if d.addLeg(&u, v, g); k > 0 {
			d.addStop(&u, g.from)
		}
	}
	return u
}

// measure brings a stretch up to date with its places.
func (d *draft) measure(s *stretch) {
	s.use = d.sum(s)
	d.addUse(&s.use, &s.rest, 1)
	s.gaps[0].before, s.gaps[len(s.gaps)-1].after = s.head, s.tail
	d.spread(s, 0, len(s.gaps)-1)
	s.holds = d.allows(&d.vehicles[s.vehicle], &s.use, &s.gaps[0])
	for k := range s.gaps {
		s.holds = s.holds && d.passes(&s.gaps[k])
	}
	if s.stops == 0 {
		s.use, s.holds = use{}, true
	}
	d.reprice(s)
}

// spread carries the spans on: forward from one gap, and backward from another.
func (d *draft) spread(s *stretch, forward, backward int) {
	if !d.timed {
		return
	}
	gaps := s.gaps
	for k := forward; k < len(gaps)-1; k++ {
		g := &gaps[k]
		gaps[k+1].before = g.before.then(g.drive, &d.facts[g.to].visit)
	}
	for k := backward; k > 0; k-- {
		g := &gaps[k]
		gaps[k-1].after = d.facts[g.from].visit.then(g.drive, &g.after)
	}
}

func (d *draft) reprice(s *stretch) {
	price := d.priceOf(&s.route)
	d.change, s.price = d.change+price-s.price, price
}

// insert puts a stop into a gap that it fits. It leaves what measure would, with less work.
func (d *draft) insert(s *stretch, k int, stop int32) {
	s.at = slices.Insert(s.at, k+1, stop)
	if s.stops == 0 || !s.holds {
		d.measure(s)
		return
	}
	s.gaps = append(s.gaps, gap{})
	copy(s.gaps[k+1:], s.gaps[k:])
	v, in, on := &d.vehicles[s.vehicle], &s.gaps[k], &s.gaps[k+1]
	s.cost, s.length = s.cost-in.leg, s.length-d.inTable(d.lengths, in.from, in.to, in.leg)
	in.to, on.from = stop, stop
	d.addLeg(&s.use, v, in)
	d.addLeg(&s.use, v, on)
	d.addStop(&s.use, stop)
	d.spread(s, k, k+1)
	d.reprice(s)
}

// remove takes the stops from one place of a stretch up to another out. It leaves the stretch to be measured.
func (d *draft) remove(s *stretch, lo, hi int32) {
	d.removed = append(d.removed, s.at[lo:hi]...)
	s.at, s.cut = slices.Delete(s.at, int(lo), int(hi)), lo-1
}

// taken returns how many more of a vehicle the draft uses than the plan.
func (d *draft) taken(vehicle int64) (more int32) {
	for k := range d.stretches {
		s := &d.stretches[k]
		if s.stops > 0 && s.vehicle == vehicle {
			more++
		}
		if was := &d.routes[s.slot]; was.stops > 0 && was.vehicle == vehicle {
			more--
		}
	}
	return more
}

func (d *draft) isIdle(vehicle int64) bool { return d.idle[vehicle] > d.taken(vehicle) }

// isValid reports whether the edits change anything, and keep every rule. It marks the stretches that they change.
func (d *draft) isValid() (changed bool) {
	for k := range d.stretches {
		s := &d.stretches[k]
		taken := d.taken(s.vehicle)
		if !s.holds || taken > d.idle[s.vehicle] {
			return false
		}
		s.changed, s.scarce = d.differs(s), taken > 0 && int(d.vehicles[s.vehicle].count) < len(d.routes)
		changed = changed || s.changed
	}
	return changed
}

func (d *draft) differs(s *stretch) bool {
	if was := &d.routes[s.slot]; s.stops == 0 || was.stops != s.stops || was.vehicle != s.vehicle {
		return was.stops+s.stops > 0
	}
	at := s.first
	for _, next := range s.at[1:] {
		if d.nodes[at].to != next {
			return true
		}
		at = next
	}
	return false
}

// lost returns how much more the draft leaves unserved than the plan.
func (d *draft) lost() (s vrp.Score) {
	for k, stop := range d.removed {
		sign := int64(d.isOut>>k&1) - int64(d.wasOut>>k&1)
		s.Priority, s.Unserved = s.Priority+sign*d.facts[stop].priority, s.Unserved+sign
	}
	return s
}
