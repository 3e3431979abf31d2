package search

import (
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"geotour/backend"
	"geotour/geo"
	"geotour/internal/testkit"
	"geotour/vrp"
	"geotour/vrp/internal/vrptest"
)

// planter adds a rule that the planted routes keep. It may change those, each of which has its own row of the fleet.
type planter struct {
	*vrp.Problem
	*rand.Rand
	routes [][]int32
}

func (p *planter) places() int { return p.Costs.Len() }

// each visits the planted stops, with their route and their index in it.
func (p *planter) each(visit func(row, k int, stop int32)) {
	for row, route := range p.routes {
		for k, stop := range route {
			if stop != vrp.Reload {
				visit(row, k, stop)
			}
		}
	}
}

func (p *planter) addLoads() {
	p.Fleet.Demand, p.Fleet.Pickup = [][]vrp.Load{make([]vrp.Load, p.places())}, [][]vrp.Load{make([]vrp.Load, p.places())}
	for row := range p.routes {
		p.Fleet.Vehicles[row].Capacity = []vrp.Load{vrp.Ample}
	}
}

// limitLoads leaves each vehicle a tenth more room than it needs.
func (p *planter) limitLoads() {
	for row, route := range p.routes {
		p.Fleet.Vehicles[row].Capacity[0] = p.Evaluate(row, route).Peak[0] * 11 / 10
	}
}

// addShipments pairs each stop with one of the next few.
func (p *planter) addShipments() {
	const farthest = 6
	f := p.Fleet
	p.addLoads()
	for place := range int32(p.places()) {
		f.Requests = append(f.Requests, vrp.Request{First: place, Second: vrp.NoStop})
	}
	for _, route := range p.routes {
		for free := slices.Clone(route); len(free) > 1; {
			other := 1 + p.IntN(min(farthest, len(free)-1))
			r := vrp.Request{First: free[0], Second: free[other]}
			f.Requests[r.First], f.Requests[r.Second], f.Pickup[0][r.First], f.Demand[0][r.Second] = r, r, 1, 1
			free = slices.Delete(free, other, other+1)[1:]
		}
	}
}

// timed gives each vehicle a pace, and visits it with its planted route.
func (p *planter) timed(visit func(v *vrp.Vehicle, route []int32, e *vrp.RouteEval)) {
	var evals []*vrp.RouteEval
	for row, route := range p.routes {
		p.Fleet.Vehicles[row].Pace = 1e-3
		evals = append(evals, p.Evaluate(row, route))
	}
	for row, e := range evals {
		visit(&p.Fleet.Vehicles[row], p.routes[row], e)
	}
}

// addReloads gives each vehicle two of the routes as its trips.
func (p *planter) addReloads() {
	p.addLoads()
	p.each(func(_, _ int, stop int32) { p.Fleet.Demand[0][stop] = 1 })
	p.limitLoads()
	half := len(p.routes) / 2
	for row := range half {
		p.routes[row] = slices.Concat(p.routes[row], []int32{vrp.Reload}, p.routes[half+row])
		p.Fleet.Vehicles[row].Reloads, p.Fleet.Vehicles[row].MaxStops = 1, 0
	}
	p.routes, p.Fleet.Vehicles, p.Fleet.Pickup = p.routes[:half], p.Fleet.Vehicles[:half], nil
}

// addDays gives each vehicle so many days, with a quarter more time than it needs and room for its longest leg.
func (p *planter) addDays(days vrp.Time) {
	p.timed(func(v *vrp.Vehicle, _ []int32, e *vrp.RouteEval) {
		v.Shift.Closes = e.Return*5/4/days + v.Drive(slices.Max(e.Legs))
		for day := range days - 1 {
			opens := 3 * (day + 1) * v.Shift.Closes
			v.LaterShifts = append(v.LaterShifts, vrp.Window{Opens: opens, Closes: opens + v.Shift.Closes})
		}
	})
}

// dropLastRoute leaves the stops of one route without a vehicle, and returns them.
func (p *planter) dropLastRoute() []int32 {
	last := len(p.routes) - 1
	spare := p.routes[last]
	p.routes, p.Fleet.Vehicles = p.routes[:last], p.Fleet.Vehicles[:last]
	return spare
}

