package search

import (
	"context"
	"math"
	"testing"

	"github.com/paulmach/orb"

	"geotour/backend"
	"geotour/geo"
	"geotour/internal/testkit"
	"geotour/vrp"
	"geotour/vrp/savings"
)

// gridTable has legs only between places that touch on a square grid, across corners too.
func gridTable(t *testing.T, side int) *geo.Table {
	n := side * side
	at := func(place int) orb.Point { return orb.Point{float64(place % side), float64(place / side)} }
	lengths := make([]float64, n*n)
	for cell := range lengths {
		if lengths[cell] = geo.Plane.Distance(at(cell/n), at(cell%n)); lengths[cell] > 1.5 {
			lengths[cell] = math.NaN()
		}
	}
	table, err := geo.NewTable(context.Background(), n, lengths)
	if err != nil {
		t.Fatal(err)
	}
	return table
}

func TestTablesWithFewLegsAreServedInFull(t *testing.T) {
	const side = 7
	table, far := gridTable(t, side), side*side-1
	across := vrp.Vehicle{Count: 1, End: far, Shift: vrp.Window{Closes: vrp.Forever}, Rate: 1}
	for name, p := range map[string]*vrp.Problem{
		"from corner to corner": {Costs: table, Fleet: &vrp.Fleet{Depots: []int{0, far}, Vehicles: []vrp.Vehicle{across}}},
		"from the middle":       {Costs: table, Depot: far / 2, Limits: vrp.Limits{MaxStops: 26}},
	} {
		t.Run(name, func(t *testing.T) {
			run := testkit.Start(backend.CPU)
			defer run.Close()
			first := Start
			if p.Fleet == nil {
				first = savings.Dense
			}
			start, err := first(run, p)
			if err != nil {
				t.Fatal(err)
			}
			plan, _, err := Improve(run, p, start, Budget{Iterations: 3000})
			if err != nil {
				t.Fatal(err)
			}
			if err := vrp.Check(p, plan); err != nil || len(plan.Unserved) > 0 {
				t.Fatalf("%v; unserved are %v", err, plan.Unserved)
			}
			t.Logf("savings left %d out", len(start.Unserved))
		})
	}
}
