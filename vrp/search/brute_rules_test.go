package search_test

import (
	"math/rand/v2"
	"slices"

	"github.com/paulmach/orb"

	"geotour/geo"
	"geotour/internal/testkit"
	"geotour/vrp"
)

// A small problem has two depots and then its stops on a lattice. A leg takes about 3 steps, and all stops together 18.
const (
	firstStop, smallPlaces = 2, 7
	dayLength              = 20
)

// small is a problem in the making.
type small struct {
	*rand.Rand
	*vrp.Problem
}

func (s small) between(least, most int) int { return least + s.IntN(most-least+1) }

func (s small) time(least, most int) vrp.Time { return vrp.Time(s.between(least, most)) }

func byPlace[T any](value func(place int) T) []T {
	values := make([]T, smallPlaces)
	for place := firstStop; place < smallPlaces; place++ {
		values[place] = value(place)
	}
	return values
}

func (s small) loads() []vrp.Load {
	return byPlace(func(int) vrp.Load { return vrp.Load(s.between(1, 4)) })
}

// window opens on any day of the vehicles.
func (s small) window() vrp.Window {
	opens := dayLength*s.time(0, len(s.Fleet.Vehicles[0].LaterShifts)) + s.time(0, 12)
	return vrp.Window{Opens: opens, Closes: opens + s.time(1, 8)}
}

func eachVehicle(change func(small, *vrp.Vehicle)) func(small) {
	return func(s small) {
		for k := range s.Fleet.Vehicles {
			change(s, &s.Fleet.Vehicles[k])
		}
	}
}

// smallRule adds a rule to a problem that has the earlier ones which it needs to mean something.
type smallRule struct {
	name  string
	needs []string
	add   func(small)
}

