package sisr

import (
	"geotour/geo"
	"geotour/vrp"
	"geotour/vrp/internal/rule"
)

// The shapes of an insertion. From 0 up to farthest, a shipment's delivery comes so many edges after its pickup.
const (
	farthest = 124 + iota
	reloadAfter
	reloadBefore
	shapes
)

// trials are the insertions of a request that Judge has refused. The next one has to be dearer, or later by its key.
type trials struct {
	price geo.Cost
	key   int64
	// Bits by a hash: the trips that have refused once and twice, and the vehicles that have refused it alone.
	warned, barred, vehicles uint64
}

func noTrials() trials { return trials{price: -rule.NoLimit} }

// cursor is an edge of an open subroute or of the plan.
//
//kernel:private
type cursor struct {
	view         rule.View
	route        *Route
	slot         int32
	subroute, at int32
	node         int32 // that the edge leaves
}

func (d *Draft) cursorIn(k, at int32) cursor {
	s := &d.subroutes[k]
	return cursor{view: s.view, route: &s.Route, slot: s.slot, subroute: k, at: at, node: d.nodeAt(s, at)}
}

func (d *Draft) cursorAfter(node int32) cursor {
	slot := d.Links[node].Slot
	return cursor{view: d.View, route: &d.Routes[slot], slot: slot, subroute: inPlan, at: node, node: node}
}

func (d *Draft) tripBit(s *cursor) uint64 {
	const tripsApart = 7
	trip := s.slot * tripsApart
	if d.Has(vrp.Reloads) {
		trip += s.view.Summaries[s.at].Trip
	}
	return 1 << (trip & 63)
}

// tryDetours tries each shape in which a request can go into a route from one edge on, under Intricate features.
//
//go:noinline
func (d *Draft) tryDetours(best *Insertion, s *cursor) {
	v, e := &d.Vehicles[s.route.Vehicle], &s.view.Edges[s.at]
	summary, loads := &s.view.Summaries[s.at], s.view.Loads[s.at*d.Segments():]
	least := d.priceOfMore(s.route, best.Stop, d.detourTo(best, e))
	if least > best.Price || best.blinksAt(e.From) {
		return
	}
	if d.trials.barred&d.tripBit(s) == 0 && d.Carries(v, loads, best.Stop) && d.IsInOrder(e, summary, best.Stop) {
		detour := d.Leave(e, summary, best.Stop)
		d.Extend(v, &detour, best.Stop)
		if best.second == vrp.NoStop {
			d.offer(best, s, &detour, s.at, 0, least)
		} else {
			d.tryDeliveries(best, s, &detour, least)
		}
	}
	if s.route.Reloads < v.MaxReloads {
		if d.IsStop(e.From) && d.CarriesInPart(v, loads, best.Stop, false) {
			d.tryWithReload(best, s, reloadBefore, least)
		}
		if d.IsStop(e.To) && d.CarriesInPart(v, loads, best.Stop, true) {
			d.tryWithReload(best, s, reloadAfter, least)
		}
	}
}

// tryDeliveries goes on from a pickup along the route, for as long as the shipment can stay on board.
func (d *Draft) tryDeliveries(best *Insertion, s *cursor, atPickup *rule.Detour, least geo.Cost) {
	v, at, detour := &d.Vehicles[s.route.Vehicle], s.at, *atPickup
	for shape := int32(0); detour.Holds && shape <= farthest; shape++ {
		e := &s.view.Edges[at]
		if detour.Misses(&d.Visits[best.second]) {
			return
		}
		if e.MayFit(&d.Visits[best.second]) && (shape == 0 || d.mayDeliverIn(best, e, detour.Cost)) &&
			d.IsInOrder(e, &s.view.Summaries[at], best.second) {
			delivered := detour
			if shape == 0 {
				d.Deliver(v, &delivered, best.second)
			} else {
				d.Extend(v, &delivered, best.second)
			}
			if delivered.Holds && !d.RidesTooLong(&delivered, atPickup) {
				d.offer(best, s, &delivered, at, shape, least)
			}
		}
		if d.IsEnd(e.To) {
			return
		}
		d.Pass(v, &detour, e)
		if d.IsReload(e.To) {
			d.EndTrip(v, &detour, e, &s.view.Summaries[at])
		}
		at++
		if s.subroute == inPlan {
			at = d.NodeAfter(e)
		}
		if !d.Carries(v, s.view.Loads[at*d.Segments():], best.Stop) {
			return
		}
	}
}

