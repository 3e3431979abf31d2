package solve

import (
	"context"
	"errors"
	"strings"
	"testing"

	"geotour/backend"
	"geotour/vrp/internal/say"
)

func TestGeneticGivesOnePlanOnEveryBackend(t *testing.T) {
	in := strewn(80)
	for _, flags := range []string{"", "--max-stops 12 --populations 3 --exchange 2", "--max-length 2500 --capacity 20"} {
		savings := solved(t, in, flags+" --method savings")
		c, err := Compare(t.Context(), in, withFlags(t, flags+" --method genetic --iterations 4 --population 20 --seed 3"), nil)
		if err != nil {
			t.Fatal(err)
		}
		if !c.Equal || !c.EqualWork || len(c.Runs) != 2+min(len(Devices().GPUs), 1) {
			t.Errorf("%s: got %+v", flags, c)
		}
		if r := c.Runs[0]; r.Cost >= savings.Cost || r.Method != Genetic || r.Iterations != 4 || r.Seed != 3 {
			t.Errorf("%s: %v after %d generations with seed %d; savings gives %v", flags, r.Cost, r.Iterations, r.Seed, savings.Cost)
		}
	}
}

func TestGeneticStops(t *testing.T) {
	in, common := strewn(60), "--method genetic --max-stops 7 --population 20 "
	long := solved(t, in, common+"--iterations 15")
	if r := solved(t, in, common+"--iterations 1000 --target-cost "+say.Number(long.Cost)); r.Cost != long.Cost || r.Iterations > 15 {
		t.Errorf("with the target %v: %v after %d generations", long.Cost, r.Cost, r.Iterations)
	}
	if r := solved(t, in, common+"--stall 2"); r.Iterations < 2 || r.Iterations > 50 {
		t.Errorf("a stall of 2 took %d generations", r.Iterations)
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	r, err := Solve(ctx, in, withFlags(t, common+"--seconds 600"), func(p backend.Progress) {
		if p.Cost > 0 {
			cancel()
		}
	})
	if err != nil || !r.Cancelled || len(r.Routes) < 9 {
		t.Errorf("after a cancel: %+v, %v", r, err)
	}
}

func TestGeneticWithAFewStops(t *testing.T) {
	for places := 1; places <= 6; places++ {
		for _, limit := range []string{"", "--max-stops 2", "--max-length 600"} {
			got, want := solved(t, strewn(places), "--method genetic "+limit), solved(t, strewn(places), limit)
			if got.Cost != want.Cost || len(got.Unserved) != len(want.Unserved) {
				t.Errorf("%d places %s: %v, and the search %v", places, limit, got.Cost, want.Cost)
			}
		}
	}
}

func TestGeneticRefusesByName(t *testing.T) {
	in := strewn(6)
	in.Columns = []Column{
		{Name: "kg", Numbers: []float64{0, 1, 1, 1, 1, 1}}, {Name: "seats", Numbers: []float64{0, 1, 1, 1, 1, 1}},
		{Name: "until", Numbers: []float64{900, 480, 480, 480, 480, 480}},
	}
	for flags, words := range map[string]string{
		"--vehicles 2 --max-stops 3":           "does not know a number of vehicles (vehicles, fleet). Use",
		"--depot 1,2":                          "does not know several depots (depot). Use",
		"--start 1 --end 2":                    "does not know open routes (open, start, end). Use",
		"--open":                               "open routes",
		"--capacities kg=3,seats=2":            "several kinds of load",
		"--speed 300 --window-end-field until": "time windows",
		"--speed 300 --max-duration 5h":        "a longest duration",
		"--speed 300 --shift 08:00-17:00":      "shifts",
		"--max-stops 3 --fixed-cost 5":         "prices",
		"--vehicles 2 --balance":               "(vehicles, fleet), balancing",
		"--elite 0.7 --mutants 0.3":            "leave no room for children",
		"--inheritance 70":                     "option inheritance: 70 is not a share",
	} {
		_, err := Solve(t.Context(), in, withFlags(t, "--method genetic "+flags), nil)
		if !errors.Is(err, ErrInput) || !strings.Contains(err.Error(), words) {
			t.Errorf("%s: got %v, want %q", flags, err, words)
		}
	}
	if _, err := Solve(t.Context(), strewn(10_002), Options{Method: Genetic}, nil); !errors.Is(err, ErrTooLarge) {
		t.Errorf("10,001 stops: got %v", err)
	}
	if r := solved(t, in, "--population 20"); len(r.Warnings) != 1 || !strings.Contains(r.Warnings[0], "population is ignored") {
		t.Errorf("the search warns %q", r.Warnings)
	}
}
