package solve_test

import (
	"errors"
	"math"
	"strings"
	"testing"

	"github.com/paulmach/orb"

	"geotour/backend"
	"geotour/geo"
	"geotour/geo/matrix"
	"geotour/internal/testkit"
	"geotour/vrp/solve"
)

// onALine returns places on the x axis, so that distances are differences.
func onALine(xs ...float64) *solve.Input {
	in := &solve.Input{}
	for _, x := range xs {
		in.Points = append(in.Points, orb.Point{x, 0})
	}
	return in
}

func planarMatrix(t *testing.T, origins, targets *solve.Input, flags string) *solve.Matrix {
	t.Helper()
	options := solve.Options{Metric: geo.Plane}
	if err := options.SetFlags(flags); err != nil {
		t.Fatal(err)
	}
	m, err := solve.NewMatrix(origins, targets, options)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestFillMatrixGivesAnyBlockInBothOrders(t *testing.T) {
	testkit.EachBackend(t, func(t *testing.T, kind backend.Kind) {
		m := planarMatrix(t, onALine(0, 1, 3), onALine(10, 20), "--backend "+string(kind))
		for columnMajor, want := range map[bool][5]float32{false: {9, 19, 7, 17, -1}, true: {9, 7, 19, 17, -1}} {
			got := [5]float32{4: -1}
			run, err := solve.FillMatrix(t.Context(), m, matrix.Block{First: 1, Rows: 2, ColumnMajor: columnMajor}, got[:], nil)
			if err != nil || got != want || run.Backend != kind {
				t.Errorf("got %v, %+v, %v; want %v", got, run, err, want)
			}
		}
	})
}

func TestFillMatrixRefusesWhatIsNoArray(t *testing.T) {
	for want, c := range map[string]struct {
		flags string
		block matrix.Block
	}{
		"list of pairs": {"--nearest 1", matrix.Block{Rows: 1}},
		"summary":       {"--form summary", matrix.Block{Rows: 1}},
		"not within":    {"", matrix.Block{First: 3, Rows: 1}},
		"do not fit":    {"", matrix.Block{Rows: 2}},
	} {
		_, err := solve.FillMatrix(t.Context(), planarMatrix(t, onALine(0, 1, 3), nil, c.flags), c.block, make([]float64, 3), nil)
		if !errors.Is(err, solve.ErrInput) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestEachKeepsTheColumnsOfASquareMatrixInAnyBatches(t *testing.T) {
	const none = -1
	want := [3][3]float64{{none, 1, none}, {1, none, none}, {none, 2, none}}
	for _, cells := range []int{1, 6, 100} {
		var got [3][3]float64
		_, err := planarMatrix(t, onALine(0, 1, 3), nil, "--form square --nearest 1").Each(t.Context(), solve.Rows{
			Count: 3, Cells: cells, Visit: func(batch []matrix.Row, _ geo.Loop) error {
				for _, row := range batch {
					for k, distance := range row.Distances {
						if got[row.Origin][k] = distance; math.IsNaN(distance) {
							got[row.Origin][k] = none
						}
					}
				}
				return nil
			},
		}, nil)
		if err != nil || got != want {
			t.Errorf("%d cells: got %v, %v", cells, got, err)
		}
	}
}

func TestASampleStandsForAllRows(t *testing.T) {
	m := planarMatrix(t, onALine(0, 5), nil, "--nearest 1")
	sum := 0.0
	weight, err := m.Sample(t.Context(), func(row matrix.Row) { sum += row.Distances[0] })
	if err != nil || weight != 1 || sum != 10 {
		t.Errorf("the sample has the weight %v and the sum %v: %v", weight, sum, err)
	}
}
