package cover

import (
	"slices"

	"geotour/geo"
	"geotour/vrp"
)

// mostIdle bounds the vehicles that are tried beside those of the start, and also the trips.
const mostIdle = 256

// trip is what a vehicle's node stands for. A vehicle that may reload has several in a row.
type trip struct {
	row        int // of the fleet
	start, end int
	isLater    bool
}

// tripsFor returns, by rising row, those of the start's routes, and idle ones that could help.
func tripsFor(p *vrp.Problem, start *vrp.Plan, stops []int32, missed int) (trips []trip) {
	made := make([][]int, len(p.Fleet.Vehicles)) // by row: the trips of each vehicle
	for _, route := range start.Routes {
		made[route.Vehicle] = append(made[route.Vehicle], len(tripsOf(route.Stops)))
	}
	most, ways := make([]int, len(made)), make([]int, len(made))
	for row, v := range p.Fleet.Vehicles {
		most[row] = min(v.Count, waysThrough(p, v.Start, v.End, stops), len(made[row])+missed)
		if v.MayReload() {
			ways[row] = waysThrough(p, v.ReloadsAt(), v.ReloadsAt(), stops)
		}
	}
	for idle, before := 0, -1; idle > before; { // the rows take turns
		before = idle
		for row := range made {
			if len(made[row]) < most[row] && idle < mostIdle {
				made[row] = append(made[row], 1)
				idle++
			}
		}
	}
	for idle, before := 0, -1; idle > before; { // and then the vehicles
		before = idle
		for row, v := range p.Fleet.Vehicles {
			allowed := (min(v.Reloads, geo.MaxPlaces) + 1) * (1 + len(v.LaterShifts))
			for k, count := range made[row] {
				if count < min(allowed, ways[row]+1) && idle < min(mostIdle, missed) {
					made[row][k]++
					idle++
				}
			}
		}
	}
	for row, v := range p.Fleet.Vehicles {
		for _, count := range made[row] {
			own := slices.Repeat([]trip{{row: row, start: v.ReloadsAt(), end: v.ReloadsAt(), isLater: true}}, count)
			own[0].start, own[0].isLater, own[count-1].end = v.Start, false, v.End
			trips = append(trips, own...)
		}
	}
	return trips
}

// waysThrough returns how many trips between two places the legs from the one and to the other allow.
func waysThrough(p *vrp.Problem, from, to int, stops []int32) int {
	var firsts, lasts int
	for _, stop := range stops {
		if from == vrp.Nowhere || p.Costs.Cost(from, int(stop)) < geo.Unreachable {
			firsts++
		}
		if to == vrp.Nowhere || p.Costs.Cost(int(stop), to) < geo.Unreachable {
			lasts++
		}
	}
	return min(firsts, lasts)
}

// tripsOf parts a route's stops at its reloads.
func tripsOf(stops []int32) (trips [][]int32) {
	for {
		at := slices.Index(stops, vrp.Reload)
		if at < 0 {
			return append(trips, stops)
		}
		trips, stops = append(trips, stops[:at]), stops[at+1:]
	}
}

// afterTrips returns the node after those of the vehicle whose first trip has one.
func (g *graph) afterTrips(first int32) int32 {
	end := first + 1
	for g.isVehicle(end) && g.trips[end].isLater {
		end++
	}
	return end
}

// coverOf makes a cycle of each trip, and leaves the other nodes alone.
func (g *graph) coverOf(routes []vrp.Route) []int32 {
	next := make([]int32, g.nodes())
	for node := range g.nodes() {
		next[node] = node
	}
	idle := map[int]int32{} // by row: its next vehicle
	for node, t := range slices.Backward(g.trips) {
		idle[t.row] = int32(node)
	}
	for _, route := range routes {
		first, trips := idle[route.Vehicle], tripsOf(route.Stops)
		end := g.afterTrips(first)
		if g.trips[first].start != vrp.Nowhere { // only the last node leads to the vehicle's end
			first = end - int32(len(trips))
		}
		for k, stops := range trips {
			g.link(next, first+int32(k), stops, first+int32(k))
		}
		idle[route.Vehicle] = end
	}
	return next
}

// link leads from one node through some places to another.
func (g *graph) link(next []int32, from int32, places []int32, to int32) {
	for _, place := range places {
		next[from] = g.nodeOf[place]
		from = next[from]
	}
	next[from] = to
}

// tripFrom appends the places of a trip, and also returns the vehicle's node that comes after them.
func (g *graph) tripFrom(next []int32, node int32, places []int32) (_ []int32, end int32) {
	for end = next[node]; !g.isVehicle(end); end = next[end] {
		places = append(places, g.places[end])
	}
	return places, end
}

// routesOf leaves their lengths out.
func (g *graph) routesOf(next []int32) (routes []vrp.Route) {
	for first := int32(0); g.isVehicle(first); first = g.afterTrips(first) {
		var stops []int32
		for node, end := first, g.afterTrips(first); node < end; node++ {
			if stops != nil && !g.isVehicle(next[node]) {
				stops = append(stops, vrp.Reload)
			}
			stops, _ = g.tripFrom(next, node, stops)
		}
		if stops != nil {
			routes = append(routes, vrp.Route{Stops: stops, Vehicle: g.trips[first].row})
		}
	}
	return routes
}
