package brkga

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync/atomic"
	"time"

	"geotour/backend"
	"geotour/internal/splitmix"
)

var errNaN = errors.New("returns NaN as a cost")

// host keeps the populations in the host's memory. As on a card, the populations take turns in the rows,
// so that all newcomers lie side by side.
type host struct {
	shape
	run    *backend.Run
	decode func(thread int, keys []float32) (float64, error)
	late   func() bool

	now, before   []float32
	scores        []score // by row
	ranked, spare []entry // by population
	grain         int     // rows that a thread takes at once
}

func newHost(run *backend.Run, sh shape, decode func(int, []float32) (float64, error),
	late func() bool) (*host, error) {
	if err := run.ClaimMemory(sh.String(), sh.bytes()); err != nil {
		return nil, err
	}
	n := sh.individuals()
	keys, errKeys := backend.Make[float32](run, 2*n*sh.keys)
	scores, errScores := backend.Make[score](run, n)
	entries, errEntries := backend.Make[entry](run, 2*n)
	if err := cmp.Or(errKeys, errScores, errEntries); err != nil {
		return nil, err
	}
	return &host{
		shape: sh, run: run, decode: decode, late: late, grain: 1,
		now: keys[:n*sh.keys], before: keys[n*sh.keys:], scores: scores, ranked: entries[:n], spare: entries[n:],
	}, nil
}

func (h *host) row(of []float32, population, slot int) []float32 {
	first := (slot*h.populations + population) * h.keys
	return of[first : first+h.keys : first+h.keys]
}

func (h *host) ranking(population int) []entry { return h.ranked[population*h.size:][:h.size] }

// advance makes one generation.
func (h *host) advance(generation int64, guests [][][]float32, records []record) (bool, error) {
	h.now, h.before = h.before, h.now
	whole, err := h.makeGeneration(generation, guests)
	if err != nil || !whole && generation > 0 {
		return false, err
	}
	const rankedTogether = 2048
	h.run.For(h.populations, 1+rankedTogether/h.size, func(_, lo, hi int) {
		for population := lo; population < hi; population++ {
			records[population] = h.rankPopulation(generation, population)
		}
	})
	if err := h.run.Err(); err != nil && generation == 0 {
		return false, err
	}
	return whole && !h.run.Cancelled(), nil
}

// makeGeneration goes through the rows in slabs, so that a late run need not visit the rest of them.
func (h *host) makeGeneration(generation int64, guests [][][]float32) (whole bool, _ error) {
	const slab, largestGrain, grainTime = 1 << 17, 1024, 20 * time.Microsecond
	var failure atomic.Pointer[error]
	var cut atomic.Bool
	for first := 0; first < h.individuals() && !h.run.Cancelled(); first += slab {
		began, rows := time.Now(), min(slab, h.individuals()-first)
		if cut.Load() {
			h.leaveOut(first, first+rows)
			continue
		}
		h.run.For(rows, h.grain, func(thread, lo, hi int) {
			// The first row is decoded however late it is, so that there is a result.
			lo, hi = first+lo, first+hi
			if lo > 0 && (cut.Load() || h.late()) {
				cut.Store(true)
				h.leaveOut(lo, hi)
			} else if err := h.makeRows(generation, guests, thread, lo, hi); err != nil {
				failure.CompareAndSwap(nil, new(decoderFault(generation, err)))
				cut.Store(true)
			}
		})
		if err := failure.Load(); err != nil {
			return false, *err
		}
		if decoded := min(rows, first+rows-h.survivors(generation)*h.populations); decoded > 0 {
			h.grain = min(1+int(grainTime)*decoded/int(time.Since(began)+1), largestGrain)
		}
	}
	return !cut.Load(), nil
}

func (h *host) leaveOut(lo, hi int) {
	for row := lo; row < hi; row++ {
		h.scores[row] = worstScore
	}
}

