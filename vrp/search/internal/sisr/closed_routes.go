package sisr

import (
	"geotour/geo"
	"geotour/internal/lane"
	"geotour/vrp/internal/rule"
	"geotour/vrp/search/internal/anneal"
)

// further is how many of a stop's nearest a far look tries beyond the placed ones.
const further = Listed - mostPlaced

// TryNearest tries both sides of the stop's nearest on routes that are not open.
func (d *Draft) TryNearest(best *Insertion) {
	if !d.isFull() {
		d.tryListed(best, 0, d.placed)
	}
}

// tryListed tries so many of the stop's nearest from one on. Given lanes enough, each takes one side.
func (d *Draft) tryListed(best *Insertion, first, count int32) {
	const sides = 2 / min(lane.Count, 2)
	if lane.Count == 1 && d.HasRows {
		d.siftListed(best, first, count)
		return
	}
	nearest := &d.Nearest[best.Stop]
	for k := range lane.Each(2 * count / sides) {
		d.trySides(best, nearest[first+k*sides/2], 2*first+k*sides, sides)
	}
}

// trySides takes so many turns at a node. An even one is for the edge that leaves it, an odd one for that to it.
func (d *Draft) trySides(best *Insertion, node, first, turns int32) {
	link := d.Links[node]
	if link.Slot == Unserved || d.isOpen(link.Slot) || !d.Admitted(&d.Routes[link.Slot], best.Stop) {
		return
	}
	for turn := first; turn < first+turns; turn++ {
		if turn&1 == 1 {
			node = link.prev
		}
		if d.mayBeat(best, &d.Edges[node]) {
			d.tryAfter(best, &d.Routes[link.Slot], node, maxSubroutes*d.width+turn)
		}
	}
}

// isDear reports whether the stop might do better than a price on a route that is not near it.
func (s *StopData) isDear(price geo.Cost) bool { return price > s.spacing/spacingUnit }

// tryFar tries more of the stop's nearest, and both ends of the probed routes. Long legs, as
// those of a depot, pass many stops that are near neither of their ends.
func (p *proposer) tryFar(best *Insertion) {
	p.tryListed(best, p.placed, further)
	first := p.random.Below(p.Slots)
	for k := range lane.Each(min(p.Slots, probes)) {
		if slot := anneal.Probe(first, k, p.Slots); p.Routes[slot].Stops > 0 {
			p.trySides(best, p.Stops+slot, 2*(Listed+k), 2)
		}
	}
}

// TryAfter tries the edge that leaves a node of a route that admits the stop.
func (d *Draft) TryAfter(best *Insertion, r *Route, node int32) {
	if d.mayBeat(best, &d.Edges[node]) {
		d.tryAfter(best, r, node, 0)
	}
}

func (d *Draft) tryAfter(best *Insertion, r *Route, node, turn int32) {
	if d.Has(rule.Intricate) {
		where := d.cursorAfter(node)
		d.tryDetours(best, &where)
	} else if d.try(best, r, &d.Edges[node]) {
		best.subroute, best.at, best.turn = inPlan, node, int64(turn)
	}
}
