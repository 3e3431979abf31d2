//go:build linux

package main

import (
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"geotour/gpu"
	"geotour/internal/faultinject"
	"geotour/internal/testkit"
)

// cardErrands have enough work for auto to prefer a card that has started to one thread.
var cardErrands = []errand{
	{"dense", "solve @stops.csv:600 --method savings --dense", ""},
	{"dense on a table", "solve @stops.csv:600 --method savings --costs @costs.npy:600", ""},
	{"sweep, neighbours and search", "solve @stops.csv:400 --max-stops 8 --iterations 4000 --batch 400", ""},
	{"fleet", "solve @stops.csv:400 --max-stops 4 --vehicles 110 --iterations 2000 --batch 200" + windows, ""},
	{"proof", "solve @stops.csv:75 --method exact --iterations 1", ""},
	{"genetic", "solve @stops.csv:16 --method genetic --max-stops 5 --population 400 --populations 2 --iterations 2", ""},
	{"matrix", "matrix @stops.csv:2000", "fill"},
}

// namedCardErrands use a card only when told to.
var namedCardErrands = []errand{
	{"matrix file", "matrix @stops.csv:2500", ".npy"},
	{"tour", "solve @stops.csv:2000 --iterations 10 --bound", ""},
	{"roads", "solve @stops.csv:60 --max-stops 5 --iterations 99" + onRoads + "@roads.geojson:6", ""},
}

// expectFallback runs the errand under auto, with a card that fails.
func (e errand) expectFallback(t *testing.T, want string) (warned bool) {
	t.Helper()
	r := e.on(t, "--threads 1")
	defer r.close()
	if status := r.run(); status != 0 || r.answer() != want {
		t.Errorf("%s under auto gives %s, and on the host %s; %s", e.name, r.answer(), want, describe(status, r.handle))
	}
	return strings.Contains(r.text("warnings", "text"), "using cpu: ")
}

// expectRefusal runs the errand on a card that fails, unless it has room enough after all.
func (e errand) expectRefusal(t *testing.T, want string) (refused bool) {
	t.Helper()
	r := e.on(t, "--backend gpu")
	defer r.close()
	status := r.run()
	if refused = (status == noGPU || status == tooLarge) && strings.Contains(r.message(), "GPU"); !refused && (status != 0 || r.answer() != want) {
		t.Errorf("%s on the card gives %s, and on the host %s; %s", e.name, r.answer(), want, describe(status, r.handle))
	}
	if _, err := os.Stat(r.path); refused && err == nil {
		t.Errorf("%s leaves a file", e.name)
	}
	expectNoScraps(t)
	return refused
}

func TestStressTheHostStandsInForABrokenCard(t *testing.T) {
	for k, e := range slices.Concat(cardErrands, namedCardErrands) {
		want := e.alone(t)
		(&faultinject.Plan{Pretend: true}).During(func() {
			if !e.expectRefusal(t, want) || k < len(cardErrands) && !e.expectFallback(t, want) {
				t.Errorf("%s does not meet the card", e.name)
			}
		})
	}
	(&faultinject.Plan{Pretend: true}).During(func() {
		r := errand{line: "compare @stops.csv:20"}.on(t, "")
		defer r.close()
		if r.run() != 0 || !strings.Contains(r.text("skipped", "reason"), "the GPU failed") {
			t.Errorf("a comparison skips %q: %s", r.text("skipped", "reason"), r.message())
		}
		var count int64
		if c(geotour_sieve, 1e8, "--backend gpu", &count, nil, nil, 0) != noGPU || c(geotour_sieve, 1e8, "--threads 1", &count, nil, nil, 0) != 0 || count != 5_761_455 {
			t.Errorf("the sieve counts %d", count)
		}
	})
}

// atEachCall does some work once to count the driver's calls, and again with each of them failing; of very many,
// with the first, the last and some between.
func atEachCall(t *testing.T, work func(failing bool)) {
	(&faultinject.Plan{}).During(func() { work(false) })
	calls := (&faultinject.Plan{}).During(func() { work(false) })
	random, tried, atEnds := rand.New(rand.NewPCG(1, 1)), 0, scaled[int64](10, 40)
	for at := int64(1); at <= calls; at++ {
		if at <= atEnds || at > calls-atEnds/4 || random.Int64N(calls) < atEnds {
			(&faultinject.Plan{FailAt: at}).During(func() { work(true) })
			tried++
		}
	}
	if t.Logf("%d of %d calls were made to fail", tried, calls); calls == 0 {
		t.Error("the card is not used")
	}
}