var smallRules = []smallRule{
	{name: "one-way table", add: func(s small) {
		cells := make([]geo.Cost, smallPlaces*smallPlaces)
		for k := range cells {
			if cells[k] = s.Costs.Cost(k/smallPlaces, k%smallPlaces) + geo.Cost(s.IntN(3)); s.IntN(10) == 0 {
				cells[k] = geo.Unreachable
			}
		}
		s.Costs = geo.FilledTable(smallPlaces, cells, 1, false)
	}},
	{name: "depots", add: func(s small) { s.Fleet.Vehicles[1].Start, s.Fleet.Vehicles[1].End = 1, s.IntN(2) }},
	{name: "open routes", add: eachVehicle(func(s small, v *vrp.Vehicle) {
		*[]*int{&v.Start, &v.End, &v.End}[s.IntN(3)] = vrp.Nowhere
	})},
	{name: "capacity", add: eachVehicle(func(s small, v *vrp.Vehicle) { v.Capacity[0] = vrp.Load(s.between(3, 7)) })},
	{name: "two loads", needs: []string{"capacity"}, add: func(s small) {
		s.Fleet.Demand = append(s.Fleet.Demand, s.loads())
		eachVehicle(func(s small, v *vrp.Vehicle) { v.Capacity = append(v.Capacity, vrp.Load(s.between(3, 7))) })(s)
	}},
	{name: "most stops", add: eachVehicle(func(s small, v *vrp.Vehicle) { v.MaxStops = s.between(1, 3) })},
	{name: "length", add: eachVehicle(func(s small, v *vrp.Vehicle) { v.MaxLength = geo.Cost(s.between(5, 11)) })},
	{name: "duration", add: eachVehicle(func(s small, v *vrp.Vehicle) { v.MaxDuration = s.time(6, 14) })},
	{name: "shifts", add: eachVehicle(func(s small, v *vrp.Vehicle) {
		v.Shift = vrp.Window{Opens: s.time(0, 3), Closes: s.time(10, 16)}
	})},
	{name: "days", needs: []string{"shifts"}, add: eachVehicle(func(_ small, v *vrp.Vehicle) {
		for _, day := range []vrp.Time{dayLength, 2 * dayLength} {
			v.LaterShifts = append(v.LaterShifts, vrp.Window{Opens: day + v.Shift.Opens, Closes: day + v.Shift.Closes})
		}
	})},
	{name: "nights at depot", needs: []string{"days"}, add: eachVehicle(func(_ small, v *vrp.Vehicle) {
		v.NightsAtDepot = true
	})},
	{name: "windows", add: func(s small) { s.Fleet.Windows = byPlace(func(int) vrp.Window { return s.window() }) }},
	{name: "several windows", needs: []string{"windows"}, add: func(s small) {
		s.Fleet.LaterWindows = byPlace(func(place int) (later []vrp.Window) {
			for closes := s.Fleet.Windows[place].Closes; len(later) < place%3; {
				opens := closes + s.time(2, 8)
				closes = opens + s.time(0, 6)
				later = append(later, vrp.Window{Opens: opens, Closes: closes})
			}
			return later
		})
	}},
	{name: "releases", needs: []string{"shifts"}, add: func(s small) {
		s.Fleet.Release = byPlace(func(int) vrp.Time { return s.time(0, 1) * s.window().Opens })
	}},
	{name: "lunch", needs: []string{"shifts"}, add: eachVehicle(func(s small, v *vrp.Vehicle) {
		opens, width, duration := s.time(4, 6), s.time(0, 2), s.time(1, 3)
		for day := range vrp.Time(1 + len(v.LaterShifts)) {
			start := vrp.Window{Opens: day*dayLength + opens, Closes: day*dayLength + opens + width}
			v.Breaks = append(v.Breaks, vrp.Break{Start: start, Duration: duration})
		}
	})},
	{name: "driving limits", needs: []string{"shifts"}, add: eachVehicle(func(s small, v *vrp.Vehicle) {
		most := s.time(3, 6)
		v.DrivingLimits = []vrp.DrivingLimit{{Driving: most, Break: s.time(2, 3)}, {Driving: most - 1, Break: 1}}
		v.DrivingLimits = v.DrivingLimits[:1+s.IntN(3)/2]
	})},
	{name: "lunch en route", needs: []string{"lunch"}, add: eachVehicle(breakEnRoute)},
	{name: "limits en route", needs: []string{"driving limits"}, add: eachVehicle(breakEnRoute)},
	{name: "reloads", needs: []string{"capacity"}, add: eachVehicle(func(s small, v *vrp.Vehicle) {
		v.Reloads, v.ReloadTime = s.between(1, 2), s.time(0, 2)
	})},
	{name: "prices", add: eachVehicle(func(s small, v *vrp.Vehicle) {
		v.FixedCost, v.Rate = geo.Cost(s.IntN(6)), float64(s.between(2, 4))/4
	})},
	{name: "time price", add: eachVehicle(func(s small, v *vrp.Vehicle) { v.TimeRate = float64(s.between(1, 2)) })},
	{name: "balance", add: func(s small) { s.Fleet.Balance = true }},
	{name: "fewest vehicles", needs: []string{"depots"}, add: func(s small) { s.Fleet.FewestVehicles = true }},
	{name: "priorities", needs: []string{"most stops"}, add: func(s small) {
		s.Fleet.Priority = byPlace(func(int) int64 { return s.Int64N(4) })
	}},
	{name: "skills", add: func(s small) {
		s.Fleet.Skills = byPlace(func(int) vrp.SkillSet { return vrp.SkillSet{s.Uint64N(4) & s.Uint64N(4)} })
		s.Fleet.Vehicles[0].Skills, s.Fleet.Vehicles[1].Skills = vrp.SkillSet{1}, vrp.SkillSet{2}
	}},
	{name: "pickups", needs: []string{"capacity"}, add: small.addPickups},
	{name: "backhauls", add: func(s small) {
		s.addPickups()
		s.Fleet.Backhauls = vrp.AfterDeliveries + vrp.Backhauls(s.IntN(2))
		for kind, demand := range s.Fleet.Demand {
			clear(demand[firstStop+3:])
			clear(s.Fleet.Pickup[kind][:firstStop+3])
		}
	}},
	{name: "prizes", add: func(s small) {
		s.Fleet.Prizes = byPlace(func(int) geo.Cost { return max(geo.Cost(s.between(-3, 6)), vrp.Required) })
	}},
	{name: "shipments", add: small.addShipments},
	{name: "rides", needs: []string{"shipments"}, add: func(s small) {
		for place, r := range s.Fleet.Requests {
			if r.Second == int32(place) {
				r.MaxRide = s.time(2, 6)
				s.Fleet.Requests[r.First], s.Fleet.Requests[r.Second] = r, r
			}
		}
	}},
	{name: "groups", add: func(s small) {
		s.Fleet.Groups = []int32{0, 1, 2, 3, 4, 4, 6}
		if s.Fleet.Requests == nil {
			s.Fleet.Groups[3], s.Fleet.Groups[6] = 2, int32(s.between(2, 3))*2
		} else { // an end of a shipment is in no group
			s.Fleet.Groups[6] = 4
			for place := int32(5); place <= 6; place++ {
				s.Fleet.Requests[place] = vrp.Request{First: place, Second: vrp.NoStop}
			}
		}
	}},
	{name: "locks", add: func(s small) {
		positions := []int32{0, 0, 0, 1, 2, 3, vrp.First, vrp.Last}
		s.Fleet.Locks = byPlace(func(int) vrp.Lock {
			return vrp.Lock{Vehicle: max(s.Int32N(5)-2, 0), Position: positions[s.IntN(len(positions))]}
		})
	}},
}

