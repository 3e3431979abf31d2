// Command bench measures the figures of docs/performance.md, with the peers in the same run.
package main

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"regexp"
	"runtime"
	"runtime/debug"
	"slices"
	"strconv"
	"time"

	"geotour/vrp/solve"
)

var (
	dataFolder = flag.String("data", "", "folder of public data")
	python     = flag.String("python", "", "Python that has the peers; without it they are left out")
	only       = flag.String("only", "", "regular expression that picks benchmarks by name")
	showStages = flag.Bool("stages", false, "print the stage times too")
)

type benchmark struct {
	name string
	run  func()
}

func main() {
	log.SetFlags(0)
	flag.Parse()
	if *dataFolder == "" {
		log.Fatal("name the folder of public data: make bench DATA=folder")
	}
	picked := must(regexp.Compile(*only))
	machine := solve.Devices()
	fmt.Printf("geotour %s, %s, %d cores, %s\n", solve.Version, runtime.Version(), machine.Cores, cardName(machine))
	for _, b := range slices.Concat(savingsBenchmarks, matrixBenchmarks, roadBenchmarks, searchBenchmarks,
		tourBenchmarks, fleetBenchmarks, ruleBenchmarks(), calibrateBenchmarks, travelBenchmarks, growthBenchmarks,
		geneticBenchmarks, exactBenchmarks, openCLBenchmarks, pluginBenchmarks) {
		if picked.MatchString(b.name) {
			fmt.Printf("\n%s\n", b.name)
			b.run()
		}
	}
}

func cardName(machine solve.Machine) string {
	if len(machine.GPUs) == 0 {
		return machine.NoGPU
	}
	return machine.GPUs[0].Name
}

var ctx = context.Background()

func solved(in *solve.Input, options solve.Options) *solve.Result {
	return must(solve.Solve(ctx, in, options, nil))
}

// onCard leaves a benchmark out if there is none.
func onCard(run func()) func() {
	return func() {
		if machine := solve.Devices(); len(machine.GPUs) == 0 {
			row("gpu", "left out: %s", machine.NoGPU)
			return
		}
		run()
	}
}

// timed returns the median time of some work, with its result.
func timed[T any](work func() T) (float64, T) {
	return median(func() (float64, T) {
		began := time.Now()
		result := work()
		return time.Since(began).Seconds(), result
	})
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

// median repeats a measurement for about two seconds, 25 times at most, and returns the one whose time is
// in the middle.
func median[T any](measure func() (seconds float64, detail T)) (float64, T) {
	type sample struct {
		seconds float64
		detail  T
	}
	var samples []sample
	for began := time.Now(); len(samples) == 0 || len(samples) < 25 && time.Since(began) < 2*time.Second; {
		runtime.GC()
		seconds, detail := measure()
		samples = append(samples, sample{seconds: seconds, detail: detail})
	}
	slices.SortFunc(samples, func(a, b sample) int { return cmp.Compare(a.seconds, b.seconds) })
	middle := samples[(len(samples)-1)/2]
	return middle.seconds, middle.detail
}

func row(what, format string, args ...any) {
	fmt.Printf("  %-46s %s\n", what, fmt.Sprintf(format, args...))
}

func duration(seconds float64) string {
	if seconds < 1 {
		return fmt.Sprintf("%8.2f ms", seconds*1000)
	}
	return fmt.Sprintf("%8.2f s ", seconds)
}

// peakGrowth returns by how many bytes the work raises the process's resident memory, at its peak. It
// needs Linux.
func peakGrowth(work func()) float64 {
	debug.FreeOSMemory()
	const resetPeak = "5"
	must(0, os.WriteFile("/proc/self/clear_refs", []byte(resetPeak), 0))
	before := peakResident()
	work()
	return peakResident() - before
}

func peakResident() float64 {
	kilobytes := regexp.MustCompile(`VmHWM:\s*(\d+)`).FindSubmatch(must(os.ReadFile("/proc/self/status")))[1]
	return must(strconv.ParseFloat(string(kilobytes), 64)) * 1024
}
