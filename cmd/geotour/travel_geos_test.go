//go:build cgo

package main

import (
	"slices"
	"testing"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/encoding/wkb"
	"github.com/twpayne/go-geos"

	"geotour/geo"
	"geotour/internal/app/format"
	"geotour/internal/testkit"
)

func init() { hasGEOS = true }

func TestATourOfTheUSEntersNoArea(t *testing.T) {
	world, airspace := testkit.Data(t, "airports/world.csv.gz"), testkit.Data(t, "areas/us-special-use-airspace.geojson.gz")
	inFolderWith(t)
	r := travel(t, "solve --where country=US --where type=large_airport --depot KORD --leg-range 1000 --iterations 100 -o tour.geojson --avoid", airspace, world)
	if len(r.Routes) != 1 || len(r.Routes[0].Stops) < 70 || slices.Max(r.Routes[0].Legs) > 1000 {
		t.Fatalf("got %+v", r)
	}
	toGEOS := func(shape orb.Geometry) *geos.Geom {
		converted, err := geos.NewGeomFromWKB(wkb.MustMarshal(shape))
		if err != nil {
			t.Fatal(err)
		}
		return converted
	}
	line, metres := drawnLine(t), 0.0
	for _, part := range line {
		for k, to := range part[1:] {
			metres += geo.WGS84.Distance(part[k], to)
		}
	}
	expectNear(t, "the line", metres/1000, r.Cost)
	areas, names, err := format.ReadAreas(t.Context(), airspace, geo.WGS84)
	if err != nil || len(areas) != 1231 {
		t.Fatalf("%d areas and %v", len(areas), err)
	}
	tour := toGEOS(line).Prepare()
	for k, area := range areas {
		if tour.Intersects(toGEOS(area).MakeValid()) {
			t.Errorf("the tour enters %s", names[k])
		}
	}
}
