package rule

import "geotour/vrp"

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
	holds, before := true, ordering{reached: vrp.First - 1}
	var collects, delivers bool
	for k := range count {
		if from := w.Edges[k].From; k > 0 {
			holds = holds && r.mayFollow(before, from)
			before.reached = max(before.reached, r.PositionOf(from))
			if r.exchanges != nil {
				before.hasCollected = r.IsStop(from) && (before.hasCollected || r.exchanges[from].returns)
				collects, delivers = collects || r.exchanges[from].returns, delivers || r.exchanges[from].receives
			}
		}
		w.Summaries[k].ordering = before
	}
	after := ordering{ahead: vrp.Last}
	for k := count - 1; k >= 0; k-- {
		if to := w.Edges[k].To; k < count-1 {
			if position := r.PositionOf(to); position != 0 {
				after.ahead = min(after.ahead, position)
			}
			after.delivers = r.exchanges != nil && r.IsStop(to) && (after.delivers || r.exchanges[to].receives)
		}
		w.Summaries[k].ahead, w.Summaries[k].delivers = after.ahead, after.delivers
	}
	t.OnlyCollects = r.neverAlone && collects && !delivers
	return holds
}

// mayFollow reports whether a place may come after what an ordering has reached. Any place counts as position 0.
func (r *Rules) mayFollow(o ordering, place int32) bool {
	position := r.PositionOf(place)
	return o.reached != vrp.Last && (position == 0 || position >= o.reached && (position != vrp.First || o.reached < vrp.First)) &&
		!(o.hasCollected && r.exchanges[place].receives)
}

// IsInOrder reports whether a stop may be put into an edge.
func (r *Rules) IsInOrder(e *Edge, s *Summary, stop int32) bool {
	if !r.Has(vrp.Positions | vrp.DeliveriesFirst) {
		return true
	}
	position := r.PositionOf(stop)
	return r.mayFollow(s.ordering, stop) && s.ahead != vrp.First && position <= s.ahead &&
		(position != vrp.Last || r.IsEnd(e.To)) && !(s.delivers && r.exchanges[stop].returns)
}
