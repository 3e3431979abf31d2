package geo

import (
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/paulmach/orb"

	"geotour/internal/fault"
)

func TestRoundings(t *testing.T) {
	points := []orb.Point{{0, 0}, {7, 3}, {30, 10}} // √58 = 7.615773…; √1000 = 10 √10
	for rounding, want := range map[Rounding][]Cost{
		RoundNone:        {0, 7615773, 31622777},
		RoundNearest:     {0, 8, 32},
		RoundDimacs:      {0, 76, 316},
		RoundThousandths: {0, 7616, 31623},
		RoundUp:          {0, 8, 32},
		RoundATT:         {0, 3, 10},
	} {
		f, err := NewFormula(points, Plane, rounding, nil)
		if err != nil {
			t.Fatal(err)
		}
		got := make([]Cost, 3)
		if f.Row(0, 0, got); !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", rounding, got, want)
		}
	}
}

func TestWidePlanesCountInCoarserSteps(t *testing.T) {
	points := []orb.Point{{-2e7, 0}, {2e7, 0}}
	f, err := NewFormula(points, Plane, RoundNone, nil)
	if err != nil || f.Scale() != 1e4 || f.Cost(0, 1) != 4e11 {
		t.Errorf("got %+v, %v", f, err)
	}
	if _, err := NewFormula([]orb.Point{{0, 0}, {0, 1e13}}, Plane, RoundNearest, nil); !errors.Is(err, fault.ErrInput) {
		t.Errorf("got %v, want a refusal", err)
	}
}

func TestTableKeepsDirectionFractionsAndGaps(t *testing.T) {
	table, err := NewTable(t.Context(), 3, []float64{9999, 0.25, math.NaN(), 0.25, -1, 2, math.Inf(1), 3, 0})
	if err != nil {
		t.Fatal(err)
	}
	want := []Cost{0, 250000, Unreachable, 250000, 0, 2e6, Unreachable, 3e6, 0}
	if !slices.Equal(table.Cells(), want) || table.Symmetric() {
		t.Errorf("got %+v", table)
	}
	if part := table.Select([]int{1, 0}); !part.Symmetric() || part.Cost(0, 1) != 250000 {
		t.Errorf("got %+v", part)
	}
}

func TestTableRefusesBadValues(t *testing.T) {
	for _, lengths := range [][]float64{{0, 1, 1}, {0, -1, 1, 0}, {0, math.Inf(-1), 1, 0}, {0, 1e13, 1, 0}, {0, 999999999999, 0.4, 0}} {
		if _, err := NewTable(t.Context(), 2, lengths); !errors.Is(err, fault.ErrInput) {
			t.Errorf("%v: got %v, want a refusal", lengths, err)
		}
	}
}
