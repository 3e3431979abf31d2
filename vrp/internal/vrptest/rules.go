package vrptest

import (
	"slices"

	"geotour/geo"
	"geotour/vrp"
)

// maker adds a rule to a fleet.
type maker struct {
	Dice
	*vrp.Fleet
	costs  geo.Costs
	places int
	stops  []int32
	leg    vrp.Time // about that of a long one
}

// rules are added in the order of their names.
var rules = map[string]func(m maker){
	"backhauls": func(m maker) {
		m.addPickups()
		m.Backhauls = vrp.AfterDeliveries + vrp.Backhauls(m.IntN(2))
		for kind := range m.Demand {
			for place := range m.places {
				[][]vrp.Load{m.Demand[kind], m.Pickup[kind]}[min(place%3, 1)][place] = 0
			}
		}
	},
	"days": eachVehicle(func(m maker, v *vrp.Vehicle) {
		v.Shift, v.NightsAtDepot = vrp.Window{Closes: m.leg + below(m.Dice, 3*m.leg)}, m.oneIn(3)
		for day := range vrp.Time(1 + m.IntN(4)) {
			v.LaterShifts = append(v.LaterShifts, vrp.Window{Opens: 5 * m.leg * (day + 1), Closes: 5*m.leg*(day+1) + v.Shift.Closes})
		}
	}),
	"driving limits": eachVehicle(func(m maker, v *vrp.Vehicle) {
		v.BreaksEnRoute, v.DrivingLimits = m.oneIn(2), []vrp.DrivingLimit{{Driving: 2 * m.leg, Break: m.leg / 2}}
		if m.oneIn(2) {
			v.DrivingLimits = append(v.DrivingLimits, vrp.DrivingLimit{Driving: m.leg, Break: m.leg / 4})
		}
	}),
	"fewest vehicles": func(m maker) { m.FewestVehicles = true },
	"groups": func(m maker) {
		for place := range int32(m.places) {
			m.Groups = append(m.Groups, place)
		}
		for k, stop := range m.stops {
			if k > 0 && m.oneIn(2) {
				m.Groups[stop] = m.Groups[m.stops[k-1]]
			}
		}
	},
	"hops": maker.addHops,
	"locks": func(m maker) {
		m.Locks = make([]vrp.Lock, m.places)
		for _, stop := range m.stops {
			if m.oneIn(3) {
				positions := []int32{0, 0, 1, 2, 3, 4, vrp.First, vrp.Last}
				m.Locks[stop] = vrp.Lock{Vehicle: m.Int32N(int32(len(m.Vehicles) + 1)), Position: positions[m.IntN(len(positions))]}
			}
		}
	},
	"lunch": eachVehicle(func(m maker, v *vrp.Vehicle) {
		v.BreaksEnRoute = m.oneIn(2) && v.Hops == nil
		for _, shift := range append([]vrp.Window{v.Shift}, v.LaterShifts...) {
			span := min(shift.Closes-shift.Opens, 4*m.leg) / 4
			start := vrp.Window{Opens: shift.Opens + span, Closes: shift.Opens + span + below(m.Dice, span+1)}
			v.Breaks = append(v.Breaks, vrp.Break{Start: start, Duration: span / 2})
		}
	}),
	"pickups": maker.addPickups,
	"prizes": func(m maker) {
		m.Prizes = Numbers(m.Dice, m.places, geo.Cost(m.leg))
		for place := 0; place < m.places; place += 3 {
			m.Prizes[place] = vrp.Required
		}
	},
	"releases": func(m maker) { m.Release = Numbers(m.Dice, m.places, 2*m.leg) },
	"reloads": eachVehicle(func(m maker, v *vrp.Vehicle) {
		v.Reloads, v.ReloadTime = m.IntN(4), below(m.Dice, m.leg/4+1)
	}),
	"several windows": func(m maker) {
		m.Windows, m.LaterWindows = nil, make([][]vrp.Window, m.places)
		for place := range m.places {
			var all []vrp.Window
			for now := below(m.Dice, m.leg); len(all) < 1+place%4; now += 1 + below(m.Dice, 3*m.leg) {
				all = append(all, vrp.Window{Opens: now, Closes: now + below(m.Dice, 2*m.leg)})
				now = all[len(all)-1].Closes
			}
			m.Windows, m.LaterWindows[place] = append(m.Windows, all[0]), all[1:]
		}
	},
	"shipments":  maker.addShipments,
	"time price": eachVehicle(func(m maker, v *vrp.Vehicle) { v.TimeRate = m.Float64() }),
}

