package genetic_test

import (
	"testing"

	"geotour/internal/app/format"
	"geotour/internal/testkit"
	"geotour/vrp/solve"
)

func TestPublishedOptima(t *testing.T) {
	for file, want := range map[string]float64{
		"tsplib/berlin52.tsp": 7542, "tsplib/kroA100.tsp": 21282, "tsplib/gr24.tsp": 1272, "tsplib/ftv33.atsp": 1286,
		"cvrplib/A-n32-k5.vrp": 784, "cvrplib/X-n101-k25.vrp": 27591 * 1.015,
	} {
		if testing.Short() && want > 10_000 {
			continue
		}
		t.Run(file, func(t *testing.T) {
			in, err := format.Read(t.Context(), testkit.Data(t, file), solve.Options{})
			if err != nil {
				t.Fatal(err)
			}
			result, err := solve.Solve(t.Context(), in, solve.Options{Method: solve.Genetic, Breeding: solve.Breeding{TargetCost: &want}}, nil)
			if err != nil {
				t.Fatal(err)
			}
			if result.Cost > want {
				t.Errorf("%v after %d generations, want %v", result.Cost, result.Iterations, want)
			}
		})
	}
}
