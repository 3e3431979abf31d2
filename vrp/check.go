package vrp

import (
	"errors"
	"fmt"

	"geotour/geo"
	"geotour/internal/geodesy"
	"geotour/internal/hugepage"
)

// Report is a plan, recounted from scratch. The checker that makes it walks through every rule of the full problem,
// whatever its Features, and shares no arithmetic with the searches.
type Report struct {
	// Routes and Closest are nil if the plan names a place or a vehicle that does not exist.
	Routes  []RouteEval
	Closest []int // for each unserved stop, the vehicle that Problem.Alone names
	// Violations are all that is wrong with the plan, its routes included.
	Violations []error
}

// Check returns all the rules that a plan breaks as one error, or nil.
func Check(p *Problem, plan *Plan) error { return Recount(p, plan, nil).Err() }

// Err joins the violations.
func (r *Report) Err() error { return errors.Join(r.Violations...) }

func (r *Report) violate(format string, args ...any) {
	r.Violations = append(r.Violations, fmt.Errorf(format, args...))
}

// Recount is Check with all that it works out. It shares its work out by the loop, which may be nil.
func Recount(p *Problem, plan *Plan, loop geo.Loop) *Report {
	p = p.Full()
	r := &Report{}
	placesExist := r.checkVisits(p, plan)
	if vehiclesExist := r.checkVehicles(p, plan); !placesExist || !vehiclesExist {
		return r
	}
	r.Routes = p.evaluateAll(plan.Routes, loop)
	for k, route := range plan.Routes {
		r.checkRoute(k+1, route, &r.Routes[k])
	}
	r.checkGroups(p.Fleet, plan.Routes)
	r.checkUnserved(p, plan, loop)
	return r
}

// checkVisits makes sure that each stop is named exactly once.
func (r *Report) checkVisits(p *Problem, plan *Plan) (placesExist bool) {
	seen := make([]bool, p.Costs.Len())
	for _, depot := range p.Depots() {
		seen[depot] = true
	}
	placesExist = true
	visit := func(stop int32) {
		exists := stop >= 0 && int(stop) < len(seen)
		if !exists || seen[stop] {
			r.violate("place %d is named twice or is no stop", stop)
			placesExist = placesExist && exists
			return
		}
		seen[stop] = true
	}
	for _, route := range plan.Routes {
		for _, stop := range route.Stops {
			if stop != Reload {
				visit(stop)
			}
		}
	}
	for _, left := range plan.Unserved {
		visit(left.Stop)
	}
	for stop, isSeen := range seen {
		if !isSeen {
			r.violate("stop %d is neither visited nor listed as unserved", stop)
		}
	}
	return placesExist
}

func (r *Report) checkVehicles(p *Problem, plan *Plan) (vehiclesExist bool) {
	used := make([]int, len(p.Fleet.Vehicles))
	vehiclesExist = true
	for k, route := range plan.Routes {
		exists := route.Vehicle >= 0 && route.Vehicle < len(used)
		if !exists || used[route.Vehicle] == p.Fleet.Vehicles[route.Vehicle].Count {
			r.violate("route %d has a vehicle that the fleet lacks", k+1)
			vehiclesExist = vehiclesExist && exists
			continue
		}
		used[route.Vehicle]++
	}
	return vehiclesExist
}

func (r *Report) checkRoute(number int, route Route, e *RouteEval) {
	if len(route.Stops) == 0 {
		r.violate("route %d has no stop", number)
	}
	for _, violation := range e.Violations {
		r.violate("route %d %s", number, violation.Rule)
	}
	if e.Cost != route.Length {
		r.violate("route %d is %d long, not %d", number, e.Cost, route.Length)
	}
}

func (r *Report) checkUnserved(p *Problem, plan *Plan, loop geo.Loop) {
	unserved, spared := plan.Unserved, p.Fleet.Spared(plan.Routes)
	reasons := make([]Reason, len(unserved))
	r.Closest = make([]int, len(unserved))
	geodesy.Loop(loop).Each(len(unserved), func(lo, hi int) {
		for k := lo; k < hi; k++ {
			stop := int(unserved[k].Stop)
			if spared(stop) {
				reasons[k] = NotChosen
				continue
			}
			reasons[k], r.Closest[k] = p.Alone(stop)
		}
	})
	for k, left := range unserved {
		if left.Reason != p.Fleet.reasonFor(int(left.Stop), reasons[k]) {
			r.violate("stop %d is unserved for a reason that does not hold", left.Stop)
		}
	}
}

// evaluateAll is Evaluate for the routes of a plan, with few allocations. Even one route's legs are measured in parallel.
func (p *Problem) evaluateAll(routes []Route, loop geo.Loop) []RouteEval {
	stops := hugepage.Make[int32](p.Costs.Len() + len(routes) + 1)[:1]
	for _, route := range routes {
		stops = append(appendPlaces(stops, route.Stops), 0) // place 0 stands in for the ends, whose legs come later
	}
	legs, times := hugepage.Make[geo.Cost](len(stops)), hugepage.Make[Time](2*len(stops))
	geodesy.Loop(loop).Each(len(stops)-1, func(lo, hi int) { p.Costs.Legs(stops[lo:hi], stops[lo+1:], legs[lo:hi]) })
	kinds := len(p.Fleet.Demand)
	all, loads := hugepage.Make[RouteEval](len(routes)), make([]Load, 2*len(routes)*kinds)
	for k, route := range routes {
		e, n := &all[k], len(route.Stops)
		e.Legs = hugepage.Cut(&legs, n+1)
		e.Arrive, e.Begin = hugepage.Cut(&times, n), hugepage.Cut(&times, n)
		e.Load, e.Peak = hugepage.Cut(&loads, kinds), hugepage.Cut(&loads, kinds)
	}
	geodesy.Loop(loop).Each(len(routes), func(lo, hi int) {
		for k := lo; k < hi; k++ {
			all[k].check(p, routes[k].Vehicle, routes[k].Stops)
		}
	})
	return all
}
