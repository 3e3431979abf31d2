package lk_test

import (
	"cmp"
	"context"
	"math"
	"testing"

	"geotour/backend"
	"geotour/geo"
	"geotour/internal/app/format"
	"geotour/internal/testkit"
	"geotour/vrp"
	"geotour/vrp/internal/work"
	"geotour/vrp/savings"
	"geotour/vrp/search/internal/lk"
	"geotour/vrp/solve"
)

// length improves the savings tour with the default work.
func length(t *testing.T, costs geo.Costs) float64 {
	t.Helper()
	run, p := testkit.Start(backend.MCPU), &vrp.Problem{Costs: costs}
	defer run.Close()
	route, _, err := lk.ImprovePath(run, costs, 0, 0, testkit.Must(savings.Dense(run, p)).Routes[0], work.Budget{Seed: 1})
	if err := cmp.Or(err, vrp.Check(p, &vrp.Plan{Routes: []vrp.Route{route}})); err != nil {
		t.Fatal(err)
	}
	return float64(route.Length) / costs.Scale()
}

func TestTSPLIBOptima(t *testing.T) {
	for file, want := range map[string]float64{
		"burma14.tsp": 3323, "ulysses16.tsp": 6859, "gr17.tsp": 2085, "gr24.tsp": 1272, "bayg29.tsp": 1610,
		"bays29.tsp": 2020, "dantzig42.tsp": 699, "att48.tsp": 10628, "berlin52.tsp": 7542, "kroA100.tsp": 21282,
		"si175.tsp": 21407, "a280.tsp": 2579, "br17.atsp": 39, "ftv33.atsp": 1286, "ftv170.atsp": 2755,
	} {
		t.Run(file, func(t *testing.T) {
			in := testkit.Must(format.Read(context.Background(), testkit.Data(t, "tsplib/"+file), solve.Options{}))
			var costs geo.Costs = in.Table
			if in.Table == nil {
				costs = testkit.Must(geo.NewFormula(in.Points, geo.Plane, in.Stated.Rounding, nil))
			}
			if got := length(t, costs); got != want {
				t.Errorf("the tour is %g long, want %g", got, want)
			}
		})
	}
}

func TestGermanAirports(t *testing.T) {
	path := testkit.Data(t, "airports/world.csv.gz")
	metres := func(types ...string) float64 {
		where := []solve.Condition{{Column: "country", Values: []string{"DE"}}, {Column: "type", Values: types}}
		in := testkit.Must(format.Read(context.Background(), path, solve.Options{Where: where}))
		return length(t, testkit.Must(geo.NewFormula(in.Points, geo.WGS84, geo.RoundNone, nil)))
	}
	// The first two are proven optima; each leg is rounded to a millimetre.
	if got := metres("large_airport"); math.Abs(got-2_388_810.08) > 0.02 {
		t.Errorf("the 22 large airports take %.3f m", got)
	}
	if got := metres("large_airport", "medium_airport"); math.Abs(got-4_415_033.35) > 0.02 {
		t.Errorf("the 75 large and medium airports take %.3f m", got)
	}
	if got := metres("large_airport", "medium_airport", "small_airport"); got > 13_757_200 {
		t.Errorf("all 842 airports take %.3f m, more than a known tour", got)
	}
}
