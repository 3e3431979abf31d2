package main

import (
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
	"geotour/vrp/input"
	"geotour/vrp/solve"
)

var travelBenchmarks = []benchmark{
	{"airspace", benchAirspace},
	{"refuel", benchRefuel},
}

func majorAirports(where ...solve.Condition) []orb.Point {
	where = append(where, solve.Condition{Column: "type", Values: []string{"large_airport", "medium_airport"}})
	return must(format.Read(ctx, dataFile(worldFile), solve.Options{Where: where})).Points
}

func benchAirspace() {
	contiguous := orb.Bound{Min: orb.Point{-125, 24}, Max: orb.Point{-66, 50}}
	places := majorAirports(solve.Condition{Column: "country", Values: []string{"US"}})
	places = slices.DeleteFunc(places, func(p orb.Point) bool { return !contiguous.Contains(p) })
	areas, _, err := format.ReadAreas(ctx, dataFile("areas/us-special-use-airspace.geojson.gz"), geo.WGS84)
	must(0, err)
	r := solved(&solve.Input{Points: places, Avoid: &input.Areas{Shapes: areas}}, solve.Options{Backend: backend.MCPU})
	seconds := 0.0
	last := slices.IndexFunc(r.Stages, func(s backend.Stage) bool { return s.Name == "detours" })
	for _, stage := range r.Stages[:last+1] {
		seconds += stage.Seconds
	}
	printStages(r.Stages)
	row(fmt.Sprintf("table of %d airports, %d areas, mcpu", len(places), len(areas)), "%s  (target: 10 s on two cores)",
		duration(seconds))
	row("the whole tour", "%s: %.0f km in %d route, %d airports unserved",
		duration(r.Seconds.Solve), r.Cost, len(r.Routes), len(r.Unserved))
	toGEOS := func(shape orb.Geometry) *geos.Geom { return must(geos.NewGeomFromWKB(wkb.MustMarshal(shape))) }
	line := toGEOS(r.Line(r.Routes[0])).Prepare()
	entered := slices.DeleteFunc(areas, func(area orb.MultiPolygon) bool {
		return !line.Intersects(toGEOS(area).MakeValid())
	})
	row("areas that its line meets, by GEOS", "%d  (target: 0)", len(entered))
}

func benchRefuel() {
	const nauticalMile = 1852e3 // steps
	costs := must(geo.NewFormula(majorAirports(), geo.WGS84, "", nil))
	for _, miles := range []geo.Cost{400, 1400} {
		run, began := must(backend.Start(ctx, backend.MCPU, 0, nil)), time.Now()
		must(must(refuel.New(run, costs, costs.Len(), nil, miles*nauticalMile)).Table(run))
		seconds := time.Since(began).Seconds()
		printStages(run.Close())
		row(fmt.Sprintf("%d airports, range %d NM, mcpu", costs.Len(), miles), "%s", duration(seconds))
	}
}
