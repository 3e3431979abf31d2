package solve

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"geotour/internal/fault"
	"geotour/vrp"
	"geotour/vrp/exact"
	"geotour/vrp/internal/say"
	"geotour/vrp/internal/site"
	"geotour/vrp/result"
)

// Tours of up to smallTour places get so much branching unasked, which takes about as long as their search.
const (
	smallTour = 120
	smallWork = 1_500_000
)

func wantsBound(o *Options) bool { return o.Method == Exact || o.Bound }

// checkProof refuses what no bound covers, and warns of options that only the method exact would use.
func checkProof(j *job) error {
	o := j.options
	if o.Gap != nil && *o.Gap < 0 {
		return fault.Input("option gap: %s is below 0", say.Number(*o.Gap))
	}
	if o.Method != Exact && o.Gap != nil {
		j.warnings.Add("option gap is ignored; it is for the method exact")
	}
	if o.Method != Exact && o.MaxMemory > 0 {
		j.warnings.Add("option max-memory is ignored; it is for the method exact")
	}
	if !wantsBound(o) || j.model.Features.Within(exact.Supports) {
		return nil
	}
	what, instead := "option bound", "Leave it out"
	if o.Method == Exact {
		what, instead = "the method exact", "Use the method search"
	}
	return fault.Input("%s is for a single tour through all stops: its bounds do not cover several routes or limits "+
		"on a route, and this job has %s. %s", what, j.model.Beyond(exact.Supports), instead)
}

// proves reports whether the plan gets a certificate.
func (p *planner) proves() bool {
	return wantsBound(p.options) ||
		p.options.Method == Search && p.Places.Len() <= smallTour && p.Features.Within(exact.Supports)
}

// leaveTimeForProof takes the time for the certificate from the budget, half at most.
func (p *planner) leaveTimeForProof() {
	const leastSeconds, unaskedShare, leastKicks, kicksPerPlace = 0.1, 0.1, 300, 30
	if !p.proves() {
		return
	}
	ascent, allLegs := boundSeconds(p.Places)
	half := p.options.Seconds / 2
	spare := min(leastSeconds+ascent+allLegs/float64(p.run.Threads()), half)
	switch tour := p.tour(nil); {
	case !wantsBound(p.options):
		spare = min(spare, unaskedShare*p.options.Seconds)
	case p.options.Method == Exact && len(tour.Order) <= tour.MostPlaces():
		spare = half
		// The closer the tour is to the optimum, the less branching it takes, so it gets more kicks than by default.
		if len(p.plan.Routes) == 1 && len(p.plan.Unserved) == 0 {
			p.budget.Iterations = cmp.Or(p.budget.Iterations, int64(leastKicks+kicksPerPlace*len(tour.Order)))
		}
	}
	p.budget.Deadline = p.budget.Deadline.Add(-duration(spare)) // which is 0 without a limit
}

// tour strings the plan's stops and some more together, between the vehicle's start and end.
func (p *planner) tour(more []int32) exact.Tour {
	ends := p.Groups[0].Ends
	tour := exact.Tour{Costs: p.Full.Costs, Open: ends.Start != ends.End || ends.Start == vrp.Nowhere}
	tour.FixedStart, tour.FixedEnd = tour.Open && ends.Start != vrp.Nowhere, tour.Open && ends.End != vrp.Nowhere
	if ends.Start != vrp.Nowhere {
		tour.Order = []int32{int32(ends.Start)}
	}
	for _, route := range p.plan.Routes {
		tour.Order = append(tour.Order, route.Stops...)
	}
	tour.Order = append(tour.Order, more...)
	if tour.FixedEnd {
		tour.Order = append(tour.Order, int32(ends.End))
	}
	return tour
}

