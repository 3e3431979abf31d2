package main

import (
	"fmt"
	"log"
	"os/exec"
	"strings"

	"geotour/backend"
	"geotour/internal/app/calibrate"
	"geotour/vrp/solve"
)

var calibrateBenchmarks = []benchmark{
	{"calibrate-sieve", sieveBesidePrimesieve},
	{"calibrate-gpu", onCard(workloadsOnCard)},
	{"calibrate-default", defaultCalibration},
}

func inRun[T any](kind backend.Kind, work func(*backend.Run) (T, error)) T {
	run := must(backend.Start(ctx, kind, 0, nil))
	defer run.Close()
	return must(work(run))
}

func timeWorkload(kind backend.Kind, work func(*backend.Run) (calibrate.Result, error)) (seconds, value float64) {
	return median(func() (float64, float64) {
		result := inRun(kind, work)
		return result.Seconds, result.Value
	})
}

func timeSieve(kind backend.Kind, n int64, want float64) float64 {
	seconds, count := timeWorkload(kind, func(run *backend.Run) (calibrate.Result, error) {
		return calibrate.Sieve(run, n)
	})
	if count != want {
		log.Fatalf("the sieve counts %.0f primes below %d, not %.0f", count, n, want)
	}
	return seconds
}

func sieveBesidePrimesieve() {
	for _, c := range []struct {
		name      string
		n, primes int64
	}{{"10⁹", 1e9, 50_847_534}, {"10¹⁰", 1e10, 455_052_511}} {
		own := timeSieve(backend.CPU, c.n, float64(c.primes))
		if _, err := exec.LookPath("primesieve"); err != nil {
			row("primes below "+c.name+", cpu", "%s  primesieve is not installed", duration(own))
			continue
		}
		other, printed := timed(func() []byte {
			return must(exec.CommandContext(ctx, "primesieve", fmt.Sprint(c.n), "--threads=1", "--quiet").Output())
		})
		row("primes below "+c.name+", primesieve, one core", "%s  counts %s",
			duration(other), strings.TrimSpace(string(printed)))
		row("primes below "+c.name+", cpu", "%s  %.2f times the peer's time (target 3 at most)",
			duration(own), own/other)
	}
}

func workloadsOnCard() {
	row("primes below 10¹¹, gpu", "%s  (target 1 s)", duration(timeSieve(backend.GPU, 1e11, 4_118_054_813)))
	integrate := func(run *backend.Run) (calibrate.Result, error) {
		return calibrate.Trapezoid[float64](run, calibrate.Defaults.From, calibrate.Defaults.To,
			calibrate.Defaults.Intervals)
	}
	one, want := timeWorkload(backend.CPU, integrate)
	card, got := timeWorkload(backend.GPU, integrate)
	row("trapezoid, 10⁸ intervals, cpu", "%s", duration(one))
	row("trapezoid, 10⁸ intervals, gpu", "%s  %.0f times one core (target 300); equal: %v",
		duration(card), one/card, got == want)
	type meter = func(*backend.Run) (calibrate.Bandwidth, error)
	for _, measure := range []meter{calibrate.MeasureBandwidth[float64], calibrate.MeasureBandwidth[float32]} {
		b := inRun(backend.GPU, measure)
		row(fmt.Sprintf("stencil, %d², %s, blocks of %s", b.Grid, b.Precision, b.BestShape),
			"%8.0f GB/s  %.0f%% of a copy's %.0f GB/s (target 80%%)",
			b.Stencil/1e9, 100*b.Share(), b.Copy/1e9)
	}
}

func defaultCalibration() {
	r := must(calibrate.Run(ctx, solve.Options{}, nil, calibrate.Defaults, nil))
	row("geotour calibrate", "%s  (target 20 s); values right: %v", duration(r.Seconds), r.OK)
}
