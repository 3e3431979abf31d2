package richvrp

import (
	"testing"

	"github.com/paulmach/orb"
	"pgregory.net/rapid"

	"geotour/backend"
	"geotour/geo"
	"geotour/internal/testkit"
	"geotour/vrp"
	"geotour/vrp/internal/vrptest"
	"geotour/vrp/internal/work"
)

func TestAStopThatGetsNothingIsNoCompanyForABackhaul(t *testing.T) {
	points := []orb.Point{{0, 0}, {10, 0}, {10, 1}}
	p := &vrp.Problem{
		Costs: testkit.Must(geo.NewFormula(points, geo.Plane, geo.RoundNearest, nil)),
		Fleet: &vrp.Fleet{
			Depots: []int{0}, Demand: [][]vrp.Load{{0, 0, 0}}, Pickup: [][]vrp.Load{{0, 0, 1}}, Backhauls: vrp.NeverAlone,
			Vehicles: []vrp.Vehicle{{Count: 2, Capacity: []vrp.Load{5}, Rate: 1, Shift: vrp.Window{Closes: vrp.Forever}}},
		},
	}
	start, _ := planned(t, backend.CPU, p, work.Budget{Iterations: 10})
	if len(start.Unserved) != 1 || start.Unserved[0].Stop != 2 {
		t.Errorf("unserved are %v, want the backhaul", start.Unserved)
	}
}

func TestFirstPlansKeepEveryMixOfRules(t *testing.T) {
	testkit.Check(t, 400, func(t *rapid.T) {
		planned(t, backend.CPU, vrptest.RichProblem(t, 12, 25, 60), work.Budget{Iterations: 20, Batch: 4})
	})
}
