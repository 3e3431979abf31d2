package sisr

import (
	"math"

	"geotour/geo"
	"geotour/internal/lane"
	"geotour/vrp"
	"geotour/vrp/internal/rule"
)

const (
	// Placed is how many of a stop's nearest it may be put next to.
	Placed = 16
	// mostPlaced is that where fewer of them are on routes, or suit.
	mostPlaced = 32
	// One in 2^blinkBits edges is passed over.
	blinkBits = 7
	// inPlan stands for the subroute of an edge whose route is not open.
	inPlan = -1
)

// Insertion is the best edge so far for a stop. Of equal ones the first wins.
//
//kernel:private
type Insertion struct {
	Stop     int32
	second   int32 // its shipment's delivery, or vrp.NoStop
	shape    int32
	salt     uint32 // 0 blinks at no edge
	Price    geo.Cost
	bound    geo.Cost // a detour that costs so much cannot beat the price
	subroute int32
	at       int32 // the subroute's edge or the plan's node; -1 while there is none
	turn     int64 // at which it was tried, for lanes to agree on the first

	Visit       rule.DurationSegment
	into, outOf []geo.Cost // the stop's rows, if there are any
}

// NewInsertion returns none yet, and a price that one has to beat.
func (m *Model) NewInsertion(stop int32, price geo.Cost, salt uint32) Insertion {
	return Insertion{
		Stop: stop, second: m.PartnerOf(stop), salt: salt, Price: price, bound: m.boundFor(price), at: -1,
		Visit: m.Visits[stop], into: m.Into(stop), outOf: m.OutOf(stop),
	}
}

// IsFound reports whether some edge has beaten the first price.
func (best *Insertion) IsFound() bool { return best.at >= 0 }

// agree gives all lanes the best insertion that any has found. Turns that are no keys fit into 32 bits.
func (best *Insertion) agree(hasKeys bool) {
	if lane.Count > 1 {
		price, turn := lane.Min(best.Price), best.turn*lane.Count+int64(lane.Index())
		if hasKeys {
			if best.Price != price {
				turn = math.MaxInt64
			}
			turn = lane.Min(turn)
			best.shape = lane.From(best.shape, int32(turn%lane.Count))
		} else {
			if best.Price != price {
				turn = math.MaxInt32
			}
			turn = int64(lane.Min(int32(turn)))
		}
		winner := int32(turn % lane.Count)
		best.Price, best.turn = price, turn/lane.Count
		best.subroute, best.at = lane.From(best.subroute, winner), lane.From(best.at, winner)
	}
}

// moveTo makes an empty subroute the insertion.
func (best *Insertion) moveTo(subroute int32) { best.subroute, best.at, best.shape = subroute, 0, 0 }

func (best *Insertion) blinksAt(place int32) bool {
	return hash(place, best.salt)>>(32-blinkBits) == 0 && best.salt != 0
}

// mayBeat rules out most edges quickly, and none that try would take.
func (d *Draft) mayBeat(best *Insertion, e *rule.Edge) bool {
	return e.MayFit(&best.Visit) && (!d.HasRows || best.into[e.From+1]+best.outOf[e.To+1]-e.Leg < best.bound)
}

// detourTo returns what the stop adds to an edge.
func (d *Draft) detourTo(best *Insertion, e *rule.Edge) geo.Cost {
	if d.HasRows {
		return best.into[e.From+1] + best.outOf[e.To+1] - e.Leg
	}
	return d.Leg(e.From, best.Stop) + d.Leg(best.Stop, e.To) - e.Leg
}

// try lowers the price if an edge beats it, and reports whether it did.
func (d *Draft) try(best *Insertion, r *Route, e *rule.Edge) bool {
	var in, on geo.Cost
	if d.HasRows {
		in, on = best.into[e.From+1], best.outOf[e.To+1]
	} else {
		in, on = d.Leg(e.From, best.Stop), d.Leg(best.Stop, e.To)
	}
	price := d.priceOfMore(r, best.Stop, in+on-e.Leg)
	if price >= best.Price || best.blinksAt(e.From) {
		return false
	}
	if !d.Fits(&d.Vehicles[r.Vehicle], r.Length, e, best.Stop, in, on) {
		return false
	}
	if d.hasGrace() {
		price += d.fineForMoreTime(r, e, best.Stop, in, on)
		if price >= best.Price {
			return false
		}
	}
	best.Price, best.bound = price, d.boundFor(price)
	return true
}

// Admitted reports whether a route may take a stop somewhere.
func (m *Model) Admitted(r *Route, stop int32) bool {
	if m.Has(rule.Intricate) && r.Stops+r.Reloads+2+mostAdded > m.width {
		return false
	}
	return m.Admits(&m.Vehicles[r.Vehicle], &r.Totals, stop)
}

func (d *Draft) takes(s *subroute, stop int32) bool {
	return s.Stops > 0 && s.size < d.width && d.Admitted(&s.Route, stop)
}

func (d *Draft) trySubroutes(best *Insertion) {
	if lane.Count > 1 || d.Has(rule.Intricate) {
		d.trySideBySide(best)
	} else {
		for k := range d.count {
			if d.takes(&d.subroutes[k], best.Stop) {
				d.tryInTurn(best, k)
			}
		}
	}
}

// trySideBySide shares the edges of all subroutes that take the stop out among the lanes, laid end to end.
func (d *Draft) trySideBySide(best *Insertion) {
	var takers uint32
	var total int32
	for k := range lane.Each(d.count) {
		if d.takes(&d.subroutes[k], best.Stop) {
			takers |= 1 << k
			total += d.subroutes[k].size - 1
		}
	}
	takers = lane.Sum(takers)
	k, end := int32(-1), int32(0) // a subroute, and the turn after its last edge
	for turn := range lane.Each(lane.Sum(total)) {
		for turn >= end {
			k++
			end += int32(takers>>k&1) * (d.subroutes[k].size - 1)
		}
		s := &d.subroutes[k]
		at := turn - end + s.size - 1
		switch e := &s.view.Edges[at]; {
		case !d.mayBeat(best, e):
		case d.Has(rule.Intricate):
			where := d.cursorIn(k, at)
			d.tryDetours(best, &where)
		case d.try(best, &s.Route, e):
			best.subroute, best.at, best.turn = k, at, int64(turn)
		}
	}
}

// tryInTurn tries the edges of one subroute. Unless windows rule most of them out, it works out each leg only once.
func (d *Draft) tryInTurn(best *Insertion, k int32) {
	s := &d.subroutes[k]
	edges := s.view.Edges[:s.size-1]
	best.bound = min(best.bound, d.DetourBound(&d.Vehicles[s.Vehicle], &s.Totals, &edges[0], &best.Visit))
	if !d.HasRows && d.Table == nil && !d.Has(vrp.Windows) {
		legs, last := d.legs[:s.size], len(edges)
		legs[0], legs[last] = d.Leg(s.places[0], best.Stop), d.Leg(best.Stop, s.places[last])
		d.Estimate.From(best.Stop, s.places[1:last], legs[1:last])
		for at := range edges {
			if e := &edges[at]; legs[at]+legs[at+1]-e.Leg < best.bound && d.mayBeat(best, e) && d.try(best, &s.Route, e) {
				best.subroute, best.at = k, int32(at)
			}
		}
	} else {
		for at := range edges {
			if e := &edges[at]; d.mayBeat(best, e) && d.try(best, &s.Route, e) {
				best.subroute, best.at = k, int32(at)
			}
		}
	}
	best.bound = d.boundFor(best.Price)
}
