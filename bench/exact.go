package main

import (
	"log"
	"path"
	"path/filepath"

	"geotour/backend"
	"geotour/internal/app/format"
	"geotour/vrp/solve"
)

var exactBenchmarks = []benchmark{
	{"exact-small", smallProofs},
	{"exact-bound", largeBounds},
	{"exact-gpu", onCard(proofsOnCard)},
}

func certified(in *solve.Input, options solve.Options) *solve.Result {
	result := solved(in, options)
	printStages(result.Stages)
	return result
}

// certifiedFile ends the program if the bound passes the file's known optimum.
func certifiedFile(file string, options solve.Options) *solve.Result {
	result := certified(read(file), options)
	if result.LowerBound == nil || *result.LowerBound > bestKnown(file) {
		log.Fatalf("%s: there is no bound, or it is above the optimum", file)
	}
	return result
}

func showProof(what string, r *solve.Result, target string) {
	row(what, "%s  %10s subsets  %s  %s", duration(r.Seconds.Solve), count(int(r.Subsets)), r.Guarantee(), target)
}

func smallProofs() {
	const mostPlaces, target = 100, "(target: proven in 10 s)"
	options := solve.Options{Method: solve.Exact, Backend: backend.CPU, Seconds: 10}
	for _, found := range must(filepath.Glob(dataFile("tsplib/*.*tsp"))) {
		if file := "tsplib/" + filepath.Base(found); read(file).Len() <= mostPlaces {
			showProof(path.Base(file)+", cpu", certifiedFile(file, options), target)
		}
	}
	where := []solve.Condition{
		{Column: "country", Values: []string{"DE"}},
		{Column: "type", Values: []string{"large_airport", "medium_airport"}},
	}
	germany := must(format.Read(ctx, dataFile(worldFile), solve.Options{Where: where}))
	showProof("Germany's 75 airports, cpu", certified(germany, options), target)
	showProof("the same by default, cpu", certified(germany, solve.Options{Backend: backend.CPU}), "")
}

func largeBounds() {
	for _, file := range []string{"tsplib/pr2392.tsp", "tsplib/usa13509.tsp"} {
		r := certifiedFile(file, solve.Options{Proving: solve.Proving{Bound: true}, Backend: backend.CPU})
		row(path.Base(file)+", search and bound, cpu", "%s  %.2f%% of the optimum  (target 98.5%% in 30 s)",
			duration(r.Seconds.Solve), 100**r.LowerBound/bestKnown(file))
	}
}

// subsetRate counts only the time of the branching.
func subsetRate(r *solve.Result) float64 {
	return float64(r.Subsets) / stageSeconds(r, "branch and bound")
}

func proofsOnCard() {
	bounded := solve.Options{Proving: solve.Proving{Bound: true}, Backend: backend.GPU}
	world := certified(airports(allAirports), bounded)
	showProof("85,836 airports, search and bound, gpu", world, "(target 2.5% in 60 s)")
	for _, file := range []string{"tsplib/a280.tsp", "tsplib/si175.tsp"} {
		onCore := certifiedFile(file, solve.Options{Method: solve.Exact, Backend: backend.CPU, Seconds: 3})
		onCard := certifiedFile(file, solve.Options{
			Method: solve.Exact, Backend: backend.GPU, Seconds: 60, Proving: solve.Proving{MaxMemory: 16},
		})
		showProof(path.Base(file)+", cpu, 3 s", onCore, "")
		showProof(path.Base(file)+", gpu, 60 s and 16 GB", onCard, "")
		row("subsets a second", "%s on cpu, %s on gpu: %.0f times  (target 20)",
			count(int(subsetRate(onCore))), count(int(subsetRate(onCard))), subsetRate(onCard)/subsetRate(onCore))
	}
}
