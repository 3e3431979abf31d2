// Package savings builds routes by the method of Clarke and Wright (1964).
//
// Each stop starts on a trip of its own. The pairs of stops are then taken by falling saving
// s(i,j) = d(i,depot) + d(depot,j) - d(i,j), ties by lower i and then lower j, and two routes are joined
// whenever the pair's stops are ends of different routes and the limits allow it. With limits, joining
// ends at savings of 0; without, it goes on until one route is left.
//
// Near duplicates, too close for the costs to tell apart, are joined first (duplicates.go).
//
// Dense and Sweep give the same plan, on every back end.
package savings

import (
	"slices"

	"geotour/backend"
	"geotour/geo"
	"geotour/vrp"
)

// pair is a possible join: after stop i, go on to stop j.
//
//kernel:share
//kernel:aligned
type pair struct {
	saving geo.Cost
	i, j   int32
}

const (
	// lowestSaving is below the saving of any pair that can be travelled.
	lowestSaving = -geo.MaxCost - 2
	// never is the saving of a pair that cannot.
	never = lowestSaving - 1
)

// resized returns a slice of n values with any contents, in the old one's memory if that is large enough.
func resized[T any](old []T, n int) []T { return slices.Grow(old[:0], n)[:n] }

// Supports are the features that savings knows. Only Dense takes a table.
const Supports = vrp.ShortForm

// Sweep makes the joins of Dense without looking at all pairs. The problem's costs must come from geo.NewFormula.
//
// A pair saves at most twice the depot distance of its nearer stop, so the sweep takes the savings in
// bands, from the furthest stops inwards, and holds only the ends of routes along a moving front.
func Sweep(run *backend.Run, p *vrp.Problem) (*vrp.Plan, error) {
	if err := p.Features().Refuse("the sweep", Supports&^vrp.CostTable); err != nil {
		return nil, err
	}
	defer run.Require("savings", "savings")()
	p, own, out := renumber(run, p)
	r, err := shuttleTrips(run, p, out, out)
	if err != nil {
		return nil, err
	}
	if r.mayHaveDuplicates() {
		r.joinDuplicates(run, func(stop int32) int32 { return own[stop] })
	}
	f := newFront(run, r, own)
	var find finder = newHostFinder(run, f)
	if run.Card() != nil {
		find = newDeviceFinder(run, f)
	}
	askers := askers{tree: partnerTree{front: f}}
	for r.count > 1 && f.lo > r.floor && run.Err() == nil {
		run.Stage("open stops", run.Host())
		run.Report(f.progress())
		f.advance(run)
		if run.Err() != nil {
			break
		}
		pairs, flooded := find.pairs()
		askers.fill(run, flooded)
		if run.Err() != nil {
			break
		}
		run.Stage("merge", backend.CPU)
		for _, p := range pairs {
			if len(askers.offers) > 0 {
				askers.joinBefore(run, p)
			}
			r.try(p)
		}
		askers.joinBefore(run, pair{saving: never})
	}
	if err := run.Err(); err != nil {
		return nil, err
	}
	run.Stage("routes", backend.CPU)
	plan := r.plan()
	own.restore(run, plan)
	return plan, run.Err()
}

// finder is the sweep's parallel step, on the host or on the card.
type finder interface {
	// pairs returns the band's joinable pairs in order, leaving out those of flooded ends, which it
	// gives by their places on the front. Meanwhile it has the front prepare the next band.
	pairs() (sorted []pair, flooded []int32)
}
