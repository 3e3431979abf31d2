package solve

import (
	"testing"

	"github.com/paulmach/orb"
)

func TestBestSoFarOfOneRouteHasItsPrices(t *testing.T) {
	in := &Input{}
	for k := range 40 {
		in.Points = append(in.Points, orb.Point{float64(k * 7 % 40), float64(k * k % 13)})
	}
	r := solved(t, in, "--metric plane --open --fixed-cost 100 --cost-per-distance 2")
	if len(r.History) == 0 {
		t.Fatal("there is no history")
	}
	for _, reached := range r.History {
		if reached.Cost < r.Cost {
			t.Errorf("the best so far was %g, and the plan costs %g", reached.Cost, r.Cost)
		}
	}
}
