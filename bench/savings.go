package main

import (
	"fmt"
	"log"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"geotour/backend"
	"geotour/geo"
	"geotour/vrp/solve"
)

var savingsBenchmarks = []benchmark{
	{"savings-memory", savingsMemory},
	{"savings-peer", savingsBesideORTools},
	{"savings-growth", savingsGrowth},
	{"savings-shapes", savingsShapes},
	{"savings-sweep", sweepOnAllBackends},
	{"savings-dense", denseOnAllBackends},
}

func onSphere(kind backend.Kind, dense bool) solve.Options {
	return solve.Options{Method: solve.Savings, Metric: geo.Sphere, Unit: geo.Metres, Backend: kind, Dense: dense}
}

// timeSolve times the whole solve: checking the input, the method, checking the plan and the result.
func timeSolve(in *solve.Input, options solve.Options) (float64, *solve.Result) {
	return timed(func() *solve.Result { return solved(in, options) })
}

func printStages(stages []backend.Stage) {
	var parts []string
	for _, stage := range stages {
		parts = append(parts, fmt.Sprintf("%s (%s) %.2f", stage.Name, stage.Backend, stage.Seconds*1000))
	}
	if *showStages {
		fmt.Printf("      ms: %s\n", strings.Join(parts, ", "))
	}
}

func count(n int) string { return humanize.Comma(int64(n)) }

func savingsMemory() {
	const n = 1_000_000
	in := scattered(n)
	row("sweep, 1,000,000 scattered, cpu", "%.0f bytes a stop at the peak (target 400)", peakGrowth(func() {
		solved(in, onSphere(backend.CPU, false))
	})/n)
}

func savingsBesideORTools() {
	const file = "cvrplib/Leuven1.vrp"
	other, ran := peer("OR-Tools", dataFile(file))
	if ran {
		row("Leuven1, OR-Tools' parallel savings", "%s  cost %.0f", duration(other.Seconds), other.Value)
	}
	for _, way := range []struct {
		name   string
		target int
	}{{"sweep", 500}, {"dense", 10}} {
		seconds, result := timeSolve(read(file), solve.Options{
			Method: solve.Savings, Backend: backend.CPU, Dense: way.name == "dense",
		})
		row("Leuven1, "+way.name+", cpu", "%s  cost %.0f%s",
			duration(seconds), result.Cost, timesPeer(other, seconds, way.target))
		printStages(result.Stages)
	}
}

func savingsGrowth() {
	grow := func(name string, input func(int) *solve.Input, sizes ...int) {
		before := 0.0
		for _, n := range sizes {
			seconds, result := timeSolve(input(n), onSphere(backend.CPU, false))
			note := ""
			if before > 0 {
				note = fmt.Sprintf("  %.1f times a tenth of the stops (target 15)", seconds/before)
			}
			row("sweep, "+count(n)+" "+name+", cpu", "%s%s", duration(seconds), note)
			printStages(result.Stages)
			before = seconds
		}
	}
	grow("airports", airports, allAirports/100, allAirports/10, allAirports)
	grow("scattered", scattered, 1000, 10_000, 100_000, 1_000_000)
}

func savingsShapes() {
	base, _ := timeSolve(airports(allAirports), onSphere(backend.CPU, false))
	row("sweep, 85,836 airports, cpu", "%s", duration(base))
	for _, shape := range []struct {
		name string
		in   *solve.Input
	}{
		{"a ring round the depot", ring(allAirports)},
		{"heaps at 20 positions", heaps(allAirports)},
		{"airports, demands 1 to 60, capacity 100", withDemands(airports(allAirports))},
		{"the ring with those demands", withDemands(ring(allAirports))},
		{"the heaps with those demands", withDemands(heaps(allAirports))},
	} {
		seconds, result := timeSolve(shape.in, onSphere(backend.CPU, false))
		row(shape.name, "%s  %.1f times the airports (target 20)", duration(seconds), seconds/base)
		printStages(result.Stages)
	}
}

// backends returns those that this machine has.
func backends() []backend.Kind {
	if len(solve.Devices().GPUs) == 0 {
		return []backend.Kind{backend.CPU, backend.MCPU}
	}
	return []backend.Kind{backend.CPU, backend.MCPU, backend.GPU}
}

func onAllBackends(name string, in *solve.Input, options solve.Options) {
	var first *solve.Result
	var base float64
	for _, options.Backend = range backends() {
		solved(airports(3), options) // starts the card
		seconds, result := timeSolve(in, options)
		if first == nil {
			first, base = result, seconds
		}
		if !slices.Equal(result.Routes[0].Stops, first.Routes[0].Stops) {
			log.Fatalf("%s: %s gives another tour", name, options.Backend)
		}
		row(fmt.Sprintf("%s %s, %s", count(in.Len()), name, options.Backend), "%s  %5.2f times cpu's speed  %.0f m",
			duration(seconds), base/seconds, result.Cost)
		printStages(result.Stages)
		if options.Dense {
			row("  distances and savings", "%s",
				duration(stageSeconds(result, "distances")+stageSeconds(result, "savings")))
		}
	}
}

func stageSeconds(result *solve.Result, name string) (seconds float64) {
	for _, stage := range result.Stages {
		if stage.Name == name {
			seconds += stage.Seconds
		}
	}
	return seconds
}

func sweepOnAllBackends() {
	for _, n := range []int{100, 1000, 10_317, 27_514, allAirports} {
		onAllBackends("airports", airports(n), onSphere("", false))
	}
	onAllBackends("airports, wgs84", airports(allAirports), solve.Options{Method: solve.Savings, Unit: geo.Metres})
	onAllBackends("scattered", scattered(1_000_000), onSphere("", false))
}

func denseOnAllBackends() {
	for _, n := range []int{100, 1000, 10_317, 27_514} {
		onAllBackends("airports", airports(n), onSphere("", true))
	}
}
