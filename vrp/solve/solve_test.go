package solve

import (
	"context"
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/paulmach/orb"

	"geotour/backend"
	"geotour/geo"
	"geotour/internal/testkit"
	"geotour/vrp/internal/say"
)

// square has its corners 3 and 4 apart on the plane.
func square() *Input {
	return &Input{Points: []orb.Point{{0, 0}, {3, 0}, {3, 4}, {0, 4}}, IDs: []string{"A", "B", "C", "D"}}
}

func withFlags(t *testing.T, flags string) (options Options) {
	t.Helper()
	if err := options.SetFlags(flags); err != nil {
		t.Fatal(err)
	}
	return options
}

func solved(t *testing.T, in *Input, flags string) *Result {
	t.Helper()
	result, err := Solve(t.Context(), in, withFlags(t, flags), nil)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func wantError(t *testing.T, err, kind error, text string) {
	t.Helper()
	if !errors.Is(err, kind) || !strings.Contains(err.Error(), text) {
		t.Errorf("got %v, want %q of the kind %v", err, text, kind)
	}
}

func TestTourOfASquare(t *testing.T) {
	testkit.EachBackend(t, func(t *testing.T, kind backend.Kind) {
		for _, way := range []string{"", "--dense"} {
			r := solved(t, square(), "--method savings --metric plane --depot B --backend "+string(kind)+" "+way)
			if r.Cost != 14 || r.Unit != geo.Unscaled || r.Backend != kind || r.Depot != 1 ||
				!slices.Equal(r.Routes[0].Stops, []int{0, 3, 2}) || !slices.Equal(r.Routes[0].Legs, []float64{3, 4, 3, 4}) {
				t.Errorf("got %+v", r)
			}
			ranOnCard := slices.ContainsFunc(r.Stages, func(s backend.Stage) bool { return s.Backend == backend.GPU })
			if ranOnCard != (kind == backend.GPU) {
				t.Errorf("the stages are %+v", r.Stages)
			}
		}
	})
}

func TestTinyInputs(t *testing.T) {
	for n, want := range []float64{0, 6, 12} {
		if r := solved(t, &Input{Points: square().Points[:n+1]}, "--metric plane"); r.Cost != want || len(r.Routes) != min(n, 1) {
			t.Errorf("%d stops: got %+v", n, r)
		}
	}
	_, err := Solve(t.Context(), &Input{}, Options{}, nil)
	wantError(t, err, ErrInput, "no stops")
}

func TestLimitsAreInTheUnitAndExact(t *testing.T) {
	in := &Input{Points: []orb.Point{{0, 0}, {926, 0}, {-927, 0}}}
	r := solved(t, in, "--metric plane --unit nm --max-length 1")
	if r.Cost != 1 || len(r.Unserved) != 1 || !strings.Contains(r.Unserved[0].Reason, "1.001 nm, is over the limit of 1 nm") {
		t.Errorf("got %+v", r)
	}
}

func TestDemands(t *testing.T) {
	with := func(demands ...string) *Input {
		in := square()
		in.Columns = []Column{{Name: "Demand", Text: demands}}
		return in
	}
	if r := solved(t, with("x", "0.1", "0.1", " 0.1"), "--metric plane --capacity 0.3"); len(r.Routes) != 1 || r.Routes[0].Load != 0.3 {
		t.Errorf("three tenths: got %+v", r.Routes)
	}
	r := solved(t, with("", "", "2", "1"), "--metric plane --capacity 1")
	if len(r.Unserved) != 1 || !strings.Contains(r.Unserved[0].Reason, "demand of 2") || !strings.Contains(r.Warnings[0], "demand of 0: 1") {
		t.Errorf("got %+v", r)
	}
	for demand, want := range map[string]string{"-1": "is negative", "many": "is not a number", "Inf": "add up"} {
		_, err := Solve(t.Context(), with("", "1", demand, "1"), Options{Capacity: 5}, nil)
		wantError(t, err, ErrInput, `row 3 (id "C")`)
		wantError(t, err, ErrInput, want)
	}
}

func TestStopsWithoutAPositionAreUnserved(t *testing.T) {
	in := square()
	in.Points[0], in.Missing = orb.Point{math.NaN(), 0}, []bool{true, false, false, false}
	r := solved(t, in, "--metric plane")
	if r.Depot != 1 || r.Cost != 12 || len(r.Unserved) != 1 || r.Unserved[0].Row != 0 || len(r.Warnings) != 1 {
		t.Errorf("got %+v", r)
	}
	_, err := Solve(t.Context(), in, Options{Depot: "A"}, nil)
	wantError(t, err, ErrInput, "has no position")
}

func TestBadOptionsAreNamed(t *testing.T) {
	for want, options := range map[string]Options{
		"option unit":         {Unit: "furlong"},
		"option threads":      {Threads: -1},
		"option max-length":   {MaxLength: math.NaN()},
		"option rounding":     {Rounding: geo.RoundNearest},
		"option demand-field": {DemandField: "weight"},
		`the id "Z"`:          {Depot: "Z"},
	} {
		_, err := Solve(t.Context(), square(), options, nil)
		wantError(t, err, ErrInput, want)
	}
}

func TestCancelBeforeAnyPlanIsAnError(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for _, dense := range []bool{false, true} {
		if _, err := Solve(ctx, square(), Options{Dense: dense}, nil); !errors.Is(err, context.Canceled) {
			t.Errorf("got %v", err)
		}
	}
}

func TestAutoLeavesAFailingGPUAndSaysSo(t *testing.T) {
	var warnings say.Warnings
	var last backend.Kind
	err := onBackend(t.Context(), backend.Auto, 0, effort{shared: 1e6}, &warnings, func(kind backend.Kind) error {
		if last = kind; kind == backend.GPU {
			return ErrGPU
		}
		return nil
	})
	if err != nil || last == backend.GPU || len(warnings) != 1 || !strings.Contains(warnings[0], "GPU") {
		t.Errorf("got %v on %s, with warnings %q", err, last, warnings)
	}
	if r := solved(t, square(), ""); r.Backend != backend.CPU || len(r.Warnings) > 0 {
		t.Errorf("four stops ran on %s, with warnings %q", r.Backend, r.Warnings)
	}
}

func TestDemandsRoundAsTheCapacityDoes(t *testing.T) {
	for capacity, demands := range map[string][]float64{"2": {0, 2.0 / 3, 2.0 / 3, 2.0 / 3}, "0.1234567": {0, 0.1234567, 0, 0}} {
		in := square()
		in.Columns = []Column{{Name: "demand", Numbers: demands}}
		if r := solved(t, in, "--metric plane --capacity "+capacity); len(r.Routes) != 1 || len(r.Unserved) > 0 {
			t.Errorf("capacity %s: got %+v", capacity, r)
		}
	}
}

func TestALengthLimitBelowOneStepIsRefused(t *testing.T) {
	_, err := Solve(t.Context(), square(), Options{MaxLength: 0.0009995, Unit: geo.Metres}, nil)
	wantError(t, err, ErrInput, "option max-length")
}

func TestStopsOnTheDepotShareVehicles(t *testing.T) {
	in := &Input{Points: append(make([]orb.Point, 8), orb.Point{3, 4})}
	if r := solved(t, in, "--metric plane --max-stops 4"); len(r.Routes) != 2 || r.Cost != 10 {
		t.Errorf("got %+v", r.Routes)
	}
}

func TestATimeLimitThatSavingsPassesIsReported(t *testing.T) {
	if r := solved(t, square(), "--seconds 1e-9"); len(r.Warnings) != 1 || !strings.Contains(r.Warnings[0], "time limit") {
		t.Errorf("got %q", r.Warnings)
	}
}
