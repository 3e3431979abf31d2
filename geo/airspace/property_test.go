package airspace_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/paulmach/orb"
	"github.com/twpayne/go-geos"
	"pgregory.net/rapid"

	"geotour/backend"
	"geotour/geo"
	"geotour/internal/geodesy"
	"geotour/internal/testkit"
)

// drawScene scatters polygons, many of them invalid, and places over a square. Half the scenes are
// boxes and places on a grid, where much touches and lines up.
func drawScene(t *rapid.T, metric geo.Metric, centre orb.Point, size float64, polygons int) *scene {
	r := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
	near := func(p orb.Point, reach float64) orb.Point {
		return orb.Point{p[0] + reach*(2*r.Float64()-1), p[1] + reach*(2*r.Float64()-1)}
	}
	s := &scene{metric: metric}
	if rapid.Bool().Draw(t, "on a grid") {
		at := func(x, y int) orb.Point {
			return orb.Point{centre[0] + float64(x)*size/4, centre[1] + float64(y)*size/4}
		}
		for range 1 + r.IntN(2*polygons) {
			x, y := r.IntN(6)-4, r.IntN(6)-4
			s.areas = append(s.areas, orb.MultiPolygon{orb.Bound{Min: at(x, y), Max: at(x+1+r.IntN(2), y+1+r.IntN(2))}.ToPolygon()})
		}
		for range 6 {
			s.places = append(s.places, at(r.IntN(9)-4, r.IntN(9)-4))
		}
		return s
	}
	for range 1 + r.IntN(polygons) {
		var outline orb.Ring
		for middle := near(centre, 0.6*size); len(outline) < 3+r.IntN(5); {
			outline = append(outline, near(middle, 0.4*size))
		}
		// Repaired here, as the referee and the twin know one of the two methods only.
		s.areas = append(s.areas, testkit.Must(fromGEOS(toGEOS(orb.Polygon{append(outline, outline[0])}).MakeValid())))
	}
	for range 6 {
		s.places = append(s.places, near(centre, size))
	}
	return s
}

// plainLengths joins all places and turning points that GEOS lets see each other, then runs Floyd's algorithm.
func (s *scene) plainLengths(turns []orb.Point) [][]float64 {
	points := append(slices.Clone(s.places), turns...)
	lengths := make([][]float64, len(points))
	for i, p := range points {
		lengths[i] = make([]float64, len(points))
		for j, q := range points[:i] {
			lengths[i][j] = s.metric.Distance(p, q)
			if s.referee.meets(s.fineLine(p, q)) {
				lengths[i][j] = math.Inf(1)
			}
			lengths[j][i] = lengths[i][j]
		}
	}
	for via := range points {
		for i := range points {
			for j := range points {
				lengths[i][j] = min(lengths[i][j], lengths[i][via]+lengths[via][j])
			}
		}
	}
	return lengths
}

// fineLine has a vertex every 2 km on the Earth.
func (s *scene) fineLine(p, q orb.Point) orb.MultiLineString {
	points := []orb.Point{p}
	if s.metric != geo.Plane {
		follow, pieces := geodesy.Metric(s.metric).Follow(p, q), math.Ceil(s.metric.Distance(p, q)/2000)
		for k := 1.0; k < pieces; k++ {
			points = append(points, follow(k/pieces))
		}
	}
	return s.metric.Line(append(points, q))
}

func (s *scene) compare(t *rapid.T, want [][]float64, within float64) {
	for i := range s.places {
		for j := range i {
			if got := s.length(t, i, j); got != want[i][j] && !(math.Abs(got-want[i][j]) <= within) {
				t.Fatalf("%d to %d is %.6f long, and %.6f the plain way", i, j, got, want[i][j])
			}
		}
	}
}

func TestPlanarDetoursEqualThePlainOnes(t *testing.T) {
	run := testkit.StartFor(t, backend.MCPU)
	testkit.Check(t, 60, func(t *rapid.T) {
		s := drawScene(t, geo.Plane, orb.Point{30, -7}, 10, 6).solve(run)
		var turns []orb.Point
		for _, area := range s.areas {
			for _, polygon := range testkit.Must(fromGEOS(toGEOS(area).BufferWithStyle(1e-7, 1, geos.BufCapStyleRound, geos.BufJoinStyleMitre, 5))) {
				turns = append(turns, slices.Concat(polygon...)...)
			}
		}
		s.compare(t, s.plainLengths(turns), 1e-5)
	})
}

var globe = rapid.SampledFrom([]orb.Point{{10, 45}, {180, -30}, {-179.875, 0}, {-60, 84}})

func TestDetoursOnEarthEqualThePlainOnes(t *testing.T) {
	run := testkit.StartFor(t, backend.MCPU)
	testkit.Check(t, 25, func(t *rapid.T) {
		metric := rapid.SampledFrom([]geo.Metric{geo.WGS84, geo.Sphere}).Draw(t, "metric")
		s := drawScene(t, metric, globe.Draw(t, "centre"), 0.5, 4).solve(run)
		s.compare(t, s.plainLengths(s.space.Corners()), 25)
	})
}

