package solve

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"

	"geotour/backend"
	"geotour/geo"
	"geotour/vrp"
	"geotour/vrp/exact"
	"geotour/vrp/result"
)

// tourOf strings a plan's stops and some more together, between the vehicle's start and end.
func (s *statement) tourOf(plan *vrp.Plan, more []int32) exact.Tour {
	v := s.vehicles[0]
	tour := exact.Tour{Costs: s.problem.Costs, Open: v.start != v.end || v.start == vrp.Nowhere}
	if v.start != vrp.Nowhere {
		tour.Order, tour.FixedStart = []int32{int32(v.start)}, tour.Open
	}
	for _, route := range plan.Routes {
		tour.Order = append(tour.Order, route.Stops...)
	}
	if tour.Order = append(tour.Order, more...); tour.Open && v.end != vrp.Nowhere {
		tour.Order, tour.FixedEnd = append(tour.Order, int32(v.end)), true
	}
	return tour
}

// prove sets the statement's certificate and warnings. The search and the method exact take a better tour that
// comes up on the way.
func (s *statement) prove(run *backend.Run, plan *vrp.Plan, began time.Time) (*vrp.Plan, error) {
	cutOff, missed := s.splitUnserved(plan)
	whole, tour := len(plan.Routes) <= 1 && len(missed) == 0, s.tourOf(plan, missed)
	switch {
	case len(plan.Routes) == 0 && whole:
		s.certificate = result.Certificate{LowerBound: new(0.0), Gap: new(0.0), Optimal: true}
		return plan, nil
	case !whole && s.Method != Exact:
		if s.Bound {
			s.proofWarning = "there is no lower bound, as the plan is not one tour through all stops; the method exact looks for one"
		}
		return plan, nil
	}
	method, budget := exact.Prove, exact.Budget{Deadline: s.budget(began).Deadline}
	switch {
	case s.Method == Exact:
		budget.Gap, budget.Memory = *cmp.Or(s.Gap, new(0.0))/100, int64(math.Ceil(min(s.MaxMemory, 1e6)*1e9))
	case len(tour.Order) <= smallTour:
		budget.Work = smallWork
	default:
		method = exact.Bound
	}
	proof, err := method(run, tour, budget)
	if err != nil {
		return nil, err
	}
	if proof.Length != exact.NoTour && (!whole || proof.Length < plan.Cost() && (s.Method == Search || s.Method == Exact)) {
		plan = &vrp.Plan{Routes: []vrp.Route{{Stops: stopsOf(tour, proof.Order), Length: proof.Length}}, Unserved: cutOff}
	}
	if s.certify(plan, proof); s.wantsBound() && !s.certificate.Optimal {
		s.proofWarning = s.shortfall(tour, proof)
	}
	return plan, nil
}

func stopsOf(tour exact.Tour, order []int32) []int32 {
	if tour.FixedEnd {
		order = order[:len(order)-1]
	}
	if tour.FixedStart || !tour.Open {
		order = order[1:]
	}
	return order
}

func (s *statement) certify(plan *vrp.Plan, proof exact.Proof) {
	c := &s.certificate
	c.Subsets = proof.Subsets
	if proof.Length == exact.NoTour || proof.Bound == 0 && plan.Cost() > 0 {
		return
	}
	bound := s.total(&vrp.Plan{Routes: []vrp.Route{{Length: proof.Bound}}})
	c.LowerBound, c.Gap, c.Optimal = &bound, new(0.0), proof.Bound == plan.Cost()
	if cost := s.total(plan); cost > bound {
		*c.Gap = 100 * (cost - bound) / bound
	}
}

// shortfall says why a certificate is less than was asked for, unless a limit of the user's explains it.
func (s *statement) shortfall(tour exact.Tour, proof exact.Proof) string {
	switch {
	case proof.Bound == exact.NoTour:
		return "the legs that can be travelled allow no tour that visits each stop once, so there is no lower bound"
	case proof.Length == exact.NoTour:
		return "no tour that visits each stop once was found, though there may be one, so there is no lower bound"
	case s.certificate.LowerBound == nil:
		return "no lower bound above 0 was reached"
	case proof.MemoryFull:
		return "the method exact ended at its memory limit (max-memory), without a proof"
	case s.Method == Exact && len(tour.Order) > tour.MostPlaces():
		return fmt.Sprintf("the method exact branches on %d places at most, so this is the search's tour with a lower bound", tour.MostPlaces())
	default:
		return ""
	}
}

// splitUnserved tells the stops that no way leads to from the start, or from to the end, from those that a tour might have.
func (s *statement) splitUnserved(plan *vrp.Plan) (cutOff []vrp.Unserved, missed []int32) {
	if len(plan.Unserved) == 0 {
		return nil, nil
	}
	costs, v := s.problem.Costs, s.vehicles[0]
	there := reachable(costs.Len(), v.start, costs.Cost)
	back := reachable(costs.Len(), v.end, func(to, from int) geo.Cost { return costs.Cost(from, to) })
	for _, left := range plan.Unserved {
		if there[left.Stop] && back[left.Stop] {
			missed = append(missed, left.Stop)
		} else {
			cutOff = append(cutOff, left)
		}
	}
	return cutOff, missed
}

// reachable marks the places that some way leads to. From vrp.Nowhere, those are all.
func reachable(places, start int, cost func(from, to int) geo.Cost) []bool {
	reached := slices.Repeat([]bool{start == vrp.Nowhere}, places)
	for waiting := []int{start}; start != vrp.Nowhere && len(waiting) > 0; waiting = waiting[1:] {
		for to, known := range reached {
			if !known && cost(waiting[0], to) != geo.Unreachable {
				reached[to], waiting = true, append(waiting, to)
			}
		}
	}
	return reached
}
