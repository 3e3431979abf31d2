package sheet

import (
	"math"
	"strconv"
	"strings"
	"testing"

	"github.com/paulmach/orb"
	"pgregory.net/rapid"

	"geotour/geo"
	"geotour/geo/matrix"
	"geotour/internal/testkit"
	"geotour/vrp/solve"
)

func TestDistancesAreSpelledToTheirLastDecimal(t *testing.T) {
	testkit.Check(t, 2000, func(t *rapid.T) {
		decimals, distance := rapid.SampledFrom([]int{3, 6, 7}).Draw(t, "decimals"), rapid.Float64Range(0, 1e18).Draw(t, "distance")
		e := &Matrix{decimals: decimals, steps: math.Pow10(decimals)}
		text := string(e.appendDistance(nil, distance))
		if read, err := strconv.ParseFloat(text[1:], 64); err != nil || !(math.Abs(read-distance) <= 0.5/e.steps+distance*4e-16) {
			t.Fatalf("%v is spelled %s", distance, text)
		}
	})
}

func matrixInARow(n int, prefix, flags string) *solve.Matrix {
	in := &solve.Input{}
	for k := range n {
		in.Points, in.IDs = append(in.Points, orb.Point{float64(k), 0}), append(in.IDs, prefix+strconv.Itoa(k))
	}
	var options solve.Options
	testkit.Must(0, options.SetFlags(flags))
	return testkit.Must(solve.NewMatrix(in, nil, options))
}

func TestRowsAreCutIntoPiecesWithoutATrace(t *testing.T) {
	for _, flags := range []string{"", "--form square", "--form summary", "--within 2", "--form square --nearest 3"} {
		m := matrixInARow(33, "p", "--metric plane --backend mcpu "+flags)
		written := func(e *Matrix) string {
			var text strings.Builder
			visit := func(batch []matrix.Row, loop geo.Loop) error { return e.Rows(&text, batch, loop) }
			testkit.Must(m.Each(t.Context(), solve.Rows{Count: 33, Stage: "write", Visit: visit}, nil))
			return text.String()
		}
		cut := NewMatrix(m)
		cut.pieceCells, cut.pieces = 7, cut.pieces[:3]
		if got := written(cut); got == "" || got != written(NewMatrix(m)) {
			t.Errorf("%s: the files differ", flags)
		}
	}
	if e := NewMatrix(matrixInARow(9, strings.Repeat("x", 4<<20), "")); e.pieceCells*len(e.pieces) > 4 {
		t.Errorf("a round of ids of 4 MB has %d pieces of %d cells", len(e.pieces), e.pieceCells)
	}
}
