package search

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/paulmach/orb"
	"pgregory.net/rapid"

	"geotour/backend"
	"geotour/geo"
	"geotour/internal/testkit"
	"geotour/vrp"
	"geotour/vrp/savings"
)

func tableOf(n int, lengths []float64) *geo.Table {
	return testkit.Must(geo.NewTable(context.Background(), n, lengths))
}

// planned returns the checked plan of a search from the usual start.
func planned(t rapid.TB, run *backend.Run, p *vrp.Problem, iterations int64) *vrp.Plan {
	first := Start
	if p.Fleet == nil {
		first = savings.Dense
	}
	plan, _, err := Improve(run, p, testkit.Must(first(run, p)), Budget{Seed: 1, Iterations: iterations})
	if err = cmp.Or(err, vrp.Check(p, plan)); err != nil {
		t.Fatal(err)
	}
	return plan
}

// planting describes a table that hides routes through all stops among other legs.
type planting struct {
	stops, routes, depots int
	near, random          int  // the other legs out of each place
	isShort               bool // the routes follow the map, and are no random order
	isTwoWay              bool
}

// table returns the table and its routes. The depots come first, and the routes take turns among them.
func (c planting) table(seed uint64) (*geo.Table, [][]int32) {
	random, n := rand.New(rand.NewPCG(seed, 1)), c.depots+c.stops
	points, lengths := make([]orb.Point, n), slices.Repeat([]float64{math.NaN()}, n*n)
	for place := range points {
		points[place] = orb.Point{1000 * random.Float64(), 1000 * random.Float64()}
	}
	add := func(from, to int) {
		lengths[from*n+to] = geo.Plane.Distance(points[from], points[to])
		if c.isTwoWay {
			lengths[to*n+from] = lengths[from*n+to]
		}
	}
	costs := testkit.Must(geo.NewFormula(points, geo.Plane, "", nil))
	routes := slices.Collect(slices.Chunk(c.order(costs), c.stops/c.routes))
	for k, route := range routes {
		last := k % c.depots
		for _, stop := range route {
			add(last, int(stop))
			last = int(stop)
		}
		add(last, k%c.depots)
	}
	row := make([]geo.Cost, n)
	for from := range n {
		for range c.random {
			add(from, random.IntN(n))
		}
		costs.Row(from, 0, row)
		for range c.near + 1 { // the nearest is the place itself
			to := slices.Index(row, slices.Min(row))
			add(from, to)
			row[to] = geo.Unreachable
		}
	}
	return tableOf(n, lengths), routes
}

func (c planting) order(costs geo.Costs) (stops []int32) {
	if !c.isShort {
		for _, k := range rand.New(rand.NewPCG(0, 0)).Perm(c.stops) {
			stops = append(stops, int32(c.depots+k))
		}
		return stops
	}
	run := testkit.Start(backend.CPU)
	defer run.Close()
	stops = testkit.Must(savings.Sweep(run, &vrp.Problem{Costs: costs})).Routes[0].Stops
	return slices.DeleteFunc(stops, func(place int32) bool { return int(place) < c.depots })
}

// fleet has a vehicle for each planted route, with room for a tenth more stops.
func (c planting) fleet(table *geo.Table) *vrp.Problem {
	f := &vrp.Fleet{}
	for depot := range c.depots {
		f.Depots = append(f.Depots, depot)
		f.Vehicles = append(f.Vehicles, vrp.Vehicle{
			Count: c.routes / c.depots, Start: depot, End: depot, MaxStops: c.stops / c.routes * 11 / 10, Shift: vrp.Window{Closes: vrp.Forever}, Rate: 1,
		})
	}
	return &vrp.Problem{Costs: table, Fleet: f}
}

func TestPlantedToursAreFound(t *testing.T) {
	run := testkit.StartFor(t, backend.CPU)
	for _, c := range []planting{
		{stops: 30, random: 1}, {stops: 300, random: 1}, {stops: 1000, random: 3},
		{stops: 300, near: 3, isShort: true}, {stops: 1000, near: 5, isShort: true}, {stops: 1000, near: 5},
	} {
		c.routes, c.depots = 1, 1
		for _, c.isTwoWay = range []bool{false, true} {
			t.Run(fmt.Sprintf("%+v", c), func(t *testing.T) {
				table, _ := c.table(1)
				if plan := planned(t, run, &vrp.Problem{Costs: table}, 1); len(plan.Routes) != 1 || len(plan.Unserved) > 0 {
					t.Errorf("%d routes leave %d stops out", len(plan.Routes), len(plan.Unserved))
				}
			})
		}
	}
}

