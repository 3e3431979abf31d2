package sisr

import (
	"time"

	"geotour/backend"
	"geotour/geo"
	"geotour/vrp"
	"geotour/vrp/internal/work"
	"geotour/vrp/search/internal/anneal"
)

// layout returns a chain's plan for some routes, as the search stands.
type layout func(routes []vrp.Route, lenient bool) *Plan

// search is the stages of one call of Anneal.
type search struct {
	*anneal.Annealer
	run             *backend.Run
	strict, lenient *Model // a stage that needs the lenient one makes it
	width           work.Width
	slots           int
	aim             aim

	budget work.Budget
	began  time.Time
	done   int64 // proposals before the annealing
}

func newSearch(run *backend.Run, m *Model, routes int, budget work.Budget) *search {
	return &search{
		run: run, strict: m, slots: slotsFor(m, routes), width: m.widthFor(routes),
		budget: budget, began: time.Now(),
	}
}

func (s *search) lay(routes []vrp.Route, lenient bool) *Plan {
	m := s.strict
	if lenient {
		m = s.lenient
	}
	p := NewPlan(m, routes, s.slots)
	p.aim = s.aim
	return p
}

// Anneal improves routes which truly cost so much, until the budget is used up. It returns the best routes.
func Anneal(run *backend.Run, m *Model, routes []vrp.Route, budget work.Budget, cost geo.Cost) (
	[]vrp.Route, work.Done, error,
) {
	defer run.Require("the search", "sisr")()
	m.weighStops(routes)
	m = m.simplified(routes)
	if run.Card() != nil {
		budget.Deadline = m.settleKernels(run.Card(), budget.Deadline)
	}
	isDefault := budget.Iterations == 0 && budget.Deadline.IsZero()
	budget, chains := m.withDefaults(run, budget, routes)
	s := newSearch(run, m, len(routes), budget)
	engine, err := s.newEngine(routes, chains)
	if err != nil {
		return nil, work.Done{}, err
	}
	s.Annealer = anneal.NewAnnealer(run, engine, routes, s.lay(routes, false).Score, cost, m.Stops)
	s.serveAll(isDefault)
	if m.Has(vrp.FewestVehicles) {
		s.removeRoutes()
	}
	done := s.shorten()
	routes, _ = s.Best()
	return listed(routes), done, run.Failure(run.Err())
}

func (s *search) newEngine(routes []vrp.Route, chains int) (anneal.Engine, error) {
	batch := s.budget.Batch / chains
	if s.run.Card() != nil {
		return onDevice(s.run, s.lay, routes, batch, chains)
	}
	return anneal.OnHost(s.run, chains, s.budget.Batch, func(crew *backend.Run) anneal.HostChain {
		return newHostRounds(crew, s.lay, batch)
	}), nil
}

// shorten spends the rest of the budget on annealings, each from the best plan so far as that was before the first.
func (s *search) shorten() work.Done {
	m, budget, chains := s.strict, s.budget, len(s.Chains)
	routes, score := s.Best()
	if budget.Iterations > 0 {
		budget.Iterations -= s.done
	}
	length := attemptLength(budget, int(m.Stops), chains)
	proposals := min(s.width.Expected(budget, s.run.Threads(), s.run.Card() != nil), float64(length))
	whole := anneal.Schedule{
		Budget: budget, Stops: m.Stops, Hottest: hottest, Coldest: coldest, Chains: chains,
		Lenient: m.mayBeLenient() && score.Unserved == 0 && s.width.MayOverload(proposals, budget.Batch, chains),
	}
	if whole.Lenient {
		s.lenient = m.withGive().withGrace(routes)
	}
	s.aim = aim{}
	for part := range whole.Parts(length) {
		if s.Anneal(routes, part); s.run.Err() != nil {
			break
		}
	}
	done := whole.Done()
	done.Iterations += s.done
	return done
}

// slotsFor leaves room for the routes to double, and enough empty slots that a few probes find one.
func slotsFor(m *Model, routes int) int {
	const routesPerEmpty, leastEmpty = 4, 2
	most := min(m.MostRoutes(), 2*routes+probes)
	return most + most/routesPerEmpty + leastEmpty
}
