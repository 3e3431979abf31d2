package tour

import (
	"slices"

	"geotour/geo"
)

// mostEnumerated is the most places, with the depot, whose orders are all tried.
const mostEnumerated = 9

// shortestOrder returns the places in the order of the shortest round trip from the first.
func shortestOrder(costs geo.Costs, places []int32) []int32 {
	var legs [mostEnumerated][mostEnumerated]geo.Cost
	order := make([]int, len(places))
	for i, from := range places {
		order[i] = i
		for j, to := range places {
			legs[i][j] = costs.Cost(int(from), int(to))
		}
	}
	best, shortest := slices.Clone(places), geo.Unreachable
	var try func(fixed int, length geo.Cost)
	try = func(fixed int, length geo.Cost) {
		from := &legs[order[fixed-1]]
		if fixed == len(order) && length+from[0] < shortest {
			shortest = length + from[0]
			for k, i := range order {
				best[k] = places[i]
			}
		}
		for k := fixed; k < len(order) && length < shortest; k++ {
			order[fixed], order[k] = order[k], order[fixed]
			try(fixed+1, length+from[order[fixed]])
			order[fixed], order[k] = order[k], order[fixed]
		}
	}
	try(1, 0)
	return best
}
