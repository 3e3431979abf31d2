package savings

import (
	"geotour/backend"
	"geotour/vrp"
)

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
