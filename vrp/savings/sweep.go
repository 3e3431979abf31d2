package savings

import (
	"geotour/backend"
	"geotour/geo"
	"geotour/vrp"
)

// Sweep makes the joins of Dense without looking at all pairs. The problem's costs must be a *geo.Formula.
//
// A pair saves at most twice the depot distance of its nearer stop, so the sweep takes the savings in
// bands, from the furthest stops inwards, and holds only the ends of routes along a moving front.
func Sweep(run *backend.Run, p *vrp.Problem) (*vrp.Plan, error) {
	r, err := shuttleTrips(run, p)
	if err != nil {
		return nil, err
	}
	f, err := newFront(run, r, p.Costs.(*geo.Formula))
	if err != nil {
		return nil, err
	}
	var find finder = newHostFinder(run, f)
	if run.Card() != nil {
		find = newCardFinder(run, f)
	}
	askers := askers{front: f}
	for r.count > 1 && f.lo > r.floor {
		run.Stage("open stops", backend.CPU)
		run.Report(f.progress())
		f.advance()
		pairs, flooded := find.pairs()
		askers.fill(run, flooded)
		if err := run.Err(); err != nil {
			return nil, err
		}
		run.Stage("merge", backend.CPU)
		for _, p := range pairs {
			askers.joinBefore(run, p)
			r.try(p)
		}
		askers.joinBefore(run, pair{saving: never})
	}
	if err := run.Err(); err != nil {
		return nil, err
	}
	run.Stage("routes", backend.CPU)
	return r.plan(), nil
}

// finder is the sweep's parallel step, on the host or on the card.
type finder interface {
	// pairs returns the band's joinable pairs in order, leaving out those of flooded ends: ends with over
	// maxPartners partners in the band, given by their places on the front.
	pairs() (sorted []pair, flooded []int32)
}