var plantedRules = map[string]func(p *planter){
	"shipments": func(p *planter) {
		p.addShipments()
		p.limitLoads()
	},
	"rides": func(p *planter) {
		p.addShipments()
		p.timed(func(_ *vrp.Vehicle, route []int32, e *vrp.RouteEval) {
			for k, stop := range route {
				if r := p.Fleet.Requests[stop]; stop == r.Second {
					r.MaxRide = 2 * (e.Begin[k] - e.Begin[slices.Index(route, r.First)])
					p.Fleet.Requests[r.First], p.Fleet.Requests[r.Second] = r, r
				}
			}
		})
	},
	"skills": func(p *planter) {
		p.Fleet.Skills = make([]vrp.SkillSet, p.places())
		p.each(func(row, k int, stop int32) {
			p.Fleet.Vehicles[row].Skills = vrp.SkillSet{}.With(row % 2)
			if k%3 == 0 {
				p.Fleet.Skills[stop] = vrp.SkillSet{}.With(row % 2)
			}
		})
	},
	"pickups": func(p *planter) {
		p.addLoads()
		p.each(func(_, _ int, stop int32) {
			p.Fleet.Demand[0][stop], p.Fleet.Pickup[0][stop] = vrp.Load(p.IntN(10)), vrp.Load(p.IntN(10))
		})
		p.limitLoads()
	},
	"backhauls": func(p *planter) {
		p.addLoads()
		p.Fleet.Backhauls = vrp.NeverAlone
		p.each(func(row, k int, stop int32) {
			if k < len(p.routes[row])*2/3 {
				p.Fleet.Demand[0][stop] = 1
			} else {
				p.Fleet.Pickup[0][stop] = 1
			}
		})
	},
	"locks": func(p *planter) {
		p.Fleet.Locks = make([]vrp.Lock, p.places())
		p.each(func(row, k int, stop int32) {
			if k%4 == 2 {
				p.Fleet.Locks[stop] = vrp.Lock{Vehicle: int32(row + 1), Position: int32(k * (row % 2))}
			}
		})
		p.Fleet.Locks[p.routes[0][0]].Position = vrp.First
		p.Fleet.Locks[p.routes[1][len(p.routes[1])-1]].Position = vrp.Last
	},
	"several windows": func(p *planter) {
		windows, later := make([]vrp.Window, p.places()), make([][]vrp.Window, p.places())
		p.timed(func(_ *vrp.Vehicle, route []int32, e *vrp.RouteEval) {
			tenth := e.Return / 10
			for k, stop := range route {
				first := e.Begin[k] - tenth - vrp.Time(k%2)*5*tenth
				windows[stop] = vrp.Window{Opens: first, Closes: first + 2*tenth}
				later[stop] = []vrp.Window{{Opens: first + 5*tenth, Closes: first + 7*tenth}}
			}
		})
		p.Fleet.Windows, p.Fleet.LaterWindows = windows, later
	},
	"reloads": (*planter).addReloads,
	"releases": func(p *planter) {
		p.addReloads()
		release := make([]vrp.Time, p.places())
		p.timed(func(v *vrp.Vehicle, route []int32, e *vrp.RouteEval) {
			reload := slices.Index(route, vrp.Reload)
			release[route[reload+2]], v.Shift.Closes = e.Begin[reload], e.Return*5/4
		})
		p.Fleet.Release = release
	},
	"days": func(p *planter) { p.addDays(3) },
	"nights at the depot": func(p *planter) {
		p.addReloads()
		p.timed(func(v *vrp.Vehicle, route []int32, e *vrp.RouteEval) {
			back := e.Begin[slices.Index(route, vrp.Reload)]
			day := max(back, e.Return-back) * 5 / 4
			v.Reloads, v.NightsAtDepot, v.Shift.Closes = 0, true, day
			v.LaterShifts = []vrp.Window{{Opens: 2 * day, Closes: 3 * day}}
		})
	},
	"breaks": func(p *planter) {
		p.timed(func(v *vrp.Vehicle, _ []int32, e *vrp.RouteEval) {
			v.Breaks = []vrp.Break{{Start: vrp.Window{Opens: e.Return / 3, Closes: e.Return * 2 / 3}, Duration: e.Return / 10}}
			v.Shift.Closes, v.BreaksEnRoute, v.TimeRate = e.Return*13/10, true, 1
		})
	},
	"groups": func(p *planter) {
		for place := range int32(p.places()) {
			p.Fleet.Groups = append(p.Fleet.Groups, place)
		}
		for k, stop := range p.dropLastRoute() {
			p.Fleet.Groups[stop] = p.routes[k%len(p.routes)][k]
		}
	},
	"prizes": func(p *planter) {
		p.Fleet.Prizes = slices.Repeat([]geo.Cost{vrp.Required}, p.places())
		for _, stop := range p.dropLastRoute() {
			p.Fleet.Prizes[stop] = 1
		}
		p.each(func(_, k int, stop int32) {
			if k%4 == 0 {
				p.Fleet.Prizes[stop] = 1
			}
		})
	},
	"fewest vehicles": func(p *planter) { p.Fleet.FewestVehicles = true },
}

