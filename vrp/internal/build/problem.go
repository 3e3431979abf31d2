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

// Problem is a model in the steps of some legs, with what it takes to word it.
type Problem struct {
	*Model
	Scale
	Places *site.Places
	// Full is what the checker sees. ForMethods is what they get: perhaps its short form.
	Full, ForMethods *vrp.Problem
}

// State prepares the costs between the model's places, and states the rules in their steps. The loop may be nil.
func (m *Model) State(places *site.Places, loop geo.Loop) (*Problem, error) {
	costs, err := places.Costs(loop)
	if err != nil {
		return nil, err
	}
	perLength := places.StepsPerUnit(costs)
	perWay := perLength
	if m.ByTime {
		costs, perWay = places.Times, stepsOfTimes(places)
	}
	fleet, scale := m.stateFleet(places, m.Groups, perLength, perWay)
	p := &Problem{Model: m, Scale: scale, Places: places, Full: &vrp.Problem{Costs: costs, Fleet: fleet}}
	for _, rule := range m.rules {
		if rule.checkStated != nil {
			err = cmp.Or(err, rule.checkStated(p))
		}
	}
	if err != nil {
		return nil, err
	}
	if len(m.Recurring) > 0 { // each run picks its own windows
		fleet.Windows = slices.Clone(fleet.Windows)
		m.Recurring.Pick(p.Full)
	}
	switch {
	case m.IsShort:
		p.ForMethods = p.Full.Short()
		if !m.AsNeeded && p.Full.HasGaps() { // the one round trip may have to pass the depot
			fleet.Vehicles[0].Count = places.Len()
		}
	case places.Halts != nil:
		p.ForMethods = withHaltsInTimes(p.Full)
	default:
		p.ForMethods = p.Full
	}
	return p, nil
}

// stepsOfTimes returns the steps of a table of times in its unit.
func stepsOfTimes(places *site.Places) float64 {
	if places.In.Roads != nil {
		return travel.RoadMinute
	}
	return places.Times.Scale()
}

func (m *Model) stateFleet(places *site.Places, groups []Group, perLength, perWay float64) (*vrp.Fleet, Scale) {
	s := Scale{PerLength: perLength, PerCost: stepsPerCost(groups, perWay), perWay: perWay}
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
	return &fleet, s
}

// Fit evaluates a route of one of the Groups, on the days that suit its windows.
func (p *Problem) Fit(group int, stops []int32) *vrp.RouteEval {
	return p.Recurring.Fit(p.Full, group, stops)
}

// InUnit returns a length in the unit of the results.
func (s Scale) InUnit(length geo.Cost) float64 { return float64(length) / s.PerLength }
