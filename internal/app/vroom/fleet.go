package vroom

import (
	"fmt"
	"slices"

	"geotour/geo"
	"geotour/vrp"
)

// addVehicles counts those that are alike as one.
func (m *model) addVehicles() error {
	f, known := m.Fleet, map[string]int{}
	for _, v := range m.request.vehicles {
		stated, err := m.state(v)
		if err != nil {
			return v.refusal(err)
		}
		if v.MaxTasks != nil && *v.MaxTasks == 0 {
			if v.hasTasks() {
				return v.infeasible(vrp.TooMany)
			}
			continue
		}
		key := fmt.Sprint(stated)
		if _, isKnown := known[key]; !isKnown {
			known[key] = len(f.Vehicles)
			f.Vehicles, m.vehicles = append(f.Vehicles, stated), append(m.vehicles, nil)
		}
		f.Vehicles[known[key]].Count++
		m.vehicles[known[key]] = append(m.vehicles[known[key]], v)
	}
	return nil
}

func (v *vehicle) infeasible(rule vrp.Reason) error {
	return v.refusal(fmt.Errorf("its steps are infeasible: the route %s", rule))
}

func (v *vehicle) hasTasks() bool {
	return slices.ContainsFunc(v.Steps, func(s step) bool { return s.task != nil })
}

func (m *model) state(v *vehicle) (stated vrp.Vehicle, err error) {
	_, highest := m.classFor(v)
	stated = vrp.Vehicle{
		Start: m.depotAt(&v.start), End: m.depotAt(&v.end), Skills: m.skillSet(v.class, v.Skills),
		Shift: vrp.Window{Closes: vrp.Forever}, Rate: highest / m.dearest,
		FixedCost: geo.Cost(m.fixedCost(v)*m.scale) + 1, // so that fewer vehicles win among equal costs
	}
	if !v.end.isGiven() {
		stated.End = vrp.Nowhere
	}
	for _, capacity := range v.Capacity {
		stated.Capacity = append(stated.Capacity, vrp.Load(capacity))
	}
	if m.isTimed {
		stated.Pace = float64(v.pace())
	}
	if v.Window != nil {
		stated.Shift = inTicks(v.Window)
	}
	if v.MaxTasks != nil {
		stated.MaxStops = int(*v.MaxTasks)
	}
	if v.MaxDistance != nil {
		stated.MaxLength = 2*geo.Cost(*v.MaxDistance) + 1
	}
	switch {
	case v.MaxTravelTime == nil:
	case m.limitsDistance: // the lengths are taken, so it is the most driving before a break that no shift has room for
		stated.Shift.Closes = min(stated.Shift.Closes, inTicks(always).Closes)
		limit := vrp.DrivingLimit{Driving: vrp.Time(*v.MaxTravelTime) * ticks, Break: 2 * inTicks(always).Closes}
		stated.DrivingLimits = []vrp.DrivingLimit{limit}
	default:
		stated.MaxLength = 2*geo.Cost(int64(*v.MaxTravelTime)*ticks/v.pace()) + 1
	}
	stated.Breaks, err = v.narrowedBreaks(stated.Shift)
	stated.BreaksEnRoute = stated.Breaks != nil
	return stated, err
}

func (m *model) depotAt(p *place) int {
	return slices.IndexFunc(m.nodes, func(n node) bool { return n.place.site == p.site })
}

// narrowedBreaks leave each other room within the shift. So those that a vrp.Vehicle takes off duty fit there too.
func (v *vehicle) narrowedBreaks(shift vrp.Window) (breaks []vrp.Break, err error) {
	for _, b := range v.Breaks {
		switch {
		case len(b.Windows) > 1:
			return nil, fmt.Errorf("break %d: geotour honours several time_windows of a break only with -c", *b.ID)
		case b.MaxLoad != nil && !slices.EqualFunc(b.MaxLoad, v.Capacity, func(a, b uint32) bool { return a >= b }):
			return nil, fmt.Errorf("break %d: geotour honours a max_load below the capacity only with -c", *b.ID)
		}
		stated := vrp.Break{Start: inTicks(b.firstWindow()), Duration: vrp.Time(b.Service) * ticks}
		stated.Start.Opens = max(stated.Start.Opens, shift.Opens)
		breaks, shift.Opens = append(breaks, stated), stated.Start.Opens+stated.Duration
	}
	for k := range slices.Backward(breaks) {
		start := &breaks[k].Start
		shift.Closes = min(start.Closes, shift.Closes-breaks[k].Duration)
		if start.Closes = shift.Closes; start.Closes < start.Opens {
			return nil, fmt.Errorf("break %d does not fit into its time_window and other breaks", *v.Breaks[k].ID)
		}
	}
	return breaks, nil
}

