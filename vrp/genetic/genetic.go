// Package genetic plans routes with the engine in brkga. Its decoder sorts the keys into a tour, splits that
// into routes that keep the limits, improves them, and writes the result back into the keys.
package genetic

import (
	_ "embed" // for the PTX
	"slices"
	"time"

	"geotour/backend"
	"geotour/brkga"
	"geotour/geo"
	"geotour/vrp"
	"geotour/vrp/internal/breeding"
)

//go:embed decoder.ptx
var decoderPTX string

// Supports are the features that the method knows.
const Supports = vrp.ShortForm

// Improve returns a plan for the stops that a valid start serves, which costs no more, and the generations
// that it took. The problem has no Fleet, and 10,000 stops at most. A population has 50 individuals unless told.
// Costs in the settings are in steps. After a cancel it returns the best so far, and no error.
func Improve(run *backend.Run, p *vrp.Problem, start *vrp.Plan, s brkga.Settings) (*vrp.Plan, int64, error) {
	return improveWith(usualEffort, run, p, start, s)
}

func improveWith(effort int64, run *backend.Run, p *vrp.Problem, start *vrp.Plan,
	s brkga.Settings) (*vrp.Plan, int64, error) {
	if err := p.Features().Refuse("the method genetic", Supports); err != nil {
		return nil, 0, err
	}
	stops := p.Costs.Len() - 1 - len(start.Unserved)
	if err := breeding.Check(stops, s); err != nil {
		return nil, 0, err
	}
	run.Reached(start.Cost())
	if stops < 2 {
		return start, 0, nil
	}
	s = breeding.WithDefaults(stops, s)
	m, err := newModel(run, p, start, effort, func() bool {
		return run.Cancelled() || !s.Deadline.IsZero() && time.Until(s.Deadline) <= 0
	})
	if m == nil {
		return start, 0, run.Failure(err)
	}
	best, observe := float64(start.Cost()), s.Observe
	s.Observe = func(statistics brkga.Statistics) {
		if statistics.Best < best {
			best = statistics.Best
			run.Reached(geo.Cost(best))
		}
		if observe != nil {
			observe(statistics)
		}
	}
	result, err := brkga.SolveOn(run, m.problem(run.Threads(), start), s)
	if err != nil {
		return start, 0, run.Failure(err)
	}
	plan := m.plan(result.Keys)
	plan.Unserved = start.Unserved
	// Only where the penalty had to be capped can an impossible plan seem the best.
	if plan.Cost() >= start.Cost() || m.penalty == mostPenalty && vrp.Check(p, plan) != nil {
		plan = start
	}
	return plan, result.Generations, nil
}

func (m *model) problem(threads int, start *vrp.Plan) brkga.Problem {
	decoders := make([]*decoder, threads)
	return brkga.Problem{
		Keys: int(m.stops), Known: [][]float32{m.keysOf(start)},
		Decode: func(thread int, keys []float32) (float64, error) {
			if decoders[thread] == nil {
				decoders[thread] = newDecoder(m)
			}
			return float64(decoders[thread].decode(keys)), nil
		},
		Kernel: &brkga.Kernel{PTX: decoderPTX, Data: m.data, Scratch: scratchForPlace * int(m.stops+1)},
	}
}

// scratchForPlace is what Decoder in decoder.cu lays out.
const scratchForPlace = 96

// keysOf returns keys that give a plan's routes, or cheaper ones.
func (m *model) keysOf(plan *vrp.Plan) []float32 {
	var order []int32
	for _, route := range plan.Routes {
		for _, stop := range route.Stops {
			key, _ := slices.BinarySearch(m.places[1:], stop)
			order = append(order, int32(key))
		}
	}
	d, keys := newDecoder(m), make([]float32, m.stops)
	d.split(order)
	d.encode(keys)
	return keys
}

// plan splits keys that the decoder wrote. That gives their routes again, or cheaper ones.
func (m *model) plan(keys []float32) *vrp.Plan {
	d, plan := newDecoder(m), &vrp.Plan{}
	d.split(d.sorter.Order(keys))
	for k := range d.routes {
		route, here := vrp.Route{}, int32(depot)
		for _, stop := range d.stopsOf(k) {
			route.Stops, route.Length = append(route.Stops, m.places[stop]), route.Length+m.cost(here, stop)
			here = stop
		}
		route.Length += m.cost(here, depot)
		plan.Routes = append(plan.Routes, route)
	}
	return plan
}