func eachVehicle(change func(maker, *vrp.Vehicle)) func(maker) {
	return func(m maker) {
		for k := range m.Vehicles {
			change(m, &m.Vehicles[k])
		}
	}
}

func (m maker) addPickups() {
	m.Pickup = [][]vrp.Load{}
	for range m.Demand {
		m.Pickup = append(m.Pickup, Numbers[vrp.Load](m.Dice, m.places, 10))
	}
}

// addShipments pairs most stops that are in no group.
func (m maker) addShipments() {
	if m.Pickup == nil {
		m.addPickups()
	}
	for place := range int32(m.places) {
		m.Requests = append(m.Requests, vrp.Request{First: place, Second: vrp.NoStop})
	}
	free := slices.DeleteFunc(slices.Clone(m.stops), func(stop int32) bool {
		return m.oneIn(5) || m.GroupOf(int(stop)) != int(stop) || slices.Contains(m.Groups[min(int(stop)+1, len(m.Groups)):], stop)
	})
	hasRides := m.oneIn(2)
	for k := 1; k < len(free); k += 2 {
		r := vrp.Request{First: free[k-1], Second: free[k]}
		if hasRides {
			r.MaxRide = below(m.Dice, 3*m.leg)
		}
		m.Requests[r.First], m.Requests[r.Second] = r, r
		for kind, demand := range m.Demand {
			demand[r.First], demand[r.Second], m.Pickup[kind][r.Second] = 0, m.Pickup[kind][r.First], 0
		}
		if m.Prizes != nil {
			m.Prizes[r.Second] = min(m.Prizes[r.First], 0)
		}
	}
}

// addHops gives each vehicle detours of its own, with up to two landings.
func (m maker) addHops() {
	n := m.places
	for k := range m.Vehicles {
		m.Vehicles[k].BreaksEnRoute = false
		hops := &vrp.Hops{Times: m.Times, Lengths: m.Lengths, Landings: []vrp.Landing{{}}}
		costs, halts, last := make([]geo.Cost, n*n), make([]geo.Cost, n*n), make([]geo.Cost, n*n)
		for at := range costs {
			if costs[at] = m.costs.Cost(at/n, at%n); at/n == at%n || costs[at] >= geo.Unreachable || m.oneIn(2) {
				continue
			}
			costs[at] += below(m.Dice, geo.Cost(m.leg)/2)
			way, length := costs[at], costs[at]
			if m.Times != nil {
				way, length = m.Times.Cells()[at], m.Lengths.Cells()[at]
			}
			for third := range geo.Cost(m.IntN(3)) {
				halt := below(m.Dice, m.leg/4)
				hops.Landings = append(hops.Landings, vrp.Landing{
					Before: int32(last[at]), Way: way * (third + 1) / 3, Length: length * (third + 1) / 3, Halt: halt,
				})
				halts[at], last[at] = halts[at]+geo.Cost(halt), geo.Cost(len(hops.Landings)-1)
			}
		}
		hops.Costs, hops.Halts = geo.FilledTable(n, costs, 1, false), geo.FilledTable(n, halts, 1, false)
		hops.LastLandings = geo.FilledTable(n, last, 1, false)
		m.Vehicles[k].Hops = hops
	}
}
