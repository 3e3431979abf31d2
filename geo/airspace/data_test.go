package airspace_test

import (
	"math"
	"testing"

	"github.com/paulmach/orb"

	"geotour/backend"
	"geotour/geo"
	"geotour/internal/app/format"
	"geotour/internal/testkit"
	"geotour/vrp/solve"
)

func sceneOf(t *testing.T, file string) *scene {
	areas, _, err := format.ReadAreas(t.Context(), testkit.Data(t, file), geo.WGS84)
	return &scene{areas: testkit.Must(areas, err)}
}

func contiguousUS(t *testing.T) *scene {
	s := sceneOf(t, "areas/us-special-use-airspace.geojson.gz")
	where := []solve.Condition{{Column: "country", Values: []string{"US"}}, {Column: "type", Values: []string{"large_airport", "medium_airport"}}}
	for _, p := range testkit.Must(format.Read(t.Context(), testkit.Data(t, "airports/world.csv.gz"), solve.Options{Where: where})).Points {
		if (orb.Bound{Min: orb.Point{-125, 24}, Max: orb.Point{-66, 50}}).Contains(p) {
			s.places = append(s.places, p)
		}
	}
	return s
}

func TestNoLegEntersTheAirspaceOfTheUS(t *testing.T) {
	s := contiguousUS(t).solve(testkit.StartFor(t, backend.MCPU))
	n, detours := len(s.places), 0
	for from, p := range s.places {
		if area, near := s.space.Inside(from); (area >= 0 && !near) != s.referee.meets(p) {
			t.Errorf("GEOS does not agree that %v is in area %d", p, area)
		}
		to := (from*37 + 11) % n
		if length := s.length(t, from, to); !math.IsInf(length, 1) && length > geo.WGS84.Distance(p, s.places[to])+1 {
			detours++
		}
	}
	if len(s.areas) != 1231 || detours < n/2 {
		t.Errorf("%d areas make %d detours of %d legs", len(s.areas), detours, n)
	}
}

func TestShipsGoRoundTheContinents(t *testing.T) {
	s := sceneOf(t, "areas/ne_110m_admin_0_countries.geojson")
	s.places = []orb.Point{{3, 54}, {142, 34}, {-75, 12}, {-80, 6}, {50.5, 42}, {-175, -77}, {0, 90}}
	const northSea, japan, caribbean, panamaGulf, caspian, rossSea, pole = 0, 1, 2, 3, 4, 5, 6
	s.solve(testkit.StartFor(t, backend.MCPU))
	for _, c := range []struct {
		from, to    int
		least, most float64 // km
	}{
		{northSea, japan, 11_000, 13_500}, // through the Bering Strait
		{caribbean, panamaGulf, 17_000, 21_000},
		{pole, rossSea, 18_500, 19_000},
		{northSea, caspian, math.Inf(1), math.Inf(1)},
	} {
		if km := s.length(t, c.from, c.to) / 1000; km < c.least || km > c.most {
			t.Errorf("%d to %d is %g km", c.from, c.to, km)
		}
	}
}
