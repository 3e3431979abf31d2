package main

import (
	"cmp"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/paulmach/orb"

	"geotour/backend"
	"geotour/geo"
	"geotour/internal/app/format"
	"geotour/vrp/input"
	"geotour/vrp/solve"
)

var fleetTime = flag.Float64("fleet-time", 1, "factor on the fleets' time limits; the targets are for 1")

var fleetBenchmarks = []benchmark{
	{"fleets-windows", func() { smallWindows.measure(backend.CPU, 10, 0.2) }},
	{"fleets-depots", func() { severalDepots.measure(backend.CPU, 10, 0.9) }},
	{"fleets-mixed", func() { mixedFleets.measure(backend.CPU, 10, 0.6) }},
	{"fleets-large", func() { largeWindows.measure(backend.CPU, 60, 0.5) }},
	{"fleets-full", fullTrucks},
	{"fleets-peer-windows", func() { smallWindows.measureORTools(10) }},
	{"fleets-peer-large", func() { largeWindows.measureORTools(60) }},
	{"fleets-gpu-large", onCard(func() { largeWindows.measure(backend.GPU, 10, 0.35) })},
	{"fleets-gpu-depots", onCard(func() { severalDepots.measure(backend.GPU, 10, 0.5) })},
	{"fleets-gpu-mixed", onCard(func() { mixedFleets.measure(backend.GPU, 10, 0.4) })},
	{"fleets-made", func() { manyWindows(backend.MCPU) }},
	{"fleets-gpu-made", onCard(func() { manyWindows(backend.GPU) })},
}

// fleetSet is files whose published plans share a rounding.
type fleetSet struct {
	folder    string
	rounding  geo.Rounding // empty for that of the files
	names     []string
	extension string // empty for .vrp
}

var (
	smallWindows  = files("vrptw", geo.RoundDimacs, "C101", "R101", "R201", "RC101", "RC208")
	largeWindows  = files("vrptw", geo.RoundDimacs, "C1_10_1", "R1_10_1", "RC2_10_1")
	severalDepots = files("mdvrptw", geo.RoundThousandths, "PR11A", "PR17B")
	mixedFleets   = files("hfvrp", geo.RoundNone, "X115-HVRP", "X303-FSMFD")
)

func files(folder string, rounding geo.Rounding, names ...string) fleetSet {
	return fleetSet{folder: folder, rounding: rounding, names: names}
}

func (s fleetSet) file(name string) string {
	return path.Join(s.folder, name+cmp.Or(s.extension, ".vrp"))
}

// measure prints each file's mean gap over the seeds. A plan that leaves a required stop out has none, and is a miss.
func (s fleetSet) measure(kind backend.Kind, seconds, target float64) {
	options := solve.Options{Backend: kind, Seconds: seconds * *fleetTime, Rounding: s.rounding}
	var all []float64
	for _, name := range s.names {
		in, gaps, rate := read(s.file(name)), []float64{}, 0.0
		for seed := range int64(*seeds) {
			options.Seed = new(seed + 1)
			result := solved(in, options)
			gaps = append(gaps, fleetGap(s.file(name), result.Cost, int(result.Score.Unserved)))
			rate += float64(result.Iterations) / result.Seconds.Solve / float64(*seeds)
			printStages(result.Stages)
		}
		row(fmt.Sprintf("%s, %s, %.3g s", name, kind, options.Seconds), "%s  %11s iterations a second",
			meanOfGaps(gaps), count(int(rate)))
		all = append(all, gaps...)
	}
	row("mean", "%s  (target %g%%)", meanOfGaps(all), target)
}

// fleetGap is in per cent, and NaN if stops are unserved.
func fleetGap(file string, cost float64, unserved int) float64 {
	if unserved > 0 {
		return math.NaN()
	}
	return 100 * (cost/bestKnown(file) - 1)
}

func meanOfGaps(gaps []float64) string {
	if served := slices.DeleteFunc(slices.Clone(gaps), math.IsNaN); len(served) < len(gaps) {
		return fmt.Sprintf("MISS: %d of %d runs gave no valid plan for all stops", len(gaps)-len(served), len(gaps))
	}
	sum := 0.0
	for _, gap := range gaps {
		sum += gap
	}
	return fmt.Sprintf("%5.2f%%", sum/float64(len(gaps)))
}

