package solve

import (
	"context"
	"errors"
	"reflect"
	"time"

	"geotour/backend"
	"geotour/geo"
	"geotour/gpu"
	"geotour/internal/fault"
	"geotour/vrp"
)

const (
	// maxTableStops is the most stops, beside the depot, for which a comparison has Tables.
	maxTableStops = 20
	// A run shorter than briefRun seconds is timed again, as its first time is mostly cold caches.
	briefRun = 0.1
)

// Comparison is one problem solved on several back ends.
type Comparison struct {
	Runs    []*Result `json:"runs"` // at least one, in the order asked for
	Skipped []Skipped `json:"skipped"`
	Equal   bool      `json:"equal"` // whether all runs gave one plan
	// EqualWork says that no time limit or cancel ended a search, so that the plans have to be equal.
	EqualWork bool `json:"equal_work"`
	// EqualTime says that a time limit, and neither iterations nor a cancel, bounded each search.
	EqualTime bool `json:"equal_time"`
	// Winner is the fastest back end with EqualWork, and the one with the best plan with EqualTime. It is
	// empty without a rival, with neither view, or if the best plans are as good as each other.
	Winner backend.Kind `json:"winner"`
	// SpeedUps are each run's speed over the first run's: by time, or without EqualWork by iterations a second.
	SpeedUps []float64 `json:"speed_ups"`
	// SerialShare is the share of cpu's time that, by Amdahl's law, mcpu's threads did not divide. It is
	// nil unless both ran, mcpu on two threads or more.
	SerialShare *float64 `json:"serial_share"`
	// GPUStartSeconds is the start-up that this comparison paid before the gpu run, outside that run's time.
	GPUStartSeconds float64 `json:"gpu_start_seconds"`
	Pair            *Pair   `json:"pair"`   // if the options name one
	Tables          *Tables `json:"tables"` // for up to 20 stops
}

// Skipped is a back end that could not run.
type Skipped struct {
	Backend backend.Kind `json:"backend"`
	Reason  string       `json:"reason"`
}

// Pair is the leg between two stops, and what it saves over going through the first vehicle's depot.
// Nil is unreachable, or a saving without a depot.
type Pair struct {
	From     string   `json:"from"`
	To       string   `json:"to"`
	Distance *float64 `json:"distance"`
	Saving   *float64 `json:"saving"`
}

// Tables hold every Pair, origins down and targets across. Savings is nil on the diagonal and for depots.
type Tables struct {
	IDs       []string     `json:"ids"`
	Distances [][]*float64 `json:"distances"`
	Savings   [][]*float64 `json:"savings"`
}

// Compare solves the problem on each of the options' Backends. A GPU that is absent, too small or failing
// is skipped, unless it is the only one asked for.
func Compare(ctx context.Context, in *Input, options Options, progress func(backend.Progress)) (_ *Comparison, err error) {
	defer fault.Recover(&err)
	t, err := newTask(in, options, in.Initial)
	if err != nil {
		return nil, err
	}
	c := &Comparison{Skipped: []Skipped{}, Equal: true, EqualWork: t.Method == Savings && !t.Bound || t.Seconds == 0}
	c.EqualTime = !c.EqualWork && t.Iterations == 0
	if t.onLegs = func(t *task) error { return t.addPairs(c) }; !t.travels() {
		err = t.addPairs(c)
	}
	if err != nil {
		return nil, err
	}
	kinds := t.Backends
	if len(kinds) == 0 {
		kinds = []backend.Kind{backend.CPU, backend.MCPU, backend.GPU}
	}
	for k, kind := range kinds {
		result, err := t.timeOn(ctx, c, kind, func(p backend.Progress) {
			if p.Fraction = (float64(k) + p.Fraction) / float64(len(kinds)); progress != nil {
				progress(p)
			}
		})
		switch {
		case err == nil:
			c.add(result)
		case len(c.Runs) > 0 && ctx.Err() != nil && t.Method.iterates():
			c.Skipped = append(c.Skipped, Skipped{kind, "the comparison was cancelled"})
		case kind == backend.GPU && len(kinds) > 1 && (errors.Is(err, ErrGPU) || errors.Is(err, ErrTooLarge)):
			c.Skipped = append(c.Skipped, Skipped{kind, err.Error()})
		default:
			return nil, err
		}
	}
	for _, result := range c.Runs {
		c.SpeedUps = append(c.SpeedUps, c.speedUp(c.Runs[0], result))
	}
	c.Winner = c.winner()
	if cpu, mcpu := c.on(backend.CPU), c.on(backend.MCPU); cpu != nil && mcpu != nil && mcpu.Threads > 1 {
		c.SerialShare = new(serialShare(c.speedUp(cpu, mcpu), mcpu.Threads))
	}
	return c, nil
}

