package roads_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/paulmach/orb"

	"geotour/backend"
	"geotour/geo"
	"geotour/geo/roads"
	"geotour/internal/app/format"
	"geotour/internal/testkit"
)

func prepare(t *testing.T, kind backend.Kind, layer *roads.Layer, stops []orb.Point, fastest bool) (*roads.Router, []geo.Cost) {
	t.Helper()
	run := testkit.Start(kind)
	defer run.Close()
	router, err := layer.Route(run, roads.Stops{Points: stops}, roads.Options{Fastest: fastest})
	if err != nil {
		t.Fatal(err)
	}
	lengths, times, err := router.Tables(run)
	if err != nil {
		t.Fatal(err)
	}
	return router, slices.Concat(lengths.Cells(), times.Cells())
}

func TestLiechtenstein(t *testing.T) {
	const n = 200
	for _, profile := range []roads.Profile{roads.Car, roads.Bicycle, roads.Foot} {
		var reader format.Reader
		reader.Options.Profile = profile
		layer, err := reader.ReadRoads(t.Context(), testkit.Data(t, "roads/liechtenstein.osm.pbf"), nil)
		if err != nil {
			t.Fatal(err)
		}
		stops, r, fastest := make([]orb.Point, n), rand.New(rand.NewPCG(1, 1)), profile == roads.Car
		for k := range stops {
			near := layer.Lines[r.IntN(len(layer.Lines))].Points[0]
			stops[k] = orb.Point{near[0] + r.NormFloat64()/2000, near[1] + r.NormFloat64()/2000}
		}
		one, cells := prepare(t, backend.CPU, layer, stops, fastest)
		all, again := prepare(t, backend.MCPU, layer, stops, fastest)
		// Two stops alone are routed with hardly any hierarchy.
		_, pair := prepare(t, backend.CPU, layer, stops[:2], fastest)
		if !slices.Equal(cells, again) || pair[1] != cells[1] || pair[6] != cells[n*n+n] {
			t.Errorf("%s: the tables differ", profile)
		}
		cutOff, hub := 0, one.Hub()
		for k := range n {
			if one.Reason(k, hub) != "" {
				cutOff++
				continue
			}
			path, length, time := one.Path(k, hub)
			same, _, _ := all.Path(k, hub)
			drawn := 0.0
			for at := range path[1:] {
				drawn += 1000 * geo.WGS84.Distance(path[at], path[at+1])
			}
			// Each stretch between junctions is rounded to a millimetre.
			if length != cells[k*n+hub] || time != cells[n*n+k*n+hub] || !slices.Equal(path, same) || !(math.Abs(drawn-float64(length)) < 30) {
				t.Errorf("%s, stop %d: a path of %.0f mm, said to be %d; the table has %d", profile, k, drawn, length, cells[k*n+hub])
			}
		}
		if cutOff > n/20 {
			t.Errorf("%s: %d of %d stops are cut off", profile, cutOff, n)
		}
	}
}
