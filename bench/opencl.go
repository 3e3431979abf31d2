package main

import (
	"log"
	"slices"

	"geotour/backend"
	"geotour/geo"
	"geotour/gpu"
	"geotour/internal/app/calibrate"
	"geotour/vrp/solve"
)

var openCLBenchmarks = []benchmark{{"opencl-beside-cuda", openCLBesideCUDA}}

// The shares of CUDA's rate that OpenCL should reach, in percent.
const searchShare, plainShare = 60, 90

// onDevice does a fixed amount of work, and returns its time and a value that stands for the answer.
type onDevice func(options solve.Options) (seconds, value float64)

// openCLBesideCUDA does the same work through both drivers of one card.
func openCLBesideCUDA() {
	all := gpu.All()
	twin := slices.IndexFunc(all, func(d gpu.Device) bool { return d.API == gpu.OpenCL && d.Name == all[0].Name })
	if twin < 0 || all[0].API != gpu.CUDA {
		row("opencl", "left out: no card has both CUDA and OpenCL")
		return
	}
	withBreak := solve.Options{Iterations: 1e6, Batch: 3168}
	withBreak.Break = "30min after 4h"
	for _, c := range []struct {
		name   string
		target int
		work   onDevice
	}{
		{"matrix, 27,514², sphere", plainShare, filling(geo.Sphere)},
		{"matrix, 27,514², wgs84", plainShare, filling(geo.WGS84)},
		{"primes below 10¹⁰", plainShare, workload(func(run *backend.Run) (calibrate.Result, error) {
			return calibrate.Sieve(run, 1e10)
		})},
		{"trapezoid, 10⁹ intervals", plainShare, workload(func(run *backend.Run) (calibrate.Result, error) {
			return calibrate.Trapezoid[float64](run, calibrate.Defaults.From, calibrate.Defaults.To, 1e9)
		})},
		{"one tour, 85,836 airports", searchShare, planning(airports(allAirports), solve.Options{})},
		{"routes, Flanders1", searchShare,
			planning(read("cvrplib/Flanders1.vrp"), solve.Options{Iterations: 2e7, Batch: 2640})},
		{"fleet, 5,000 made stops with windows", searchShare,
			planning(withWindows(5000), solve.Options{Iterations: 5e6, Batch: 3168})},
		{"fleet, the same with a break", searchShare, planning(withWindows(5000), withBreak)},
		{"dense savings, 27,514 airports", searchShare,
			planning(airports(27_514), solve.Options{Method: solve.Savings, Dense: true})},
	} {
		var seconds, values [2]float64
		for k, number := range []int{0, twin} {
			options := solve.Options{Backend: backend.GPU, Device: new(int64(number))}
			c.work(options) // which compiles the kernels
			seconds[k], values[k] = c.work(options)
		}
		if values[0] != values[1] {
			log.Fatalf("%s: CUDA gives %v, and OpenCL %v", c.name, values[0], values[1])
		}
		row(c.name, "CUDA %s  OpenCL %s  %3.0f%% of CUDA's rate (target %d%%)",
			duration(seconds[0]), duration(seconds[1]), 100*seconds[0]/seconds[1], c.target)
	}
}

func filling(metric geo.Metric) onDevice {
	return func(options solve.Options) (float64, float64) {
		options.Metric = metric
		seconds, _ := timeFill(27_514, options)
		return seconds, 0
	}
}

func workload(work func(*backend.Run) (calibrate.Result, error)) onDevice {
	return func(options solve.Options) (float64, float64) {
		return median(func() (float64, float64) {
			run := must(backend.Start(options.WithDevice(ctx), backend.GPU, 0, nil))
			defer run.Close()
			result := must(work(run))
			return result.Seconds, result.Value
		})
	}
}

func planning(in *solve.Input, job solve.Options) onDevice {
	return func(options solve.Options) (float64, float64) {
		job.Backend, job.Device = options.Backend, options.Device
		return timed(func() float64 { return solved(in, job).Cost })
	}
}
