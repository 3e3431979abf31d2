package refuel

import (
	"math"
	"math/bits"
)

// label orders chains of legs: it holds their cost, with tolls, above their number.
type label uint64

const (
	// unreached leaves room for one more leg. Chains that cost more, over a hundred times geo.MaxCost, are lost.
	unreached label = math.MaxUint64 - 1<<(41+nodeBits)

	// buckets is so many that no leg passes a whole ring of them.
	buckets = 32
)

func (l label) after(next leg) label { return l + label(next&^nodeMask) + 1 }

// arrival is the last leg of a chain: where it began, and its sequels.
type arrival struct {
	from int32
	next span
}

// search finds the best chains from one node. It takes nodes by rising cost, but only as exactly as a ring
// of buckets sorts them, and takes one again if its chain improves.
type search struct {
	*Network
	sequels  []sequels // without them, every leg is tried
	labels   []label
	arrivals []arrival
	isQueued []bool // in the bucket of its label
	ring     [buckets][]int32
	queued   int
	shift    int     // from a label to its bucket
	far      []int32 // scratch for the targets beyond one leg
}

func (w *Network) newSearch() *search {
	n := len(w.legs)
	return &search{
		Network: w, labels: make([]label, n), arrivals: make([]arrival, n), isQueued: make([]bool, n),
		shift: max(nodeBits, bits.Len64(uint64(w.longest)/(buckets-2))),
	}
}

func (s *search) reset(source int32) {
	for node := range s.labels {
		s.labels[node] = unreached
	}
	s.labels[source] = 0
}

// from goes on until the targets have their best chains.
func (s *search) from(source int32, targets []int32) {
	s.reset(source)
	clear(s.isQueued)
	for k := range s.ring {
		s.ring[k], s.queued = s.ring[k][:0], 0
	}
	for slot, l := range s.legs[source] {
		by := arrival{from: source}
		if s.sequels != nil {
			by.next = s.sequels[source].after(slot)
		}
		s.arrive(l.to(), label(0).after(l), by)
	}
	for turn := label(0); s.queued > 0 && len(targets) > 0; turn++ {
		bucket := &s.ring[turn%buckets]
		for taken := 0; taken < len(*bucket); { // it grows meanwhile
			s.take((*bucket)[taken])
			taken++
		}
		s.queued, *bucket = s.queued-len(*bucket), (*bucket)[:0]
		for len(targets) > 0 && s.labels[targets[0]]>>s.shift <= turn {
			targets = targets[1:]
		}
	}
}

func (s *search) take(node int32) {
	if !s.isQueued[node] {
		return
	}
	s.isQueued[node] = false
	here, came, labels := s.labels[node], s.arrivals[node], s.labels
	if s.sequels == nil {
		for _, l := range s.legs[node] {
			if with := here.after(l); with <= labels[l.to()] {
				s.arrive(l.to(), with, arrival{from: node})
			}
		}
		return
	}
	for _, q := range s.sequels[came.from].all[came.next.lo:came.next.hi] {
		if with := here.after(q.leg); with <= labels[q.to()] {
			s.arrive(q.to(), with, arrival{from: node, next: q.next})
		}
	}
}

// arrive records a chain that is no worse than the node's best.
func (s *search) arrive(node int32, with label, by arrival) {
	before := s.labels[node]
	if with == before && by.from >= s.arrivals[node].from {
		return
	}
	s.labels[node], s.arrivals[node] = with, by
	wasQueued := s.isQueued[node] && with>>s.shift == before>>s.shift
	s.isQueued[node] = by.next.lo < by.next.hi || s.sequels == nil && s.lands[node]
	if s.isQueued[node] && !wasQueued {
		bucket := &s.ring[with>>s.shift%buckets]
		*bucket = append(*bucket, node)
		s.queued++
	}
}