// prove works out the certificate, if the plan gets one. The search and the method exact take a better tour that comes
// up on the way.
func (p *planner) prove() error {
	const mostGigabytes, gigabyte = 1e6, 1e9
	if !p.proves() {
		return nil
	}
	cutOff, missed := p.splitUnserved()
	o, tour, isWhole := p.options, p.tour(missed), len(p.plan.Routes) <= 1 && len(missed) == 0
	method, budget := exact.Prove, exact.Budget{Deadline: p.deadline()}
	switch {
	case len(p.plan.Routes) == 0 && isWhole:
		p.certificate = result.Certificate{LowerBound: new(0.0), Gap: new(0.0), Optimal: true}
		return nil
	case o.Method == Exact:
		budget.Gap = *cmp.Or(o.Gap, new(0.0)) / 100
		budget.Memory = int64(math.Ceil(min(o.MaxMemory, mostGigabytes) * gigabyte))
	case !isWhole:
		if o.Bound {
			p.shortfall = "there is no lower bound, as the plan is not one tour through all stops; " +
				"the method exact looks for one"
		}
		return nil
	case len(tour.Order) <= smallTour:
		budget.Work = smallWork
	default:
		method = exact.Bound
	}
	proof, err := method(p.run, tour, budget)
	if err != nil {
		return err
	}
	isShorter := proof.Length < p.plan.Cost() && (o.Method == Search || o.Method == Exact)
	if proof.Length != exact.NoTour && (!isWhole || isShorter) {
		stops := slices.DeleteFunc(proof.Order, func(place int32) bool { return p.Depots.Has(site.Place(place)) })
		p.plan = &vrp.Plan{Routes: []vrp.Route{{Stops: stops, Length: proof.Length}}, Unserved: cutOff}
	}
	p.certify(proof)
	if wantsBound(o) && !p.certificate.Optimal {
		p.shortfall = p.explainShortfall(tour, proof)
	}
	return nil
}

func (p *planner) certify(proof exact.Proof) {
	c := &p.certificate
	c.Subsets = proof.Subsets
	if proof.Length == exact.NoTour || proof.Bound == 0 && p.plan.Cost() > 0 {
		return
	}
	bound := p.Total(vrp.Route{Length: proof.Bound})
	c.LowerBound, c.Gap, c.Optimal = &bound, new(0.0), proof.Bound == p.plan.Cost()
	if cost := p.Total(p.plan.Routes...); cost > bound {
		*c.Gap = 100 * (cost - bound) / bound
	}
}

// explainShortfall says why a certificate is less than was asked for, unless a limit of the user's explains it.
func (p *planner) explainShortfall(tour exact.Tour, proof exact.Proof) string {
	switch {
	case proof.Bound == exact.NoTour:
		return "the legs that can be travelled allow no tour that visits each stop once, so there is no lower bound"
	case proof.Length == exact.NoTour:
		return "no tour that visits each stop once was found, though there may be one, so there is no lower bound"
	case p.certificate.LowerBound == nil:
		return "no lower bound above 0 was reached"
	case proof.MemoryFull:
		return "the method exact ended at its memory limit (max-memory), without a proof"
	case p.options.Method == Exact && len(tour.Order) > tour.MostPlaces():
		return fmt.Sprintf("the method exact branches on %d places at most, "+
			"so this is the search's tour with a lower bound", tour.MostPlaces())
	default:
		return ""
	}
}

// splitUnserved tells the stops that lie on no way from the start to the end from those that a tour might have.
func (p *planner) splitUnserved() (cutOff []vrp.Unserved, missed []int32) {
	if len(p.plan.Unserved) == 0 {
		return nil, nil
	}
	ends := p.Groups[0].Ends
	there, back := p.Places.Reach(p.Full.Costs, ends.Start, false), p.Places.Reach(p.Full.Costs, ends.End, true)
	for _, left := range p.plan.Unserved {
		if there[left.Stop] && back[left.Stop] {
			missed = append(missed, left.Stop)
		} else {
			cutOff = append(cutOff, left)
		}
	}
	return cutOff, missed
}
