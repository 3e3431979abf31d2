package vrp

import (
	"iter"
	"slices"
)

// Load is a demand or a capacity in whole steps.
type Load int64

const (
	// MaxKinds bounds the kinds of load.
	MaxKinds = 8
	// Ample is the capacity for a kind of load that a vehicle does not limit. All demands together stay below it.
	Ample Load = Unlimited
)

// Backhauls says where in a trip the stops with a pickup of their own may lie.
type Backhauls uint8

// The choices.
const (
	Mixed           Backhauls = iota
	AfterDeliveries           // nothing is brought from the depot once something has been collected for it
	NeverAlone                // and a route that collects also delivers
)

// Aboard yields the load of one kind on each leg of a route. A shipment stays on board through a Reload.
func (f *Fleet) Aboard(kind int, stops []int32) iter.Seq2[int, Load] {
	return func(yield func(int, Load) bool) {
		var load, shipped Load
		for leg := range len(stops) + 1 {
			if leg == 0 || stops[leg-1] == Reload {
				load = shipped
				for _, stop := range tripFrom(stops, leg) {
					if !f.IsShipped(int(stop)) {
						load += f.Demand[kind][stop]
					}
				}
			} else {
				stop := int(stops[leg-1])
				change := f.PickupOf(kind, stop) - f.Demand[kind][stop]
				load += change
				if f.IsShipped(stop) {
					shipped += change
				}
			}
			if !yield(leg, load) {
				return
			}
		}
	}
}

// tripFrom returns the stops from one on, up to the next Reload.
func tripFrom(stops []int32, first int) []int32 {
	if n := slices.Index(stops[first:], Reload); n >= 0 {
		return stops[first:][:n]
	}
	return stops[first:]
}

// PickupOf returns what is taken on at a place.
func (f *Fleet) PickupOf(kind, place int) Load {
	if f.Pickup == nil {
		return 0
	}
	return f.Pickup[kind][place]
}

// Exchange reports whether a stop gets something from the depot, and whether it has something for it.
func (f *Fleet) Exchange(stop int) (receives, returns bool) {
	for kind := 0; kind < len(f.Demand) && !f.IsShipped(stop); kind++ {
		receives = receives || f.Demand[kind][stop] > 0
		returns = returns || f.PickupOf(kind, stop) > 0
	}
	return receives, returns
}

func (e *RouteEval) checkLoad(r walk) {
	reloads, mayReload := 0, r.vehicle.MayReload()
	for k, stop := range r.stops {
		if stop == Reload {
			reloads++
			e.violateIf(!mayReload || k == 0 || k == len(r.stops)-1 || r.stops[k-1] == Reload, TooManyReloads, k)
		}
	}
	leavesFullest := reloads == 0 && r.fleet.Pickup == nil && r.fleet.Requests == nil
	for kind, demands := range r.fleet.Demand {
		e.Load[kind] = 0
		for _, demand := range valuesOn(r, demands) {
			e.Load[kind] += demand
		}
		e.Peak[kind] = e.Load[kind]
		if !leavesFullest {
			e.Peak[kind] = r.peak(kind)
		}
		e.violateIf(e.Peak[kind] > r.vehicle.Capacity[kind], TooHeavy, kind)
	}
	if r.vehicle.LaterShifts == nil {
		e.violateIf(exceeds(len(r.stops)-reloads, r.vehicle.MaxStops), TooMany, 0)
		e.violateIf(mayReload && reloads > r.vehicle.Reloads, TooManyReloads, 0)
	}
	if r.fleet.Backhauls != Mixed {
		e.checkBackhauls(r)
	}
}

func (r *walk) peak(kind int) (most Load) {
	for _, load := range r.fleet.Aboard(kind, r.stops) {
		most = max(most, load)
	}
	return most
}

func (e *RouteEval) checkBackhauls(r walk) {
	var hasCollected, delivers, collects bool
	for k, stop := range r.stops {
		if stop == Reload {
			hasCollected = false
			continue
		}
		receives, returns := r.fleet.Exchange(int(stop))
		e.violateIf(receives && hasCollected, LateDelivery, k)
		hasCollected = hasCollected || returns
		delivers, collects = delivers || receives, collects || returns
	}
	e.violateIf(r.fleet.Backhauls == NeverAlone && collects && !delivers, OnlyCollects, 0)
}
