//go:build linux

package main

import (
	"archive/zip"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

// The caps in KiB, on data and on addresses. Go takes 1.2 GB of addresses at its start, and each thread 72 MB.
var caps = scaled([]string{"-d 500000"}, []string{"-d 500000", "-v 2600000"})

const fewThreads = "GOMAXPROCS=4"

// excess is a job that asks for too much, and words of its refusal, or done if it is cut down instead.
type excess struct {
	line, says string
	slow       bool
}

var excesses = []excess{
	{"solve @sparse.csv:0", "the limit is 200 GB", false},
	{"solve @blanks.csv.gz:2000", "over 200 times its size", false},
	{"solve @blanks.zip:300", "over 200 times its size", true},
	{"solve @rows.csv.gz:2000", "of memory", true},
	{"solve @names.csv.gz:2000", "", true},
	{"solve @line.csv.gz:2000", "", false},
	{"solve @cells.csv.gz:15", "", false},
	{"solve @line.geojson.gz:2000", "", true},
	{"solve @deep.geojson.gz:2000", "", false},
	{"solve @deep.gpx.gz:2000", "nested over", false},
	{"solve @line.tsp.gz:2000", "", false},
	{"solve @line.tsp.gz:50", "", true},
	{"solve @lying.tsp:3000000", "ends after 3 numbers", false},
	{"solve @lying.tsp:9000000000000", "DIMENSION", false},
	{"solve @stops.tsp:30000", "a cost table of 30000 by 30000 places needs", false},
	{"solve @stops.csv:9 --costs @lying.npy:3000000", "but there are 9 stops", false},
	{"solve @stops.csv:30000 --costs @lying.npy:30000", "needs 14 GB", false},
	{"solve @stops.csv:9 --initial @line.sol.gz:50", "", true},
	{"solve @stops.csv:9 --initial @routes.sol.gz:2000", "", true},
	{"solve @stops.csv:9 --initial @visits.csv.gz:2000", "far more visits", true},
	{"solve @stops.csv:9 --initial @line.geojson.gz:400", "", true},
	{"solve @stops.csv:9 --initial @inner.gpx.gz:400", "", true},
	{"solve @stops.csv:9 --fleet @vehicles.csv.gz:2000", "", true},
	{"solve @stops.csv:9 --avoid @areas.geojson.gz:2000", "", true},
	{"solve @stops.csv:9 --roads @line.geojson.gz:15", "", true},
	{"solve @stops.csv:30000 --dense", "dense savings for 30,000 places needs", false},
	{"solve @stops.csv:30000 --leg-range 100", "needs 7.2 GB", false},
	{"solve @stops.csv:30000 --method genetic", "10000 stops at most", false},
	{"solve @stops.csv:9 --method genetic --population 100000000 --backend mcpu", "a population of 100000000", false},
	{"solve @stops.csv:9 --method genetic --population 2000000000", "population", false},
	{"solve @stops.csv:9 --batch 2000000000", "batch", false},
	{"solve @stops.csv:9 --vehicles 2000000000", "vehicles", false},
	{"solve @stops.csv:9 --vehicles 1000000 --max-stops 2 --iterations 9", done, false},
	{"solve @stops.csv:9 --threads 2000000000 --backend mcpu", done, false},
	{"solve @stops.csv:70000 --vehicles 50 --open --batch 65536 --iterations 65536", doneOrRefused, true},
	{"matrix @stops.csv:9 --nearest 2000000000", done, false},
	{"matrix @stops.csv:1000000", "", true},
	{"matrix @stops.csv:1000000 --nearest 900000", "", true},
}

const done, doneOrRefused = "(done)", "(either)"

func (x excess) check(t *testing.T, isDone, isRefused bool, message string, took time.Duration) {
	t.Helper()
	if t.Logf("%s: %.2f s: %.200s", x.line, took.Seconds(), message); long && isRefused && took > 20*time.Second {
		t.Error("that is slow")
	}
	switch {
	case isDone && (x.says == done || x.says == doneOrRefused):
	case isRefused && (x.says == doneOrRefused || strings.Contains(message, x.says)):
	default:
		t.Errorf("%s: want %q, got %.1500s", x.line, x.says, message)
	}
}

func eachExcess(t *testing.T, test func(t *testing.T, limit string, wanted []excess)) {
	makers["blanks.zip"] = func(w io.Writer, megabytes int) {
		archive := zip.NewWriter(w)
		member := must(archive.Create("stops.csv"))
		must(io.WriteString(member, "lon,lat\n1,1\n"))
		for range 100 * megabytes {
			fmt.Fprintf(member, "%9999s\n", "")
		}
		must(0, archive.Close())
	}
	made("0sparse.csv", func(path string) {
		must(0, os.WriteFile(path, []byte("lon,lat\n"), 0o600))
		must(0, os.Truncate(path, 201e9))
	})
	var wanted []excess
	for _, x := range excesses {
		if long || !x.slow {
			words(t, x.line) // makes the files, outside the cap
			wanted = append(wanted, x)
		}
	}
	for _, limit := range caps {
		t.Run(limit[1:2], func(t *testing.T) { test(t, limit, wanted) })
	}
}

func TestStressTheCommandRefusesTooMuch(t *testing.T) {
	eachExcess(t, func(t *testing.T, limit string, wanted []excess) {
		for _, x := range wanted {
			line := append([]string{command(t)}, words(t, x.line)...)
			program := capped(t, limit, append(line, "-o", t.TempDir()+"/out.csv")...)
			program.Env = append(program.Environ(), fewThreads)
			output, err := program.CombinedOutput()
			state := program.ProcessState // a crash of Go has the exit code of a refusal
			x.check(t, err == nil, state.ExitCode() == 2 && strings.HasPrefix(string(output), "geotour: ") && !strings.Contains(string(output), "goroutine"),
				string(output), state.UserTime()+state.SystemTime())
		}
	})
}

func TestStressTheLibraryRefusesTooMuch(t *testing.T) {
	eachExcess(t, func(t *testing.T, limit string, wanted []excess) {
		for k, together := range scaled([][]excess{wanted}, append(apart(wanted), wanted)) {
			t.Run(strconv.Itoa(k), func(t *testing.T) {
				if !inChild(t, limit, fewThreads) {
					return
				}
				want := smallErrands[0].alone(t)
				for _, x := range together {
					e, since := errand{line: x.line}, stopwatch()
					if strings.HasPrefix(x.line, "matrix") {
						e.then = "rows"
					}
					if len(together) > 1 && x.says != done && x.says != doneOrRefused { // what is left of the cap may refuse it sooner
						x.says = ""
					}
					status, message := e.do(t, "")
					if x.check(t, status == 0, status == tooLarge || status == badInput, message, since()); smallErrands[0].alone(t) != want {
						t.Errorf("after %s, the next job has another answer", x.line)
					}
				}
			})
		}
	})
}

func apart[T any](all []T) (each [][]T) {
	for k := range all {
		each = append(each, all[k:k+1])
	}
	return each
}

func TestStressJobsThatFitAloneDoNotCrashTogether(t *testing.T) {
	for _, line := range scaled([]string{"solve @stops.csv:3200 --costs @costs.npy:3200 --max-length 1 --method savings --dense"}, []string{
		"solve @stops.csv:2500 --costs @costs.npy:2500 --method savings",
		"solve @stops.csv:3000 --leg-range 500 --method savings",
		"solve @stops.csv:100000 --max-stops 30 --iterations 9999",
		"solve @stops.csv:200000 --method savings",
	}) {
		words(t, line)
		t.Run("", func(t *testing.T) {
			if !inChild(t, "-d 700000", fewThreads) {
				return
			}
			e := errand{line: line}
			want := e.alone(t)
			var refused atomic.Int32
			onEightThreads(func(int, *rand.Rand) {
				if status, got := e.do(t, "--backend mcpu"); status == tooLarge {
					refused.Add(1)
				} else if got != want {
					t.Errorf("it gives %s, and alone %s", got, want)
				}
			})
			if t.Logf("%s: %d of 8 are refused", line, refused.Load()); refused.Load() == 0 {
				t.Error("the cap is too wide to show anything")
			}
		})
	}
}

// Under each cap a job is refused at another step, if at all.
func TestStressLargeJobsFitOrAreRefused(t *testing.T) {
	needLong(t)
	for _, e := range largeErrands {
		words(t, e.line)
		for _, limit := range []string{"-d 400000", "-d 700000", "-d 1200000"} {
			t.Run(e.name+limit[2:], func(t *testing.T) {
				if t.Parallel(); !inChild(t, limit, fewThreads) {
					return
				}
				r := e.on(t, "--backend mcpu")
				defer r.close()
				if r.then == "fill" { // the buffer is the caller's
					r.then = ".npy"
					r.path += r.then
				}
				status := r.start()
				if status == 0 {
					r.wait(6)
					c(geotour_cancel, r.handle)
					status = r.wait(-1)
				}
				if t.Log(describe(status, r.handle)); status != 0 && status != tooLarge && status != cancelled {
					t.Fail()
				}
				c(geotour_get_document, r.handle, "json", nil, 0, nil)
				c(geotour_get_bytes, r.handle, "routes", "line", 0, nil, 0, nil)
				r.numbers("path", "leg")
			})
		}
	}
}
