package solve

import (
	"context"
	"slices"
	"time"

	"geotour/backend"
	"geotour/brkga"
	"geotour/internal/fault"
	"geotour/vrp/genetic"
	"geotour/vrp/internal/breeding"
)

// Evolve is brkga.Solve, steered by options. Those also give the problem's Keys and Maximise.
func Evolve(ctx context.Context, p brkga.Problem, options Options, progress func(backend.Progress)) (
	*brkga.Result, error,
) {
	o, err := options.Checked()
	if err != nil {
		return nil, err
	}
	p.Keys, p.Maximise = o.Keys, o.Maximise
	s := geneticSettings(o, timeLimit(o, time.Now(), 0))
	s.Backend, s.Threads, s.Progress = o.Backend, o.Threads, progress
	return brkga.Solve(o.WithDevice(ctx), p, s)
}

func geneticSettings(o *Options, deadline time.Time) brkga.Settings {
	return brkga.Settings{
		Population: o.Population, Elite: o.Elite, Mutants: o.Mutants, Inheritance: o.Inheritance, Distinct: o.Distinct,
		Populations: o.Populations, Exchange: o.Exchange, Migrants: o.Migrants, Seed: seedOf(o),
		Generations: int64(o.Iterations), Deadline: deadline, Stall: int64(o.Stall), Target: o.TargetCost,
	}
}

// checkGenetic refuses what the method genetic cannot do, and warns of options that only it would use.
func checkGenetic(j *job) error {
	o := j.options
	for _, given := range o.GivenForBreeding() {
		if !slices.Contains(given.Jobs, "solve") {
			j.warnings.Add("option %s is ignored; it is for a decoder of your own", given.Name)
		} else if o.Method != Genetic {
			j.warnings.Add("option %s is ignored; it is for the method genetic", given.Name)
		}
	}
	switch {
	case o.Method != Genetic:
		return nil
	case !j.model.IsShort:
		return fault.Input("the method genetic plans round trips from one depot, limited by capacity, stops and "+
			"length; it does not know %s. Use the method search", j.model.Beyond(genetic.Supports))
	case o.Batch > 0:
		j.warnings.Add("option batch is ignored; the method genetic has the option population")
	}
	return breeding.Check(j.places.Len()-1, geneticSettings(o, timeLimit(o, time.Now(), 0)))
}
