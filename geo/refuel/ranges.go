package refuel

import (
	"slices"

	"geotour/backend"
	"geotour/geo"
)

// Nearest returns the nearest node elsewhere that allows landing, whatever the range, and the range needed to
// come to the place from there and to leave it for some field. Without such fields it returns -1 and
// geo.Unreachable. Where the two directions differ, the field is that of the longer leg.
func (w *Network) Nearest(place int) (field int, cost geo.Cost) {
	nearest := func(costOf func(node int) geo.Cost) (int, geo.Cost) {
		field, least := -1, geo.Unreachable
		for node, lands := range w.lands {
			if !lands || node == place {
				continue
			}
			if cost := costOf(node); cost < least && cost > 0 { // a stop may be among the fields too
				field, least = node, cost
			}
		}
		return field, least
	}
	field, cost = nearest(func(node int) geo.Cost { return w.costs.Cost(node, place) })
	if !w.costs.Symmetric() {
		if onward, out := nearest(func(node int) geo.Cost { return w.costs.Cost(place, node) }); out > cost {
			return onward, out
		}
	}
	return field, cost
}

// LeastRanges returns for each place the least range with which one gets there from the origin and back,
// or geo.Unreachable if none will do. The greatest of them connects all places.
func (w *Network) LeastRanges(run *backend.Run, origin int) ([]geo.Cost, error) {
	ranges, err := w.longestLegs(run, origin, func(node int, out []geo.Cost) { w.costs.Row(node, 0, out) })
	if err != nil || w.costs.Symmetric() {
		return ranges, err
	}
	back, err := w.longestLegs(run, origin, func(node int, out []geo.Cost) {
		for other := range out {
			out[other] = w.costs.Cost(other, node)
		}
	})
	for place, cost := range back {
		ranges[place] = max(ranges[place], cost)
	}
	return ranges, err
}

// longestLegs is Prim's algorithm: for each place, the least that the longest leg of a chain to it can be.
func (w *Network) longestLegs(run *backend.Run, origin int, legsOf func(node int, out []geo.Cost)) ([]geo.Cost, error) {
	nodes := len(w.lands)
	longest := slices.Repeat([]geo.Cost{geo.Unreachable}, nodes)
	row, open := make([]geo.Cost, nodes), slices.Clone(w.lands)
	longest[origin] = 0
	for node := origin; node >= 0; {
		if err := run.Err(); err != nil {
			return nil, err
		}
		legsOf(node, row)
		here, least := longest[node], geo.Unreachable
		open[node], node = false, -1
		for other, cost := range row {
			if longest[other] = min(longest[other], max(here, cost)); open[other] && longest[other] < least {
				node, least = other, longest[other]
			}
		}
		if slices.Max(longest[:w.places]) <= least {
			break
		}
	}
	return longest[:w.places], nil
}
