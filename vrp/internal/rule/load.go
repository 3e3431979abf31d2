package rule

import (
	"slices"

	"geotour/geo"
	"geotour/internal/lane"
	"geotour/vrp"
)

// Loads are the demands, of those kinds that some vehicle limits.
type Loads struct {
	Kinds int32 //kernel:settled
	// By place, then by kind: what comes from the depot, what goes there, and what a shipment adds or takes off.
	demand, pickup, shipped []vrp.Load
	change                  []vrp.Load // by all three together
}

// LoadSegment has one kind's load on an edge, and the most in its trip up to that edge and from it on.
type LoadSegment struct{ aboard, before, after vrp.Load }

// varyingLoads are the features under which a route's sum does not say whether it is overloaded.
const varyingLoads = vrp.Pickups | vrp.Shipments | vrp.Reloads

// Segments returns how many LoadSegments an edge has.
func (r *Rules) Segments() int32 {
	if r.Has(varyingLoads) {
		return r.Kinds
	}
	return 0
}

func (r *Rules) readLoads(f *vrp.Fleet) {
	var kinds []int
	for kind := range f.Demand {
		if slices.ContainsFunc(f.Vehicles, func(v vrp.Vehicle) bool { return v.Capacity[kind] < vrp.Ample }) {
			kinds = append(kinds, kind)
		}
	}
	r.Kinds = int32(len(kinds))
	r.demand = make([]vrp.Load, len(r.Places)*len(kinds))
	if r.Has(varyingLoads) {
		r.pickup, r.shipped, r.change = slices.Clone(r.demand), slices.Clone(r.demand), slices.Clone(r.demand)
	}
	for stop, place := range r.Places[:r.Stops] {
		for k, kind := range kinds {
			at := stop*len(kinds) + k
			demand, pickup := f.Demand[kind][place], f.PickupOf(kind, int(place))
			if r.change != nil {
				r.change[at] = pickup - demand
			}
			if f.IsShipped(int(place)) {
				r.shipped[at] = pickup - demand
				continue
			}
			r.demand[at] = demand
			if pickup > 0 {
				r.pickup[at] = pickup
			}
		}
	}
	for k, v := range f.Vehicles {
		r.Vehicles[k].MaxStops = int32(min(orUnlimited(v.MaxStops), geo.MaxPlaces))
		for at, kind := range kinds {
			r.Vehicles[k].Capacity[at] = v.Capacity[kind]
		}
	}
}

// Demand returns what a stop asks for of one kind.
func (l *Loads) Demand(stop, kind int32) vrp.Load { return l.demand[stop*l.Kinds+kind] }

// addLoads adds the demands of so many stops to some totals, or with a sign of -1 takes them off.
func (l *Loads) addLoads(t *Totals, stops []int32, count, sign int32) {
	for kind := range l.Kinds {
		var load vrp.Load
		for k := range lane.Each(count) {
			load += l.Demand(stops[k], kind)
		}
		t.Load[kind] += vrp.Load(sign) * lane.Sum(load)
	}
}

// isOverloaded reports whether stops have to go, whatever their order.
func (l *Loads) isOverloaded(v *Vehicle, t *Totals) bool {
	for kind := range l.Kinds {
		if t.Load[kind] > v.Capacity[kind] && v.MaxReloads == 0 {
			return true
		}
	}
	return t.Stops > v.MaxStops
}

// hasRoom reports whether a route can carry one more stop. Nil totals are those of an empty route.
func (l *Loads) hasRoom(v *Vehicle, t *Totals, stop int32) bool {
	for kind := range l.Kinds {
		load := l.Demand(stop, kind)
		if t != nil {
			load += t.Load[kind]
		}
		if load > v.Capacity[kind] && v.MaxReloads == 0 {
			return false
		}
	}
	return t == nil || t.Stops < v.MaxStops
}

// Bulk returns the most that a stop's request has on board of one kind.
func (r *Rules) Bulk(stop, kind int32) vrp.Load {
	at := stop*r.Kinds + kind
	if r.pickup == nil {
		return r.demand[at]
	}
	return max(r.demand[at], r.pickup[at], r.shipped[at])
}

// sumUpLoads fills in one kind's load segments on the edges of a trip, which begins with so much of shipments on board.
// It returns that for the next trip, and the peak.
func (r *Rules) sumUpLoads(w *View, kind, first, last int32, shipped vrp.Load) (next, peak vrp.Load) {
	edges, segments := w.Edges[first:], w.Loads[first*r.Kinds+kind:]
	var brought vrp.Load
	for k := range lane.Each(last - first) {
		at := edges[k].To*r.Kinds + kind
		brought += r.demand[at]
		next += r.shipped[at]
	}
	load := shipped + lane.Sum(brought)
	for k := range lane.InStep(last - first + 1) {
		var change vrp.Load
		if k > 0 {
			change = r.change[edges[k].From*r.Kinds+kind]
		}
		aboard := lane.RunningSum(&load, change)
		segments[k*r.Kinds] = LoadSegment{aboard: aboard, before: lane.RunningMax(&peak, aboard)}
	}
	var after vrp.Load
	for k := range lane.InStep(last - first + 1) {
		s := &segments[(last-first-k)*r.Kinds]
		s.after = lane.RunningMax(&after, s.aboard)
	}
	if r.Has(vrp.Reloads) {
		next = shipped + lane.Sum(next)
	}
	return next, peak
}

// Carries reports whether an edge with these segments, or nil for an empty route, has room for a stop's loads. For a
// shipment it says so of this edge alone.
func (r *Rules) Carries(v *Vehicle, segments []LoadSegment, stop int32) bool {
	for kind := range r.Segments() {
		var s LoadSegment
		if segments != nil {
			s = segments[kind]
		}
		at := stop*r.Kinds + kind
		if max(s.before+r.demand[at], s.after+r.pickup[at], s.aboard+r.shipped[at]) > v.Capacity[kind] {
			return false
		}
	}
	return true
}

// CarriesInPart is Carries for a stop that ends or begins a part of a trip that is split at the edge. It rules out only
// what it can tell.
func (r *Rules) CarriesInPart(v *Vehicle, segments []LoadSegment, stop int32, endsPart bool) bool {
	for kind := int32(0); kind < r.Kinds && !r.Has(vrp.Pickups|vrp.Shipments); kind++ {
		load := segments[kind].aboard
		if endsPart {
			load = segments[kind].before - load
		}
		if load+r.Demand(stop, kind) > v.Capacity[kind] {
			return false
		}
	}
	return true
}

// Collecting returns rules in which each stop asks for as much as it gives to the depot.
func (r Rules) Collecting() Rules {
	if r.pickup != nil {
		r.demand = r.pickup
	}
	return r
}
