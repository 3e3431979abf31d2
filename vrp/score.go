package vrp

import "geotour/geo"

// Score ranks plans, field by field; less is better.
type Score struct {
	Locked   int64    // the unserved stops that have a lock
	Priority int64    // of the unserved stops
	Unserved int64    // their number, without those that have a prize
	Routes   int64    // if the fleet asks for FewestVehicles
	Longest  geo.Cost // the longest route, if it asks for Balance
	Cost     geo.Cost // the routes' prices, and the prizes that are missed
	End      Time     // of the last route of a vehicle that has several days
}

// Beats reports whether a score is better than another.
func (s Score) Beats(other Score) bool {
	switch {
	case s.Locked != other.Locked:
		return s.Locked < other.Locked
	case s.Priority != other.Priority:
		return s.Priority < other.Priority
	case s.Unserved != other.Unserved:
		return s.Unserved < other.Unserved
	case s.Routes != other.Routes:
		return s.Routes < other.Routes
	case s.Longest != other.Longest:
		return s.Longest < other.Longest
	case s.Cost != other.Cost:
		return s.Cost < other.Cost
	default:
		return s.End < other.End
	}
}

// Plus returns the score of two parts of a plan together.
func (s Score) Plus(other Score) Score {
	return Score{
		Locked: s.Locked + other.Locked, Priority: s.Priority + other.Priority, Unserved: s.Unserved + other.Unserved,
		Routes: s.Routes + other.Routes, Longest: max(s.Longest, other.Longest), Cost: s.Cost + other.Cost,
		End: max(s.End, other.End),
	}
}

// Score returns a plan's score.
func (p *Problem) Score(plan *Plan) (s Score) {
	if p.Fleet == nil {
		return Score{Unserved: int64(len(plan.Unserved)), Cost: plan.Cost()}
	}
	for _, left := range plan.Unserved {
		if left.Reason != NotChosen {
			s = s.Plus(p.Fleet.LossOf(int(left.Stop)))
		}
	}
	for _, route := range plan.Routes {
		e := &RouteEval{Cost: route.Length}
		if v := &p.Fleet.Vehicles[route.Vehicle]; v.TimeRate > 0 || v.LaterShifts != nil {
			e = p.Evaluate(route.Vehicle, route.Stops)
		}
		s = s.Plus(p.Fleet.ScoreOf(route.Vehicle, e))
	}
	return s
}

// ScoreOf returns what one route adds to a score.
func (f *Fleet) ScoreOf(vehicle int, e *RouteEval) Score {
	v := &f.Vehicles[vehicle]
	s := Score{Cost: v.Price(e.Cost, e.Duty)}
	if f.FewestVehicles {
		s.Routes = 1
	}
	if f.Balance {
		s.Longest = e.Cost
	}
	if v.LaterShifts != nil {
		s.End = e.Return
	}
	return s
}
