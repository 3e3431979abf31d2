//go:build linux

package main

import (
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"strings"
	"testing"
	"time"

	"geotour/cgo_export/internal/ctest"
	"geotour/gpu"
)

// gauge is something that a leak would raise by more than slack.
type gauge struct {
	name         string
	value, slack int
}

func readGauges(t *testing.T, onCard bool) []gauge {
	for range 3 { // GEOS's objects go in cleanups, after the collection
		debug.FreeOSMemory()
		time.Sleep(20 * time.Millisecond)
	}
	var heap runtime.MemStats
	runtime.ReadMemStats(&heap)
	var pages, resident, cardUsed int
	must(fmt.Sscan(string(must(os.ReadFile("/proc/self/statm"))), &pages, &resident))
	if onCard {
		card := must(gpu.Open(t.Context(), 0))
		cardUsed = int(must(gpu.Devices())[0].Memory) - int(card.FreeMemory())
		card.Close()
	}
	cores := runtime.GOMAXPROCS(0) // Go keeps idle threads, and for each core some goroutines that have ended
	return []gauge{
		{"Go's heap", int(heap.HeapAlloc), (48 + 32*cores) << 10},
		{"C's heap", ctest.HeapBytes(), (96 + 4*cores) << 10},
		{"resident memory", resident * os.Getpagesize(), 16 << 20},
		{"GPU memory", cardUsed, 0},
		{"goroutines", runtime.NumGoroutine(), 0},
		{"threads", len(must(os.ReadDir("/proc/self/task"))), 4 + cores},
		{"files", len(must(os.ReadDir("/proc/self/fd"))), 0},
	}
}

// Of five solves, three run to their end, one is cancelled or freed while it runs, and one fails.
func TestStressNothingGrows(t *testing.T) {
	failing := []errand{
		{line: "solve @stops.csv:40 --depot nowhere"}, {line: "solve @lying.tsp:99"}, {line: "solve @stops.csv:40 --costs @lying.npy:40"},
		{line: "solve @stops.csv:40 --avoid @areas.geojson:6 --depot 3 --start nowhere"}, {line: "solve @stops.csv:40 --initial @stops.gpx:60 --method savings"},
	}
	onHostAndCard(t, func(t *testing.T, flags string) {
		if !inChild(t, "", "GLIBC_TUNABLES=glibc.malloc.tcache_count=0") { // as malloc counts its threads' caches as used
			return
		}
		solve := func(jobs int) {
			for k := range jobs {
				e, wanted := smallErrands[k%len(smallErrands)], 0
				if k%5 == 4 {
					e, wanted = failing[k/5%len(failing)], badInput
				}
				r := e.on(t, e.flagsFor(flags))
				if k%5 == 3 {
					r.start()
					if r.wait(float64(k%7) * 1e-4); k%2 == 0 {
						c(geotour_cancel, r.handle)
						r.wait(-1)
					}
				} else if status := r.run(); status != wanted {
					t.Fatalf("%s: %s", e.line, describe(status, r.handle))
				}
				r.close()
			}
		}
		onCard, jobs := strings.Contains(flags, "gpu"), scaled(200, 10_000)
		solve(scaled(100, 2000))
		before := readGauges(t, onCard)
		solve(jobs)
		for k, after := range readGauges(t, onCard) {
			if t.Logf("%s: %d before and %d after %d jobs", after.name, before[k].value, after.value, jobs); after.value > before[k].value+after.slack {
				t.Errorf("%s grows", after.name)
			}
		}
		expectNoScraps(t)
	})
}
