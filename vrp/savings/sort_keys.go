package savings

import (
	"math/bits"
	"slices"

	"geotour/backend"
	"geotour/internal/hugepage"
	"geotour/internal/integers"
)

const (
	digitBits   = 11 // a digit's buckets stay in the first-level cache
	insertUpTo  = 24 // shorter runs are left to insertion sort
	keysInChunk = 1 << 15
)

// sortKeys sorts by radix, from the top digit down. Scratch is at least as long as keys.
func sortKeys(keys, scratch []uint64) { sortKeysUnless(func() bool { return false }, keys, scratch) }

// sortKeysUnless gives up between two long passes once it is cancelled.
func sortKeysUnless(cancelled func() bool, keys, scratch []uint64) {
	givesUp := func() bool { return len(keys) > keysInChunk && cancelled() }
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
	if givesUp() {
		return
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
			if givesUp() {
				return
			}
			if stop-start > insertUpTo {
				sortKeysUnless(cancelled, keys[start:stop], scratch)
			}
			start = stop
		}
	}
	if !givesUp() {
		insertKeys(keys)
	}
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
		sortKeysUnless(run.Cancelled, keys[lo:hi], scratch[lo:hi])
		if worker == 0 {
			done(p.starts[1<<digitBits] - lo)
		}
	})
}

// sortManyKeys returns the keys, none above highest, sorted on all threads. It uses up their slice.
func sortManyKeys(run *backend.Run, keys []uint64, highest uint64) []uint64 {
	sorted := hugepage.Make[uint64](len(keys))
	if len(keys) <= keysInChunk {
		sortKeys(keys, sorted)
		return keys
	}
	shift := max(0, bits.Len64(highest)-digitBits) & 63
	p := newPartition(integers.CeilDiv(len(keys), keysInChunk))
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
	return sorted
}

// mergeKeys merges two sorted lists into the memory of out, without a branch that depends on the keys.
func mergeKeys(out, a, b []uint64) []uint64 {
	out = resized(out, len(a)+len(b))
	i, j := 0, 0
	for i < len(a) && j < len(b) {
		_, fromA := bits.Sub64(a[i], b[j], 0)
		out[i+j] = min(a[i], b[j])
		i, j = i+int(fromA), j+1-int(fromA)
	}
	copy(out[i+j:], a[i:])
	copy(out[i+j:], b[j:])
	return out
}
