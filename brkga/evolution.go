package brkga

import (
	"slices"
	"time"

	"geotour/backend"
	"geotour/internal/fault"
)

// habitat is where the populations live: on the host, or on cards.
type habitat interface {
	// advance makes generations from first on, and fills one row of records for each, with one record for each
	// population. In the first of them, guests[q] replace population q's first children. Once the run is late
	// it leaves individuals undecoded, and is not whole.
	advance(first int64, guests [][][]float32, records []record) (whole bool, err error)
	// fittest returns the keys of a population's best individuals.
	fittest(population, n int) ([][]float32, error)
}

// record sums up a population.
//
//kernel:share
type record struct{ best, median, worst score }

const (
	// A card makes up to mostSteps generations, for about stretchTime, before the host looks at them.
	mostSteps   = 256
	stretchTime = 10 * time.Millisecond
	mostHistory = 1 << 18
)

type evolution struct {
	shape
	settings Settings
	run      *backend.Run
	habitat  habitat
	longest  int64 // stretch of generations
	result   Result
	best     score
	skipped  uint // the history keeps one generation in 1<<skipped
}

func (e *evolution) evolve(known [][]float32) (*Result, error) {
	guests := make([][][]float32, e.populations)
	for k, keys := range known {
		guests[k%e.populations] = append(guests[k%e.populations], keys)
	}
	began, steps := time.Now(), int64(1)
	records := make([]record, int(e.longest)*e.populations)
	for next := int64(0); ; {
		since, made := time.Now(), records[:int(e.stretch(next, steps))*e.populations]
		whole, err := e.habitat.advance(next, guests, made)
		if err != nil {
			return nil, err
		}
		if whole || next == 0 {
			if err := e.note(next, made); err != nil {
				return nil, err
			}
		}
		if e.result.Stop = e.stop(); e.result.Stop != "" {
			return &e.result, nil
		}
		e.run.Report(e.fraction(began))
		next = e.result.Generations + 1
		if guests, err = e.migrate(next); err != nil {
			return nil, err
		}
		if time.Since(since) < stretchTime {
			steps = min(2*steps, e.longest)
		} else {
			steps = max(steps/2, 1)
		}
	}
}

// stretch shortens a number of generations so that neither a stop nor an exchange can fall among them.
func (e *evolution) stretch(next, steps int64) int64 {
	s := &e.settings
	if s.Target != nil {
		return 1
	}
	if s.Generations > 0 {
		steps = min(steps-1, s.Generations-next) + 1
	}
	if s.Stall > 0 {
		steps = min(steps-1, s.Stall-(next-e.result.FoundIn)) + 1
	}
	if e.populations > 1 {
		steps = min(steps, int64(e.exchange)-next%int64(e.exchange))
	}
	return steps
}

// note takes in the records of some generations, and fetches a new best individual. That is still the first
// of its population, as the elder wins a tie.
func (e *evolution) note(first int64, records []record) error {
	holder := -1
	for at, r := range records {
		generation, population := first+int64(at/e.populations), at%e.populations
		if r.best < e.best || generation == 0 && population == 0 {
			e.best, e.result.FoundIn = r.best, generation
			holder = population
		}
		e.result.Generations = generation
		e.remember(Statistics{
			Generation: generation, Population: population, Best: e.cost(r.best),
			Median: e.cost(r.median), Worst: e.cost(r.worst),
		})
	}
	if holder < 0 {
		return nil
	}
	fittest, err := e.habitat.fittest(holder, 1)
	if err == nil {
		e.result.Keys, e.result.Cost = fittest[0], e.cost(e.best)
	}
	return err
}

func (e *evolution) remember(s Statistics) {
	if e.settings.Observe != nil {
		e.settings.Observe(s)
	}
	dropped := func(s Statistics) bool { return s.Generation%(1<<e.skipped) != 0 }
	if len(e.result.History) == mostHistory {
		e.skipped++
		e.result.History = slices.DeleteFunc(e.result.History, dropped)
	}
	if !dropped(s) {
		e.result.History = append(e.result.History, s)
	}
}

// migrate returns the guests of a generation: at an exchange, the best of the population before each.
func (e *evolution) migrate(generation int64) (guests [][][]float32, err error) {
	guests = make([][][]float32, e.populations)
	if e.populations == 1 || generation%int64(e.exchange) != 0 {
		return guests, nil
	}
	for from := 0; from < e.populations && err == nil; from++ {
		guests[(from+1)%e.populations], err = e.habitat.fittest(from, e.migrants)
	}
	return guests, err
}

func (e *evolution) stop() Stop {
	switch s, r := &e.settings, &e.result; {
	case s.Target != nil && e.best <= e.score(*s.Target):
		return ByTarget
	case s.Stall > 0 && r.Generations-r.FoundIn >= s.Stall:
		return ByStall
	case s.Generations > 0 && r.Generations >= s.Generations:
		return ByGenerations
	case e.run.Cancelled():
		return ByCancel
	case e.late():
		return ByTime
	default:
		return ""
	}
}

// late reports whether the time is up or the run cancelled. Any thread may ask.
func (e *evolution) late() bool {
	return e.run.Cancelled() || !e.settings.Deadline.IsZero() && time.Until(e.settings.Deadline) <= 0
}

func (e *evolution) fraction(began time.Time) (done float64) {
	if s := &e.settings; s.Generations > 0 {
		done = float64(e.result.Generations) / float64(s.Generations)
	}
	if s := &e.settings; !s.Deadline.IsZero() {
		done = max(done, time.Since(began).Seconds()/s.Deadline.Sub(began).Seconds())
	}
	return min(done, 1)
}

func decoderFault(generation int64, what error) error {
	return fault.Input("in generation %d the decoder %w", generation, what)
}
