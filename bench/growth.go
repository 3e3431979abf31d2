package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/paulmach/orb"

	"geotour/backend"
	"geotour/internal/app/format"
	"geotour/vrp/input"
	"geotour/vrp/solve"
)

var growthBenchmarks = []benchmark{
	{"growth-heaps", func() { tenfold("stops within a centimetre, savings", 20_000, timeHeap) }},
	{"growth-columns", func() { tenfold("columns of 100 stops, written as CSV", 2000, timeWideTable) }},
	{"growth-areas", func() { tenfold("areas among 100 stops", 2000, timeAreas) }},
	{"growth-deadline", firstPlansInTime},
}

// tenfold times a job at one size and at ten times that.
func tenfold(what string, size int, seconds func(size int) float64) {
	small, large := seconds(size), seconds(10*size)
	row(count(size)+" "+what, "%s", duration(small))
	row(count(10*size), "%s  %.1f times as long (target: about 10)", duration(large), large/small)
}

// inSquare returns stops in a square of so many degrees.
func inSquare(stops int, side float64) *solve.Input {
	return made(stops, func(r *rand.Rand, _ int) orb.Point {
		return orb.Point{9 + side*r.Float64(), 50 + side*r.Float64()}
	})
}

func timeHeap(stops int) float64 {
	seconds, _ := timeSolve(inSquare(stops, 1e-7), solve.Options{Backend: backend.CPU, Method: solve.Savings})
	return seconds
}

func timeWideTable(columns int) (seconds float64) {
	in := inSquare(100, 1)
	for k := range columns {
		text := slices.Repeat([]string{"12"}, len(in.Points))
		in.Columns = append(in.Columns, solve.Column{Name: "c" + strconv.Itoa(k), Text: text})
	}
	result := solved(in, solve.Options{})
	inScratchFolder(func(folder string) {
		seconds, _ = timed(func() int {
			return must(0, format.WritePlan(ctx, filepath.Join(folder, "plan.csv"), result))
		})
	})
	return seconds
}

// timeAreas scatters triangles over the globe, which cover the same share of it however many they are.
func timeAreas(areas int) float64 {
	const stops = 100
	points, side := scattered(stops+areas).Points, 20/math.Sqrt(float64(areas))
	in := &solve.Input{Points: points[:stops], Avoid: &input.Areas{}}
	for _, p := range points[stops:] {
		lon, lat := p.Lon(), min(p.Lat(), 89)
		in.Avoid.Shapes = append(in.Avoid.Shapes, orb.MultiPolygon{
			{{{lon, lat}, {lon + side, lat}, {lon, lat + side/2}, {lon, lat}}},
		})
	}
	seconds, result := timeSolve(in, solve.Options{Backend: backend.MCPU, Method: solve.Savings})
	printStages(result.Stages)
	return seconds
}

func firstPlansInTime() {
	const stops, seconds = 100_000, 1
	balanced := solve.Options{Backend: backend.MCPU, Seconds: seconds}
	balanced.Vehicles, balanced.Balance = 3, true
	took, result := timeSolve(inSquare(stops, 1), balanced)
	row(fmt.Sprintf("%s stops, 3 balanced vehicles, %d s", count(stops), seconds),
		"%s; the longest route is %.3f of a third",
		duration(took), 3*result.Longest/result.Length)
	took, result = timeSolve(withWindows(stops/2), solve.Options{Backend: backend.MCPU, Seconds: seconds})
	row(fmt.Sprintf("%s stops with windows, %d s", count(stops/2), seconds), "%s; %d unserved",
		duration(took), len(result.Unserved))
}