// givenRoutes returns those of the vehicles' steps, and moves such vehicles to the front of their kind.
func (m *model) givenRoutes() (routes []vrp.Route, err error) {
	nodesOf := map[*task][]int32{}
	for k, n := range m.nodes {
		nodesOf[n.task] = append(nodesOf[n.task], int32(k))
	}
	for kind, vehicles := range m.vehicles {
		var idle []*vehicle
		m.vehicles[kind] = nil
		for _, v := range vehicles {
			if !v.hasTasks() {
				idle = append(idle, v)
				continue
			}
			if slices.ContainsFunc(v.Steps, func(s step) bool { return s.task != nil && !v.isSkilledFor(s.task) }) {
				return nil, v.infeasible(vrp.Unskilled)
			}
			route := vrp.Route{Vehicle: kind, Stops: m.stopsOf(v, nodesOf)}
			e := m.Evaluate(kind, route.Stops)
			if route.Length = e.Cost; !e.Holds() {
				return nil, v.infeasible(e.Violation().Rule)
			}
			routes, m.vehicles[kind] = append(routes, route), append(m.vehicles[kind], v)
		}
		m.vehicles[kind] = append(m.vehicles[kind], idle...)
	}
	return routes, nil
}

// stopsOf picks the last of each task's nodes that suits, which is without a setup if it can be.
func (m *model) stopsOf(v *vehicle, nodesOf map[*task][]int32) (stops []int32) {
	isThere, from := map[*task]bool{}, &v.start
	for _, s := range v.Steps {
		if s.task != nil {
			isThere[s.task], from = from.site == s.task.site, &s.task.place
		}
	}
	misfits := func(stop int32) bool {
		return slices.ContainsFunc(m.Fleet.RequestOf(int(stop)).Stops(), func(end int32) bool {
			n := m.nodes[end]
			return n.class != v.class || n.isThere && !isThere[n.task]
		})
	}
	for _, s := range v.Steps {
		if s.task != nil {
			stops = append(stops, slices.Max(slices.DeleteFunc(nodesOf[s.task], misfits)))
		}
	}
	return stops
}

// takeRoutes makes a plan's routes the vehicles' steps, with all their breaks.
func (m *model) takeRoutes(plan *vrp.Plan) {
	for _, v := range m.request.vehicles {
		v.Steps = nil
	}
	for _, route := range plan.Routes {
		v, e := m.vehicles[route.Vehicle][0], m.Evaluate(route.Vehicle, route.Stops)
		m.vehicles[route.Vehicle] = m.vehicles[route.Vehicle][1:]
		legs := legsOfBreaks(m.Fleet.Vehicles[route.Vehicle].Breaks, e)
		v.Steps = []step{{Type: startStep}}
		for leg, taken := 0, 0; leg <= len(route.Stops); leg++ {
			for ; taken < len(legs) && legs[taken] <= leg; taken++ {
				v.Steps = append(v.Steps, step{Type: breakStep, rest: &v.Breaks[taken]})
			}
			next := step{Type: endStep}
			if leg < len(route.Stops) {
				t := m.nodes[route.Stops[leg]].task
				next = step{Type: t.kind, task: t}
			}
			v.Steps = append(v.Steps, next)
		}
	}
}

// legsOfBreaks puts those that are taken off duty on the first leg or the last.
func legsOfBreaks(breaks []vrp.Break, e *vrp.RouteEval) []int {
	legs, pauses := make([]int, len(breaks)), e.Pauses
	for k, b := range breaks {
		at := slices.IndexFunc(pauses, func(p vrp.Pause) bool {
			return b.Start.Opens <= p.Begin && p.Begin <= b.Start.Closes && p.End-p.Begin >= b.Duration
		})
		switch {
		case b.Start.Opens+b.Duration <= e.Leave:
		case at < 0:
			legs[k] = len(e.Legs) - 1
		default:
			legs[k], pauses = int(pauses[at].Step)/2, pauses[at+1:]
		}
	}
	return legs
}
