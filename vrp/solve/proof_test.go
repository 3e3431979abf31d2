package solve

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"geotour/backend"
	"geotour/geo"
	"geotour/internal/testkit"
	"geotour/vrp/result"
)

func hasWarning(r *Result, words string) bool {
	return slices.ContainsFunc(r.Warnings, func(warning string) bool { return strings.Contains(warning, words) })
}

func TestSmallToursAreProvenUnasked(t *testing.T) {
	for _, ends := range []string{"", "--open", "--start 3 --open", "--end 4", "--start 3 --end 4", "--vehicles 1", "--fixed-cost 50 --cost-per-distance 2.5"} {
		for _, places := range []int{4, 5, 9, 30} {
			r, proven := solved(t, strewn(places), ends), solved(t, strewn(places), ends+" --method exact --iterations 1")
			if !r.Optimal || *r.LowerBound != r.Cost || *r.Gap != 0 || r.Guarantee() != "proven optimal" || !proven.Optimal || proven.Cost != r.Cost {
				t.Errorf("%d places %s: %v with %+v, and by the method exact %v", places, ends, r.Cost, r.Certificate, proven.Cost)
			}
		}
	}
	if r := solved(t, strewn(1), "--method exact"); !r.Optimal || *r.LowerBound != 0 {
		t.Errorf("the depot alone: %+v", r.Certificate)
	}
	for _, r := range []*Result{solved(t, strewn(smallTour+1), "--iterations 1"), solved(t, strewn(9), "--max-stops 3"), solved(t, strewn(9), "--method savings")} {
		if r.Certificate != (result.Certificate{}) || r.Guarantee() != "" {
			t.Errorf("got %+v unasked", r.Certificate)
		}
	}
}

func TestTheDirectWayIsItsOwnBound(t *testing.T) {
	for _, flags := range []string{"", "--method exact", "--method savings --bound", "--fixed-cost 50 --cost-per-distance 2.5"} {
		if r := solved(t, strewn(2), "--start 1 --end 2 "+flags); !r.Optimal || r.Cost == 0 || *r.LowerBound != r.Cost {
			t.Errorf("%s: the cost %v has the bound %v", flags, r.Cost, *r.LowerBound)
		}
	}
	apart := withTable(t, 2, func(int, int) float64 { return math.Inf(1) })
	if r := solved(t, apart, "--start 1 --end 2"); r.Certificate != (result.Certificate{}) || !hasWarning(r, "there is no route") {
		t.Errorf("without a way: %+v and %q", r.Certificate, r.Warnings)
	}
}

func TestBoundLeavesThePlanOfSavingsAlone(t *testing.T) {
	for _, places := range []int{40, 500} {
		in := strewn(places)
		r, best := solved(t, in, "--method savings --bound"), solved(t, in, "")
		if r.Cost != solved(t, in, "--method savings").Cost || r.Optimal || *r.LowerBound > best.Cost || *r.LowerBound < 0.98*best.Cost ||
			math.Abs(*r.LowerBound*(1+*r.Gap/100)-r.Cost) > 1e-6 {
			t.Errorf("%d places: %v with the bound %v and the gap %v; the search gives %v", places, r.Cost, *r.LowerBound, *r.Gap, best.Cost)
		}
	}
}

func TestOneCertificateOnEveryBackend(t *testing.T) {
	for flags, places := range map[string]int{"--method exact": 70, "--bound --iterations 100": 1500} {
		c, err := Compare(t.Context(), strewn(places), withFlags(t, flags), nil)
		if err != nil || !c.Equal || !c.EqualWork || c.Runs[0].LowerBound == nil || len(c.Runs) != 2+min(len(Devices().GPUs), 1) {
			t.Errorf("%s: got %+v and %v", flags, c, err)
		}
	}
}

