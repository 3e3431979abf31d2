package main

import (
	"fmt"
	"math"
	"math/rand/v2"

	"geotour/backend"
	"geotour/geo"
	"geotour/internal/planted"
	"geotour/vrp/solve"
)

// fullTrucks counts the planted fleets whose stops the default work serves.
func fullTrucks() {
	const fleets, window, coarse, medium, fine = 30, 30, 11, 30, 100
	for _, meanDemand := range []int{coarse, medium, fine} {
		for _, c := range []struct{ percent, target int }{{percent: 98, target: 30}, {percent: 100, target: 27}} {
			for _, minutes := range []float64{0, window} {
				served, mostLeft, longest := 0, 0, 0.0
				for seed := range uint64(fleets) {
					r := withFullTrucks(seed, meanDemand, minutes, c.percent)
					mostLeft, longest = max(mostLeft, len(r.Unserved)), max(longest, r.Seconds.Solve)
					if len(r.Unserved) == 0 {
						served++
					}
				}
				row(fmt.Sprintf("%d%% full, demands of about %d, windows of %g min", c.percent, meanDemand, minutes),
					"all served in %d of %d, at most %d left out, within %.2f s  (target %d)",
					served, fleets, mostLeft, longest, c.target)
			}
		}
	}
}

func withFullTrucks(seed uint64, meanDemand int, window float64, percent int) *solve.Result {
	const fewestStops, mostStops, shortest, longest = 20, 300, 3, 10
	r := rand.New(rand.NewPCG(seed, 1))
	each := shortest + r.IntN(longest-shortest+1)
	trucks := int(math.Ceil(fewestStops * math.Pow(mostStops/fewestStops, r.Float64()) / float64(each)))
	shape := planted.Shape{Trucks: trucks, StopsEach: each, Load: each * meanDemand, Window: window}
	stops := shape.Stops(seed)
	in := &solve.Input{Points: stops.Points, Columns: []solve.Column{{Name: "demand", Numbers: stops.Demands}}}
	if window > 0 {
		in.Columns = append(in.Columns, solve.Column{Name: "window_start", Numbers: stops.Opens},
			solve.Column{Name: "window_end", Numbers: stops.Closes})
	}
	return solved(in, solve.Options{
		Backend: backend.CPU, Metric: geo.Plane, Vehicles: trucks, Speed: planted.Speed,
		Capacity: float64(shape.Load * 100 / percent), Service: fmt.Sprint(planted.Service),
	})
}
