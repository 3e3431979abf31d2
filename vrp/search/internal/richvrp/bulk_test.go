package richvrp

import (
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"geotour/backend"
	"geotour/internal/testkit"
	"geotour/vrp"
	"geotour/vrp/internal/vrptest"
)

func TestTheBulkKeepsEveryMixOfRules(t *testing.T) {
	run := testkit.StartFor(t, backend.CPU)
	var inBulk, oneByOne int
	testkit.Check(t, 150, func(t *rapid.T) {
		p := vrptest.RichProblem(t, 25, 60, 400)
		m := testkit.Must(newModel(run, p, p.StopsOutside(nil), never))
		f := newFiller(run, m, nil, nil)
		f.longest = m.Stops
		newBulk(f).serve(f.left)
		plan := planFrom(run, p, m.Places, f.List(), nil)
		if err := vrp.Check(p, plan); err != nil {
			t.Fatal(err)
		}
		plain := planFrom(run, p, m.Places, filled(run, m, nil, nil).List(), nil)
		inBulk, oneByOne = inBulk+int(m.Stops)-len(plan.Unserved), oneByOne+int(m.Stops)-len(plain.Unserved)
	})
	if inBulk < oneByOne*2/3 {
		t.Errorf("the bulk has served %d stops, and single insertions %d", inBulk, oneByOne)
	}
}

// longRoute returns a problem with one vehicle and no limit, and about the length of a good tour.
func longRoute(stops int) (*vrp.Problem, vrp.Time) {
	p, _ := vrptest.NewDice(1).Costs("plane", stops+1)
	p.Fleet.Depots = []int{0}
	p.Fleet.Vehicles = []vrp.Vehicle{{Count: 1, Shift: vrp.Window{Closes: vrp.Forever}, Pace: 1, Rate: 1}}
	run := testkit.Start(backend.CPU)
	defer run.Close()
	return p, vrp.Time(testkit.Must(Start(run, p, time.Time{})).Cost())
}

func addShipments(f *vrp.Fleet, places int, capacity vrp.Load) {
	f.Demand, f.Pickup = [][]vrp.Load{make([]vrp.Load, places)}, [][]vrp.Load{make([]vrp.Load, places)}
	f.Requests = []vrp.Request{{Second: vrp.NoStop}}
	for first := int32(1); int(first) < places; first += 2 {
		r := vrp.Request{First: first, Second: first + 1}
		f.Requests, f.Pickup[0][first], f.Demand[0][first+1] = append(f.Requests, r, r), 1, 1
	}
	f.Vehicles[0].Capacity = []vrp.Load{capacity}
}

func addDays(v *vrp.Vehicle, days int, day vrp.Time) {
	v.Shift.Closes = day
	for k := range vrp.Time(days - 1) {
		v.LaterShifts = append(v.LaterShifts, vrp.Window{Opens: 3 * day * (k + 1), Closes: 3*day*(k+1) + day})
	}
}

func TestLongRoutesStartWellWithAllStopsEvenWhenLate(t *testing.T) {
	const stops = 3000
	run := testkit.StartFor(t, backend.CPU)
	plain, tour := longRoute(stops)
	for name, c := range map[string]struct {
		add   func(f *vrp.Fleet)
		tours float64 // the most that the plan may cost
	}{
		"shipments":             {add: func(f *vrp.Fleet) { addShipments(f, stops+1, vrp.Ample) }, tours: 1.6},
		"ten shipments at once": {add: func(f *vrp.Fleet) { addShipments(f, stops+1, 10) }, tours: 8.5},
		"days":                  {add: func(f *vrp.Fleet) { addDays(&f.Vehicles[0], 200, tour/50) }, tours: 1.05},
		"trips": {tours: 1.6, add: func(f *vrp.Fleet) {
			f.Demand = [][]vrp.Load{slices.Repeat([]vrp.Load{1}, stops+1)}
			f.Vehicles[0].Capacity, f.Vehicles[0].Reloads = []vrp.Load{100}, 100
		}},
		"locked positions": {tours: 20, add: func(f *vrp.Fleet) {
			f.Locks = make([]vrp.Lock, stops+1)
			for stop := 2; stop <= stops; stop += 2 {
				f.Locks[stop].Position = int32(stop)
			}
		}},
		"shipments with windows": {tours: 25, add: func(f *vrp.Fleet) {
			addShipments(f, stops+1, 100)
			for stop := range vrp.Time(stops + 1) {
				f.Windows = append(f.Windows, vrp.Window{Opens: stop * tour / 30, Closes: (stop + 20) * tour / 30})
			}
		}},
	} {
		t.Run(name, func(t *testing.T) {
			p := &vrp.Problem{Costs: plain.Costs, Fleet: &vrp.Fleet{Depots: []int{0}, Vehicles: slices.Clone(plain.Fleet.Vehicles)}}
			c.add(p.Fleet)
			for deadline, slack := range map[time.Time]float64{{}: 1, longAgo: 1.3} {
				plan := testkit.Must(Start(run, p, deadline))
				tours := float64(plan.Cost()) / float64(tour)
				if err := vrp.Check(p, plan); err != nil || len(plan.Unserved) > 0 || tours > c.tours*slack {
					t.Errorf("by %v: %v; %d are unserved, and it is %.2f tours long", deadline, err, len(plan.Unserved), tours)
				}
			}
		})
	}
}

func TestAFullLongRouteLeavesTheRestToAnotherVehicle(t *testing.T) {
	run := testkit.StartFor(t, backend.CPU)
	p, tour := longRoute(3000)
	p.Fleet.Vehicles[0].Count = 3
	addDays(&p.Fleet.Vehicles[0], 30, tour/50)
	m := testkit.Must(newModel(run, p, p.StopsOutside(nil), never))
	plan := planFrom(run, p, m.Places, filled(run, m, nil, nil).List(), nil)
	if err := vrp.Check(p, plan); err != nil || len(plan.Unserved) > 0 || len(plan.Routes) < 2 {
		t.Errorf("%v; %d routes leave %d stops out", err, len(plan.Routes), len(plan.Unserved))
	}
}

func TestMostThatHoldFindsTheEdge(t *testing.T) {
	for most := range 20 {
		for edge := range most + 1 {
			if got := mostThatHold(most, func(count int) bool { return count <= edge }); got != edge {
				t.Errorf("got %d of %d, not %d", got, most, edge)
			}
		}
	}
}
