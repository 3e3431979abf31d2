package main

import (
	"context"
	"fmt"
	"math"
	"path"
	"slices"
	"time"

	"github.com/paulmach/orb/planar"

	"geotour/backend"
	"geotour/brkga"
	"geotour/geo"
	"geotour/internal/examples"
	"geotour/vrp"
	"geotour/vrp/genetic"
	"geotour/vrp/savings"
	"geotour/vrp/solve"
)

var geneticBenchmarks = []benchmark{
	{"genetic-speed", engineSpeed},
	{"genetic-speed-tour", tourDecoderSpeed},
	{"genetic-quality", geneticQuality},
	{"genetic-populations", oneAgainstFour},
}

const benchKeys = 200

// engineSpeed times the example that sorts the keys into a tour and adds up the waiting times.
func engineSpeed() {
	points := scattered(benchKeys + 1).Points
	var minutes []int32
	for _, from := range points {
		for _, to := range points {
			minutes = append(minutes, int32(100*planar.Distance(from, to)))
		}
	}
	problem := examples.LeastWaiting(benchKeys, minutes)
	for _, population := range []int{100, 1000, 10_000, 100_000} {
		generationRates(population, func(run *backend.Run, s brkga.Settings) { must(brkga.SolveOn(run, problem, s)) })
	}
}

// tourDecoderSpeed times the decoder of the method genetic, with its local improvement.
func tourDecoderSpeed() {
	p := &vrp.Problem{Costs: must(geo.NewFormula(scattered(benchKeys+1).Points, geo.Sphere, geo.RoundNone, nil))}
	generationRates(10_000, func(run *backend.Run, s brkga.Settings) {
		_, generations, err := genetic.Improve(run, p, must(savings.Sweep(run, p)), s)
		must(generations, err)
	})
}

func generationRates(population int, evolve func(*backend.Run, brkga.Settings)) {
	type machine struct {
		kind         backend.Kind
		threads      int
		name, target string
	}
	machines := []machine{{backend.CPU, 1, "cpu", ""}, {backend.MCPU, 2, "mcpu, two cores", "(target 1.7)"}}
	if backend.Cores() > 2 {
		machines = append(machines, machine{kind: backend.MCPU, name: fmt.Sprintf("mcpu, %d cores", backend.Cores())})
	}
	if len(solve.Devices().GPUs) > 0 {
		machines = append(machines, machine{kind: backend.GPU, threads: 0, name: "gpu", target: "(target 100)"})
	}
	var oneCore float64
	for _, m := range machines {
		rate := generationRate(m.kind, m.threads, population, evolve)
		if m.kind == backend.CPU {
			oneCore = rate
		}
		if population != 10_000 {
			m.target = ""
		}
		row(fmt.Sprintf("%s of %d keys, %s", count(population), benchKeys, m.name),
			"%10.2f generations a second, %7.2f times cpu  %s", rate, rate/oneCore, m.target)
	}
}

// generationRate counts the generations that follow the random start, for half a second or until there is one.
func generationRate(kind backend.Kind, threads, population int,
	evolve func(*backend.Run, brkga.Settings)) (rate float64) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	run := must(backend.Start(ctx, kind, threads, nil))
	defer run.Close()
	var began time.Time
	evolve(run, brkga.Settings{Population: population, Generations: math.MaxInt64, Observe: func(s brkga.Statistics) {
		if s.Generation == 0 {
			began = time.Now()
			return
		}
		seconds := time.Since(began).Seconds()
		rate = float64(s.Generation) / seconds
		if seconds > 0.5 {
			cancel()
		}
	}})
	return rate
}

func geneticQuality() {
	for _, c := range []struct{ file, target string }{
		{"tsplib/berlin52.tsp", "(target 0%)"}, {"tsplib/kroA100.tsp", "(target 0%)"},
		{"cvrplib/A-n32-k5.vrp", "(target 0%)"},
		{"cvrplib/X-n101-k25.vrp", "(target 1.5%)"}, {"cvrplib/X-n303-k21.vrp", ""},
	} {
		// Nothing can be gained past the best known cost, so the run ends there.
		best := bestKnown(c.file)
		options := solve.Options{
			Method: solve.Genetic, Backend: backend.CPU, Seconds: 10, Breeding: solve.Breeding{TargetCost: &best},
		}
		found := searched(read(c.file), options)
		row(path.Base(c.file)+", cpu, 10 s", "%5.2f%%  took %.2f s  %s",
			max(100*(found.cost/best-1), 0), found.longest, c.target)
	}
}

// oneAgainstFour gives both the same number of calls of the decoder.
func oneAgainstFour() {
	const file, individuals, generations, seeds = "cvrplib/X-n101-k25.vrp", 100, 50, 10
	in := read(file)
	for _, populations := range []int{1, 4} {
		options := solve.Options{Method: solve.Genetic, Backend: backend.MCPU, Iterations: generations}
		options.Population, options.Populations, options.Exchange = individuals/populations, populations, 10
		var gaps []float64
		var mean float64
		for seed := range int64(seeds) {
			options.Seed = new(seed + 1)
			gaps = append(gaps, 100*(solved(in, options).Cost/bestKnown(file)-1))
			mean += gaps[seed] / seeds
		}
		row(fmt.Sprintf("%s, %d of %d, %d generations", path.Base(file), populations, options.Population, generations),
			"%5.2f%% over %d seeds, from %.2f%% to %.2f%%", mean, seeds, slices.Min(gaps), slices.Max(gaps))
	}
}