// mayDeliverIn rules out most edges after that of a pickup, which has added so much.
func (d *Draft) mayDeliverIn(best *Insertion, e *rule.Edge, added geo.Cost) bool {
	if d.HasRows {
		added += d.Into(best.second)[e.From+1] + d.OutOf(best.second)[e.To+1]
	} else {
		added += d.Leg(e.From, best.second) + d.Leg(best.second, e.To)
	}
	return added-e.Leg < best.bound && !best.blinksAt(e.From+best.second)
}

func (d *Draft) tryWithReload(best *Insertion, s *cursor, shape int32, least geo.Cost) {
	v, summary := &d.Vehicles[s.route.Vehicle], &s.view.Summaries[s.at]
	if shape == reloadBefore {
		summary = nil
	}
	detour := d.Leave(&s.view.Edges[s.at], summary, best.Stop)
	if shape == reloadBefore {
		d.Extend(v, &detour, v.Reload)
	}
	d.Extend(v, &detour, best.Stop)
	if best.second != vrp.NoStop {
		d.Deliver(v, &detour, best.second)
	}
	if shape == reloadAfter {
		d.Extend(v, &detour, v.Reload)
	}
	d.offer(best, s, &detour, s.at, shape, least)
}

// offer makes a detour that ends at an edge the best insertion, if it is. Its price counts as no less than the least,
// so that it does not matter which edges a lane has ruled out by that. Of equal ones the lowest key wins.
func (d *Draft) offer(best *Insertion, s *cursor, detour *rule.Detour, last, shape int32, least geo.Cost) {
	v, summary := &d.Vehicles[s.route.Vehicle], &s.view.Summaries[last]
	if shape > farthest || shape == 0 && d.NeedsReturn(v, best.Stop) {
		summary = nil
	}
	longer := d.Rejoin(v, s.route.Length, detour, &s.view.Edges[last], summary)
	if !detour.Holds {
		return
	}
	price := max(d.priceOfMore(s.route, best.Stop, detour.Cost), least) + v.Wage(longer)
	key := (int64(best.Stop)*int64(d.NodeCount())+int64(s.node))*shapes + int64(shape)
	isUntried := price > d.trials.price || price == d.trials.price && key > d.trials.key
	if isUntried && (price < best.Price || price == best.Price && best.IsFound() && key < best.turn) {
		best.Price, best.bound, best.turn = price, d.boundFor(price+1), key
		best.subroute, best.at, best.shape = s.subroute, s.at, shape
	}
}

// putOnTrial makes an insertion, and takes it back unless the route holds then.
func (d *Draft) putOnTrial(best *Insertion, s *subroute, edge int32) bool {
	reload, wasEmpty := d.Vehicles[s.Vehicle].Reload, s.Stops == 0
	// The edges of the places that go in, each once those before it are in.
	ofReload, ofFirst, ofSecond := edge, edge, edge+1+best.shape
	if best.shape > farthest {
		ofFirst += best.shape - reloadAfter
		ofSecond = ofFirst + 1
		d.split(s, ofReload, reload)
	}
	d.split(s, ofFirst, best.Stop)
	if best.second != vrp.NoStop {
		d.split(s, ofSecond, best.second)
	}
	isApart := ofSecond == ofFirst+1 && d.NeedsReturn(&d.Vehicles[s.Vehicle], best.Stop)
	if isApart {
		d.split(s, ofSecond, reload)
	}
	d.settle(s, wasEmpty)
	if s.holds {
		return true
	}
	if isApart {
		s.dropPlace(ofSecond + 1)
	}
	if best.second != vrp.NoStop {
		s.dropPlace(ofSecond + 1)
	}
	s.dropPlace(ofFirst + 1)
	if best.shape > farthest {
		s.dropPlace(ofReload + 1)
	}
	if wasEmpty {
		d.trials.vehicles |= 1 << (s.Vehicle & 63)
	} else {
		d.trials.price, d.trials.key = best.Price, best.turn
	}
	return false
}

// takeBack brings the draft to where it was before an insertion that has not held, and bars a trip that refuses twice.
func (d *Draft) takeBack(best *Insertion, s *subroute, change geo.Cost) {
	var where cursor
	if best.subroute == inPlan {
		where = d.cursorAfter(best.at)
		d.change = change
		d.count--
	} else {
		d.measure(s)
		where = d.cursorIn(best.subroute, best.at)
	}
	if bit := d.tripBit(&where); best.shape <= farthest && where.route.Stops > 0 && best.salt != 0 {
		d.trials.barred |= d.trials.warned & bit
		d.trials.warned |= bit
	}
}
