package rule

import (
	"slices"

	"geotour/geo"
	"geotour/vrp"
)

// backhauls are the features of a fleet that collects only after all its deliveries.
const backhauls = vrp.Pickups | vrp.DeliveriesFirst

// WithoutOrder returns rules that allow the same routes and are not Intricate, if the backhauls alone have made these
// so. What is collected becomes a kind of load of its own, and no leg leads from a collection to a delivery.
func (r Rules) WithoutOrder() (Rules, bool) {
	isNeither := func(e exchange) bool { return !e.receives && !e.returns } // which could hide such a leg
	if r.Features&Intricate != backhauls || !r.HasRows || 2*r.Kinds > vrp.MaxKinds ||
		slices.ContainsFunc(r.exchanges[:r.Stops], isNeither) {
		return r, false
	}
	r.Features &^= backhauls
	r.splitLoads()
	r.outOf, r.into = slices.Clone(r.outOf), slices.Clone(r.into)
	for to := range r.Stops {
		for from := int32(vrp.Nowhere); from < int32(len(r.Places)); from++ {
			if r.IsStop(from) && r.exchanges[from].returns && r.exchanges[to].receives ||
				!r.IsStop(from) && !r.MayBeAlone(to) {
				r.OutOf(from)[to+1], r.Into(to)[from+1] = geo.Unreachable, geo.Unreachable
			}
		}
	}
	return r, true
}

// splitLoads puts the pickups of each kind after all demands.
func (r *Rules) splitLoads() {
	kinds, loads := r.Kinds, Loads{Kinds: 2 * r.Kinds}
	for place := range int32(len(r.Places)) {
		loads.demand = append(loads.demand, r.demand[place*kinds:][:kinds]...)
		loads.demand = append(loads.demand, r.pickup[place*kinds:][:kinds]...)
	}
	r.Loads, r.Vehicles = loads, slices.Clone(r.Vehicles)
	for k := range r.Vehicles {
		capacity := r.Vehicles[k].Capacity[:]
		copy(capacity[kinds:], capacity[:kinds])
	}
}
