package savings

import (
	"math/bits"
	"slices"

	"geotour/backend"
)

const (
	digitBits   = 11 // a digit's buckets stay in the first-level cache
	insertUpTo  = 24 // shorter runs are left to insertion sort
	keysInChunk = 1 << 15
)

// sortKeys sorts by radix, from the top digit down. Scratch is at least as long as keys.
func sortKeys(keys, scratch []uint64) {
	if len(keys) <= insertUpTo {
		insertKeys(keys)
		return
	}
	if slices.IsSorted(keys) {
		return
	}
	lowest, highest := keys[0], keys[0]
	for _, key := range keys {
		lowest, highest = min(lowest, key), max(highest, key)
	}
	shift := max(0, bits.Len64(highest-lowest)-min(digitBits, bits.Len(uint(len(keys))))) & 63
	var counts [1 << digitBits]uint32
	next := counts[:(highest-lowest)>>shift+1]
	for _, key := range keys {
		next[(key-lowest)>>shift]++
	}
	fullest := startsFromCounts(next)
	for _, key := range keys {
		digit := (key - lowest) >> shift
		scratch[next[digit]] = key
		next[digit]++
	}
	copy(keys, scratch)
	if fullest > insertUpTo {
		start := uint32(0)
		for _, stop := range next {
			if stop-start > insertUpTo {
				sortKeys(keys[start:stop], scratch)
			}
			start = stop
		}
	}
	insertKeys(keys)
}

// startsFromCounts turns each bucket's count into its start, and returns the largest count.
func startsFromCounts(buckets []uint32) (fullest uint32) {
	start := uint32(0)
	for digit, count := range buckets {
		buckets[digit], start, fullest = start, start+count, max(fullest, count)
	}
	return fullest
}

func insertKeys(keys []uint64) {
	for k := 1; k < len(keys); k++ {
		key, at := keys[k], k
		for ; at > 0 && keys[at-1] > key; at-- {
			keys[at] = keys[at-1]
		}
		keys[at] = key
	}
}

// partition is the first, parallel pass of a large sort: each chunk of the input counts its keys by
// their top digit, and then learns where to put them.
type partition struct {
	next   [][1 << digitBits]int // by chunk and digit
	starts [1<<digitBits + 1]int // of each bucket, and the end
}

func newPartition(chunks int) *partition {
	return &partition{next: make([][1 << digitBits]int, chunks)}
}

// place turns the counts in next into positions.
func (p *partition) place() {
	at := 0
	for digit := range 1 << digitBits {
		p.starts[digit] = at
		for chunk := range p.next {
			p.next[chunk][digit], at = at, at+p.next[chunk][digit]
		}
	}
	p.starts[1<<digitBits] = at
}

// sortBuckets sorts each bucket, and tells done how many keys the caller's thread has seen pass. It goes
// from the last to the first, as low savings fill the largest.
func (p *partition) sortBuckets(run *backend.Run, keys, scratch []uint64, done func(keys int)) {
	run.For(1<<digitBits, 1, func(worker, k, _ int) {
		lo, hi := p.starts[1<<digitBits-1-k], p.starts[1<<digitBits-k]
		sortKeys(keys[lo:hi], scratch[lo:hi])
		if worker == 0 {
			done(p.starts[1<<digitBits] - lo)
		}
	})
}

// sortManyKeys returns the keys, none above highest, sorted on all threads. It uses up their slice.
func sortManyKeys(run *backend.Run, keys []uint64, highest uint64) ([]uint64, error) {
	sorted, err := backend.Make[uint64](run, len(keys))
	if err != nil {
		return nil, err
	}
	if len(keys) <= keysInChunk {
		sortKeys(keys, sorted)
		return keys, nil
	}
	shift := max(0, bits.Len64(highest)-digitBits) & 63
	p := newPartition((len(keys) + keysInChunk - 1) / keysInChunk)
	run.For(len(keys), keysInChunk, func(_, lo, hi int) {
		counts := &p.next[lo/keysInChunk]
		for _, key := range keys[lo:hi] {
			counts[key>>shift]++
		}
	})
	p.place()
	run.For(len(keys), keysInChunk, func(_, lo, hi int) {
		next := &p.next[lo/keysInChunk]
		for _, key := range keys[lo:hi] {
			sorted[next[key>>shift]] = key
			next[key>>shift]++
		}
	})
	p.sortBuckets(run, sorted, keys, func(int) {})
	return sorted, run.Err()
}

// pairSorter sorts a band's pairs, whose savings are spread evenly enough for one pass of buckets.
type pairSorter struct {
	next   []uint32
	sorted []pair
}

// sort returns the pairs of all lists in order. The result lasts until the next call.
func (s *pairSorter) sort(lists [][]pair, places int) []pair {
	total, lowest, highest := 0, int64(1<<62), lowestSaving
	for _, list := range lists {
		total += len(list)
		for _, p := range list {
			lowest, highest = min(lowest, p.saving), max(highest, p.saving)
		}
	}
	if total == 0 {
		return nil
	}
	// The first stop spreads equal savings. Dropping bits keeps the order.
	stopBits := bits.Len(uint(places)) & 63
	span := uint64(highest-lowest+1)<<stopBits - 1
	shift := max(0, bits.Len64(span)-bits.Len(uint(total))-1) & 63
	bucket := func(p pair) uint64 { return (uint64(highest-p.saving)<<stopBits | uint64(p.i)) >> shift }
	next := append(s.next[:0], make([]uint32, span>>shift+1)...)
	sorted := resized(s.sorted, total)
	s.next, s.sorted = next, sorted
	for _, list := range lists {
		for _, p := range list {
			next[bucket(p)]++
		}
	}
	fullest := startsFromCounts(next)
	for _, list := range lists {
		for _, p := range list {
			sorted[next[bucket(p)]] = p
			next[bucket(p)]++
		}
	}
	if fullest > insertUpTo {
		start := uint32(0)
		for _, stop := range next {
			if stop-start > insertUpTo {
				slices.SortFunc(sorted[start:stop], comparePairs)
			}
			start = stop
		}
	}
	for k := 1; k < total; k++ {
		p, at := sorted[k], k
		for ; at > 0 && p.before(sorted[at-1]); at-- {
			sorted[at] = sorted[at-1]
		}
		sorted[at] = p
	}
	return sorted
}