// plantedWith returns a problem with a rule, whose table hides routes that keep it.
func plantedWith(t *testing.T, c planting, seed uint64, rule string) *vrp.Problem {
	table, routes := c.table(seed)
	p := &planter{Problem: c.fleet(table), Rand: rand.New(rand.NewPCG(seed, 2)), routes: routes}
	p.Fleet.Vehicles[0].Count = 1
	p.Fleet.Vehicles = slices.Repeat(p.Fleet.Vehicles, c.routes)
	plantedRules[rule](p)
	for row, route := range p.routes {
		if e := p.Evaluate(row, route); !e.Holds() {
			t.Fatalf("a planted route %v", e.Violation().Rule)
		}
	}
	return p.Problem
}

func TestPlantedRoutesAreFoundUnderEachRule(t *testing.T) {
	run := testkit.StartFor(t, backend.CPU)
	for _, rule := range slices.Sorted(maps.Keys(plantedRules)) {
		t.Run(rule, func(t *testing.T) {
			for _, c := range []planting{{random: 2}, {near: 4, isShort: true}, {near: 5, isShort: true, isTwoWay: true}} {
				c.stops, c.routes, c.depots = 40, 4, 1
				p := plantedWith(t, c, 1, rule)
				if unserved := p.Score(planned(t, run, p, 50)).Unserved; unserved > 0 {
					t.Errorf("%+v: %d stops are unserved", c, unserved)
				}
			}
		})
	}
}

func TestManyShipmentsAreServedAcrossGapsEvenWhenLate(t *testing.T) {
	run := testkit.StartFor(t, backend.CPU)
	p := plantedWith(t, planting{stops: 200, routes: 4, depots: 1, random: 2}, 1, "shipments")
	start := testkit.Must(Start(run, p))
	for _, budget := range []Budget{{}, {Deadline: time.Unix(0, 0)}} {
		plan := testkit.Must(Connect(run, p, start, budget))
		if err := vrp.Check(p, plan); err != nil || len(plan.Unserved) > 0 || len(start.Unserved) == 0 {
			t.Errorf("by %v: %v; %d stops are unserved, and %d at the start", budget.Deadline, err, len(plan.Unserved), len(start.Unserved))
		}
	}
}

func TestOnlyTheRingWhosePrizesPayIsTaken(t *testing.T) {
	// Two one-way rings meet at the depot: by stops 1 to 9, and by stops 10 to 12.
	const n = 13
	lengths := slices.Repeat([]float64{math.NaN()}, n*n)
	for from, to := range []int{1, 2, 3, 4, 5, 6, 7, 8, 9, 0, 11, 12, 0} {
		lengths[from*n+to] = 1
	}
	lengths[10] = 1
	table := tableOf(n, lengths)
	p := (&vrp.Problem{Costs: table}).Full()
	p.Fleet.Prizes = slices.Repeat([]geo.Cost{1}, n)
	p.Fleet.Prizes[11] = 5 * geo.Cost(table.Scale())
	plan := planned(t, testkit.StartFor(t, backend.CPU), p, 100)
	if len(plan.Routes) != 1 || !slices.Equal(plan.Routes[0].Stops, []int32{10, 11, 12}) {
		t.Errorf("got %+v", plan.Routes)
	}
}

func TestBridgingGapsKeepsEveryMixOfRules(t *testing.T) {
	run := testkit.StartFor(t, backend.CPU)
	testkit.Check(t, 25, func(t *rapid.T) {
		p := vrptest.RichProblem(t, 9, 14)
		n, random := p.Costs.Len(), rand.New(rand.NewPCG(1, 1))
		cells := make([]geo.Cost, n*n)
		for cell := range cells {
			if cells[cell] = p.Costs.Cost(cell/n, cell%n); random.IntN(2) == 0 && cell/n != cell%n {
				cells[cell] = geo.Unreachable
			}
		}
		p.Costs = geo.FilledTable(n, cells, 1, false)
		start := testkit.Must(Start(run, p))
		plan := testkit.Must(Connect(run, p, start, Budget{Deadline: time.Unix(0, 0)}))
		if err := vrp.Check(p, plan); err != nil || p.Score(start).Beats(p.Score(plan)) {
			t.Fatalf("%v; the score went from %v to %v", err, p.Score(start), p.Score(plan))
		}
	})
}
