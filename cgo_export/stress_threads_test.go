//go:build linux

package main

import (
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"geotour/internal/testkit"
)

func onEightThreads(work func(thread int, random *rand.Rand)) {
	var threads sync.WaitGroup
	for thread := range 8 {
		threads.Go(func() { work(thread, rand.New(rand.NewPCG(1, uint64(thread)))) })
	}
	threads.Wait()
}

// onHostAndCard runs a test for all cores, and for the GPU.
func onHostAndCard(t *testing.T, test func(t *testing.T, flags string)) {
	t.Run("mcpu", func(t *testing.T) { test(t, "--backend mcpu") })
	t.Run("gpu", func(t *testing.T) {
		testkit.NeedGPU(t)
		test(t, "--backend gpu")
	})
}

// flagsFor keeps errands that have nothing for a card on the host.
func (e errand) flagsFor(flags string) string {
	if e.name == "evolve" {
		return "--backend mcpu"
	}
	return flags
}

func TestStressThreadsGetTheAnswersOfALoneRun(t *testing.T) {
	var want []string
	for _, e := range smallErrands {
		want = append(want, e.alone(t))
	}
	lon, lat := places(12)
	oneCalls := func(flags string) (answers [3]float64) {
		cells, count := make([]float64, 144), int64(0)
		if c(geotour_tour, 12, lon, lat, flags+" --iterations 9", make([]int32, 12), &answers[0], nil, 0)+
			c(geotour_matrix, 12, lon, lat, flags, cells, nil, 0)+c(geotour_sieve, 1000, flags, &count, nil, nil, 0) != 0 {
			t.Error("a plain call fails")
		}
		answers[1], answers[2] = cells[30], float64(count)
		return answers
	}
	plain := oneCalls("--backend cpu")
	onHostAndCard(t, func(t *testing.T, flags string) {
		onEightThreads(func(thread int, _ *rand.Rand) {
			if got := oneCalls(flags); got != plain {
				t.Errorf("the plain calls give %v, and alone %v", got, plain)
			}
			for k := range scaled(len(smallErrands)/2, 10*len(smallErrands)) {
				k = (k + thread/2*len(smallErrands)/4) % len(smallErrands) // two threads at least do the same at once
				e := smallErrands[k]
				if _, got := e.do(t, e.flagsFor(flags)); got != want[k] {
					t.Errorf("%s gives %s, and alone %s", e.name, got, want[k])
				}
			}
		})
	})
}

func TestStressThreadsShareAHandle(t *testing.T) {
	onHostAndCard(t, func(t *testing.T, flags string) {
		for _, e := range smallErrands {
			want, r := e.alone(t), e.on(t, e.flagsFor(flags))
			meddle(t, r, false)
			if r.wait(-1); r.run() != 0 || r.answer() != want {
				t.Errorf("%s then gives %s, and alone %s: %s", e.name, r.answer(), want, r.message())
			}
			meddle(t, r, true)
			r.close()
		}
		expectNoScraps(t)
	})
}

// meddle has eight threads make any calls on one handle. One of them may free it midway.
func meddle(t *testing.T, r *trip, free bool) {
	h, steps, text := r.handle, scaled(10, 200), func() []byte { return make([]byte, 1<<16) }
	start := func() int { return c(geotour_start, h, r.kind) }
	calls := []func() int{
		start,
		func() int { return h.wait(0) },
		func() int { return h.wait(-1) },
		func() int { return h.wait(-1) },
		func() int { return c(geotour_cancel, h) },
		func() int { return c(geotour_set_option, h, "seed", "1") },
		func() int { return c(geotour_clear, h, "refuel") },
		func() int { return c(geotour_error, h, text(), 1<<16, nil) },
		func() int { return c(geotour_get_numbers, h, "progress", "cost", new(0.0), 1) },
		func() int { return c(geotour_get_numbers, h, "size", "pairs", new(0.0), 1) },
		func() int { return c(geotour_get_text, h, "summary", "unit", 0, text(), 1<<16, nil) },
		func() int { return c(geotour_get_bytes, h, "routes", "line", 0, text(), 1<<16, nil) },
		func() int { return c(geotour_get_document, h, "json", text(), 1<<16, nil) },
		func() int { return c(geotour_start_rows, h, 0, 3) },
		func() int { return c(geotour_start_write, h, r.path, nil) },
	}
	allowed := []int{0, running, cancelled, badCall, shortBuffer, badInput} // the last for a path without an extension
	if free {
		allowed = append(allowed, badHandle)
	}
	start()
	onEightThreads(func(thread int, random *rand.Rand) {
		for step := range steps {
			if free && thread < 2 && step == steps/2 {
				h.free()
			}
			k := (random.IntN(len(calls)) + int(h)) % len(calls)
			if status := calls[k](); !slices.Contains(allowed, status) {
				t.Errorf("%s: call %d gives %s", r.name, k, describe(status, h))
			}
		}
	})
}
