package main

import (
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/planar"

	"geotour/backend"
	"geotour/geo"
	"geotour/vrp/input"
	"geotour/vrp/solve"
)

// ruleSets have their targets on one core. Those on a card are half as large.
var ruleSets = []struct {
	fleetSet
	target float64
}{
	{files("vrpb", "", "X-n524-50-k125", "X-n573-66-k25", "X-n701-80-k36", "X-n1001-50-k22"), 0.8},
	{files("pcvrptw", "", "C1_10_5", "C2_10_7", "R1_10_7", "RC2_10_8"), 0.8},
	{files("mtvrptwr", "", "C201R0.25", "R205R0.5", "RC208R0.75", "R2_2_01R0.5", "C2_2_03R0.75"), 0.9},
	{files("sdvrptw", "", "PR01", "PR04", "PR10", "PR13A", "PR24B"), 1.5},
	{files("gvrp", "", "M-n101-k10-C34-V4", "M-n151-k12-C76-V6", "G-n262-k25-C131-V12", "L-560-C113-R5",
		"L-960-C193-R5"), 0.5},
	{fleetSet{folder: "vrpspd", extension: ".vrpspd", names: []string{"SCA3-0", "CON8-0", "r101", "C1_2_1", "R2_4_1"}},
		0.5},
}

var (
	smallLiLim = fleetSet{folder: "lilim", extension: ".txt", names: []string{"lc101", "lr112", "lrc206"}}
	largeLiLim = fleetSet{folder: "lilim", extension: ".txt", names: []string{"lc1_10_1", "lr2_10_1"}}
)

func ruleBenchmarks() (all []benchmark) {
	for _, s := range ruleSets {
		all = append(all, benchmark{"rules-" + s.folder, func() { s.measure(backend.CPU, 10, s.target) }},
			benchmark{"rules-gpu-" + s.folder, onCard(func() { s.measure(backend.GPU, 10, s.target/2) })})
	}
	return append(all, []benchmark{
		{"shipments-small", func() { smallLiLim.measureShipments(backend.CPU, 5, 0) }},
		{"shipments-large", func() { largeLiLim.measureShipments(backend.CPU, 60, 3) }},
		{"shipments-peer-small", func() { smallLiLim.measurePeersShipments(5) }},
		{"shipments-peer-large", func() { largeLiLim.measurePeersShipments(60) }},
		{"shipments-made", func() { manyShipments(backend.MCPU) }},
		{"shipments-gpu-large", onCard(func() { largeLiLim.measureShipments(backend.GPU, 10, 3) })},
		{"shipments-gpu-made", onCard(func() { manyShipments(backend.GPU) })},
	}...)
}

// measureShipments prints each seed's gaps in vehicles and in distance.
func (s fleetSet) measureShipments(kind backend.Kind, seconds, target float64) {
	for _, name := range s.names {
		for seed := range int64(*seeds) {
			options := solve.Options{Backend: kind, Seconds: seconds * *fleetTime, Seed: new(seed + 1)}
			r := solved(read(s.file(name)), options)
			row(fmt.Sprintf("%s, %s, %.3g s, seed %d", name, kind, options.Seconds, seed+1), "%s  (target %g%%)",
				bothGaps(s.file(name), len(r.Routes), r.Cost, len(r.Unserved)), target)
			printStages(r.Stages)
		}
	}
}

func (s fleetSet) measurePeersShipments(seconds float64) {
	for _, name := range s.names {
		s.withORTools("OR-Tools-shipments", name, seconds, func(v *solve.Verdict) string {
			return bothGaps(s.file(name), len(v.Routes), *v.Cost, len(v.Unserved))
		})
	}
}

func bothGaps(file string, vehicles int, distance float64, unserved int) string {
	const vehiclesColumn = 2
	inVehicles := 100 * (float64(vehicles)/bestValue(file, vehiclesColumn) - 1)
	inDistance := meanOfGaps([]float64{fleetGap(file, distance, unserved)})
	return fmt.Sprintf("%3d vehicles, %5.2f%%; distance %s", vehicles, inVehicles, inDistance)
}

// withShipments returns pairs of stops in a square round a depot. A vehicle can keep both windows of a pair.
func withShipments(count int) *solve.Input {
	const side, horizon, width, service = 200.0, 1200.0, 120.0, 10.0
	in := made(2*count+1, func(r *rand.Rand, _ int) orb.Point {
		return orb.Point{side * (r.Float64() - 0.5), side * (r.Float64() - 0.5)}
	})
	in.Points[0] = orb.Point{}
	way := func(from, to int) float64 { return math.Ceil(planar.Distance(in.Points[from], in.Points[to])) }
	r, opens, closes := rand.New(rand.NewPCG(2, 2)), []float64{0}, []float64{horizon}
	from, to, demand := solve.Column{Name: "from"}, solve.Column{Name: "to"}, solve.Column{Name: "demand"}
	for row := 1; row < in.Len(); row += 2 {
		ride := service + way(row, row+1)
		start := way(0, row) + math.Floor(r.Float64()*(horizon-way(0, row)-ride-way(row+1, 0)-width-service))
		opens, closes = append(opens, start, start+ride), append(closes, start+width, start+ride+width)
		from.Text, to.Text = append(from.Text, in.ID(row)), append(to.Text, in.ID(row+1))
		demand.Numbers = append(demand.Numbers, float64(1+r.IntN(20)))
	}
	in.Columns = []solve.Column{{Name: "window_start", Numbers: opens}, {Name: "window_end", Numbers: closes}}
	in.Stated = input.Stated{
		Rounding: geo.RoundThousandths, Capacity: 100, Speed: 60, Service: service,
		Shipments: &solve.Input{Columns: []solve.Column{from, to, demand}},
	}
	return in
}

func manyShipments(kind backend.Kind) {
	againstSavings("20,000 made shipments", withShipments(20_000), kind, 60)
}
