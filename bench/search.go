package main

import (
	"bytes"
	"encoding/csv"
	"flag"
	"fmt"
	"log"
	"os"
	"path"
	"strconv"
	"strings"

	"geotour/backend"
	"geotour/vrp/solve"
)

var seeds = flag.Int("seeds", 3, "how many seeds a search's gap is the mean of")

var searchBenchmarks = []benchmark{
	{"search-memory", searchMemory},
	{"search-small", smallRoutes},
	{"search-peer", smallRoutesByORTools},
	{"search-large", largeRoutes},
	{"search-threads", searchOnAllThreads},
	{"search-chains", chainsAgainstOneCore},
	{"search-gpu-small", onCard(smallRoutesOnCard)},
	{"search-gpu", onCard(routesOnCard)},
}

var smallFiles = []string{"X-n101-k25", "X-n200-k36", "X-n303-k21", "X-n502-k39", "X-n701-k44", "X-n1001-k43"}

// bestKnown returns an instance's value in the list that lies beside it.
func bestKnown(file string) float64 { return bestValue(file, 1) }

// bestValue reads a column of the list of best values in a file's folder.
func bestValue(file string, column int) float64 {
	list := path.Join(path.Dir(file), "best.csv")
	if path.Dir(file) == "tsplib" {
		list = "tsplib/optima.csv"
	}
	name := strings.TrimSuffix(path.Base(file), ".gz")
	for _, record := range must(csv.NewReader(bytes.NewReader(must(os.ReadFile(dataFile(list))))).ReadAll()) {
		if record[0] == strings.TrimSuffix(name, path.Ext(name)) {
			return must(strconv.ParseFloat(record[column], 64))
		}
	}
	log.Fatalf("%s has no value for %s", list, name)
	return 0
}

// outcome has the means of a search over the seeds, and its longest time.
type outcome struct{ cost, rate, seconds, longest float64 }

func searched(in *solve.Input, options solve.Options) (o outcome) {
	for seed := range int64(*seeds) {
		options.Seed = new(seed + 1)
		result := solved(in, options)
		o.cost += result.Cost / float64(*seeds)
		o.rate += float64(result.Iterations) / result.Seconds.Solve / float64(*seeds)
		o.seconds += result.Seconds.Solve / float64(*seeds)
		o.longest = max(o.longest, result.Seconds.Solve)
		printStages(result.Stages)
	}
	return o
}

func gapOf(file string, kind backend.Kind, seconds float64, target string) float64 {
	found := searched(read(file), solve.Options{Backend: kind, Seconds: seconds})
	gap := 100 * (found.cost/bestKnown(file) - 1)
	row(fmt.Sprintf("%s, %s, %g s", path.Base(file), kind, seconds),
		"%6.3f%%  %11s iterations a second, took %.2f s  %s", gap, count(int(found.rate)), found.longest, target)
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
		target   string
	}{{name: "one tour", target: "4,000"}, {name: "100 a route", maxStops: 100, target: "2,000"}} {
		in, result := scattered(n), new(solve.Result)
		bytes := peakGrowth(func() {
			result = solved(in, solve.Options{Backend: backend.MCPU, MaxStops: c.maxStops, Seconds: 20})
		})
		row("1,000,000 scattered, "+c.name+", mcpu, 20 s",
			"%.0f bytes a stop at the peak (target %s), %s iterations, took %.2f s",
			bytes/n, c.target, count(int(result.Iterations)), result.Seconds.Solve)
	}
}

func smallRoutes() { meanGap(smallFiles, backend.CPU, "(target 0.28%)") }

func smallRoutesOnCard() {
	meanGap(smallFiles, backend.GPU, "(target 0.12%)")
	gapOf("xl/XL-n1048-k237.vrp", backend.GPU, 10, "(target 0.4%)")
	gapOf("xl/XL-n9571-k55.vrp", backend.GPU, 10, "(target 0.8%)")
}

// chainsAgainstOneCore gives one core ten times the time of all.
func chainsAgainstOneCore() {
	for _, name := range smallFiles[1:] {
		gapOf("cvrplib/"+name+".vrp", backend.CPU, 100, "")
		gapOf("cvrplib/"+name+".vrp", backend.MCPU, 10, "(target: as low, with 16 cores)")
	}
}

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
	gapOf("xl/XL-n1048-k237.vrp", backend.CPU, 60, "")
	gapOf("xl/XL-n9571-k55.vrp", backend.CPU, 60, "")
}

// searchOnAllThreads times the default work, which is the same on every back end.
func searchOnAllThreads() {
	comparison := must(solve.Compare(ctx, read("cvrplib/Flanders1.vrp"), solve.Options{}, nil))
	if !comparison.Equal {
		log.Fatal("the back ends give different plans")
	}
	for k, result := range comparison.Runs {
		row(fmt.Sprintf("Flanders1, %s", result.Backend), "%s  %5.2f times cpu's speed  cost %.0f",
			duration(result.Seconds.Solve), comparison.SpeedUps[k], result.Cost)
		printStages(result.Stages)
	}
}

func routesOnCard() {
	meanGap([]string{"Leuven1", "Antwerp1", "Ghent1", "Brussels1", "Flanders1"}, backend.GPU, "(target 0.12%)")
	meanGap([]string{"Antwerp2", "Ghent2"}, backend.GPU, "(target 0.35%)")
	gapOf("cvrplib/Trentino-Alto-Adige.vrp.gz", backend.GPU, 10, "(target 0.5%)")
	options := solve.Options{Method: solve.Savings, MaxStops: 150}
	row("85,836 airports, 150 a route, savings", "%.0f km", solved(airports(allAirports), options).Cost)
	options.Method, options.Seconds = solve.Search, 10
	for _, options.Backend = range []backend.Kind{backend.CPU, backend.GPU} {
		found := searched(airports(allAirports), options)
		row(fmt.Sprintf("85,836 airports, 150 a route, %s, 10 s", options.Backend), "%.0f km  %s iterations a second",
			found.cost, count(int(found.rate)))
	}
}
