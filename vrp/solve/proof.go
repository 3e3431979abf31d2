package solve

import (
	"cmp"
	"math"
	"time"

	"geotour/backend"
	"geotour/internal/fault"
	"geotour/vrp"
	"geotour/vrp/exact"
	"geotour/vrp/internal/say"
	"geotour/vrp/search"
)

// Tours of up to smallTour places get so much branching unasked, which takes about as long as their search.
const (
	smallTour = 120
	smallWork = 1_500_000
)

func (t *task) wantsBound() bool { return t.Method == Exact || t.Bound }

// proves reports whether the plan gets a certificate.
func (t *task) proves() bool {
	return t.wantsBound() || t.Method == Search && t.places() <= smallTour && t.features().Within(exact.Supports)
}

// checkProof refuses what no bound covers, and warns of options that only the method exact would use.
func (t *task) checkProof() error {
	if t.Gap != nil && *t.Gap < 0 {
		return fault.Input("option gap: %s is below 0", say.Number(*t.Gap))
	}
	for _, name := range []string{"gap", "max-memory"} {
		if t.Method != Exact && t.FirstGiven(name) != "" {
			t.warn("option %s is ignored; it is for the method exact", name)
		}
	}
	rules, what, instead := t.beyond(exact.Supports), "option bound", "Leave it out"
	if t.Method == Exact {
		what, instead = "the method exact", "Use the method search"
	}
	if t.wantsBound() && rules != "" {
		return fault.Input("%s is for a single tour through all stops: its bounds do not cover several routes or limits on a route, and this job has %s. %s",
			what, rules, instead)
	}
	return nil
}

// boundSeconds estimates a core's time for the two parts of a bound.
func (t *task) boundSeconds() (ascent, allLegs float64) {
	n := float64(t.places())
	if ascent, allLegs = 0.05+min(n*2e-4, 20), n*1.5e-4; t.table != nil {
		allLegs = n * n * 1e-7
	}
	return ascent, allLegs
}

// proofEffort adds the certificate to the effort of planning.
func (t *task) proofEffort(e effort) effort {
	if !t.wantsBound() {
		return e
	}
	const speedOfCard, mostBranched = 200, 1024
	ascent, onCard := t.boundSeconds()
	if math.IsInf(e.gpuSerial, 1) {
		e.gpuSerial, e.gpuShared = e.serial, e.shared
	}
	if n := float64(t.places()); t.Method == Exact && n <= mostBranched {
		onCard += 0.2 * math.Pow(n/100, 8)
	}
	e.shared, e.gpuShared, e.gpuSeconds = e.shared+ascent+onCard, e.gpuShared+ascent, e.gpuSeconds+onCard/speedOfCard
	return e
}

// searchBudget is the budget less the time for the certificate, which gets half at most.
func (s *statement) searchBudget(run *backend.Run, start *vrp.Plan, began time.Time) search.Budget {
	b := s.budget(began)
	if !s.proves() {
		return b
	}
	ascent, allLegs := s.boundSeconds()
	spare := min(0.1+ascent+allLegs/float64(run.Threads()), s.Seconds/2)
	switch tour := s.tourOf(start, nil); {
	case !s.wantsBound():
		spare = min(spare, s.Seconds/10)
	case s.Method == Exact && len(tour.Order) <= tour.MostPlaces():
		// The closer the tour is to the optimum, the less branching it takes, so it gets more kicks than by default.
		if spare = s.Seconds / 2; len(start.Routes) == 1 && len(start.Unserved) == 0 {
			b.Iterations = cmp.Or(b.Iterations, int64(300+30*len(tour.Order)))
		}
	}
	if !b.Deadline.IsZero() {
		b.Deadline = b.Deadline.Add(-time.Duration(min(spare, 1e8) * float64(time.Second)))
	}
	return b
}

// planningShare returns the fraction of the job's progress that comes before the certificate.
func (t *task) planningShare() float64 {
	switch {
	case !t.wantsBound():
		return 1
	case t.Method == Savings:
		return firstPlanShare
	case t.Method == Exact:
		return 0.2
	default:
		return 0.5
	}
}
