package main

import (
	"fmt"
	"log"

	"geotour/backend"
	"geotour/geo"
	"geotour/vrp/solve"
)

var tourBenchmarks = []benchmark{
	{"tour-default", defaultTours},
	{"tour-kicks", millionKicks},
	{"tour-core", toursOnOneCore},
	{"tour-gpu", onCard(toursOnCard)},
}

// sampleFile has the airports of `make run`. The benchmarks run in the project's folder.
const sampleFile = "testdata/airports.csv"

// race prints the means over the seeds of the same work on each back end, and of the speed-ups beside their targets.
func race(name string, in *solve.Input, options solve.Options, kinds []backend.Kind,
	lengthTarget string, cardTarget float64) {
	options.Metric = geo.Sphere
	seconds, lengths := map[backend.Kind]float64{}, map[backend.Kind]float64{}
	for _, kind := range kinds {
		options.Backend = kind
		if kind == backend.GPU {
			if len(solve.Devices().GPUs) == 0 {
				continue
			}
			solved(in, solve.Options{Backend: kind, Iterations: 1}) // starts the card
		}
		found := searched(in, options)
		seconds[kind], lengths[kind] = found.seconds, found.cost
		if found.cost != lengths[kinds[0]] {
			log.Fatalf("%s: the back ends give different tours", name)
		}
		row(fmt.Sprintf("%s, %s", name, kind), "%s  %s km  %s",
			duration(found.seconds), count(int(found.cost)), lengthTarget)
	}
	if seconds[backend.CPU] > 0 {
		row("mcpu against cpu", "%5.1f times  (target 11 on 16 cores)", seconds[backend.CPU]/seconds[backend.MCPU])
	}
	if seconds[backend.GPU] > 0 {
		row("gpu against mcpu", "%5.1f times  (target %g against 16 cores)",
			seconds[backend.MCPU]/seconds[backend.GPU], cardTarget)
	}
}

func defaultTours() {
	const cardTarget = 3
	all := []backend.Kind{backend.CPU, backend.MCPU, backend.GPU}
	race("5,210 airports", readPath(sampleFile), solve.Options{}, all, "(target 669,500)", cardTarget)
	race("27,514 airports", airports(27_514), solve.Options{}, all, "(target 856,000)", cardTarget)
	race("85,836 airports", airports(allAirports), solve.Options{}, all, "", cardTarget)
}

func millionKicks() {
	const cardTarget = 6
	options, kinds := solve.Options{Iterations: 1_000_000}, []backend.Kind{backend.MCPU, backend.GPU}
	race("5,210 airports", readPath(sampleFile), options, kinds, "", cardTarget)
	race("27,514 airports", airports(27_514), options, kinds, "", cardTarget)
}

func airportsIn(n int, kind backend.Kind, seconds float64, target string) {
	found := searched(airports(n), solve.Options{Metric: geo.Sphere, Backend: kind, Seconds: seconds})
	row(fmt.Sprintf("%s airports, %s, %g s", count(n), kind, seconds), "%s km, took %.2f s  %s",
		count(int(found.cost)), found.longest, target)
}

func toursOnOneCore() {
	gapOf("tsplib/pr2392.tsp", backend.CPU, 10, "")
	gapOf("tsplib/usa13509.tsp", backend.CPU, 10, "")
	gapOf("tsplib/pla85900.tsp.gz", backend.CPU, 60, "(target 0.19%)")
	airportsIn(27_514, backend.CPU, 60, "(target 855,000)")
}

func toursOnCard() {
	gapOf("tsplib/usa13509.tsp", backend.GPU, 10, "(target 0.015%)")
	gapOf("tsp/sw24978.tsp.gz", backend.GPU, 10, "(target 0.03%)")
	gapOf("tsp/ch71009.tsp.gz", backend.GPU, 10, "(target 0.05%)")
	gapOf("tsplib/pla85900.tsp.gz", backend.GPU, 10, "(target 0.10%)")
	gapOf("tsp/mona-lisa100K.tsp.gz", backend.GPU, 10, "")
	airportsIn(27_514, backend.GPU, 10, "(target 854,400)")
	airportsIn(allAirports, backend.GPU, 10, "(target 1,800,000)")
}