func TestExactEndsEarlyWithoutAProof(t *testing.T) {
	in := strewn(400)
	if r := solved(t, in, "--method exact --iterations 500 --gap 2 --backend cpu"); r.Optimal || *r.Gap > 2 || len(r.Warnings) > 0 {
		t.Errorf("a gap of 2%%: %v and %q", *r.Gap, r.Warnings)
	}
	if r := solved(t, in, "--method exact --iterations 500 --max-memory 0.00001"); r.Optimal || !hasWarning(r, "memory limit") {
		t.Errorf("10 kB: %v and %q", *r.Gap, r.Warnings)
	}
	if r := solved(t, in, "--method exact --seconds 0.2"); r.Optimal {
		t.Error("0.2 s give a proof")
	}
	if r := solved(t, strewn(1025), "--method exact --iterations 1"); r.Optimal || r.LowerBound == nil || !hasWarning(r, "1024 places at most") {
		t.Errorf("1025 places: %q", r.Warnings)
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	r, err := Solve(ctx, in, withFlags(t, "--method exact --iterations 500"), func(p backend.Progress) {
		if p.Stage == "branch and bound" {
			cancel()
		}
	})
	if err != nil || !r.Cancelled || r.Optimal || *r.LowerBound >= r.Cost {
		t.Errorf("after a cancel: %+v, %v", r, err)
	}
}

func withTable(t *testing.T, places int, cost func(from, to int) float64) *Input {
	t.Helper()
	cells := make([]float64, places*places)
	for at := range cells {
		cells[at] = cost(at/places, at%places)
	}
	table, err := geo.NewTable(context.Background(), places, cells)
	if err != nil {
		t.Fatal(err)
	}
	return &Input{Table: table}
}

func TestEveryMethodFindsTheTourThatGapsHide(t *testing.T) {
	const places = 25
	for seed := range uint64(10) {
		dice := rand.New(rand.NewPCG(seed, 1))
		turn := dice.Perm(places)
		in := withTable(t, places+1, func(from, to int) float64 {
			if max(from, to) < places && (turn[to] == (turn[from]+1)%places || dice.IntN(12) == 0) {
				return float64(1 + dice.IntN(100))
			}
			return math.Inf(1) // the last place is an island
		})
		for _, ends := range []string{"", "--start 1 --open"} {
			if r := solved(t, in, ends+" --method exact"); !r.Optimal || len(r.Routes) != 1 || len(r.Unserved) != 1 || r.Unserved[0].Row != places {
				t.Errorf("seed %d %s: %+v", seed, ends, r)
			}
		}
		for _, options := range []string{"--bound", "--method savings", "--method genetic --iterations 2", "--vehicles 1", "--start 1 --open"} {
			if r := solved(t, in, options); len(r.Routes) != 1 || len(r.Unserved) != 1 {
				t.Errorf("seed %d %s: %d routes, and unserved are %v", seed, options, len(r.Routes), r.Unserved)
			}
		}
	}
}

func TestProofsHoldOnRoadsAndRoundAreas(t *testing.T) {
	testkit.Check(t, 60, func(rt *rapid.T) {
		in, options := drawTravel(rt)
		options.Method, options.Bound = Savings, true
		rough, errRough := Solve(t.Context(), in, options, nil)
		options.Method = Exact
		best, errBest := Solve(t.Context(), in, options, nil)
		if errRough != nil || errBest != nil {
			rt.Fatal(errRough, errBest)
		}
		if !best.Optimal || *best.LowerBound != best.Cost || *rough.LowerBound > best.Cost || rough.Cost < best.Cost {
			rt.Fatalf("savings gives %v, %s; exact gives %v, %s", rough.Cost, rough.Guarantee(), best.Cost, best.Guarantee())
		}
	})
}

func TestExactSaysThatThereIsNoTour(t *testing.T) {
	star := withTable(t, 5, func(from, to int) float64 { return []float64{1, math.Inf(1)}[min(from, to, 1)] })
	if r := solved(t, star, "--method exact"); r.Certificate != (result.Certificate{}) || !hasWarning(r, "allow no tour") {
		t.Errorf("got %+v and %q", r.Certificate, r.Warnings)
	}
}

func TestProofsRefuseByName(t *testing.T) {
	in := strewn(6)
	in.Columns = []Column{{Name: "until", Numbers: []float64{900, 480, 480, 480, 480, 480}}}
	for flags, words := range map[string]string{
		"--vehicles 2":                         "several vehicles",
		"--depot 1,2":                          "several vehicles (vehicles, fleet, depot)",
		"--capacity 3 --max-stops 2":           "a capacity (capacity, capacities), a limit on stops",
		"--max-length 900":                     "a limit on length",
		"--speed 300 --window-end-field until": "time windows",
		"--speed 300 --max-duration 5h":        "a longest duration",
		"--speed 300 --shift 08:00-17:00":      "shifts",
		"--gap -1":                             "option gap: -1 is below 0",
	} {
		for _, proof := range []string{" --method exact", " --bound"} {
			_, err := Solve(t.Context(), in, withFlags(t, flags+proof), nil)
			wantError(t, err, ErrInput, words)
		}
	}
	if r := solved(t, in, "--gap 1"); !hasWarning(r, "option gap is ignored") {
		t.Errorf("got %q", r.Warnings)
	}
}
