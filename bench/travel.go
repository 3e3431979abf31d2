package main

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/paulmach/orb"

	"geotour/backend"
	"geotour/geo"
	"geotour/geo/airspace"
	"geotour/geo/refuel"
	"geotour/internal/formats"
	"geotour/vrp/solve"
)

var travelBenchmarks = []benchmark{
	{"airspace: the contiguous US round its special use airspace", benchAirspace},
	{"refuel: the world's large and medium airports", benchRefuel},
}

func majorAirports(where ...solve.Condition) []orb.Point {
	where = append(where, solve.Condition{Column: "type", Values: []string{"large_airport", "medium_airport"}})
	return must(formats.Read(context.Background(), dataFile(worldFile), solve.Options{Where: where})).Points
}

// timeTable makes a table once, on all cores.
func timeTable(fill func(*backend.Run) (*geo.Table, error)) float64 {
	run, began := must(backend.Start(context.Background(), backend.MCPU, 0, nil)), time.Now()
	must(fill(run))
	seconds := time.Since(began).Seconds()
	if stages := run.Close(); *showStages {
		for _, stage := range stages {
			row("  "+stage.Name, "%s", duration(stage.Seconds))
		}
	}
	return seconds
}

func benchAirspace() {
	contiguous := orb.Bound{Min: orb.Point{-125, 24}, Max: orb.Point{-66, 50}}
	places := majorAirports(solve.Condition{Column: "country", Values: []string{"US"}})
	places = slices.DeleteFunc(places, func(p orb.Point) bool { return !contiguous.Contains(p) })
	areas, _, err := formats.ReadAreas(context.Background(), dataFile("areas/us-special-use-airspace.geojson.gz"), geo.WGS84)
	must(0, err)
	seconds := timeTable(func(run *backend.Run) (*geo.Table, error) {
		return must(airspace.New(run, areas, 0, places, geo.WGS84)).Table(run)
	})
	row(fmt.Sprintf("%d airports, %d areas, mcpu", len(places), len(areas)), "%s  (target: 10 s on two cores)", duration(seconds))
}

func benchRefuel() {
	const nauticalMile = 1852e3 // steps
	costs := must(geo.NewFormula(majorAirports(), geo.WGS84, "", nil))
	for _, miles := range []geo.Cost{400, 1400} {
		seconds := timeTable(func(run *backend.Run) (*geo.Table, error) {
			return must(refuel.New(run, costs, costs.Len(), nil, miles*nauticalMile)).Table(run)
		})
		row(fmt.Sprintf("%d airports, range %d NM, mcpu", costs.Len(), miles), "%s", duration(seconds))
	}
}
