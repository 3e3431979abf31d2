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

func newHost(run *backend.Run, sh shape, decode func(int, []float32) (float64, error), late func() bool) (*host, error) {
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
	h.run.For(h.populations, 1+2048/h.size, func(_, lo, hi int) {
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
	const slab, grainTime = 1 << 17, 20 * time.Microsecond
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
			if lo, hi = first+lo, first+hi; lo > 0 && (cut.Load() || h.late()) {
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
			h.grain = min(1+int(grainTime)*decoded/int(time.Since(began)+1), 1024)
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
		ranking[slot] = entry{s, int64(slot)}
	}
	rank(ranking, h.spare[population*h.size:][:h.size])
	return record{ranking[0].score, ranking[h.size/2].score, ranking[h.size-1].score}
}

func (h *host) fittest(population, n int) (keys [][]float32, _ error) {
	for _, e := range h.ranking(population)[:n] {
		keys = append(keys, slices.Clone(h.row(h.now, population, int(e.slot))))
	}
	return keys, nil
}
