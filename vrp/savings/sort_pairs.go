package savings

import (
	"cmp"
	"math/bits"
	"slices"

	"geotour/geo"
)

// pairSorter sorts a band's pairs on the host.
type pairSorter struct {
	own    numbering
	next   []uint32
	sorted []pair

	keys, scratch []uint64
	tied          []pair
}

// sort returns the pairs of all lists in order. The result lasts until the next call.
func (s *pairSorter) sort(lists [][]pair) []pair {
	total, lowest, highest := 0, geo.Cost(1<<62), lowestSaving
	for _, list := range lists {
		total += len(list)
		for _, p := range list {
			lowest, highest = min(lowest, p.saving), max(highest, p.saving)
		}
	}
	if total == 0 {
		return nil
	}
	// A band's savings are spread evenly enough for one pass of buckets.
	shift := max(0, bits.Len64(uint64(highest-lowest))-bits.Len(uint(total))-1) & 63
	next, sorted := resized(s.next, int((highest-lowest)>>shift)+1), resized(s.sorted, total)
	s.next, s.sorted = next, sorted
	clear(next)
	for _, list := range lists {
		for _, p := range list {
			next[(highest-p.saving)>>shift]++
		}
	}
	fullest := startsFromCounts(next)
	for _, list := range lists {
		for _, p := range list {
			bucket := (highest - p.saving) >> shift
			sorted[next[bucket]] = p
			next[bucket]++
		}
	}
	if shift > 0 && fullest > insertUpTo {
		slices.SortFunc(sorted, func(p, q pair) int { return cmp.Compare(q.saving, p.saving) })
	}
	for k := 1; k < total; k++ {
		p, at := sorted[k], k
		for ; at > 0 && p.saving > sorted[at-1].saving; at-- {
			sorted[at] = sorted[at-1]
		}
		sorted[at] = p
	}
	s.orderTies(sorted)
	return sorted
}

// orderTies finishes pairs that are sorted by saving alone.
func (s *pairSorter) orderTies(pairs []pair) {
	for first := 0; first+1 < len(pairs); first++ {
		last := first
		for last+1 < len(pairs) && pairs[last+1].saving == pairs[first].saving {
			last++
		}
		if last > first {
			s.orderRun(pairs[first : last+1])
			first = last
		}
	}
}

func (s *pairSorter) orderRun(run []pair) {
	const indexBits = 64 - 2*stopBits
	if len(run) > 1<<indexBits {
		slices.SortFunc(run, func(p, q pair) int { return cmp.Compare(s.own.tie(p.i, p.j), s.own.tie(q.i, q.j)) })
		return
	}
	s.keys, s.scratch = resized(s.keys, len(run)), resized(s.scratch, len(run))
	s.tied = append(s.tied[:0], run...)
	for k, p := range run {
		s.keys[k] = s.own.tie(p.i, p.j)<<indexBits | uint64(k)
	}
	sortKeys(s.keys, s.scratch)
	for k, key := range s.keys {
		run[k] = s.tied[key%(1<<indexBits)]
	}
}
