package richvrp

import (
	"testing"
	"time"

	"pgregory.net/rapid"

	"geotour/backend"
	"geotour/internal/testkit"
	"geotour/vrp"
	"geotour/vrp/internal/vrptest"
)

func TestEveryDraftKeepsEveryMixOfRules(t *testing.T) {
	run := testkit.StartFor(t, backend.CPU)
	testkit.Check(t, 150, func(t *rapid.T) {
		p := vrptest.RichProblem(t, 12, 40, 160)
		m := testkit.Must(newModel(run, p, p.StopsOutside(nil), never))
		for k, d := range []draft{{routes: grown}, {routes: grownInPieces}, {routes: laps}, {routes: tours}, {routes: savingsCutBack}} {
			routes := testkit.Must(d.routes(run, m))
			untangle(run, m, routes)
			if err := vrp.Check(p, planFrom(run, p, m.Places, routes, nil)); err != nil {
				t.Fatalf("draft %d: %v", k, err)
			}
		}
	})
}

// spreadWindows returns stops whose windows are a tenth of a long day, with room for 25 on a route.
func spreadWindows(stops int) *vrp.Problem {
	d := vrptest.NewDice(1)
	p, leg := d.Costs("plane", stops+1)
	p.Fleet.Depots = []int{0}
	p.Fleet.Vehicles = []vrp.Vehicle{{Count: stops, MaxStops: 25, Shift: vrp.Window{Closes: vrp.Forever}, Pace: 1, Rate: 1}}
	for _, opens := range vrptest.Numbers(d, stops+1, vrp.Time(10*leg)) {
		opens += vrp.Time(4 * leg)
		p.Fleet.Windows = append(p.Fleet.Windows, vrp.Window{Opens: opens, Closes: opens + vrp.Time(leg)})
	}
	return p
}

func TestAStartWithWindowsFillsItsVehicles(t *testing.T) {
	const stops = 5000
	run, p := testkit.StartFor(t, backend.CPU), spreadWindows(stops)
	plan := testkit.Must(Start(run, p, time.Time{}))
	m := testkit.Must(newModel(run, p, p.StopsOutside(nil), never))
	bySavings := testkit.Must(planByJoins(run, m)).Score.Cost
	if err := vrp.Check(p, plan); err != nil || len(plan.Routes) > stops/25*102/100 || plan.Cost() > bySavings*9/10 {
		t.Errorf("%v; %d routes cost %d, and those of savings %d", err, len(plan.Routes), plan.Cost(), bySavings)
	}
}

func TestAStartWithBackhaulsBeatsInsertion(t *testing.T) {
	const stops = 600
	run := testkit.StartFor(t, backend.CPU)
	p, _ := vrptest.NewDice(1).Costs("plane", stops+1)
	f := p.Fleet
	f.Depots, f.Demand, f.Pickup = []int{0}, [][]vrp.Load{make([]vrp.Load, stops+1)}, [][]vrp.Load{make([]vrp.Load, stops+1)}
	for stop := 1; stop < stops; stop += 2 {
		f.Demand[0][stop], f.Pickup[0][stop+1] = 1, 1
	}
	f.Vehicles = []vrp.Vehicle{{Count: stops, Capacity: []vrp.Load{20}, Shift: vrp.Window{Closes: vrp.Forever}, Rate: 1}}
	f.Backhauls = vrp.NeverAlone
	plan := testkit.Must(Start(run, p, time.Time{}))
	if err := vrp.Check(p, plan); err != nil || len(plan.Unserved) > 0 {
		t.Fatalf("%v; %d are unserved", err, len(plan.Unserved))
	}
	m := testkit.Must(newModel(run, p, p.StopsOutside(nil), never))
	if byInsertion := filled(run, m, nil, nil).Score.Cost; plan.Cost() > byInsertion*8/10 {
		t.Errorf("the plan costs %d, and that by insertion %d", plan.Cost(), byInsertion)
	}
}
