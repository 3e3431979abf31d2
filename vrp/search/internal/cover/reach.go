package cover

import (
	"slices"
	"time"

	"geotour/backend"
	"geotour/geo"
	"geotour/vrp"
)

// Missed returns the stops that a fleet's plan leaves out, but might serve: some vehicle suits and carries them, and
// the shortest way from a start by them to an end is within some limit. It is nil after a cancel or the deadline.
func Missed(run *backend.Run, p *vrp.Problem, plan *vrp.Plan, deadline time.Time) (missed []int32) {
	stops, stopped := servedBy(plan), until(run, deadline)
	served := len(stops)
	for _, left := range plan.Unserved {
		if left.Reason >= vrp.NoWay {
			stops = append(stops, left.Stop)
		}
	}
	if len(stops) == served {
		return nil
	}
	lengths := p.Costs
	if p.Fleet.Lengths != nil {
		lengths = p.Fleet.Lengths
	}
	var starts, ends []int
	var longest geo.Cost
	for _, v := range p.Fleet.Vehicles {
		starts, ends = append(starts, v.Start), append(ends, v.End)
		longest = max(longest, forDays(&v, v.MaxLength))
	}
	backwards := lengths.Cost
	if !lengths.Symmetric() {
		backwards = func(to, from int) geo.Cost { return lengths.Cost(from, to) }
	}
	there, back := shortestWays(starts, stops, lengths.Cost, stopped), shortestWays(ends, stops, backwards, stopped)
	if there == nil || back == nil {
		return nil
	}
	for k := served; k < len(stops); k++ {
		if max(there[k], back[k]) < vrp.Unlimited && there[k]+back[k] <= longest {
			missed = append(missed, stops[k])
		}
	}
	return inWholeRequests(p, plan, missed)
}

// inWholeRequests drops the ends of shipments that lack the other. It keeps no stop if all belong to served groups.
func inWholeRequests(p *vrp.Problem, plan *vrp.Plan, stops []int32) []int32 {
	isListed, isSpared := make([]bool, p.Costs.Len()), p.Fleet.Spared(plan.Routes)
	for _, stop := range stops {
		isListed[stop] = true
	}
	stops = slices.DeleteFunc(stops, func(stop int32) bool {
		return slices.ContainsFunc(p.Fleet.RequestOf(int(stop)).Stops(), func(end int32) bool { return !isListed[end] })
	})
	if !slices.ContainsFunc(stops, func(stop int32) bool { return !isSpared(int(stop)) }) {
		return nil
	}
	return stops
}

// shortestWays returns for each stop the length of the shortest way from any of some depots (Dijkstra), or
// vrp.Unlimited.
func shortestWays(depots []int, stops []int32, cost func(from, to int) geo.Cost, stopped func() bool) []geo.Cost {
	if slices.Contains(depots, vrp.Nowhere) {
		return make([]geo.Cost, len(stops))
	}
	way, settled := slices.Repeat([]geo.Cost{vrp.Unlimited}, len(stops)), make([]bool, len(stops))
	goOn := func(from int, sofar geo.Cost) (nearest int) {
		nearest = -1
		for k, stop := range stops {
			if settled[k] {
				continue
			}
			if leg := cost(from, int(stop)); leg < geo.Unreachable {
				way[k] = min(way[k], sofar+leg)
			}
			if way[k] < vrp.Unlimited && (nearest < 0 || way[k] < way[nearest]) {
				nearest = k
			}
		}
		return nearest
	}
	nearest := -1
	for _, depot := range slices.Compact(slices.Sorted(slices.Values(depots))) {
		nearest = goOn(depot, 0)
	}
	for nearest >= 0 {
		if stopped() {
			return nil
		}
		settled[nearest] = true
		nearest = goOn(int(stops[nearest]), way[nearest])
	}
	return way
}
