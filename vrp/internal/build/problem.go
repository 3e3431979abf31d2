package build

import (
	"cmp"
	"slices"

	"geotour/geo"
	"geotour/vrp"
	"geotour/vrp/internal/site"
	"geotour/vrp/internal/travel"
)

// Scale has the steps of a problem in the user's units.
type Scale struct {
	// PerLength and PerCost are the steps in one unit of a result's lengths and of its cost.
	PerLength, PerCost float64
	// perWay is those of the problem's costs: PerLength, or the steps in a unit of time where the costs are times.
	perWay float64
	// perMinute is those of a table of times, or 0 without one.
	perMinute float64
}

// Problem is a model in the steps of some legs, with what it takes to word it. It has its own copy of the Model.
type Problem struct {
	*Model
	Scale
	// Full is what the checker sees. ForMethods is what they get: perhaps its short form.
	Full, ForMethods *vrp.Problem
	// Given has the routes of the plan that the search starts from.
	Given []GivenRoute
	// Edits says what a planner has changed in it, and Remarks what is to be warned of.
	Edits, Remarks []string
}

// GivenRoute is a route of that plan.
type GivenRoute struct {
	vrp.Route
	Number int      // of its vehicle
	Gone   []string // its stops that have left the input
}

// State prepares the costs between the places that the model was read from, and states the rules in their steps. The
// loop may be nil.
func (m *Model) State(origins *site.Places, loop geo.Loop) (*Problem, error) {
	m = new(*m)
	m.Places, m.Groups, m.singles = m.Places.WithLegsOf(origins), slices.Clone(m.Groups), map[int]int{}
	costs, err := m.Places.Costs(loop)
	if err != nil {
		return nil, err
	}
	scale := Scale{PerLength: m.Places.StepsPerUnit(costs)}
	if scale.perWay = scale.PerLength; m.ByTime {
		costs, scale.perWay = m.Places.Times, stepsOfTimes(m.Places)
	}
	scale.PerCost = m.withRoomForPrizes(stepsPerCost(m.Groups, scale.perWay))
	fleet, scale := m.stateFleet(m.Places, m.Groups, scale)
	p := &Problem{Model: m, Scale: scale, Full: &vrp.Problem{Costs: costs, Fleet: fleet}}
	for _, rule := range m.rules {
		if rule.finish != nil && err == nil {
			err = rule.finish(p)
		}
	}
	p.stateForMethods()
	return p, err
}

// withRoomForPrizes returns steps to the unit in which the highest prize fits. Where no way has a price, it takes
// them all, so that length only breaks ties.
func (m *Model) withRoomForPrizes(steps float64) float64 {
	if m.prizes == nil || slices.Max(m.prizes) <= 0 {
		return steps
	}
	most := float64(geo.MaxCost) / slices.Max(m.prizes)
	if slices.ContainsFunc(m.Groups, func(g Group) bool { return g.rate+g.fixedCost+g.perHour > 0 }) {
		return min(steps, most)
	}
	return most
}

func (p *Problem) stateForMethods() {
	switch {
	case p.IsShort:
		p.ForMethods = p.Full.Short()
		if !p.AsNeeded && p.Full.HasGaps() { // the one round trip may have to pass the depot
			p.Full.Fleet.Vehicles[0].Count = p.Places.Len()
		}
	case p.Full.Fleet.Halts != nil:
		p.ForMethods = withHaltsInTimes(p.Full)
	default:
		p.ForMethods = p.Full
	}
}

// stepsOfTimes returns the steps of a table of times in its unit.
func stepsOfTimes(places *site.Places) float64 {
	if places.In.Roads != nil {
		return travel.RoadMinute
	}
	return places.Times.Scale()
}

func (m *Model) stateFleet(places *site.Places, groups []Group, s Scale) (*vrp.Fleet, Scale) {
	if places.Times != nil {
		s.perMinute = stepsOfTimes(places) / places.TimesUnit.Minutes()
	}
	fleet := m.byPlace
	fleet.Halts = places.Halts
	if m.ByTime {
		fleet.Lengths = cmp.Or(places.Table, &geo.Table{}) // an outline by road has none yet
	} else if m.vehicles[0].speed == 0 {
		fleet.Times = places.Times
	}
	for _, g := range groups {
		v := g.spec
		v.Count = max(min(g.Count, places.Len()-len(m.Depots)), 1)
		v.Start, v.End = int(g.Start), int(g.End)
		for _, rule := range m.rules {
			if rule.state != nil {
				rule.state(s, &g.traits, &v)
			}
		}
		fleet.Vehicles = append(fleet.Vehicles, v)
	}
	m.stateHops(places, groups, &fleet)
	return &fleet, s
}

// InUnit returns a length in the unit of the results.
func (s Scale) InUnit(length geo.Cost) float64 { return float64(length) / s.PerLength }
