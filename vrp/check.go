package vrp

import (
	"errors"
	"fmt"
	"slices"

	"geotour/geo"
	"geotour/internal/geodesy"
	"geotour/internal/hugepage"
)

// Check recounts a plan from scratch and returns the first rule that it breaks, or nil.
func Check(p *Problem, plan *Plan) (err error) {
	if p.Fleet != nil {
		_, err = Trips(p, plan)
	} else {
		_, err = Recount(p, plan, nil)
	}
	return err
}

// Recount is Check for a plain problem, run in a parallel loop. It also returns each route's legs: one to each stop, then the
// one back to the depot.
func Recount(p *Problem, plan *Plan, loop geo.Loop) ([][]geo.Cost, error) {
	if err := checkVisits(p, plan); err != nil {
		return nil, err
	}
	legs := measureLegs(p, plan, loop)
	for r, route := range plan.Routes {
		if err := checkRoute(p, route, legs[r]); err != nil {
			return nil, fmt.Errorf("route %d %w", r+1, err)
		}
	}
	for _, left := range plan.Unserved {
		if !reasonHolds(p, left) {
			return nil, fmt.Errorf("stop %d is unserved for a reason that does not hold", left.Stop)
		}
	}
	if len(plan.Routes) > 1 && !p.Limits.Any() && !hasGaps(p.Costs) {
		return nil, fmt.Errorf("there are %d routes, though no limit asks for more than one", len(plan.Routes))
	}
	return legs, nil
}

// checkVisits makes sure that each stop is named exactly once.
func checkVisits(p *Problem, plan *Plan) error {
	seen := make([]bool, p.Costs.Len())
	for _, depot := range p.Depots() {
		seen[depot] = true
	}
	visit := func(stop int32) error {
		if stop < 0 || int(stop) >= len(seen) || seen[stop] {
			return fmt.Errorf("place %d is named twice or is no stop", stop)
		}
		seen[stop] = true
		return nil
	}
	for _, route := range plan.Routes {
		for _, stop := range route.Stops {
			if err := visit(stop); err != nil {
				return err
			}
		}
	}
	for _, left := range plan.Unserved {
		if err := visit(left.Stop); err != nil {
			return err
		}
	}
	if stop := slices.Index(seen, false); stop >= 0 {
		return fmt.Errorf("stop %d is neither visited nor listed as unserved", stop)
	}
	return nil
}

func measureLegs(p *Problem, plan *Plan, loop geo.Loop) [][]geo.Cost {
	walk := hugepage.Make[int32](p.Costs.Len() + len(plan.Routes))[:1]
	walk[0] = int32(p.Depot)
	for _, route := range plan.Routes {
		walk = append(append(walk, route.Stops...), int32(p.Depot))
	}
	all := hugepage.Make[geo.Cost](len(walk) - 1)
	geodesy.Loop(loop).Each(len(all), func(lo, hi int) { p.Costs.Legs(walk[lo:hi], walk[lo+1:], all[lo:hi]) })
	legs := make([][]geo.Cost, len(plan.Routes))
	for r, route := range plan.Routes {
		n := len(route.Stops) + 1
		legs[r], all = all[:n:n], all[n:]
	}
	return legs
}

func checkRoute(p *Problem, route Route, legs []geo.Cost) error {
	var length geo.Cost
	for k, leg := range legs {
		if leg >= geo.Unreachable {
			return fmt.Errorf("cannot travel its leg %d", k+1)
		}
		length += leg
	}
	var load Load
	for _, stop := range route.Stops {
		load += p.DemandOf(int(stop))
	}
	switch limits := p.Limits; {
	case len(route.Stops) == 0:
		return errors.New("has no stop")
	case length != route.Length:
		return fmt.Errorf("is %d long, not %d", length, route.Length)
	case limits.Capacity > 0 && load > limits.Capacity:
		return fmt.Errorf("carries %d, over the capacity of %d", load, limits.Capacity)
	case limits.MaxStops > 0 && len(route.Stops) > limits.MaxStops:
		return fmt.Errorf("has %d stops, over the limit of %d", len(route.Stops), limits.MaxStops)
	case limits.MaxLength > 0 && length > limits.MaxLength:
		return fmt.Errorf("is %d long, over the limit of %d", length, limits.MaxLength)
	}
	return nil
}

func reasonHolds(p *Problem, left Unserved) bool {
	stop := int(left.Stop)
	trip := p.Costs.Cost(p.Depot, stop) + p.Costs.Cost(stop, p.Depot)
	if left.Reason == NoWay {
		return trip >= geo.Unreachable
	}
	return left.Reason != None && left.Reason == p.Obstacle(stop, trip)
}

// hasGaps reports whether some leg is unreachable, so that a round trip may have to pass the depot again.
func hasGaps(costs geo.Costs) bool {
	table, ok := costs.(*geo.Table)
	return ok && slices.Contains(table.Cells(), geo.Unreachable)
}
