package cvrp

import (
	"geotour/geo"
	"geotour/vrp/search/internal/anneal"
)

// isDear reports whether the stop might do better than a price on a route that is not near it.
//
//kernel:share
func (f *stopData) isDear(price geo.Cost) bool {
	const spacings = 2
	return price > min(f.out+f.back, spacings*f.spacing/spacingUnit)
}

// tryDepotLegs returns an insertion, or a cheaper one at an end of a probed route, which may be empty. Those legs pass many stops
// that are near neither of their ends. Of equal ones the first wins.
func (p *proposer) tryDepotLegs(stop int32, near insertion) insertion {
	f, routes, best := &p.stopData[stop], p.routes(), near
	first := p.random.Below(routes)
	for k := range min(anneal.Probes, routes) {
		route := anneal.Probe(first, k, routes)
		r, fine := &p.slacks[route], geo.Cost(0)
		if r.refuses(f.demand) != 0 {
			continue
		}
		if p.give > 0 {
			fine = r.fineWith(f.demand, p.give)
		}
		if fine >= near.price {
			continue
		}
		if own := p.atCheaperEnd(stop, route); own.price <= r.length && own.price+fine < best.price {
			best = own
			best.price += fine
		}
	}
	return best
}

// atCheaperEnd returns the insertion of a stop as a route's first or last, without a fine.
func (p *proposer) atCheaperEnd(stop, route int32) insertion {
	f, depot := &p.stopData[stop], &p.nodes[p.stops+route]
	in, on := p.leg(depot.prev, stop), p.leg(stop, depot.next)
	asFirst, asLast := f.out+on-depot.toNext, in+f.back-depot.fromPrev
	if asLast < asFirst {
		return insertion{price: asLast, from: depot.prev, in: in, on: f.back}
	}
	return insertion{price: asFirst, from: p.stops + route, in: f.out, on: on}
}
