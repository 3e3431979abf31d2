package exact_test

import (
	"math"
	"testing"

	"geotour/internal/app/format"
	"geotour/internal/testkit"
	"geotour/vrp/solve"
)

func solved(t *testing.T, file, flags string) *solve.Result {
	t.Helper()
	var options solve.Options
	if err := options.SetFlags(flags); err != nil {
		t.Fatal(err)
	}
	in, err := format.Read(t.Context(), testkit.Data(t, file), options)
	if err != nil {
		t.Fatal(err)
	}
	result, err := solve.Solve(t.Context(), in, options, nil)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// One kick leaves some of the tours for the branching to mend.
func TestTSPLIBOptimaAreProven(t *testing.T) {
	for file, want := range map[string]float64{
		"burma14.tsp": 3323, "ulysses16.tsp": 6859, "gr17.tsp": 2085, "gr24.tsp": 1272, "bayg29.tsp": 1610, "bays29.tsp": 2020,
		"dantzig42.tsp": 699, "att48.tsp": 10628, "berlin52.tsp": 7542, "kroA100.tsp": 21282, "br17.atsp": 39, "ftv33.atsp": 1286,
	} {
		if testing.Short() && want > 20_000 {
			continue
		}
		if r := solved(t, "tsplib/"+file, "--method exact --iterations 1 --backend cpu"); r.Cost != want || !r.Optimal {
			t.Errorf("%s: %g, %s; want %g", file, r.Cost, r.Guarantee(), want)
		}
	}
}

func TestBoundsAreJustBelowKnownOptima(t *testing.T) {
	for file, optimum := range map[string]float64{
		"si175.tsp": 21407, "a280.tsp": 2579, "pcb442.tsp": 50778, "att532.tsp": 27686, "gr666.tsp": 294358, "pr2392.tsp": 378032, "ftv170.atsp": 2755,
	} {
		if testing.Short() && file != "a280.tsp" {
			continue
		}
		if r := solved(t, "tsplib/"+file, "--method savings --bound --backend cpu"); *r.LowerBound > optimum || *r.LowerBound < 0.984*optimum {
			t.Errorf("%s: the bound is %g, and the optimum %g", file, *r.LowerBound, optimum)
		}
	}
}

func TestGermanAirports(t *testing.T) {
	const file, germany = "airports/world.csv.gz", "--unit m --where country=DE --where type=large_airport"
	for types, want := range map[string]float64{"": 2_388_810.08, ",medium_airport": 4_415_033.35} {
		if testing.Short() && types == "" {
			continue
		}
		// Each leg is rounded to a millimetre.
		if r := solved(t, file, germany+types); math.Abs(r.Cost-want) > 0.02 || !r.Optimal {
			t.Errorf("got %.3f m, %s; want %.2f m", r.Cost, r.Guarantee(), want)
		}
	}
	if testing.Short() {
		return
	}
	const known = 13_757_200
	if r := solved(t, file, germany+",medium_airport,small_airport --bound"); *r.LowerBound > known || *r.Gap > 1.5 || r.Optimal {
		t.Errorf("all 842 airports take %.3f m, %s", r.Cost, r.Guarantee())
	}
}
