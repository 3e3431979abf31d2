package vrp

import "geotour/geo"

// Score ranks plans, field by field; less is better. Kernel twin: Score.
type Score struct {
	Priority int64    // of the unserved stops
	Unserved int64    // their number
	Longest  geo.Cost // the longest route, if the fleet asks for Balance
	Cost     geo.Cost // the routes' lengths; for a fleet, their prices
}

// Beats reports whether a score is better than another.
func (s Score) Beats(other Score) bool {
	switch {
	case s.Priority != other.Priority:
		return s.Priority < other.Priority
	case s.Unserved != other.Unserved:
		return s.Unserved < other.Unserved
	case s.Longest != other.Longest:
		return s.Longest < other.Longest
	default:
		return s.Cost < other.Cost
	}
}

// Score returns a plan's score.
func (p *Problem) Score(plan *Plan) Score {
	s, f := Score{Unserved: int64(len(plan.Unserved))}, p.Fleet
	if f == nil {
		s.Cost = plan.Cost()
		return s
	}
	for _, left := range plan.Unserved {
		s.Priority += f.PriorityOf(int(left.Stop))
	}
	for _, route := range plan.Routes {
		s.Cost += f.Vehicles[route.Vehicle].Price(route.Length)
		if f.Balance {
			s.Longest = max(s.Longest, route.Length)
		}
	}
	return s
}