func (h *host) makeRows(generation int64, guests [][][]float32, thread, lo, hi int) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panics: %v", cause)
		}
	}()
	survivors := h.survivors(generation)
	for row := lo; row < hi; row++ {
		population, slot := row%h.populations, row/h.populations
		keys, ranking := h.row(h.now, population, slot), h.ranking(population)
		parent := func(rank int) []float32 { return h.row(h.before, population, int(ranking[rank].slot)) }
		switch r := h.stream(generation, population, slot); {
		case slot < survivors:
			copy(keys, parent(slot))
			h.scores[row] = ranking[slot].score
			continue
		case slot-survivors < len(guests[population]):
			copy(keys, guests[population][slot-survivors])
		case generation == 0 || slot >= h.size-h.mutants:
			draw(r, keys)
		default:
			elite, other := h.parents(r)
			h.cross(r, parent(elite), parent(other), keys)
		}
		cost, err := h.decode(thread, keys)
		if err != nil {
			return fmt.Errorf("fails: %w", err)
		}
		if math.IsNaN(cost) {
			return errNaN
		}
		h.scores[row] = h.score(cost)
	}
	return nil
}

func (h *host) rankPopulation(generation int64, population int) record {
	ranking, survivors := h.ranking(population), h.survivors(generation)
	for slot := range ranking {
		s := h.scores[slot*h.populations+population]
		if h.distinct && slot >= survivors && isCopy(ranking[:survivors], s) {
			s = worstScore
		}
		ranking[slot] = entry{score: s, slot: int64(slot)}
	}
	rank(ranking, h.spare[population*h.size:][:h.size])
	return record{best: ranking[0].score, median: ranking[h.size/2].score, worst: ranking[h.size-1].score}
}

func (h *host) fittest(population, n int) (keys [][]float32, _ error) {
	for _, e := range h.ranking(population)[:n] {
		keys = append(keys, slices.Clone(h.row(h.now, population, int(e.slot))))
	}
	return keys, nil
}

// stream returns numbers that depend on the seed, the generation and the individual alone.
func (sh *shape) stream(generation int64, population, slot int) splitmix.Random {
	return splitmix.Stream(sh.seed, generation, int64(population)<<32+int64(slot))
}

// parents returns the ranks of an elite individual and of one of the others. Kernel twin: brkga_breed, as
// for draw and cross.
func (sh *shape) parents(r splitmix.Random) (elite, other int) {
	bits := r.At(0)
	return int(bits >> 32 * uint64(sh.elite) >> 32), sh.elite + int(uint64(uint32(bits))*uint64(sh.size-sh.elite)>>32)
}

// draw makes a mutant. A key has 24 random bits, which a float32 holds exactly.
func draw(r splitmix.Random, keys []float32) {
	var bits uint64
	for k := range keys {
		if k%2 == 0 {
			bits = r.At(1 + k/2)
		}
		keys[k] = float32(int32(uint32(bits)>>8)) / (1 << 24)
		bits >>= 32
	}
}

// cross makes a child, with 16 random bits for each key. It picks by index, as a branch could not be predicted.
func (sh *shape) cross(r splitmix.Random, elite, other, child []float32) {
	pick := func(bits uint64, elite, other float32) float32 {
		both := [2]float32{other, elite}
		return both[(uint32(uint16(bits))-sh.inheritance)>>31]
	}
	k := 0
	for ; k+4 <= len(child); k += 4 {
		bits, e, o, c := r.At(1+k/4), elite[k:k+4], other[k:k+4], child[k:k+4]
		c[0], c[1] = pick(bits, e[0], o[0]), pick(bits>>16, e[1], o[1])
		c[2], c[3] = pick(bits>>32, e[2], o[2]), pick(bits>>48, e[3], o[3])
	}
	for bits := r.At(1 + k/4); k < len(child); k, bits = k+1, bits>>16 {
		child[k] = pick(bits, elite[k], other[k])
	}
}
