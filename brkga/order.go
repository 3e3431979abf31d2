package brkga

import (
	"math"
	"slices"
)

// Sorter turns keys into an order. It keeps its memory from call to call, so give each thread its own.
type Sorter struct {
	ends   []int32
	tagged []uint64
	order  []int32
	_      [64]byte // keeps the sorters of a slice off each other's cache line
}

// Order returns the indices of the keys, by rising key and then index. The result lasts until the next call.
// Kernel twin: geotour_order.
func (s *Sorter) Order(keys []float32) []int32 {
	n := len(keys)
	if len(s.order) != n {
		s.ends, s.tagged, s.order = make([]int32, 2*n+1), make([]uint64, n), make([]int32, n)
	}
	// Keys are spread about evenly, so buckets leave little to sort.
	const belowOne, insertionPaysTo = 0x3f7fffff, 24
	ends, tagged, order := s.ends, s.tagged, s.order
	clear(ends)
	for k, key := range keys {
		order[k] = int32(math.Float32frombits(min(math.Float32bits(key), belowOne)) * float32(2*n))
		ends[order[k]]++
	}
	var before, fullest int32
	for bucket, count := range ends {
		ends[bucket], before, fullest = before, before+count, max(fullest, count)
	}
	for k, bucket := range order {
		tagged[ends[bucket]] = uint64(math.Float32bits(keys[k]))<<32 | uint64(k)
		ends[bucket]++
	}
	if fullest > insertionPaysTo {
		slices.Sort(tagged)
	}
	for k := 1; k < n; k++ {
		for at := k; at > 0 && tagged[at-1] > tagged[at]; at-- {
			tagged[at-1], tagged[at] = tagged[at], tagged[at-1]
		}
	}
	for k, tag := range tagged {
		order[k] = int32(tag)
	}
	return order
}
