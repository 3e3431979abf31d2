package vrp

import (
	"errors"
	"fmt"

	"geotour/geo"
	"geotour/internal/geodesy"
)

// Report is a plan, recounted from scratch. The checker that makes it walks through every rule of the full problem,
// whatever its Features, and shares no arithmetic with the searches.
type Report struct {
	// Closest has for each unserved stop the vehicle that Problem.Alone names. It is nil if the plan names a place or
	// a vehicle that does not exist.
	Closest []int
	// Violations are all that is wrong with the plan, its routes included.
	Violations []error
}

// RouteVisitor gets the evaluation of a plan's route k, which lasts until it returns.
type RouteVisitor func(k int, e *RouteEval)

// Check returns all the rules that a plan breaks as one error, or nil.
func Check(p *Problem, plan *Plan) error { return Recount(p, plan, nil).Err() }

// Err joins the violations.
func (r *Report) Err() error { return errors.Join(r.Violations...) }

func (r *Report) violate(format string, args ...any) {
	r.Violations = append(r.Violations, fmt.Errorf(format, args...))
}

// Recount is Check with all that it works out. It shares its work out by the loop, which may be nil.
func Recount(p *Problem, plan *Plan, loop geo.Loop) *Report {
	return RecountEach(p, plan, loop, func(int, *RouteEval) {})
}

// RecountEach also visits the routes, in parallel, if their places and vehicles exist.
func RecountEach(p *Problem, plan *Plan, loop geo.Loop, visit RouteVisitor) *Report {
	p = p.Full()
	r := &Report{}
	placesExist := r.checkVisits(p, plan)
	if vehiclesExist := r.checkVehicles(p, plan); !placesExist || !vehiclesExist {
		return r
	}
	r.checkRoutes(p, plan.Routes, loop, visit)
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

func (r *Report) checkRoutes(p *Problem, routes []Route, loop geo.Loop, visit RouteVisitor) {
	blank, found := newEvaluator(p, routes, loop), make([][]error, len(routes))
	geodesy.Loop(loop).Each(len(routes), func(lo, hi int) {
		own := blank
		for k := lo; k < hi; k++ {
			var one Report
			e := own.at(k)
			one.checkRoute(k+1, routes[k], e)
			found[k] = one.Violations
			visit(k, e)
		}
	})
	for _, violations := range found {
		r.Violations = append(r.Violations, violations...)
	}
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