func TestPlantedRoutesAreFoundUnderLimits(t *testing.T) {
	run := testkit.StartFor(t, backend.CPU)
	c := planting{stops: 60, routes: 4, depots: 1, near: 5, isShort: true, isTwoWay: true}
	for name, limit := range map[string]func(p *vrp.Problem, routes [][]int32){
		"stops": func(*vrp.Problem, [][]int32) {},
		"stops, with vehicles as needed": func(p *vrp.Problem, _ [][]int32) {
			p.Limits.MaxStops, p.Fleet = p.Fleet.Vehicles[0].MaxStops, nil
		},
		"length": func(p *vrp.Problem, routes [][]int32) {
			v := &p.Fleet.Vehicles[0]
			for _, route := range routes {
				v.MaxLength = max(v.MaxLength, p.Evaluate(0, route).Length)
			}
		},
		"windows": func(p *vrp.Problem, routes [][]int32) {
			p.Fleet.Vehicles[0].Pace = 1
			windows := make([]vrp.Window, p.Costs.Len())
			for _, route := range routes {
				trip := p.Evaluate(0, route)
				for k, stop := range route {
					windows[stop] = vrp.Window{Opens: trip.Begin[k] - trip.Return/10, Closes: trip.Begin[k] + trip.Return/10}
				}
			}
			p.Fleet.Windows = windows
		},
		"two depots": func(p *vrp.Problem, _ [][]int32) {
			two := c
			two.depots = 2
			table, _ := two.table(1)
			*p = *two.fleet(table)
		},
	} {
		t.Run(name, func(t *testing.T) {
			table, routes := c.table(1)
			p := c.fleet(table)
			limit(p, routes)
			if plan := planned(t, run, p, 100); len(plan.Unserved) > 0 {
				t.Errorf("unserved are %v", plan.Unserved)
			}
		})
	}
}

func TestTightFleetsAreServedOnOneWayTables(t *testing.T) {
	run := testkit.StartFor(t, backend.CPU)
	for _, c := range []planting{
		{stops: 60, depots: 2, random: 2}, {stops: 240, depots: 1, random: 2}, {stops: 240, depots: 2, near: 5, isShort: true},
	} {
		c.routes = 4
		table, _ := c.table(1)
		if plan := planned(t, run, c.fleet(table), 100); len(plan.Unserved) > 0 {
			t.Errorf("%+v: unserved are %v", c, plan.Unserved)
		}
	}
}

func TestWindowsAreKeptWithWaitsAndWithout(t *testing.T) {
	run := testkit.StartFor(t, backend.CPU)
	for _, c := range []struct {
		planting
		pause vrp.Time // after every tenth stop, in tenths of the route's time
	}{
		{planting: planting{stops: 240, near: 5, isShort: true, isTwoWay: true}},
		{planting: planting{stops: 60, random: 2, isTwoWay: true}},
		{planting: planting{stops: 60, random: 2}, pause: 5},
	} {
		c.routes, c.depots = 4, 1
		table, routes := c.table(2)
		p := c.fleet(table)
		p.Fleet.Vehicles[0].Pace = 1e-3
		windows := make([]vrp.Window, table.Len())
		for _, route := range routes {
			trip := p.Evaluate(0, route)
			tenth := trip.Return / 10
			for k, stop := range route {
				begin := trip.Begin[k] + vrp.Time(k/10)*c.pause*tenth
				windows[stop] = vrp.Window{Opens: max(0, begin-tenth), Closes: begin + tenth}
			}
		}
		p.Fleet.Windows = windows
		if plan := planned(t, run, p, 100); len(plan.Unserved) > 0 {
			t.Errorf("%+v: unserved are %v", c, plan.Unserved)
		}
	}
}

func TestEveryBackendBridgesGapsAlike(t *testing.T) {
	c := planting{stops: 120, routes: 3, depots: 1, random: 3, isTwoWay: true}
	table, _ := c.table(1)
	for _, p := range []*vrp.Problem{{Costs: table}, c.fleet(table)} {
		want := planned(t, testkit.StartFor(t, backend.CPU), p, 200)
		testkit.EachBackend(t, func(t *testing.T, kind backend.Kind) {
			if !planned(t, testkit.StartFor(t, kind), p, 200).Equal(want) {
				t.Error("the plan differs from that on cpu")
			}
		})
	}
}
