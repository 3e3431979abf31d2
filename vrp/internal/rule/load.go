package rule

import (
	"slices"

	"geotour/geo"
	"geotour/internal/lane"
	"geotour/vrp"
)

// Loads are the demands, of those kinds that some vehicle limits.
type Loads struct {
	Kinds  int32
	demand []vrp.Load // by stop, then by kind
}

func (r *Rules) readLoads(f *vrp.Fleet) {
	var kinds []int
	for kind := range f.Demand {
		if slices.ContainsFunc(f.Vehicles, func(v vrp.Vehicle) bool { return v.Capacity[kind] < vrp.Ample }) {
			kinds = append(kinds, kind)
		}
	}
	r.Kinds = int32(len(kinds))
	for _, place := range r.Places[:r.Stops] {
		for _, kind := range kinds {
			r.demand = append(r.demand, f.Demand[kind][place])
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
		if t.Load[kind] > v.Capacity[kind] {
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
		if load > v.Capacity[kind] {
			return false
		}
	}
	return t == nil || t.Stops < v.MaxStops
}
