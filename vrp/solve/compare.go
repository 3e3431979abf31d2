package solve

import (
	"context"
	"errors"
	"slices"
	"time"

	"geotour/backend"
	"geotour/geo"
	"geotour/gpu"
	"geotour/internal/fault"
	"geotour/vrp"
	"geotour/vrp/internal/site"
	"geotour/vrp/internal/travel"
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
func Compare(ctx context.Context, in *Input, options Options, progress func(backend.Progress)) (
	_ *Comparison, err error,
) {
	defer fault.Recover(&err)
	j, err := readJob(in, options, in.Initial)
	if err != nil {
		return nil, err
	}
	o, c := j.options, &Comparison{Skipped: []result.Skipped{}, Equal: true}
	ctx = o.WithDevice(ctx)
	c.EqualWork = !searches(o) || o.Seconds == 0
	c.EqualTime = !c.EqualWork && o.Iterations == 0
	if j.means.ShapesLegs() {
		j.onLegs = func(places *site.Places) error { return addPairs(c, places, &j.model.Travel, o.Pair) }
	} else if err := addPairs(c, j.places, &j.model.Travel, o.Pair); err != nil {
		return nil, err
	}
	kinds := o.Backends
	if len(kinds) == 0 {
		kinds = []backend.Kind{backend.CPU, backend.MCPU, backend.GPU}
	}
	if err := readRoads(ctx, j, progress); err != nil {
		return nil, err
	}
	runs := expectedRuns(c, o, kinds)
	for _, kind := range kinds {
		r, err := timeOn(ctx, j, c, kind, func(p backend.Progress) {
			if progress != nil {
				p.Fraction = (float64(len(c.Runs)) + p.Fraction) / float64(runs)
				progress(p)
			}
		})
		switch {
		case err == nil:
			c.Add(r)
		case len(c.Runs) > 0 && ctx.Err() != nil && o.Method.Iterates():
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

// readRoads comes before the timed runs, as the first would otherwise pay for all.
func readRoads(ctx context.Context, j job, progress func(backend.Progress)) error {
	if !j.means.ReadsRoads() {
		return nil
	}
	run, err := backend.Start(ctx, backend.MCPU, j.options.Threads, func(p backend.Progress) {
		if p.Fraction = 0; progress != nil {
			progress(p)
		}
	})
	if err != nil {
		return err
	}
	defer run.Close()
	return j.means.ReadRoads(run, j.model.Travel)
}

// expectedRuns leaves out a GPU that is absent. Looking for it is a part of its start-up.
func expectedRuns(c *Comparison, o *Options, kinds []backend.Kind) int {
	if len(kinds) == 1 || o.Device != nil || !slices.Contains(kinds, backend.GPU) {
		return len(kinds)
	}
	paid := gpu.StartSeconds()
	if _, err := gpu.Devices(); err != nil {
		return len(kinds) - 1
	}
	c.GPUStartSeconds = gpu.StartSeconds() - paid
	return len(kinds)
}

func timeOn(ctx context.Context, j job, c *Comparison, kind backend.Kind, progress func(backend.Progress)) (
	*Result, error,
) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if kind == backend.GPU {
		paid := gpu.StartSeconds()
		card, err := gpu.OpenChosen(ctx)
		if err != nil {
			return nil, err
		}
		card.Compile()
		card.Close()
		if card.Err() != nil {
			return nil, card.Err()
		}
		c.GPUStartSeconds += gpu.StartSeconds() - paid
	}
	paid := gpu.StartSeconds()
	r, err := solveOn(ctx, j, kind, time.Now(), progress)
	compiling := gpu.StartSeconds() - paid // for this job's rules
	c.GPUStartSeconds += compiling
	switch {
	case err != nil || r.Cancelled:
		return r, err
	case r.Seconds.Solve < briefRun:
		return solveOn(context.WithoutCancel(ctx), j, kind, time.Now(), nil)
	case compiling > 0:
		return solveOn(ctx, j, kind, time.Now(), nil)
	default:
		return r, nil
	}
}

// addPairs fills in the pair with two ids, which may be nil, and the tables.
func addPairs(c *Comparison, places *site.Places, fleet *travel.Fleet, ids []string) error {
	n, depot := site.Place(places.Len()), fleet.Ends[0].Start
	if depot == vrp.Nowhere {
		depot = fleet.Ends[0].End
	}
	isSmall := n <= maxTableStops+1
	if ids == nil && !isSmall {
		return nil
	}
	costs, err := places.Costs(nil)
	if err != nil {
		return err
	}
	if ids != nil {
		found := places.LookUp(ids...)
		from, errFrom := found.Find("option pair", ids[0])
		to, errTo := found.Find("option pair", ids[1])
		if err := errors.Join(errFrom, errTo); err != nil {
			return err
		}
		c.Pair = new(pairOf(places, costs, int(depot), from, to))
	}
	if !isSmall {
		return nil
	}
	c.Tables = &result.Tables{}
	for from := range n {
		distances, savings := make([]*float64, n), make([]*float64, n)
		for to := range n {
			pair := pairOf(places, costs, int(depot), from, to)
			distances[to] = pair.Distance
			if from != to && !fleet.Depots.Has(from) && !fleet.Depots.Has(to) {
				savings[to] = pair.Saving
			}
		}
		c.Tables.IDs = append(c.Tables.IDs, places.ID(from))
		c.Tables.Distances = append(c.Tables.Distances, distances)
		c.Tables.Savings = append(c.Tables.Savings, savings)
	}
	return nil
}

func pairOf(places *site.Places, costs geo.Costs, depot int, from, to site.Place) result.Pair {
	pair := result.Pair{From: places.ID(from), To: places.ID(to)}
	leg, detour := costs.Cost(int(from), int(to)), geo.Unreachable
	if depot != vrp.Nowhere {
		detour = costs.Cost(int(from), depot) + costs.Cost(depot, int(to))
	}
	if leg < geo.Unreachable {
		pair.Distance = new(float64(leg) / places.StepsPerUnit(costs))
		if detour < geo.Unreachable {
			pair.Saving = new(float64(detour-leg) / places.StepsPerUnit(costs))
		}
	}
	return pair
}