func (s fleetSet) measureORTools(seconds float64) {
	var gaps []float64
	for _, name := range s.names {
		gap := math.NaN()
		ran := s.withORTools("OR-Tools-windows", name, seconds, func(v *solve.Verdict) string {
			gap = fleetGap(s.file(name), *v.Cost, len(v.Unserved))
			return meanOfGaps([]float64{gap})
		})
		if !ran {
			return
		}
		gaps = append(gaps, gap)
	}
	row("mean", "%s", meanOfGaps(gaps))
}

// withORTools prints what geotour's check makes of the peer's plan for a file. It reports whether the peer ran.
func (s fleetSet) withORTools(method, name string, seconds float64, tell func(valid *solve.Verdict) string) (ran bool) {
	inScratchFolder(func(folder string) {
		var other peerResult
		plan, options := filepath.Join(folder, "plan.sol"), solve.Options{Rounding: s.rounding}
		limit := seconds * *fleetTime
		if other, ran = peer(method, dataFile(s.file(name)), fmt.Sprint(limit), plan); !ran {
			return
		}
		in, outcome := read(s.file(name)), "MISS: it found no plan"
		if other.Value > 0 {
			verdict := must(solve.Check(ctx, in, options, must(format.ReadPlan(ctx, plan, in, options))))
			if outcome = "MISS: " + strings.Join(verdict.Broken, "; "); verdict.Valid {
				outcome = tell(verdict)
			}
		}
		row(fmt.Sprintf("%s, OR-Tools, %.3g s", name, limit), "%s  took %.2f s", outcome, other.Seconds)
	})
	return ran
}

// withWindows returns stops spread over a square round a depot, with windows of two hours that a vehicle can keep.
func withWindows(stops int) *solve.Input {
	const side, horizon, width, service = 200.0, 1200.0, 120.0, 10.0
	in := made(stops+1, func(r *rand.Rand, _ int) orb.Point {
		return orb.Point{side * (r.Float64() - 0.5), side * (r.Float64() - 0.5)}
	})
	in.Points[0] = orb.Point{}
	r, demand, opens, closes := rand.New(rand.NewPCG(2, 2)), []float64{0}, []float64{0}, []float64{horizon}
	for _, p := range in.Points[1:] {
		way := math.Ceil(math.Hypot(p[0], p[1]))
		start := way + math.Floor(r.Float64()*(horizon-2*way-width-service))
		demand, opens, closes = append(demand, float64(1+r.IntN(20))), append(opens, start), append(closes, start+width)
	}
	in.Columns = []solve.Column{
		{Name: "demand", Numbers: demand}, {Name: "window_start", Numbers: opens},
		{Name: "window_end", Numbers: closes},
	}
	in.Stated = input.Stated{Rounding: geo.RoundThousandths, Capacity: 300, Speed: 60, Service: service}
	return in
}

func manyWindows(kind backend.Kind) {
	againstSavings("50,000 made stops with windows", withWindows(50_000), kind, 30)
}

// againstSavings sets the search against savings. Solve checks each plan.
func againstSavings(what string, in *solve.Input, kind backend.Kind, seconds float64) {
	first := solved(in, solve.Options{Backend: kind, Method: solve.Savings})
	row(what+", savings", "%.0f in %d routes, %d unserved, took %.2f s",
		first.Cost, len(first.Routes), len(first.Unserved), first.Seconds.Solve)
	seconds *= *fleetTime
	best := solved(in, solve.Options{Backend: kind, Seconds: seconds})
	row(fmt.Sprintf("the same, %s, %.3g s", kind, seconds),
		"%.0f in %d routes, %d unserved, took %.2f s: %.2f%% below savings  (target: below, and all served)",
		best.Cost, len(best.Routes), len(best.Unserved), best.Seconds.Solve, 100*(1-best.Cost/first.Cost))
	printStages(best.Stages)
}
