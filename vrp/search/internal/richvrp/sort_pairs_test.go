package richvrp

import (
	"math/rand/v2"
	"slices"
	"testing"

	"geotour/backend"
	"geotour/geo"
)

func TestPairsAreSortedAsInOnePiece(t *testing.T) {
	run, err := backend.Start(t.Context(), backend.MCPU, 0, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer run.Close()
	random := rand.New(rand.NewPCG(1, 1))
	for _, n := range []int{0, pairsInRun, pairsInRun + 1, 4*pairsInRun + 7} {
		pairs := make([]pair, n)
		for k := range pairs {
			pairs[k] = pair{geo.Cost(random.Int64N(99)), random.Int32N(99), random.Int32N(99)}
		}
		if want := slices.SortedFunc(slices.Values(pairs), byFallingSaving); !slices.Equal(sortPairs(run, pairs), want) {
			t.Errorf("%d pairs are in another order", n)
		}
	}
}
