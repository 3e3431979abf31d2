package savings

import (
	"geotour/backend"
	"geotour/geo"
)

const (
	// An end with more partners in a band, or one that has to look at more places, is flooded.
	// Their values change the time only.
	maxPartners = 32 //kernel:share
	maxLooks    = 256

	endsInGrain = 32
)

// An end looks for partners ahead of it, up to half a turn, and behind it for those that wait.
//
//kernel:share
const (
	ahead  = 1
	behind = -1
)

// lastStep returns the last of the directions ahead and behind in which ends have to look.
func (f *front) lastStep() int {
	if f.waiting == 0 {
		return ahead
	}
	return behind
}

// hostFinder is the finder on the CPU.
type hostFinder struct {
	*front
	run     *backend.Run
	found   []found // by worker
	lists   [][]pair
	flooded []int32
	sorter  pairSorter
}

type found struct {
	pairs    []pair
	flooded  []int32
	from, to []int32 // pairs yet to be costed
	legs     []geo.Cost
	_        [64]byte // keeps workers off each other's cache lines
}

func newHostFinder(run *backend.Run, f *front) *hostFinder {
	return &hostFinder{front: f, run: run, sorter: pairSorter{own: f.own}, found: make([]found, run.Threads())}
}

func (h *hostFinder) pairs() ([]pair, []int32) {
	h.run.Stage("find pairs", h.run.Host())
	h.run.For(max(len(h.open), 1), h.grain(h.run, endsInGrain), func(worker, lo, hi int) {
		if lo == 0 {
			h.prepare()
		}
		out := &h.found[worker]
		for at := lo; at < min(hi, len(h.open)); at++ {
			if h.open[at].waits == 0 && !h.findPairs(at, out) {
				out.flooded = append(out.flooded, int32(at))
			}
		}
		h.keepInBand(out)
	})
	h.run.Stage("sort", backend.CPU)
	h.lists, h.flooded = h.lists[:0], h.flooded[:0]
	for worker := range h.found {
		out := &h.found[worker]
		h.lists, h.flooded = append(h.lists, out.pairs), append(h.flooded, out.flooded...)
		out.pairs, out.flooded = out.pairs[:0], out.flooded[:0]
	}
	return h.sorter.sort(h.lists), h.flooded
}

// findPairs adds the pairs of one end to those yet to be costed, unless the end is flooded.
// Kernel twin, with keepInBand: savings_find_pairs.
func (f *front) findPairs(at int, out *found) (ok bool) {
	before := len(out.to)
	for step := ahead; step >= f.lastStep(); step -= 2 {
		if out.to, ok = f.appendPartners(out.to, before+maxPartners, at, step); !ok {
			out.to = out.to[:before]
			return false
		}
	}
	for range out.to[before:] {
		out.from = append(out.from, f.open[at].stop)
	}
	return true
}

// appendPartners looks from one place in one direction. It gives up rather than let partners pass most.
func (f *front) appendPartners(partners []int32, most, at, step int) (_ []int32, ok bool) {
	open := f.open
	a, place := &open[at], at
	origin, furthest := int64(a.bearing), a.reach*f.maxReach
	for range maxLooks {
		if place += step; uint(place) >= uint(len(open)) {
			place, origin = place-step*len(open), origin-int64(step)*fullTurn
		}
		b := &open[place]
		apart := (int64(b.bearing) - origin) * int64(step)
		switch haversine := haversineBelow(apart); {
		case apart > fullTurn/2 || haversine > furthest:
			return partners, true
		case haversine <= a.reach*b.reach:
			if (step == ahead || b.waits != 0) && b.stop != a.other && f.limits.allow(&a.end, &b.end, f.hi-1) {
				if len(partners) == most {
					return partners, false
				}
				partners = append(partners, b.stop)
			}
		case haversine > a.reach*f.blockReach[place/endsInBlock]:
			place -= place % endsInBlock
			if step == ahead {
				place = min(place+endsInBlock, len(open)) - 1
			}
		}
	}
	return partners, false
}

func (f *front) keepInBand(out *found) {
	out.legs = resized(out.legs, len(out.from))
	f.costs.Legs(out.from, out.to, out.legs)
	for k, leg := range out.legs {
		i, j := out.from[k], out.to[k]
		if saving := f.out[i] + f.out[j] - leg; saving >= f.lo && saving < f.hi {
			out.pairs = append(out.pairs, pair{saving: saving, i: i, j: j})
		}
	}
	out.from, out.to = out.from[:0], out.to[:0]
}
