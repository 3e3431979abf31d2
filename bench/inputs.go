package main

import (
	"math"
	"math/rand/v2"
	"path/filepath"
	"sync"

	"github.com/paulmach/orb"

	"geotour/internal/app/format"
	"geotour/vrp/solve"
)

func dataFile(name string) string { return filepath.Join(*dataFolder, filepath.FromSlash(name)) }

func read(name string) *solve.Input { return readPath(dataFile(name)) }

func readPath(path string) *solve.Input {
	return must(format.Read(ctx, path, solve.Options{}))
}

const (
	worldFile   = "airports/world.csv.gz"
	allAirports = 85_836
)

var world = sync.OnceValue(func() []orb.Point { return read(worldFile).Points })

// airports returns the first rows of the world's airports.
func airports(n int) *solve.Input { return &solve.Input{Points: world()[:n]} }

func seeded() *rand.Rand { return rand.New(rand.NewPCG(1, 1)) }

func made(n int, point func(r *rand.Rand, row int) orb.Point) *solve.Input {
	in, r := &solve.Input{Points: make([]orb.Point, n)}, seeded()
	for row := range in.Points {
		in.Points[row] = point(r, row)
	}
	return in
}

// scattered returns points spread evenly over the globe.
func scattered(n int) *solve.Input {
	return made(n, func(r *rand.Rand, _ int) orb.Point {
		return orb.Point{360*r.Float64() - 180, math.Asin(2*r.Float64()-1) * 180 / math.Pi}
	})
}

// ring returns a depot on the North Pole and stops at even steps along 80° north.
func ring(n int) *solve.Input {
	in := made(n, func(_ *rand.Rand, row int) orb.Point { return orb.Point{360*float64(row)/float64(n-1) - 180, 80} })
	in.Points[0] = orb.Point{0, 90}
	return in
}

// heaps returns stops that share the positions of the first 20 airports.
func heaps(n int) *solve.Input {
	return made(n, func(r *rand.Rand, _ int) orb.Point { return world()[r.IntN(20)] })
}

// withDemands gives the stops demands from 1 to 60 and the vehicles a capacity of 100.
func withDemands(in *solve.Input) *solve.Input {
	demands, r := make([]float64, in.Len()), seeded()
	for row := range demands {
		demands[row] = float64(1 + r.IntN(60))
	}
	in.Columns, in.Stated.Capacity = []solve.Column{{Name: "demand", Numbers: demands}}, 100
	return in
}
