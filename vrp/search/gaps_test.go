package search

import (
	"context"
	"math"
	"slices"
	"testing"
	"time"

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

func TestAStopTooFarAloneIsServedByAShorterWay(t *testing.T) {
	// Stop 2 is 100 from the depot, but the ring by stops 1, 2 and 3 is 40 long.
	table := tableOf(4, []float64{
		0, 10, 100, 10,
		10, 0, 10, 20,
		100, 10, 0, 10,
		10, 20, 10, 0,
	})
	ring := 40 * geo.Cost(table.Scale())
	plan := planned(t, testkit.StartFor(t, backend.CPU), &vrp.Problem{Costs: table, Limits: vrp.Limits{MaxLength: ring}}, 100)
	if len(plan.Unserved) > 0 || plan.Cost() != ring {
		t.Errorf("got %+v", plan)
	}
}

func TestPriorityPicksAmongWaysThatExcludeEachOther(t *testing.T) {
	// Two one-way rings meet at the depot: by stops 1 to 9, and by stops 10 to 12.
	const n = 13
	lengths := slices.Repeat([]float64{math.NaN()}, n*n)
	for from, to := range []int{1, 2, 3, 4, 5, 6, 7, 8, 9, 0, 11, 12, 0} {
		lengths[from*n+to] = 1
	}
	lengths[10] = 1
	for _, urgent := range []int32{5, 11} {
		p := (&vrp.Problem{Costs: tableOf(n, lengths)}).Full()
		p.Fleet.Vehicles[0].Count, p.Fleet.Priority = 1, make([]int64, n)
		p.Fleet.Priority[urgent] = 1
		if plan := planned(t, testkit.StartFor(t, backend.CPU), p, 100); !slices.Contains(plan.Routes[0].Stops, urgent) {
			t.Errorf("the route %v lacks stop %d", plan.Routes[0].Stops, urgent)
		}
	}
}

func TestNoStopIsLostToADeadline(t *testing.T) {
	run, late := testkit.StartFor(t, backend.CPU), Budget{Deadline: time.Unix(0, 0)}
	for _, c := range []planting{
		{stops: 50, routes: 1, random: 2}, {stops: 1000, routes: 1, random: 3}, {stops: 1000, routes: 1, near: 5, isShort: true, isTwoWay: true},
		{stops: 120, routes: 3, random: 3, isTwoWay: true},
	} {
		c.depots = 1
		table, _ := c.table(2)
		p := &vrp.Problem{Costs: table}
		start := testkit.Must(savings.Dense(run, p))
		if c.routes > 1 {
			p = c.fleet(table)
			start = testkit.Must(StartBy(run, p, late.Deadline))
		}
		plan, _, err := Improve(run, p, start, late)
		if err != nil {
			t.Fatal(err)
		}
		if err := vrp.Check(p, plan); err != nil || len(plan.Unserved) > 0 || len(start.Unserved) == 0 {
			t.Errorf("%+v: %v; %d stops are unserved, and %d at the start", c, err, len(plan.Unserved), len(start.Unserved))
		}
	}
}
