package search_test

import (
	"cmp"
	"slices"

	"geotour/geo"
	"geotour/vrp"
)

// The brute force reads the fields of a problem, and calls nothing of package vrp or of the searches.

// outcome is what a route comes to under its best timetable.
type outcome struct {
	length, price geo.Cost
	end           vrp.Time // if the vehicle has several days
}

func (o outcome) compare(other outcome) int {
	return cmp.Or(cmp.Compare(o.price, other.price), cmp.Compare(o.end, other.end))
}

// eachRoute visits all routes of a vehicle that keep the rules. A set has a bit for each place.
func eachRoute(p *vrp.Problem, vehicle int, visit func(set int, stops []int32, best outcome)) {
	d, depot := newDriver(p, vehicle), p.Fleet.Vehicles[vehicle].Start
	if depot == vrp.Nowhere {
		depot = d.End
	}
	var extend func(stops []int32, set, at int, length geo.Cost, leaving situations)
	extend = func(stops []int32, set, at int, length geo.Cost, leaving situations) {
		if len(leaving) == 0 {
			return
		}
		beginsTrip := len(stops) == 0 || stops[len(stops)-1] == vrp.Reload
		for place := range p.Costs.Len() {
			longer := append(slices.Clip(stops), int32(place))
			if set>>place&1 == 0 && !slices.Contains(p.Fleet.Depots, place) && mayFollow(p.Fleet, vehicle, longer) {
				served := d.serve(d.travel(leaving, at, place, beginsTrip), int32(place))
				extend(longer, set|1<<place, place, length+legOf(p.Costs, at, place), served)
			}
		}
		if beginsTrip {
			return
		}
		if isComplete(p.Fleet, stops) {
			if home := d.travel(leaving, at, d.End, false); len(home) > 0 {
				visit(set, stops, d.best(home, length+legOf(p.Costs, at, d.End)))
			}
		}
		if depot != vrp.Nowhere && (d.Reloads > 0 || d.NightsAtDepot) {
			reloaded := d.reload(d.travel(leaving, at, depot, false))
			extend(append(stops, vrp.Reload), set, depot, length+legOf(p.Costs, at, depot), reloaded)
		}
	}
	extend(nil, 0, d.Start, 0, d.setOut())
}

func (d *driver) best(home situations, length geo.Cost) outcome {
	var all []outcome
	for s, duty := range home {
		o := outcome{length: length, price: d.FixedCost + geo.Cost(float64(length)*d.Rate)}
		o.price += geo.Cost(float64(duty) * d.TimeRate)
		if len(d.shifts) > 1 {
			o.end = vrp.Time(s.now)
		}
		all = append(all, o)
	}
	return slices.MinFunc(all, outcome.compare)
}

func isShipped(f *vrp.Fleet, stop int32) bool {
	return stop != vrp.Reload && f.Requests != nil && f.Requests[stop].Second != vrp.NoStop
}

// exchanges reports whether a stop has some of these loads for or from the depot.
func exchanges(f *vrp.Fleet, loads [][]vrp.Load, stop int32) bool {
	return stop != vrp.Reload && !isShipped(f, stop) &&
		slices.ContainsFunc(loads, func(ofKind []vrp.Load) bool { return ofKind[stop] > 0 })
}

// mayFollow reports whether the last of some stops may follow the others, time and length aside.
func mayFollow(f *vrp.Fleet, vehicle int, stops []int32) bool {
	v, before, stop := &f.Vehicles[vehicle], stops[:len(stops)-1], stops[len(stops)-1]
	if f.Skills != nil && f.Skills[stop][0]&^v.Skills[0] != 0 {
		return false
	}
	if isShipped(f, stop) && !slices.Contains(stops, f.Requests[stop].First) {
		return false
	}
	if f.Backhauls != vrp.Mixed && exchanges(f, f.Demand, stop) {
		for k := len(before) - 1; k >= 0 && before[k] != vrp.Reload; k-- {
			if exchanges(f, f.Pickup, before[k]) {
				return false
			}
		}
	}
	return fits(f, v, stops) && (f.Locks == nil || keepsLocks(f, vehicle, before, f.Locks[stop]))
}

