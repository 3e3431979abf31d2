package richvrp

import (
	"slices"

	"geotour/geo"
	"geotour/vrp"
	"geotour/vrp/internal/rule"
)

// bridgeOne gives an idle vehicle a route to a stop that lacks a leg from its start or to its end, by way of
// other unserved stops. No insertion leads to such a route. It reports whether it found one.
func (f *filler) bridgeOne() bool {
	for _, stop := range f.left {
		for k := range f.Vehicles {
			if !f.mayGoOn() {
				return false
			}
			v := &f.Vehicles[k]
			lacksLeg := max(f.LegOf(v, v.Start, stop), f.LegOf(v, stop, v.End)) >= geo.Unreachable
			if f.Idle[k] > 0 && lacksLeg && f.mayBridge(v, stop) && f.bridge(k, stop) {
				return true
			}
		}
	}
	return false
}

func (f *filler) mayBridge(v *rule.Vehicle, stop int32) bool {
	return f.PartnerOf(stop) == vrp.NoStop && !f.Data[stop].IsOptional() && f.MayBeAlone(stop) && f.Admits(v, nil, stop)
}

func (f *filler) bridge(vehicle int, stop int32) bool {
	v := &f.Vehicles[vehicle]
	stops, found := f.way(v, v.Start, stop, []int32{stop})
	if !found {
		return false
	}
	stops = append(stops, stop)
	home, found := f.way(v, stop, v.End, stops)
	if !found {
		return false
	}
	stops = append(stops, home...)
	if !f.Lay(f.used, vrp.Route{Stops: stops, Vehicle: vehicle}) {
		return false
	}
	f.CommitLaid()
	f.used++
	f.openEdges = nil // to be listed again
	return true
}

// way returns the stops between two places on the cheapest way (Dijkstra) through those that are unserved, are
// not barred and fit into a vehicle.
func (f *filler) way(v *rule.Vehicle, from, to int32, barred []int32) (between []int32, found bool) {
	type label struct {
		place, before int32 // before is an index into labels, or -1
		cost          geo.Cost
	}
	labels := []label{{place: from, before: -1}, {place: to, before: -1, cost: vrp.Unlimited}}
	for _, stop := range f.left {
		if !slices.Contains(barred, stop) && f.mayBridge(v, stop) {
			labels = append(labels, label{place: stop, before: -1, cost: vrp.Unlimited})
		}
	}
	for last := 0; last+1 < len(labels) && f.mayGoOn(); last++ { // the labels up to last are settled
		next := last + 1
		for k := next; k < len(labels); k++ {
			leg := f.LegOf(v, labels[last].place, labels[k].place)
			if leg < geo.Unreachable && labels[last].cost+leg < labels[k].cost {
				labels[k].before, labels[k].cost = int32(last), labels[last].cost+leg
			}
			if labels[k].cost < labels[next].cost {
				next = k
			}
		}
		f.tries += len(labels)
		switch reached := labels[next]; {
		case reached.before < 0:
			return nil, false
		case reached.place == to:
			for at := reached.before; at > 0; at = labels[at].before {
				between = append(between, labels[at].place)
			}
			slices.Reverse(between)
			return between, true
		}
		labels[last+1], labels[next] = labels[next], labels[last+1]
	}
	return nil, false
}
