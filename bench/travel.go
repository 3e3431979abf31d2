package main

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/encoding/wkb"
	"github.com/twpayne/go-geos"

	"geotour/backend"
	"geotour/geo"
	"geotour/geo/refuel"
	"geotour/internal/app/format"
	"geotour/vrp/solve"
)

var travelBenchmarks = []benchmark{
	{"airspace", benchAirspace},
	{"refuel", benchRefuel},
}

func majorAirports(where ...solve.Condition) []orb.Point {
	where = append(where, solve.Condition{Column: "type", Values: []string{"large_airport", "medium_airport"}})
	return must(format.Read(context.Background(), dataFile(worldFile), solve.Options{Where: where})).Points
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
	areas, _, err := format.ReadAreas(context.Background(), dataFile("areas/us-special-use-airspace.geojson.gz"), geo.WGS84)
	must(0, err)
	r := must(solve.Solve(context.Background(), &solve.Input{Points: places, Avoid: &solve.Areas{Shapes: areas}}, solve.Options{Backend: backend.MCPU}, nil))
	seconds := 0.0
	for _, stage := range r.Stages[:1+slices.IndexFunc(r.Stages, func(s backend.Stage) bool { return s.Name == "detours" })] {
		if seconds += stage.Seconds; *showStages {
			row("  "+stage.Name, "%s", duration(stage.Seconds))
		}
	}
	row(fmt.Sprintf("table of %d airports, %d areas, mcpu", len(places), len(areas)), "%s  (target: 10 s on two cores)", duration(seconds))
	row("the whole tour", "%s: %.0f km in %d route, %d airports unserved", duration(r.Seconds.Solve), r.Cost, len(r.Routes), len(r.Unserved))
	toGEOS := func(shape orb.Geometry) *geos.Geom { return must(geos.NewGeomFromWKB(wkb.MustMarshal(shape))) }
	line := toGEOS(r.Line(r.Routes[0])).Prepare()
	entered := slices.DeleteFunc(areas, func(area orb.MultiPolygon) bool { return !line.Intersects(toGEOS(area).MakeValid()) })
	row("areas that its line meets, by GEOS", "%d  (target: 0)", len(entered))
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
