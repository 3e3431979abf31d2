package richvrp

import (
	"slices"

	"geotour/geo"
	"geotour/vrp"
)

// bridgeOne gives an idle vehicle a route to a stop that lacks a leg from its start or to its end, by way of
// other unserved stops. No insertion leads to such a route. It reports whether it found one.
func (f *filler) bridgeOne() bool {
	for _, stop := range f.left {
		for k := range f.vehicles {
			if !f.mayGoOn() {
				return false
			}
			v := &f.vehicles[k]
			if f.idle[k] > 0 && max(f.leg(v.start, stop), f.leg(stop, v.end)) >= geo.Unreachable && f.hasRoom(v, &use{}, stop) && f.bridge(int64(k), stop) {
				return true
			}
		}
	}
	return false
}

func (f *filler) bridge(vehicle int64, stop int32) bool {
	v := &f.vehicles[vehicle]
	stops, found := f.way(v, v.start, stop, []int32{stop})
	if !found {
		return false
	}
	stops = append(stops, stop)
	home, found := f.way(v, stop, v.end, stops)
	if !found {
		return false
	}
	stops = append(stops, home...)
	f.reset()
	s := f.openEmpty(f.used, vehicle)
	s.at = slices.Insert(s.at, 1, stops...)
	if f.measure(s); !s.holds {
		return false
	}
	f.write(s)
	f.used++
	f.openGaps = nil // to be listed again
	for _, served := range stops {
		f.setServed(served, true, 0)
	}
	return true
}

// way returns the stops between two places on the cheapest way (Dijkstra) through those that are unserved, are
// not barred and fit into a vehicle.
func (f *filler) way(v *vehicle, from, to int32, barred []int32) (between []int32, found bool) {
	type label struct {
		place, before int32 // before is an index into labels, or -1
		cost          geo.Cost
	}
	labels := []label{{from, -1, 0}, {to, -1, vrp.Unlimited}}
	for _, stop := range f.left {
		if !slices.Contains(barred, stop) && f.hasRoom(v, &use{}, stop) {
			labels = append(labels, label{stop, -1, vrp.Unlimited})
		}
	}
	for last := 0; last+1 < len(labels) && f.mayGoOn(); last++ { // the labels up to last are settled
		next := last + 1
		for k := next; k < len(labels); k++ {
			if leg := f.leg(labels[last].place, labels[k].place); leg < geo.Unreachable && labels[last].cost+leg < labels[k].cost {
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
