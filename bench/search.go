package main

import (
	"bytes"
	"context"
	"encoding/csv"
	"flag"
	"fmt"
	"log"
	"os"
	"path"
	"strconv"
	"strings"

	"geotour/backend"
	"geotour/geo"
	"geotour/vrp/solve"
)

var seeds = flag.Int("seeds", 3, "how many seeds a search's gap is the mean of")

var searchBenchmarks = []benchmark{
	{"search-memory", searchMemory},
	{"search-small", smallRoutes},
	{"search-peer", smallRoutesByORTools},
	{"search-large", largeRoutes},
	{"search-tour", singleTours},
	{"search-threads", searchOnAllThreads},
	{"search-gpu", onCard(routesOnCard)},
}

var smallFiles = []string{"X-n101-k25", "X-n200-k36", "X-n303-k21", "X-n502-k39", "X-n701-k44", "X-n1001-k43"}

// bestKnown returns an instance's value in the list that lies beside it.
func bestKnown(file string) float64 {
	list := path.Join(path.Dir(file), "best.csv")
	if path.Dir(file) == "tsplib" {
		list = "tsplib/optima.csv"
	}
	name, _, _ := strings.Cut(path.Base(file), ".")
	for _, record := range must(csv.NewReader(bytes.NewReader(must(os.ReadFile(dataFile(list))))).ReadAll()) {
		if record[0] == name {
			return must(strconv.ParseFloat(record[1], 64))
		}
	}
	log.Fatalf("%s has no value for %s", list, name)
	return 0
}

// searched returns the mean cost and iterations a second over the seeds, and the longest time.
func searched(in *solve.Input, options solve.Options) (cost, rate, longest float64) {
	for seed := range int64(*seeds) {
		options.Seed = new(seed + 1)
		result := must(solve.Solve(context.Background(), in, options, nil))
		cost += result.Cost / float64(*seeds)
		rate += float64(result.Iterations) / result.Seconds.Solve / float64(*seeds)
		longest = max(longest, result.Seconds.Solve)
		printStages(result.Stages)
	}
	return cost, rate, longest
}

func gapOf(file string, kind backend.Kind, seconds float64, target string) float64 {
	cost, rate, longest := searched(read(file), solve.Options{Backend: kind, Seconds: seconds})
	gap := 100 * (cost/bestKnown(file) - 1)
	row(fmt.Sprintf("%s, %s, %g s", path.Base(file), kind, seconds), "%5.2f%%  %11s iterations a second, took %.2f s  %s", gap, count(int(rate)), longest, target)
	return gap
}

func meanGap(names []string, kind backend.Kind, target string) {
	sum := 0.0
	for _, name := range names {
		sum += gapOf("cvrplib/"+name+".vrp", kind, 10, "")
	}
	row("mean", "%5.2f%%  %s", sum/float64(len(names)), target)
}

func searchMemory() {
	const n = 1_000_000
	for _, c := range []struct {
		name     string
		maxStops int
	}{{"one tour", 0}, {"100 a route", 100}} {
		in, result := scattered(n), new(solve.Result)
		bytes := peakGrowth(func() {
			result = must(solve.Solve(context.Background(), in, solve.Options{Backend: backend.MCPU, MaxStops: c.maxStops, Seconds: 20}, nil))
		})
		row("1,000,000 scattered, "+c.name+", mcpu, 20 s", "%.0f bytes a stop at the peak (target 2,000), %s iterations, took %.2f s", bytes/n, count(int(result.Iterations)), result.Seconds.Solve)
	}
}

func smallRoutes() { meanGap(smallFiles, backend.CPU, "(target 0.5%)") }

func smallRoutesByORTools() {
	for _, name := range smallFiles {
		file := "cvrplib/" + name + ".vrp"
		if other, ran := peer("OR-Tools", dataFile(file), "10"); ran {
			row(name+", OR-Tools, 10 s", "%5.2f%%", 100*(other.Value/bestKnown(file)-1))
		}
	}
}

func largeRoutes() {
	gapOf("cvrplib/Leuven1.vrp", backend.CPU, 60, "(target 0.4%)")
	gapOf("cvrplib/Flanders1.vrp", backend.CPU, 60, "(target 0.7%)")
	gapOf("cvrplib/Antwerp2.vrp", backend.CPU, 60, "(target 1.2%)")
	gapOf("cvrplib/Ghent2.vrp", backend.CPU, 60, "(target 1.6%)")
}

func singleTours() {
	gapOf("tsplib/pr2392.tsp", backend.CPU, 10, "(target 0.1%)")
	gapOf("tsplib/usa13509.tsp", backend.CPU, 10, "(target 0.25%)")
	gapOf("tsplib/pla85900.tsp.gz", backend.CPU, 60, "(target 0.19%)")
	cost, _, longest := searched(airports(27_514), solve.Options{Metric: geo.Sphere, Backend: backend.CPU, Seconds: 60})
	row("27,514 airports, cpu, 60 s", "%.0f km, took %.2f s  (target 855,900 km)", cost, longest)
}

// searchOnAllThreads times the default work, which is the same on every back end.
func searchOnAllThreads() {
	for _, c := range []struct {
		name    string
		in      *solve.Input
		options solve.Options
	}{
		{"Flanders1", read("cvrplib/Flanders1.vrp"), solve.Options{}},
		{"one tour of 85,836 airports", airports(allAirports), solve.Options{Metric: geo.Sphere}},
	} {
		comparison := must(solve.Compare(context.Background(), c.in, c.options, nil))
		if !comparison.Equal {
			log.Fatalf("%s: the back ends give different plans", c.name)
		}
		for k, result := range comparison.Runs {
			row(fmt.Sprintf("%s, %s", c.name, result.Backend), "%s  %5.2f times cpu's speed  cost %.0f", duration(result.Seconds.Solve), comparison.SpeedUps[k], result.Cost)
			printStages(result.Stages)
		}
	}
}

func routesOnCard() {
	meanGap([]string{"Leuven1", "Antwerp1", "Ghent1", "Brussels1", "Flanders1"}, backend.GPU, "(target 0.25%)")
	meanGap([]string{"Antwerp2", "Ghent2"}, backend.GPU, "(target 0.6%)")
	gapOf("cvrplib/Trentino-Alto-Adige.vrp.gz", backend.GPU, 10, "(target 0.5%)")
	options := solve.Options{Method: solve.Savings, MaxStops: 150}
	row("85,836 airports, 150 a route, savings", "%.0f km", must(solve.Solve(context.Background(), airports(allAirports), options, nil)).Cost)
	options.Method, options.Seconds = solve.Search, 10
	for _, options.Backend = range []backend.Kind{backend.CPU, backend.GPU} {
		cost, rate, _ := searched(airports(allAirports), options)
		row(fmt.Sprintf("85,836 airports, 150 a route, %s, 10 s", options.Backend), "%.0f km  %s iterations a second", cost, count(int(rate)))
	}
}
