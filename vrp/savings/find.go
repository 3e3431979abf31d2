package savings

import (
	"geotour/backend"
)

// maxPartners bounds the pairs that one end adds to a band. Kernel twin: MAX_PARTNERS.
const maxPartners = 32

// An end looks for partners ahead of it, up to half a turn, and behind it for those that wait.
const (
	ahead  = 1
	behind = -1
)

// scan walks the front away from one end, as far as a partner can be.
type scan struct {
	*front
	from   *openEnd
	reach  float32 // from's
	at     int     // the next place to look at
	step   int     // ahead or behind
	left   int     // places not yet passed
	origin int64   // from's bearing, a turn off once the walk has wrapped round
}

func (f *front) scanFrom(at, step int) scan {
	from := &f.open[at]
	return scan{front: f, from: from, reach: from.reach, at: at + step, step: step, left: len(f.open) - 1, origin: int64(from.bearing)}
}

// next returns the place of the next end that is within reach, or -1.
func (s *scan) next() int {
	open := s.open
	for s.left > 0 {
		if uint(s.at) >= uint(len(open)) {
			s.at -= s.step * len(open)
			s.origin -= int64(s.step) * fullTurn
		}
		at := s.at
		apart := (int64(open[at].bearing) - s.origin) * int64(s.step)
		gap := spread(apart)
		if apart > fullTurn/2 || gap > s.reach*s.maxReach {
			return -1
		}
		if gap > s.reach*s.blockReach[at/endsInBlock] {
			s.skip(s.restOfBlock())
			continue
		}
		s.skip(1)
		if gap <= s.reach*open[at].reach {
			return at
		}
	}
	return -1
}

func (s *scan) skip(places int) { s.at, s.left = s.at+s.step*places, s.left-places }

func (s *scan) restOfBlock() int {
	if s.step == behind {
		return s.at%endsInBlock + 1
	}
	return min(endsInBlock-s.at%endsInBlock, len(s.open)-s.at)
}

// directions returns the ways in which ends have to look.
func (f *front) directions() []int {
	if f.waiting == 0 {
		return []int{ahead}
	}
	return []int{ahead, behind}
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
	pairs   []pair
	flooded []int32
	_       [80]byte // keeps workers off each other's cache lines
}

func newHostFinder(run *backend.Run, f *front) *hostFinder {
	return &hostFinder{front: f, run: run, found: make([]found, run.Threads())}
}

func (h *hostFinder) pairs() ([]pair, []int32) {
	h.run.Stage("find pairs", h.run.Host())
	grain := 64
	if len(h.open) < 512 {
		grain = 512
	}
	h.run.For(len(h.open), grain, func(worker, lo, hi int) {
		for at := lo; at < hi; at++ {
			if h.open[at].waits == 0 {
				h.findPairs(at, &h.found[worker])
			}
		}
	})
	h.run.Stage("sort", backend.CPU)
	h.lists, h.flooded = h.lists[:0], h.flooded[:0]
	for worker := range h.found {
		out := &h.found[worker]
		h.lists, h.flooded = append(h.lists, out.pairs), append(h.flooded, out.flooded...)
		out.pairs, out.flooded = out.pairs[:0], out.flooded[:0]
	}
	return h.sorter.sort(h.lists, len(h.ends)), h.flooded
}

// findPairs adds the pairs of one end to out, or the end itself if it is flooded. Kernel twin: find_pairs.
func (f *front) findPairs(at int, out *found) {
	var partners [maxPartners]*openEnd
	count, a := 0, &f.open[at]
	for _, step := range f.directions() {
		s := f.scanFrom(at, step)
		for place := s.next(); place >= 0; place = s.next() {
			b := &f.open[place]
			if step == behind && b.waits == 0 || b.stop == a.other || !f.limits.allow(&a.end, &b.end, f.hi-1) {
				continue
			}
			if count == maxPartners {
				out.flooded = append(out.flooded, int32(at))
				return
			}
			partners[count] = b
			count++
		}
	}
	for _, b := range partners[:count] {
		if saving := a.out + b.out - f.costs.Cost(int(a.stop), int(b.stop)); saving >= f.lo && saving < f.hi {
			out.pairs = append(out.pairs, pairOf(saving, a.stop, b.stop))
		}
	}
}
