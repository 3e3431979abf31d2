package solve

import (
	"geotour/vrp"
	"geotour/vrp/input"
	"geotour/vrp/internal/calendar"
	"geotour/vrp/result"
)

// directTrip returns the way from start to end of a single tour that has no stops, or nil for any other job.
// The solvers leave a vehicle without stops idle. The trip may break a rule.
func (s *statement) directTrip() *vrp.RouteEval {
	g := &s.groups[0]
	if s.counted || s.places() != 2 || len(s.depots) != 2 || len(s.groups) > 1 || g.start == g.end || min(g.start, g.end) == vrp.Nowhere {
		return nil
	}
	return s.rules.Evaluate(0, nil)
}

func (s *statement) addDirectRoute(r *Result) {
	trip, g := s.directTrip(), &s.groups[0]
	if trip == nil {
		return
	}
	if !trip.Holds() {
		r.Warnings = append(r.Warnings, "there is no route, as the way from the start to the end is missing or breaks a limit")
		r.Certificate = result.Certificate{}
		return
	}
	length := s.inUnit(trip.Length)
	route := Route{
		Vehicle: 1, Depot: s.row(g.start), End: s.row(g.end), Legs: []float64{length}, Length: length, Cost: s.price(0, trip.Cost),
		Loads: make([]float64, len(s.kinds)),
	}
	if s.clock != nil {
		route.Departure, route.Return, route.Duration = calendar.InMinutes(trip.Leave), calendar.InMinutes(trip.Return), calendar.InMinutes(trip.Return-trip.Leave)
		route.TravelTime = route.Duration
	}
	r.Routes, r.Cost, r.Length, r.Longest = []Route{route}, route.Cost, length, length
	if r.Optimal {
		r.LowerBound = new(r.Cost)
	}
}

func (c *checker) countDirectTrip() {
	trip, g, v := c.directTrip(), &c.groups[0], c.verdict
	if trip == nil || !trip.Holds() || len(v.Routes) > 0 {
		return
	}
	v.Cost, v.Length = new(c.price(0, trip.Cost)), new(c.inUnit(trip.Length))
	route := result.CheckedRoute{Vehicle: 1, Stops: []string{}, Length: v.Length, Cost: v.Cost, Loads: make([]float64, len(c.kinds))}
	route.Depot = c.checkEnd(1, "start", input.NoRow, g.start)
	route.End = c.checkEnd(1, "end", input.NoRow, g.end)
	if c.clock != nil {
		route.Departure, route.Return, route.Duration = new(calendar.InMinutes(trip.Leave)), new(calendar.InMinutes(trip.Return)), new(calendar.InMinutes(trip.Return-trip.Leave))
	}
	v.Routes = append(v.Routes, route)
}
