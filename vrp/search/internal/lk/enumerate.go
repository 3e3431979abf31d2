package lk

import (
	"slices"

	"geotour/geo"
	"geotour/vrp"
)

// mostEnumerated is the most stops whose orders are all tried, with one more for the ends.
const mostEnumerated = 9

// shortestOrder returns the stops in the order of the shortest way between the ends.
func shortestOrder(costs geo.Costs, way terminals, stops []int32) []int32 {
	var legs [mostEnumerated][mostEnumerated]geo.Cost // the ends are row and column 0
	origins, targets := append([]int32{int32(way.from)}, stops...), append([]int32{int32(way.to)}, stops...)
	order := make([]int, len(origins))
	for i, from := range origins {
		order[i] = i
		for j, to := range targets {
			if from != vrp.Nowhere && to != vrp.Nowhere {
				legs[i][j] = costs.Cost(int(from), int(to))
			}
		}
	}
	best, shortest := slices.Clone(stops), geo.Unreachable
	var try func(fixed int, length geo.Cost)
	try = func(fixed int, length geo.Cost) {
		from := &legs[order[fixed-1]]
		if fixed == len(order) && length+from[0] < shortest {
			shortest = length + from[0]
			for k, i := range order[1:] {
				best[k] = targets[i]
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
