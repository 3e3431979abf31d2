package rule

import (
	"geotour/internal/lane"
	"geotour/vrp"
)

// order has what fixes a stop to a vehicle, or before or after others. Each list is by place, or nil.
type order struct {
	locks      []vrp.Lock
	exchanges  []exchange
	neverAlone bool
}

// exchange says whether a stop gets something from the depot, and whether it has something for it.
type exchange struct{ receives, returns bool }

// ordering is what the order of a route asks of a stop that is put into one of its edges.
type ordering struct {
	reached, ahead         int32 // the highest locked position before the edge, and the lowest after it
	hasCollected, delivers bool  // before and after it, within the trip
}

func (r *Rules) readOrder(f *vrp.Fleet) {
	r.neverAlone = f.Backhauls == vrp.NeverAlone
	if r.Has(vrp.Locks) {
		r.locks = byPlace(r, f.LockOf)
	}
	if r.Has(vrp.DeliveriesFirst) {
		r.exchanges = byPlace(r, func(place int) (e exchange) {
			e.receives, e.returns = f.Exchange(place)
			return e
		})
	}
}

func (o *order) isLockedElsewhere(v *Vehicle, stop int32) bool {
	return o.locks != nil && o.locks[stop].Vehicle != 0 && o.locks[stop].Vehicle != v.Number+1
}

// MayBeAlone reports whether a route may have no other stop.
func (o *order) MayBeAlone(stop int32) bool { return !o.neverAlone || !o.IsBackhaul(stop) }

// IsBackhaul reports whether a stop has to come after the deliveries, and is none itself.
func (o *order) IsBackhaul(stop int32) bool {
	return o.exchanges != nil && o.exchanges[stop].returns && !o.exchanges[stop].receives
}

// PositionOf returns a place's locked position, or 0.
func (o *order) PositionOf(place int32) int32 {
	if o.locks == nil {
		return 0
	}
	return o.locks[place].Position
}

// sumUpOrder fills in the orderings of a route's edges, and reports whether its stops keep them.
func (r *Rules) sumUpOrder(t *Totals, w *View, count int32) bool {
	reached, behind := int32(vrp.First-1), int32(-vrp.Last) // behind is negated, so that a maximum finds the lowest
	var collecting, delivering int32                        // the highest deciders
	var isBroken, collects, delivers bool
	for k := range lane.InStep(count) {
		e, o := &w.Edges[k], &w.Summaries[k].ordering
		if r.Has(vrp.Positions) {
			position := int32(vrp.First - 1)
			if k > 0 {
				position = r.PositionOf(e.From)
			}
			o.reached = lane.RunningMax(&reached, position)
		}
		if r.Has(vrp.DeliveriesFirst) {
			returns := r.IsStop(e.From) && r.exchanges[e.From].returns
			o.hasCollected = lane.RunningMax(&collecting, r.decider(k, e.From, returns))&1 == 1
			collects = collects || returns
		}
		isBroken = isBroken || k < count-1 && !r.mayFollow(*o, e.To)
	}
	for k := range lane.InStep(count) {
		to, o := w.Edges[count-1-k].To, &w.Summaries[count-1-k].ordering
		if r.Has(vrp.Positions) {
			position := int32(vrp.Last)
			if k > 0 && r.PositionOf(to) != 0 {
				position = r.PositionOf(to)
			}
			o.ahead = -lane.RunningMax(&behind, -position)
		}
		if r.Has(vrp.DeliveriesFirst) {
			receives := r.IsStop(to) && r.exchanges[to].receives
			o.delivers = lane.RunningMax(&delivering, r.decider(k, to, receives))&1 == 1
			delivers = delivers || receives
		}
	}
	t.OnlyCollects = r.neverAlone && lane.Any(collects) && !lane.Any(delivers)
	return !lane.Any(isBroken)
}

// decider lets a running maximum carry a flag along a trip. It rises at each stop that sets the flag, where it is odd,
// and at each end of a trip, where it is even.
func (r *Rules) decider(number, place int32, sets bool) int32 {
	switch {
	case sets:
		return 2*number + 1
	case r.IsStop(place):
		return 0
	default:
		return 2 * number
	}
}

// mayFollow reports whether a place may come after what an ordering has reached. Any place counts as position 0.
func (r *Rules) mayFollow(o ordering, place int32) bool {
	if r.Has(vrp.DeliveriesFirst) && o.hasCollected && r.exchanges[place].receives {
		return false
	}
	if !r.Has(vrp.Positions) {
		return true
	}
	position := r.PositionOf(place)
	return o.reached != vrp.Last &&
		(position == 0 || position > o.reached || position == o.reached && position != vrp.First)
}

// IsInOrder reports whether a stop may be put into an edge.
func (r *Rules) IsInOrder(e *Edge, s *Summary, stop int32) bool {
	if r.Has(vrp.DeliveriesFirst) && s.delivers && r.exchanges[stop].returns || !r.mayFollow(s.ordering, stop) {
		return false
	}
	position := r.PositionOf(stop)
	return !r.Has(vrp.Positions) ||
		s.ahead != vrp.First && position <= s.ahead && (position != vrp.Last || r.IsEnd(e.To))
}
