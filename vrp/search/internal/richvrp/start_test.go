package richvrp

import (
	"context"
	"errors"
	"testing"
	"time"

	"geotour/backend"
	"geotour/geo"
	"geotour/internal/testkit"
	"geotour/vrp"
	"geotour/vrp/internal/vrptest"
)

func TestASmallFleetStartsWithTheStopsWorthMost(t *testing.T) {
	const places = 401
	p, _ := vrptest.NewDice(1).Costs("plane", places)
	demand, priority := make([]vrp.Load, places), make([]int64, places)
	for stop := range demand {
		demand[stop], priority[stop] = []vrp.Load{1, 10}[stop%2], []int64{2, 3}[stop%2]
	}
	run := testkit.Start(backend.CPU)
	defer run.Close()
	for _, priority := range [][]int64{nil, priority} {
		p.Fleet = &vrp.Fleet{Depots: []int{0}, Demand: [][]vrp.Load{demand}, Priority: priority, Vehicles: []vrp.Vehicle{
			{Count: 2, Capacity: []vrp.Load{50}, Shift: vrp.Window{Closes: vrp.Forever}, Rate: 1},
		}}
		if plan := testkit.Must(Start(run, p, time.Time{})); vrp.Check(p, plan) != nil || len(plan.Unserved) != 300 {
			t.Errorf("%v; %d are unserved, not 300", vrp.Check(p, plan), len(plan.Unserved))
		}
	}
}

// countedCosts counts the calls for legs.
type countedCosts struct {
	geo.Costs
	calls int
}

func (c *countedCosts) Cost(from, to int) geo.Cost {
	c.calls++
	return c.Costs.Cost(from, to)
}

// hopeless returns a problem in which no vehicle can carry any stop.
func hopeless(places, vehicles int) (*vrp.Problem, *countedCosts) {
	p, _ := vrptest.NewDice(1).Costs("plane", places)
	costs, demand := &countedCosts{Costs: p.Costs}, make([]vrp.Load, places)
	for stop := range demand {
		demand[stop] = vrp.Load(vehicles)
	}
	p.Costs, p.Fleet = costs, &vrp.Fleet{Depots: []int{0}, Demand: [][]vrp.Load{demand}}
	for k := range vehicles {
		p.Fleet.Vehicles = append(p.Fleet.Vehicles, vrp.Vehicle{Count: 1, Capacity: []vrp.Load{vrp.Load(k)}, Shift: vrp.Window{Closes: vrp.Forever}, Rate: 1})
	}
	return p, costs
}

func TestACancelEndsTheLookAtEachVehicle(t *testing.T) {
	p, costs := hopeless(200, 300)
	ctx, cancel := context.WithCancel(context.Background())
	run := testkit.Must(backend.Start(ctx, backend.CPU, 0, nil))
	defer run.Close()
	cancel()
	if _, err := Start(run, p, time.Time{}); !errors.Is(err, context.Canceled) || costs.calls > 300*2 {
		t.Fatalf("got %v after %d trips", err, costs.calls)
	}
}

func TestTheStartTriesEachTripOnce(t *testing.T) {
	p, costs := hopeless(21, 30)
	run := testkit.Start(backend.CPU)
	defer run.Close()
	if _, err := Start(run, p, time.Time{}); err != nil || costs.calls != 20*30*2 { // two legs a trip
		t.Fatalf("got %v after %d trips", err, costs.calls)
	}
}
