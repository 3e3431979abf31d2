package airspace_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/paulmach/orb"
	"pgregory.net/rapid"

	"geotour/backend"
	"geotour/geo"
	"geotour/internal/testkit"
)

// triangles scatters so many over a square, with sides of up to side.
func triangles(r *rand.Rand, count int, centre orb.Point, size, side float64) (areas []orb.MultiPolygon) {
	for range count {
		x, y, leg := centre[0]+size*(2*r.Float64()-1), centre[1]+size*(2*r.Float64()-1), side*r.Float64()
		areas = append(areas, areasOf(ring(x, y, x+leg, y, x, y+leg))...)
	}
	return areas
}

func TestPairByPairGivesTheCostsOfTheWholeGraph(t *testing.T) {
	run := testkit.StartFor(t, backend.MCPU)
	testkit.Check(t, 60, func(t *rapid.T) {
		metric := rapid.SampledFrom([]geo.Metric{geo.WGS84, geo.Sphere, geo.Plane}).Draw(t, "metric")
		const size = 0.5 // so that gaps of a few metres, which either may close, are rare
		centre := globe.Draw(t, "centre")
		s := drawScene(t, metric, centre, size, 2)
		r := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "triangles"), 0))
		s.areas = append(s.areas, triangles(r, r.IntN(60), centre, size, size/3)...)
		s.clearance = rapid.SampledFrom([]float64{0, metric.Distance(centre, orb.Point{centre[0], centre[1] + size/200})}).Draw(t, "clearance")
		s.byPairs = new(false)
		whole := s.solve(run).table
		s.byPairs = new(true)
		if !s.solve(run).space.IsByPairs() {
			t.Fatal("a pair was given up")
		}
		const rounding = 20 // steps, over all legs of a way
		for cell, want := range whole.Cells() {
			if got := s.table.Cells()[cell]; max(got-want, want-got) > rounding {
				t.Fatalf("cell %d is %d, and %d in the whole graph", cell, got, want)
			}
		}
		s.length(t, 0, 1)
	})
}

func TestAWayPairByPairGoesRoundAnAreaWithAHole(t *testing.T) {
	for _, hole := range []orb.Ring{box(-9, -9, 9, 9), box(-9, -1, -8, 1), box(8, -1, 9, 1)} {
		s := &scene{metric: geo.Plane, areas: []orb.MultiPolygon{{{box(-10, -10, 10, 10), hole}}}, places: []orb.Point{{-34, 0}, {34, 0}}, byPairs: new(true)}
		const want = 26 + 20 + 26 // to a corner 24 ahead and 10 aside, along the edge, and on
		if got := s.solve(testkit.StartFor(t, backend.CPU)).length(t, 0, 1); !(math.Abs(got-want) < 1e-3) {
			t.Errorf("with the hole %v, the way is %g long", hole, got)
		}
	}
}

func TestFewPlacesAmongManyAreasGoPairByPairOnEveryBackend(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 0))
	s := &scene{areas: triangles(r, 600, orb.Point{10, 50}, 1, 0.05)}
	for range 15 {
		s.places = append(s.places, orb.Point{9 + 2*r.Float64(), 49 + 2*r.Float64()})
	}
	want := s.solve(testkit.StartFor(t, backend.CPU)).table.Cells()
	if !s.space.IsByPairs() {
		t.Fatal("the whole graph was built")
	}
	if got := s.solve(testkit.StartFor(t, backend.MCPU)).table.Cells(); !slices.Equal(got, want) {
		t.Error("the costs differ on mcpu")
	}
	if length := s.length(t, 3, 2); math.IsInf(length, 1) || length <= geo.WGS84.Distance(s.places[3], s.places[2]) {
		t.Errorf("the detour is %g m long", length)
	}
}
