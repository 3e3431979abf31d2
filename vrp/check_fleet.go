package vrp

import "fmt"

var breaches = map[Reason]string{
	TooHeavy: "carries too much", TooMany: "has too many stops", NoWay: "has a leg that cannot be travelled", TooFar: "is too long",
	TooLate: "misses a window", PastShift: "ends after its shift", TooLong: "lasts too long",
}

// Trips is Check for a problem with a fleet. It also returns each route's trip.
func Trips(p *Problem, plan *Plan) ([]*RouteEval, error) {
	if err := checkVisits(p, plan); err != nil {
		return nil, err
	}
	trips, used := make([]*RouteEval, len(plan.Routes)), make([]int, len(p.Fleet.Vehicles))
	for r, route := range plan.Routes {
		if route.Vehicle < 0 || route.Vehicle >= len(used) || used[route.Vehicle] == p.Fleet.Vehicles[route.Vehicle].Count {
			return nil, fmt.Errorf("route %d has a vehicle that the fleet lacks", r+1)
		}
		used[route.Vehicle]++
		switch trips[r] = p.Evaluate(route.Vehicle, route.Stops); {
		case len(route.Stops) == 0:
			return nil, fmt.Errorf("route %d has no stop", r+1)
		case trips[r].Violation != None:
			return nil, fmt.Errorf("route %d %s", r+1, breaches[trips[r].Violation])
		case trips[r].Cost != route.Length:
			return nil, fmt.Errorf("route %d is %d long, not %d", r+1, trips[r].Cost, route.Length)
		}
	}
	for _, left := range plan.Unserved {
		if left.Reason != p.UnservedReason(int(left.Stop)) {
			return nil, fmt.Errorf("stop %d is unserved for a reason that does not hold", left.Stop)
		}
	}
	return trips, nil
}
