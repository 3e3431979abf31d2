package savings

import (
	"errors"
	"math/bits"
	"slices"
	"sync/atomic"
	"unsafe"

	"geotour/backend"
	"geotour/geo"
	"geotour/internal/hugepage"
	"geotour/internal/integers"
)

const (
	hostBytesPerPair = 16
	mergeWindow      = 1 << 20 // pairs filtered against one state of the routes
	filterGrain      = 1 << 13
)

// hostStages is Dense on the CPU. A sorted pair takes 8 bytes: its bucket holds the top digit of its
// distance below the highest saving, and its key the other digits, then i, then j.
type hostStages struct {
	grid
	run     *backend.Run
	costs   geo.Costs
	cuts    []int
	table   []geo.Cost // distances, then savings, then the sort's scratch
	keys    []uint64
	buckets *partition
	highest geo.Cost
	shift   int // takes a distance below highest to its bucket
}

func openHostStages(run *backend.Run, costs geo.Costs, g grid) (denseStages, error) {
	if err := g.checkFit(uint64(g.pairs())*hostBytesPerPair, run.ClaimMemory); err != nil {
		return nil, err
	}
	const chunksPerThread, smallestChunk, largestChunk = 8, 1 << 16, 1 << 20
	chunk := min(max(g.pairs()/(chunksPerThread*run.Threads()), smallestChunk), largestChunk)
	h := &hostStages{grid: g, run: run, costs: costs, cuts: g.chunks(chunk)}
	var errTable, errKeys error
	h.table, errTable = backend.Make[geo.Cost](run, g.pairs())
	h.keys, errKeys = backend.Make[uint64](run, g.pairs())
	return h, errors.Join(errTable, errKeys)
}

// eachRow visits the table's rows on all threads, while progress goes from begin to end.
func (h *hostStages) eachRow(begin, end float64, visit func(chunk, i, firstColumn int, row []geo.Cost)) {
	chunks := len(h.cuts) - 1
	h.run.For(chunks, 1, func(worker, chunk, _ int) {
		if worker == 0 {
			h.run.Report(begin + (end-begin)*float64(chunk)/float64(chunks))
		}
		for i := h.cuts[chunk]; i < h.cuts[chunk+1]; i++ {
			visit(chunk, i, h.firstColumn(i), h.table[h.rowStart(i):h.rowStart(i+1)])
		}
	})
}

// Kernel twin: savings_dense_distances.
func (h *hostStages) distances() {
	h.eachRow(0, savingsBegin, func(_, i, first int, row []geo.Cost) { h.costs.Row(i, first, row) })
}

// Kernel twin: savings_dense_savings.
func (h *hostStages) savings(r *routes) {
	lowest := make([]geo.Cost, len(h.cuts))
	highest := make([]geo.Cost, len(h.cuts))
	h.eachRow(savingsBegin, sortBegins, func(chunk, i, first int, row []geo.Cost) {
		if i >= first {
			row[i] = geo.Unreachable
		}
		back, out := r.back[i], r.out[first:][:len(row)]
		low, high := lowest[chunk], highest[chunk]
		for k, leg := range row {
			if row[k] = savingOf(back, out[k], leg); row[k] != never {
				low, high = min(low, row[k]), max(high, row[k])
			}
		}
		lowest[chunk], highest[chunk] = low, high
	})
	h.highest = slices.Max(highest)
	h.shift = max(0, bits.Len64(uint64(h.highest-slices.Min(lowest)))-digitBits)
}

// Kernel twins: the sort in savings/sort.cuh.
func (h *hostStages) sort() {
	const counted, placed = sortBegins + 0.05, sortBegins + 0.2
	highest, shift := h.highest, h.shift&63
	h.buckets = newPartition(len(h.cuts) - 1)
	h.eachRow(sortBegins, counted, func(chunk, _, _ int, row []geo.Cost) {
		counts := &h.buckets.next[chunk]
		for _, saving := range row {
			if saving != never {
				counts[(highest-saving)>>shift]++
			}
		}
	})
	h.buckets.place()
	// The first chunk writes to every bucket, and alone would have to wait for gigabytes of fresh pages.
	h.run.For(h.buckets.starts[1<<digitBits], hugepage.Size/8, func(_, lo, _ int) { h.keys[lo] = 0 })
	h.eachRow(counted, placed, func(chunk, i, first int, row []geo.Cost) {
		next, keys := &h.buckets.next[chunk], h.keys
		for k, saving := range row {
			if saving != never {
				below := uint64(highest - saving)
				keys[next[below>>shift]] = below&(1<<shift-1)<<(2*placeBits) | uint64(i<<placeBits|(first+k))
				next[below>>shift]++
			}
		}
	})
	scratch := unsafe.Slice((*uint64)(unsafe.Pointer(unsafe.SliceData(h.table))), len(h.table))
	h.buckets.sortBuckets(h.run, h.keys, scratch, func(done int) {
		h.run.Report(placed + (checkBegins-placed)*float64(done)/float64(len(h.keys)+1))
	})
}

func (h *hostStages) bucket(digit int) []uint64 {
	return h.keys[h.buckets.starts[digit]:h.buckets.starts[digit+1]]
}

// Kernel twin: savings_dense_check.
func (h *hostStages) isSorted() bool {
	var unsorted atomic.Bool
	h.run.Report(checkBegins)
	h.run.For(1<<digitBits, 1, func(_, k, _ int) {
		if !slices.IsSorted(h.bucket(1<<digitBits - 1 - k)) {
			unsorted.Store(true)
		}
	})
	return !unsorted.Load()
}

// merge tries the pairs in order. Nearly all are refused, which all threads find out beforehand.
func (h *hostStages) merge(r *routes) {
	h.run.Stage("merge", h.run.Host())
	kept := make([][]pair, mergeWindow/filterGrain)
	for digit := 0; digit < 1<<digitBits && r.count > 1 && h.run.Err() == nil; digit++ {
		h.run.Report(mergeBegins + (1-mergeBegins)*float64(digit)/(1<<digitBits))
		top := h.highest - geo.Cost(digit)<<h.shift
		for window := range slices.Chunk(h.bucket(digit), mergeWindow) {
			if h.run.Cancelled() {
				return
			}
			h.run.For(len(window), filterGrain, func(_, lo, hi int) {
				kept[lo/filterGrain] = appendJoinable(kept[lo/filterGrain][:0], r, top, window[lo:hi])
			})
			for _, list := range kept[:integers.CeilDiv(len(window), filterGrain)] {
				for _, p := range list {
					r.try(p)
				}
			}
		}
	}
}

// Kernel twin: savings_dense_filter.
func appendJoinable(kept []pair, r *routes, top geo.Cost, keys []uint64) []pair {
	roles := r.roles
	for _, key := range keys {
		i, j := uint16(key>>placeBits), uint16(key)
		if roles[i]&(roles[j]>>1) == 0 { // i is no tail or j no head, in one branch
			continue
		}
		p := pair{saving: top - geo.Cost(key>>(2*placeBits)), i: int32(i), j: int32(j)}
		if p.saving >= r.floor && r.joinable(p) {
			kept = append(kept, p)
		}
	}
	return kept
}
