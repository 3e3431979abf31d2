package sisr

import (
	"math/bits"

	"geotour/geo"
	"geotour/vrp"
	"geotour/vrp/internal/rule"
)

// siftListed is tryListed for the host, given rows of costs. It rules most edges out without a branch, as the
// processor could predict none of those.
func (d *Draft) siftListed(best *Insertion, first, count int32) {
	nearest, s := (*[mostPlaced]int32)(d.Nearest[best.Stop][first:]), newSieve(best)
	var turns uint64 // two bits for each of the nearest: the edge from it, and that to it
	for left := d.mayBeClosed(nearest[:count]); left != 0; left &= left - 1 {
		k := bits.TrailingZeros32(left) % mostPlaced
		node := nearest[k]
		turns |= (s.passes(&d.Edges[node]) | s.passes(&d.Edges[d.Links[node].prev])<<1) << (2 * k)
	}
	for ; turns != 0; turns &= turns - 1 {
		turn := int32(bits.TrailingZeros64(turns))
		node := nearest[turn/2]
		link := d.Links[node]
		if turn&1 == 1 {
			node = link.prev
		}
		r := &d.Routes[link.Slot]
		if !d.isOpen(link.Slot) && d.mayBeat(best, &d.Edges[node]) && d.Admitted(r, best.Stop) {
			d.tryAfter(best, r, node, maxSubroutes*d.width+2*first+turn)
		}
	}
}

// mayBeClosed has a bit for each of some stops that is on a route, but on none of the first three open ones.
func (d *Draft) mayBeClosed(stops []int32) (mask uint32) {
	open := [3]int32{Unserved, Unserved, Unserved}
	for k := range min(d.count, int32(len(open))) {
		open[k] = d.subroutes[k].slot
	}
	first, second, third, links := open[0], open[1], open[2], d.Links
	for k, node := range stops {
		slot := links[node].Slot
		isServed := uint32(^slot) >> 31
		mask |= (isServed & differ(slot, first) & differ(slot, second) & differ(slot, third)) << (k % mostPlaced)
	}
	return mask
}

// differ returns 1 for unequal numbers, else 0.
func differ(a, b int32) uint32 { return uint32(-(a^b)|(a^b)) >> 31 }

// sieve holds what mayBeat reads of an insertion.
type sieve struct {
	into, outOf   []geo.Cost
	bound         geo.Cost
	ready, latest vrp.Time
}

func newSieve(best *Insertion) sieve {
	return sieve{
		into: best.into, outOf: best.outOf, bound: best.bound, ready: best.Visit.Ready, latest: best.Visit.Latest,
	}
}

// passes is mayBeat, as 1 or 0.
func (s *sieve) passes(e *rule.Edge) uint64 {
	excess := s.into[e.From+1] + s.outOf[e.To+1] - e.Leg - s.bound
	spare := (s.latest - e.Before.Ready) | (e.After.Latest - s.ready)
	return (uint64(excess) &^ uint64(spare)) >> 63
}
