package brkga_test

import (
	_ "embed"
	"errors"
	"math"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"geotour/backend"
	"geotour/brkga"
	"geotour/internal/examples"
)

//go:embed testdata/faulty.ptx
var faultyPTX string

// The data of faulty.cu.
const (
	behave = iota
	fail
	returnNaN
	forgetCost
	writeToNull
)

// faulty is the twin of faulty.cu. Its costs have both signs.
func faulty(n int, how byte) brkga.Problem {
	sorters := make([]brkga.Sorter, backend.Cores())
	return brkga.Problem{
		Keys: n, Kernel: &brkga.Kernel{PTX: faultyPTX, Data: []byte{how}, Scratch: 8 * n},
		Decode: func(thread int, keys []float32) (float64, error) {
			switch {
			case keys[0] >= 0.1 || how == behave:
			case how == fail:
				return 0, errors.New("status -7")
			case how == writeToNull:
				*map[int]*int{}[0] = 1
			default:
				return math.NaN(), nil
			}
			sum := 0
			for k, index := range sorters[thread].Order(keys) {
				sum += (k - n/2) * int(index)
			}
			keys[n-1] *= 0.5
			return float64(sum), nil
		},
	}
}

func waiting(customers int) brkga.Problem {
	minutes, r := make([]int32, (customers+1)*(customers+1)), rand.New(rand.NewPCG(1, 2))
	for k := range minutes {
		minutes[k] = 1 + r.Int32N(1000)
	}
	return examples.LeastWaiting(customers, minutes)
}

func solved(t *testing.T, kind backend.Kind, p brkga.Problem, s brkga.Settings) *brkga.Result {
	t.Helper()
	s.Backend = kind
	result, err := brkga.Solve(t.Context(), p, s)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func wantSame(t *testing.T, got, want *brkga.Result) {
	t.Helper()
	for k := range min(len(got.History), len(want.History)) {
		if got.History[k] != want.History[k] {
			t.Fatalf("statistics %+v, want %+v", got.History[k], want.History[k])
		}
	}
	outcome := func(r *brkga.Result) []any { return []any{r.Cost, r.FoundIn, r.Generations, len(r.History), r.Keys} }
	if !reflect.DeepEqual(outcome(got), outcome(want)) {
		t.Fatalf("got %v\nwant %v", outcome(got), outcome(want))
	}
}

func wantError(t *testing.T, err, kind error, words string) {
	t.Helper()
	if !errors.Is(err, kind) || !strings.Contains(err.Error(), words) {
		t.Errorf("got %v; want %v with %q", err, kind, words)
	}
}