// A geodesic of thousands of kilometres runs kilometres from its great circle.
func TestLongGeodesicsAreBlockedWhereTheyRun(t *testing.T) {
	run := testkit.StartFor(t, backend.CPU)
	testkit.Check(t, 100, func(t *rapid.T) {
		r := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		from := orb.Point{360*r.Float64() - 180, 140*r.Float64() - 70}
		spread := rapid.SampledFrom([]float64{1, 10, 170}).Draw(t, "from the antipode")
		to := orb.Point{math.Remainder(from[0]+180+spread*r.Float64(), 360), -from[1] * (1 - spread/100*r.Float64())}
		on := geodesy.WGS84.Follow(from, to)(0.05 + 0.9*r.Float64())
		const side = 0.002
		west, south := on[0]-side*(4*r.Float64()-1.5), on[1]-side*(4*r.Float64()-1.5)
		s := (&scene{areas: areasOf(box(west, south, west+side, south+side)), places: []orb.Point{from, to}}).solve(run)
		if detour := s.length(t, 0, 1) - geo.WGS84.Distance(from, to); !(math.Abs(detour) < 1) {
			t.Fatalf("a speck makes a detour of %g m", detour)
		}
	})
}

func TestPruningLosesNoWay(t *testing.T) {
	run := testkit.StartFor(t, backend.MCPU)
	testkit.Check(t, 30, func(t *rapid.T) {
		s := drawScene(t, geo.WGS84, globe.Draw(t, "centre"), rapid.SampledFrom([]float64{0.01, 1, 4}).Draw(t, "size"), 3)
		s.places[0], s.places[1] = orb.Point{s.places[0][0] - 50, 20}, orb.Point{s.places[1][0] + 70, -40}
		s.clearance = rapid.SampledFrom([]float64{0, 100, 3e3}).Draw(t, "clearance")
		s.solve(run)
		s.space.Unprune()
		unpruned := testkit.Must(s.space.Table(run))
		for at, want := range unpruned.Cells() {
			if got := s.table.Cells()[at]; got < want || got > want+500 {
				t.Fatalf("cell %d is %d, and %d with all links", at, got, want)
			}
		}
	})
}

func TestPathsKeepTheClearance(t *testing.T) {
	run := testkit.StartFor(t, backend.MCPU)
	testkit.Check(t, 20, func(t *rapid.T) {
		s := drawScene(t, geo.WGS84, globe.Draw(t, "centre"), 1, 3)
		s.clearance = rapid.SampledFrom([]float64{2e3, 30e3, 500e3}).Draw(t, "clearance")
		for k := range 2 {
			s.places[k] = orb.Point{s.areas[0].Bound().Center()[0] + float64(140*k-70), s.areas[0].Bound().Center()[1] * 0.8}
		}
		var outline []orb.Point
		for _, ring := range slices.Concat(slices.Concat(s.areas...)...) {
			for k := range ring[1:] {
				for share := range 20 {
					outline = append(outline, geodesy.Plane.Follow(ring[k], ring[k+1])(float64(share)/20))
				}
			}
		}
		sites, distances := geodesy.NewSites(outline, geodesy.WGS84, nil), make([]float64, len(outline))
		s.solve(run)
		for to := 1; to < len(s.places); to++ {
			if area, _ := s.space.Inside(to); math.IsInf(s.length(t, 0, to), 1) && area < 0 && to == 1 {
				t.Fatalf("there is no way round")
			}
			for _, site := range geodesy.NewSites(s.space.Path(0, to), geodesy.WGS84, nil).All() {
				if sites.Row(&site, 0, 1, distances); slices.Min(distances) < s.clearance {
					t.Fatalf("the way to %d comes within %g m", to, slices.Min(distances))
				}
			}
		}
	})
}

func TestRowsAndBackendsAgree(t *testing.T) {
	one, all := testkit.StartFor(t, backend.CPU), testkit.StartFor(t, backend.MCPU)
	testkit.Check(t, 20, func(t *rapid.T) {
		s := drawScene(t, geo.WGS84, globe.Draw(t, "centre"), 2, 8)
		want := s.solve(one).table
		some := rapid.SliceOfN(rapid.Int32Range(0, 5), 0, 7)
		sources, targets := some.Draw(t, "sources"), some.Draw(t, "targets")
		rows := make([]geo.Cost, len(sources)*len(targets))
		testkit.Must(0, s.solve(all).space.Rows(all, sources, targets, rows))
		for at, got := range rows {
			if got != want.Cost(int(sources[at/len(targets)]), int(targets[at%len(targets)])) {
				t.Fatalf("cell %d of the rows differs", at)
			}
		}
		if !slices.Equal(want.Cells(), s.table.Cells()) {
			t.Fatalf("the tables differ")
		}
	})
}