// on returns a back end's result, or nil if it did not run.
func (c *Comparison) on(kind backend.Kind) *Result {
	for _, result := range c.Runs {
		if result.Backend == kind {
			return result
		}
	}
	return nil
}

func (c *Comparison) add(result *Result) {
	c.Runs = append(c.Runs, result)
	c.Equal = c.Equal && result.plan.Equal(c.Runs[0].plan) && reflect.DeepEqual(result.LowerBound, c.Runs[0].LowerBound)
	c.EqualWork = c.EqualWork && !result.Cancelled
	c.EqualTime = c.EqualTime && !result.Cancelled
}

func (c *Comparison) speedUp(base, other *Result) float64 {
	ratio := max(base.Seconds.Solve, 1e-9) / max(other.Seconds.Solve, 1e-9)
	if !c.EqualWork && base.Method == Exact && base.Subsets > 0 {
		ratio *= float64(max(other.Subsets, 1)) / float64(base.Subsets)
	} else if !c.EqualWork {
		ratio *= float64(max(other.Iterations, 1)) / float64(max(base.Iterations, 1))
	}
	return ratio
}

func (t *task) timeOn(ctx context.Context, c *Comparison, kind backend.Kind, progress func(backend.Progress)) (*Result, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if kind == backend.GPU {
		paid := gpu.StartSeconds()
		card, err := gpu.Open(ctx, 0)
		if err != nil {
			return nil, err
		}
		card.Compile()
		if card.Close(); card.Err() != nil {
			return nil, card.Err()
		}
		c.GPUStartSeconds = gpu.StartSeconds() - paid
	}
	result, err := t.solveOn(ctx, kind, time.Now(), progress)
	if err == nil && !result.Cancelled && result.Seconds.Solve < briefRun {
		return t.solveOn(context.WithoutCancel(ctx), kind, time.Now(), nil)
	}
	return result, err
}

// serialShare solves Amdahl's law, 1 / speedUp = s + (1 - s) / threads, for s.
func serialShare(speedUp float64, threads int) float64 {
	return min(max((float64(threads)/speedUp-1)/float64(threads-1), 0), 1)
}

// addPairs fills in the chosen pair and the tables.
func (t *task) addPairs(c *Comparison) error {
	small := t.places() <= maxTableStops+1
	if t.Pair == nil && !small {
		return nil
	}
	costs, err := t.costs(nil)
	if err != nil {
		return err
	}
	if t.Pair != nil {
		from, errFrom := t.placeOf("pair", t.Pair[0])
		to, errTo := t.placeOf("pair", t.Pair[1])
		if err := errors.Join(errFrom, errTo); err != nil {
			return err
		}
		c.Pair = new(t.pair(costs, from, to))
	}
	if small {
		c.Tables = t.tables(costs)
	}
	return nil
}

func (t *task) pair(costs geo.Costs, from, to int) Pair {
	pair := Pair{From: t.in.ID(t.row(from)), To: t.in.ID(t.row(to))}
	leg, detour := costs.Cost(from, to), geo.Unreachable
	if t.depot != vrp.Nowhere {
		detour = costs.Cost(from, t.depot) + costs.Cost(t.depot, to)
	}
	if leg < geo.Unreachable {
		pair.Distance = new(float64(leg) / t.stepsPerUnit(costs))
		if detour < geo.Unreachable {
			pair.Saving = new(float64(detour-leg) / t.stepsPerUnit(costs))
		}
	}
	return pair
}

func (t *task) tables(costs geo.Costs) *Tables {
	tables := &Tables{}
	for from := range t.places() {
		distances, savings := make([]*float64, t.places()), make([]*float64, t.places())
		for to := range t.places() {
			pair := t.pair(costs, from, to)
			if distances[to] = pair.Distance; from != to && !t.isDepot(from) && !t.isDepot(to) {
				savings[to] = pair.Saving
			}
		}
		tables.IDs = append(tables.IDs, t.in.ID(t.row(from)))
		tables.Distances, tables.Savings = append(tables.Distances, distances), append(tables.Savings, savings)
	}
	return tables
}
