package rule

import (
	"slices"

	"geotour/geo"
	"geotour/internal/lane"
	"geotour/vrp"
)

// Loads are the demands, of those kinds that some vehicle limits.
type Loads struct {
	Kinds int32
	// By place, then by kind: what comes from the depot, what goes there, and what a shipment adds or takes off.
	demand, pickup, shipped []vrp.Load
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
		r.pickup, r.shipped = slices.Clone(r.demand), slices.Clone(r.demand)
	}
	for stop, place := range r.Places[:r.Stops] {
		for k, kind := range kinds {
			at, demand, pickup := stop*len(kinds)+k, f.Demand[kind][place], f.PickupOf(kind, int(place))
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

// sumUpLoads fills in the load segments of a route, a lane for each kind, and reports whether the lane's keep the capacity.
func (r *Rules) sumUpLoads(v *Vehicle, w *View, count int32) bool {
	holds := true
	for kind := range lane.Each(r.Segments()) {
		var shipped vrp.Load
		for first := int32(0); first < count; {
			last, load := first, shipped
			for ; r.IsStop(w.Edges[last].To); last++ {
				load += r.Demand(w.Edges[last].To, kind)
			}
			peak := load
			for k := first; k <= last; k++ {
				if k > first {
					at := w.Edges[k].From*r.Kinds + kind
					load += r.pickup[at] - r.demand[at] + r.shipped[at]
					shipped += r.shipped[at]
					peak = max(peak, load)
				}
				w.Loads[k*r.Kinds+kind] = LoadSegment{aboard: load, before: peak}
			}
			holds = holds && peak <= v.Capacity[kind]
			for k := last; k >= first; k-- {
				load = max(load, w.Loads[k*r.Kinds+kind].aboard)
				w.Loads[k*r.Kinds+kind].after = load
			}
			first = last + 1
		}
	}
	return holds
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