func keepsLocks(f *vrp.Fleet, vehicle int, before []int32, lock vrp.Lock) bool {
	if lock.Vehicle > 0 && int(lock.Vehicle)-1 != vehicle || lock.Position == vrp.First && len(before) > 0 {
		return false
	}
	return !slices.ContainsFunc(before, func(other int32) bool {
		if other == vrp.Reload {
			return false
		}
		position := f.Locks[other].Position
		return position == vrp.Last || lock.Position > 0 && position > lock.Position
	})
}

// fits adds up, for each leg, the loads that have come on board before it and leave after it.
func fits(f *vrp.Fleet, v *vrp.Vehicle, stops []int32) bool {
	for kind, capacity := range v.Capacity {
		for leg := range len(stops) + 1 {
			var aboard vrp.Load
			for k, stop := range stops {
				switch {
				case isShipped(f, stop):
					if k < leg {
						aboard += f.Pickup[kind][stop] - f.Demand[kind][stop]
					}
				case stop == vrp.Reload || slices.Contains(stops[min(k, leg):max(k, leg)], vrp.Reload):
				case k >= leg:
					aboard += f.Demand[kind][stop]
				case f.Pickup != nil:
					aboard += f.Pickup[kind][stop]
				}
			}
			if aboard > capacity {
				return false
			}
		}
	}
	return true
}

// isComplete reports whether a route may end after some stops.
func isComplete(f *vrp.Fleet, stops []int32) bool {
	var delivers, collects bool
	for _, stop := range stops {
		if isShipped(f, stop) && !slices.Contains(stops, f.Requests[stop].Second) {
			return false
		}
		delivers = delivers || exchanges(f, f.Demand, stop)
		collects = collects || exchanges(f, f.Pickup, stop)
	}
	return f.Backhauls != vrp.NeverAlone || delivers || !collects
}

// bruteForce returns the best score of all plans.
func bruteForce(p *vrp.Problem) vrp.Score {
	type choice struct {
		set     int
		longest geo.Cost
	}
	var vehicles []map[choice]outcome
	for vehicle, v := range p.Fleet.Vehicles {
		routes := map[choice]outcome{}
		eachRoute(p, vehicle, func(set int, _ []int32, o outcome) {
			c := choice{set: set}
			if p.Fleet.Balance {
				c.longest = o.length
			}
			if known, isKnown := routes[c]; !isKnown || o.compare(known) < 0 {
				routes[c] = o
			}
		})
		for range v.Count {
			vehicles = append(vehicles, routes)
		}
	}
	best := vrp.Score{Locked: vrp.Unlimited}
	var assign func(vehicle, served int, s vrp.Score)
	assign = func(vehicle, served int, s vrp.Score) {
		if vehicle == len(vehicles) {
			if addLosses(p, served, &s) && slices.Compare(ranks(s), ranks(best)) < 0 {
				best = s
			}
			return
		}
		assign(vehicle+1, served, s)
		if p.Fleet.FewestVehicles {
			s.Routes++
		}
		for c, o := range vehicles[vehicle] {
			if c.set&served == 0 {
				more := s
				more.Longest, more.Cost, more.End = max(s.Longest, c.longest), s.Cost+o.price, max(s.End, o.end)
				assign(vehicle+1, served|c.set, more)
			}
		}
	}
	assign(0, 0, vrp.Score{})
	return best
}

func ranks(s vrp.Score) []int64 {
	return []int64{s.Locked, s.Priority, s.Unserved, s.Routes, int64(s.Longest), int64(s.Cost), int64(s.End)}
}

// addLosses counts the stops and groups that are not served, and reports whether none is served twice.
func addLosses(p *vrp.Problem, served int, s *vrp.Score) bool {
	f, visits := p.Fleet, make([]int, p.Costs.Len())
	for place := range visits {
		leader := place
		if f.Groups != nil {
			leader = int(f.Groups[place])
		}
		visits[leader] += served >> place & 1
	}
	for place, count := range visits {
		isLocked := f.Locks != nil && f.Locks[place] != vrp.Lock{}
		switch {
		case count > 0 || slices.Contains(f.Depots, place) || f.Groups != nil && int(f.Groups[place]) != place:
		case f.Prizes != nil && f.Prizes[place] != vrp.Required && !isLocked:
			s.Cost += f.Prizes[place]
		default:
			s.Unserved++
			if f.Priority != nil {
				s.Priority += f.Priority[place]
			}
			if isLocked {
				s.Locked++
			}
		}
	}
	return slices.Max(visits) <= 1
}
