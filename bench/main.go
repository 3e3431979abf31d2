// Command bench measures the figures of docs/performance.md, with the peers in the same run.
package main

import (
	"cmp"
	"flag"
	"fmt"
	"log"
	"regexp"
	"runtime"
	"slices"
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
	for _, b := range slices.Concat(savingsBenchmarks, matrixBenchmarks, roadBenchmarks, searchBenchmarks, tourBenchmarks, fleetBenchmarks, calibrateBenchmarks, travelBenchmarks, growthBenchmarks, geneticBenchmarks, exactBenchmarks, pluginBenchmarks) {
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
		samples = append(samples, sample{seconds, detail})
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