func breakEnRoute(_ small, v *vrp.Vehicle) { v.BreaksEnRoute = true }

func (s small) addPickups() {
	s.Fleet.Pickup = nil
	for range s.Fleet.Demand {
		s.Fleet.Pickup = append(s.Fleet.Pickup, s.loads())
	}
}

func (s small) addShipments() {
	f := s.Fleet
	for len(f.Pickup) < len(f.Demand) {
		f.Pickup = append(f.Pickup, make([]vrp.Load, smallPlaces))
	}
	for place := range int32(smallPlaces) {
		f.Requests = append(f.Requests, vrp.Request{First: place, Second: vrp.NoStop})
	}
	for _, r := range []vrp.Request{{First: 2, Second: 3}, {First: 6, Second: 5}} {
		f.Requests[r.First], f.Requests[r.Second] = r, r
		for kind, demand := range f.Demand {
			load := vrp.Load(s.between(1, 4))
			demand[r.First], demand[r.Second], f.Pickup[kind][r.First], f.Pickup[kind][r.Second] = 0, load, load, 0
		}
		if f.Prizes != nil {
			f.Prizes[r.Second] = min(f.Prizes[r.First], 0)
		}
	}
}

// withNeeds returns some rules and those that they need, in order.
func withNeeds(names []string) (all []string) {
	for _, rule := range slices.Backward(smallRules) {
		if slices.Contains(names, rule.name) {
			all, names = append(all, rule.name), slices.Concat(names, rule.needs)
		}
	}
	return all
}

// smallProblem has the named rules and those that they need. A seed gives a rule the same numbers in any company.
func smallProblem(seed uint64, names ...string) *vrp.Problem {
	s := small{Rand: rand.New(rand.NewPCG(seed, 0))}
	points := make([]orb.Point, smallPlaces)
	for k, cell := range s.Perm(25)[:smallPlaces] {
		points[k] = orb.Point{float64(cell / 5), float64(cell % 5)}
	}
	f := &vrp.Fleet{Depots: []int{0, 1}, Demand: [][]vrp.Load{s.loads()}}
	f.Service = byPlace(func(int) vrp.Time { return s.time(0, 2) })
	for k := range 2 {
		f.Vehicles = append(f.Vehicles, vrp.Vehicle{
			Count: 1 + k*s.IntN(2), Capacity: []vrp.Load{vrp.Ample},
			Shift: vrp.Window{Closes: vrp.Forever}, Pace: 1, Rate: 1,
		})
	}
	s.Problem = &vrp.Problem{Costs: testkit.Must(geo.NewFormula(points, geo.Plane, geo.RoundNearest, nil)), Fleet: f}
	names = withNeeds(names)
	for k, rule := range smallRules {
		if slices.Contains(names, rule.name) {
			s.Rand = rand.New(rand.NewPCG(seed, uint64(k+1)))
			rule.add(s)
		}
	}
	return s.Problem
}
