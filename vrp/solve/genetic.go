package solve

import (
	"cmp"
	"context"
	"math"
	"slices"
	"time"

	"geotour/backend"
	"geotour/brkga"
	"geotour/geo"
	"geotour/internal/fault"
	"geotour/vrp"
	"geotour/vrp/genetic"
	"geotour/vrp/internal/breeding"
	"geotour/vrp/search"
)

// Evolve is brkga.Solve, steered by options. Those also give the problem's Keys and Maximise.
func Evolve(ctx context.Context, p brkga.Problem, options Options, progress func(backend.Progress)) (*brkga.Result, error) {
	checked, err := options.Checked()
	if err != nil {
		return nil, err
	}
	options = *checked
	p.Keys, p.Maximise = options.Keys, options.Maximise
	s := (&task{Options: options}).settings(time.Now())
	s.Backend, s.Threads, s.Progress = options.Backend, options.Threads, progress
	return brkga.Solve(ctx, p, s)
}

func (o *task) settings(began time.Time) brkga.Settings {
	return brkga.Settings{
		Population: o.Population, Elite: o.Elite, Mutants: o.Mutants, Inheritance: o.Inheritance, Distinct: o.Distinct,
		Populations: o.Populations, Exchange: o.Exchange, Migrants: o.Migrants,
		Seed: uint64(o.seed()), Generations: int64(o.Iterations), Deadline: o.deadline(began, 0), Stall: int64(o.Stall), Target: o.TargetCost,
	}
}

// checkGenetic refuses what the method genetic cannot do, and warns of options that only it would use.
func (t *task) checkGenetic() error {
	for _, option := range t.GivenForBreeding() {
		switch {
		case !slices.Contains(option.Jobs, "solve"):
			t.warn("option %s is ignored; it is for a decoder of your own", option.Name)
		case t.Method != Genetic:
			t.warn("option %s is ignored; it is for the method genetic", option.Name)
		}
	}
	if t.Method != Genetic {
		return nil
	}
	if !t.takesShortForm() {
		return fault.Input("the method genetic plans round trips from one depot, limited by capacity, stops and length; it does not know %s. Use the method search",
			t.beyond(genetic.Supports))
	}
	if t.Batch > 0 {
		t.warn("option batch is ignored; the method genetic has the option population")
	}
	return breeding.Check(t.places()-1, t.settings(time.Now()))
}

// evolve improves a plan by the method genetic.
func (s *statement) evolve(run *backend.Run, plan *vrp.Plan, began, deadline time.Time) (*vrp.Plan, search.Done, error) {
	settings := s.settings(began)
	settings.Deadline = deadline
	if s.TargetCost != nil {
		settings.Target = new(float64(limitInSteps[geo.Cost](*s.TargetCost * s.perCost)))
	}
	plan, generations, err := genetic.Improve(run, s.problem, plan, settings)
	return plan, search.Done{Iterations: generations}, err
}

// geneticEffort adds the method genetic to the effort of savings.
func (t *task) geneticEffort(e effort) effort {
	// A core decodes a stop in secondsOnCore, and a card in secondsOnCard for up to atOnce individuals.
	const secondsOnCore, secondsOnCard, atOnce = 2.5e-6, 35e-6, 2000
	stops := float64(t.places())
	s := breeding.WithDefaults(t.places()-1, t.settings(time.Now()))
	individuals := float64(s.Population) * float64(max(s.Populations, 1))
	onHost, onCard := stops*secondsOnCore*individuals, stops*secondsOnCard*math.Ceil(individuals/atOnce)
	generations := float64(cmp.Or(s.Generations, 2*s.Stall))
	if t.Seconds > 0 && t.Iterations == 0 {
		generations = t.Seconds * t.threads() / onHost
	}
	e.shared += generations * onHost
	e.gpuSeconds += generations * onCard
	return e
}