func TestStressTheCardFailsMidway(t *testing.T) {
	testkit.NeedCUDA(t)
	for k, e := range slices.Concat(cardErrands, namedCardErrands) {
		t.Run(e.name, func(t *testing.T) {
			want := e.alone(t)
			atEachCall(t, func(failing bool) {
				if e.expectRefusal(t, want) && !failing {
					t.Fatal("the card fails by itself")
				}
			})
			if k < len(cardErrands) {
				atEachCall(t, func(bool) { e.expectFallback(t, want) })
			}
		})
	}
	t.Run("compare", func(t *testing.T) {
		atEachCall(t, func(failing bool) {
			r := errand{line: "compare @stops.csv:50 --max-stops 5 --iterations 64"}.on(t, "")
			defer r.close()
			if r.run() != 0 || r.numbers("comparison", "equal")[0] != 1 || (r.text("skipped", "reason") != "") != failing {
				t.Errorf("it skips %q: %s", r.text("skipped", "reason"), r.message())
			}
		})
	})
	t.Run("calibration", func(t *testing.T) {
		atEachCall(t, func(failing bool) {
			phi, energy := make([]float64, 2*64), make([]float64, 64)
			if got := c(geotour_sieve, 1e6, "--backend gpu", nil, nil, nil, 0) + c(geotour_trial, 1e4, "--backend gpu", nil, nil, nil, 0) +
				c(geotour_trapezoid_doubles, 2, 9, 99, "--backend gpu", nil, nil, nil, 0) +
				c(geotour_schroedinger_doubles, 8, phi, energy, 1, 1e-4, 3, "--backend gpu", nil, nil, nil, 0); got != map[bool]int{true: noGPU}[failing] {
				t.Errorf("the statuses add up to %d", got)
			}
		})
	})
}

// fillCard takes all of the card's memory but so many bytes.
func fillCard(t *testing.T, spare uint64) (release func()) {
	card := must(gpu.Open(t.Context(), 0))
	for _, piece := range []uint64{1 << 30, 64 << 20, 2 << 20} {
		for card.Err() == nil && card.FreeMemory() >= spare+piece {
			gpu.Make[byte](card, int(piece))
		}
	}
	return card.Close
}

func TestStressTheCardIsFull(t *testing.T) {
	testkit.NeedCUDA(t)
	needLong(t)
	if !inChild(t, "") { // whose kernels are not loaded yet
		return
	}
	all, refusals := slices.Concat(cardErrands, namedCardErrands), 0
	for _, spare := range []uint64{0, 8 << 20, 40 << 20, 1 << 40} {
		func() {
			defer fillCard(t, spare)()
			for k, e := range all {
				want := e.alone(t)
				if e.expectRefusal(t, want) {
					if refusals++; spare == 1<<40 {
						t.Errorf("%s fails once the card is free again", e.name)
					}
				}
				if k < len(cardErrands) {
					e.expectFallback(t, want)
				}
			}
			output, _ := capped(t, "", append([]string{command(t)}, words(t, all[0].line+" --backend gpu")...)...).CombinedOutput()
			if t.Logf("with %d MiB free, %d refusals so far; the command says: %.120s", spare>>20, refusals, output); strings.Contains(string(output), "GPU: ") != (spare < 1<<40) {
				t.Error("that is wrong")
			}
		}()
	}
	if refusals < len(all) {
		t.Error("the card was not full")
	}
}

func TestStressTheHostStandsInAfterAKernelCrashes(t *testing.T) {
	const crash = `.version 8.4
.target sm_60
.address_size 64
.visible .entry geotour_decode_threads_1(.param .u64 a, .param .u64 b, .param .u64 c, .param .u64 d,
	.param .u64 e, .param .u64 f, .param .u64 g, .param .u64 h) { trap; }`
	if testkit.NeedCUDA(t); !inChild(t, "") {
		return
	}
	e := errand{line: "evolve --keys 100 --population 1000 --iterations 3"}
	r, want := e.on(t, ""), e.alone(t)
	defer r.close()
	c(geotour_set_gpu_decoder, r.handle, crash, 0, nil, 0)
	if r.run() != 0 || r.answer() != want || !strings.Contains(r.text("warnings", "text"), "the GPU failed") {
		t.Errorf("it gives %s, and on the host %s; %q, %q", r.answer(), want, r.text("warnings", "text"), r.message())
	}
	for _, e := range cardErrands {
		if want := e.alone(t); !e.expectRefusal(t, want) || !e.expectFallback(t, want) {
			t.Errorf("%s does not meet the crashed card", e.name)
		}
	}
}

func TestStressACancelDoesNotWaitForTheCompiler(t *testing.T) {
	testkit.NeedCUDA(t)
	if needLong(t); !inChild(t, "", "CUDA_CACHE_DISABLE=1") {
		return
	}
	must(gpu.Open(t.Context(), 0)).Close()
	for _, e := range cardErrands {
		want, r, began := e.alone(t), e.on(t, "--backend gpu"), time.Now()
		r.start()
		_, delay, stage := r.cancelAfter(t, 150*time.Millisecond)
		r.start()
		_, again, _ := r.cancelAfter(t, 10*time.Millisecond)
		if delay = max(delay, again); r.run() != 0 || r.answer() != want || delay > time.Second {
			t.Errorf("%s gives %s after %v, and on the host %s", e.name, r.answer(), delay, want)
		}
		t.Logf("%s: a cancel in the stage %q takes %.3f s, and the first use %.2f s", e.name, stage, delay.Seconds(), time.Since(began).Seconds())
		r.close()
	}
}
