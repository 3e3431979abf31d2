package build

import (
	"cmp"
	"math"
	"slices"

	"geotour/internal/fault"
	"geotour/vrp"
	"geotour/vrp/internal/calendar"
	"geotour/vrp/internal/ledger"
	"geotour/vrp/internal/site"
	"geotour/vrp/internal/travel"
)

// mostKinds bounds the kinds of vehicle that differ in their hops, as each has its own tables.
const mostKinds = 64

// hopRule tells the legs how each vehicle lands to refuel, and gives it those legs.
func hopRule() rule {
	return rule{
		options: map[vrp.Features]string{vrp.OwnLegs: "leg-range"},
		steps:   steps{onTimes: sortIntoKinds},
	}
}

func sortIntoKinds(r *reader) error {
	if r.options.LegRange == 0 {
		return nil
	}
	var firsts []*vehicle
	for k := range r.vehicles {
		v := &r.vehicles[k]
		kind := travel.Kind{Pauses: v.sleepsAnywhere() || v.spec.Breaks != nil || v.spec.DrivingLimits != nil}
		if reach := v.reach(); reach < r.options.LegRange {
			kind.Reach = reach
		}
		v.kind = slices.IndexFunc(firsts, func(other *vehicle) bool {
			its := r.Travel.Kinds[other.kind]
			return slices.Equal(other.requires, v.requires) && its.Reach == kind.Reach && its.Pauses == kind.Pauses
		})
		if v.kind >= 0 {
			continue
		}
		if v.kind = len(firsts); v.kind == mostKinds {
			return fault.TooLarge("with a leg range, %d kinds of vehicle may differ in what they require, "+
				"or in how far they get without a pause", mostKinds)
		}
		if err := markFields(r, v, &kind); err != nil {
			return err
		}
		firsts, r.Travel.Kinds = append(firsts, v), append(r.Travel.Kinds, kind)
	}
	return nil
}

func (v *vehicle) sleepsAnywhere() bool { return v.spec.LaterShifts != nil && !v.spec.NightsAtDepot }

// reach returns the longest leg that a vehicle flies without a break or a night, if a landing could give it one.
func (v *vehicle) reach() float64 {
	spec, longest, reach := &v.spec, vrp.Forever, math.Inf(1)
	if v.sleepsAnywhere() || spec.Breaks != nil {
		longest = longestStretch(v.hours, spec.Breaks)
	}
	if v.sleepsAnywhere() {
		longest, reach = min(longest, cmp.Or(spec.MaxDuration, longest)), cmp.Or(v.maxLength, reach)
	}
	for _, limit := range spec.DrivingLimits {
		longest = min(longest, limit.Driving)
	}
	if v.speed == 0 {
		return reach
	}
	return min(reach, v.speed*calendar.InMinutes(longest)/minutesInHour)
}

// longestStretch returns the most time that a shift has between its ends and its breaks.
func longestStretch(shifts []vrp.Window, breaks []vrp.Break) (longest vrp.Time) {
	for _, shift := range shifts {
		from := shift.Opens
		for ; len(breaks) > 0 && breaks[0].Start.Closes < shift.Closes; breaks = breaks[1:] {
			longest = max(longest, breaks[0].Start.Closes-from)
			from = max(from, breaks[0].Start.Opens+breaks[0].Duration)
		}
		longest = max(longest, shift.Closes-from)
	}
	return longest
}

// markFields says where a vehicle may call, and where it may land.
func markFields(r *reader, v *vehicle, kind *travel.Kind) (err error) {
	if v.requires == nil {
		return nil
	}
	mark := func(table *ledger.Table, places *site.Places) []bool {
		marks := make([]bool, places.Len())
		for place, row := range places.Stops(nil) {
			marks[place] = !slices.ContainsFunc(v.requires, func(c condition) bool {
				holds, errCell := c.holdsAt(table, row)
				err = cmp.Or(err, errCell)
				return !holds
			})
		}
		return marks
	}
	kind.Lands = mark(r.columns.Stops, r.origins)
	kind.Calls = slices.Clone(kind.Lands)
	for _, depot := range r.Depots {
		kind.Calls[placeAmong(r.origins, r.places, depot)] = true
	}
	if r.fields == nil {
		return err
	}
	for _, c := range v.requires {
		err = cmp.Or(err, c.take(r.columns.Refuel, "refuelling fields", v))
	}
	if err == nil {
		kind.Lands = mark(r.columns.Refuel, r.fields)
	}
	return err
}

// stateHops gives each vehicle the hops of its kind, in the roles that the fleet gives the tables of all.
func (m *Model) stateHops(places *site.Places, groups []Group, fleet *vrp.Fleet) {
	if places.OfKinds == nil {
		return
	}
	fleet.Halts = nil
	known := map[*site.Tables]*vrp.Hops{}
	for k, g := range groups {
		t := places.OfKinds[g.kind]
		if known[t] == nil {
			known[t] = m.hopsIn(t, fleet)
		}
		fleet.Vehicles[k].Hops = known[t]
	}
}

func (m *Model) hopsIn(t *site.Tables, fleet *vrp.Fleet) *vrp.Hops {
	hops := &vrp.Hops{Costs: t.Table, Halts: t.Halts, LastLandings: t.LastLandings, Landings: t.Landings}
	switch {
	case m.ByTime:
		hops.Costs, hops.Lengths = t.Times, t.Table
	case fleet.Times != nil:
		hops.Times = t.Times
	default:
		hops.Landings = slices.Clone(t.Landings)
		for k, landing := range t.Landings {
			hops.Landings[k].Way = landing.Length
		}
	}
	return hops
}

// KindOf returns the travel.Kind of the vehicle with some number.
func (m *Model) KindOf(number int) int {
	if group, isLacking := m.StandIns[number]; isLacking {
		return m.Groups[group].rows[0].kind
	}
	if !m.Counted { // the options make all alike but for their depots
		return m.vehicles[0].kind
	}
	return m.rowOf(number).kind
}

// noWayByFields says why a hop is missing, if other vehicles may land where this one may not.
func (b breach) noWayByFields() string {
	if b.vehicle().Hops == nil || b.group.rows[0].requires == nil {
		return ""
	}
	return " within the leg range, by fields that suit the vehicle"
}
