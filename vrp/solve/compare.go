package solve

import (
	"context"
	"errors"
	"time"

	"geotour/backend"
	"geotour/geo"
	"geotour/gpu"
	"geotour/internal/fault"
	"geotour/vrp"
	"geotour/vrp/result"
)

const (
	// maxTableStops is the most stops, beside the depot, for which a comparison has Tables.
	maxTableStops = 20
	// A run shorter than briefRun seconds is timed again, as its first time is mostly cold caches.
	briefRun = 0.1
)

// Compare solves the problem on each of the options' Backends. A GPU that is absent, too small or failing
// is skipped, unless it is the only one asked for.
func Compare(ctx context.Context, in *Input, options Options, progress func(backend.Progress)) (_ *Comparison, err error) {
	defer fault.Recover(&err)
	t, err := newTask(in, options, in.Initial)
	if err != nil {
		return nil, err
	}
	c := &Comparison{Skipped: []result.Skipped{}, Equal: true, EqualWork: t.Method == Savings && !t.Bound || t.Seconds == 0}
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
		run, err := t.timeOn(ctx, c, kind, func(p backend.Progress) {
			if p.Fraction = (float64(k) + p.Fraction) / float64(len(kinds)); progress != nil {
				progress(p)
			}
		})
		switch {
		case err == nil:
			c.Add(run)
		case len(c.Runs) > 0 && ctx.Err() != nil && t.Method.Iterates():
			c.Skipped = append(c.Skipped, result.Skipped{Backend: kind, Reason: "the comparison was cancelled"})
		case kind == backend.GPU && len(kinds) > 1 && (errors.Is(err, ErrGPU) || errors.Is(err, ErrTooLarge)):
			c.Skipped = append(c.Skipped, result.Skipped{Backend: kind, Reason: err.Error()})
		default:
			return nil, err
		}
	}
	c.Conclude()
	return c, nil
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

func (t *task) pair(costs geo.Costs, from, to int) result.Pair {
	pair := result.Pair{From: t.in.ID(t.row(from)), To: t.in.ID(t.row(to))}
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

func (t *task) tables(costs geo.Costs) *result.Tables {
	tables := &result.Tables{}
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
