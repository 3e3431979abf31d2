package lk

import (
	"geotour/geo"
	"geotour/internal/geodesy"
)

// duplicates gives, for a place that stands for others at its position, those others.
type duplicates map[int32][]int32

// withoutDuplicates returns the first place at each position. Duplicates would else fill the candidates of all round it.
func withoutDuplicates(run clock, costs geo.Costs, places []int32) ([]int32, duplicates) {
	formula, ok := costs.(*geodesy.Formula)
	if !ok || len(places) <= mostEnumerated {
		return places, nil
	}
	sites, _ := formula.Recipe()
	firstAt, others := make(map[geodesy.Site]int32, len(places)), duplicates{}
	distinct := make([]int32, 0, len(places))
	for k, place := range places {
		if k%nodeGrain == nodeGrain-1 && run.Stopped() {
			return places, nil
		}
		if first, seen := firstAt[sites[place]]; seen {
			others[first] = append(others[first], place)
		} else {
			firstAt[sites[place]], distinct = place, append(distinct, place)
		}
	}
	return distinct, others
}

// restore puts the other places at each position back, behind the first.
func (h duplicates) restore(places []int32) []int32 {
	if len(h) == 0 {
		return places
	}
	all := make([]int32, 0, len(places))
	for _, place := range places {
		all = append(append(all, place), h[place]...)
	}
	return all
}
