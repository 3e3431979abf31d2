package report

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"geotour/geo"
	"geotour/vrp"
	"geotour/vrp/input"
	"geotour/vrp/internal/build"
	"geotour/vrp/internal/calendar"
	"geotour/vrp/internal/say"
	"geotour/vrp/internal/site"
	"geotour/vrp/result"
)

// checker turns a given plan into one of the problem, and words what is wrong with it.
type checker struct {
	*build.Problem
	in       *input.Input
	plan     vrp.Plan
	verdict  *result.Verdict
	used     map[int]int // the routes of each vehicle
	routesOf []int       // each group
	length   geo.Cost
	lacksLeg bool // some leg cannot be travelled
	isOneWay bool // as the plan says
}

// givenRoute is a route of a given plan. Start and end are rows, or input.NoRow where the plan names none.
type givenRoute struct {
	vehicle, start, end int
	stops               []int
}

// Check recounts a given plan. If the verdict finds it valid, it also comes back as a plan of the problem.
func Check(ctx context.Context, p *build.Problem, given input.GivenPlan) (*result.Verdict, *vrp.Plan, error) {
	in := p.Places.In
	if err := given.CheckRows(in.Len()); err != nil {
		return nil, nil, err
	}
	v := &result.Verdict{
		Metric: result.MeasureOf(in, p.Places.Metric), Unit: p.Places.Unit, CostUnit: p.CostUnit(), Priced: p.Priced,
		StatedCost: given.Cost, Kinds: p.Kinds, Columns: p.Columns,
		Broken: []string{}, Routes: []result.CheckedRoute{}, Unserved: []result.LeftOut{},
	}
	c := &checker{
		Problem: p, in: in, verdict: v, used: map[int]int{}, routesOf: make([]int, len(p.Groups)),
		isOneWay: given.OneWay,
	}
	start := c.takeDepot(&given)
	routes := make([]givenRoute, len(given.Routes))
	for k, rows := range given.Routes {
		if ctx.Err() != nil {
			return nil, nil, ctx.Err()
		}
		routes[k] = c.withoutEnds(givenRoute{vehicle: k + 1, start: start, end: input.NoRow, stops: rows})
		if given.Vehicles != nil {
			routes[k].vehicle = given.Vehicles[k]
		}
		c.addRoute(routes[k])
	}
	c.checkVisits(ctx, routes)
	c.conclude()
	return v, &c.plan, ctx.Err()
}

func (c *checker) breaks(format string, args ...any) {
	c.verdict.Broken = append(c.verdict.Broken, fmt.Sprintf(format, args...))
}

func (c *checker) isDepotRow(row int) bool {
	place, isPlace := c.Places.PlaceOf(row)
	return isPlace && c.Depots.Has(place)
}

// takeDepot returns the row at which the plan says that all routes start, or input.NoRow. Where a single route may
// begin anywhere, it makes that row its first stop.
func (c *checker) takeDepot(given *input.GivenPlan) int {
	mayBeginAnywhere := slices.ContainsFunc(c.Groups, func(g build.Group) bool { return g.Start == vrp.Nowhere })
	switch depot := given.Depot; {
	case depot == nil:
	case len(given.Routes) == 1 && !c.isDepotRow(*depot) && mayBeginAnywhere:
		given.Routes = [][]int{append([]int{*depot}, given.Routes[0]...)}
	case len(c.Depots) == 1 && *depot != c.Places.Row(c.Depot):
		c.breaks("the routes start at %q, but the depot is %s", c.in.ID(*depot), c.Places.Name(c.Depot))
	default:
		return *depot
	}
	return input.NoRow
}

// withoutEnds takes depots off both ends of a route's stops.
func (c *checker) withoutEnds(r givenRoute) givenRoute {
	if len(r.stops) > 0 && c.isDepotRow(r.stops[0]) {
		r.start, r.stops = r.stops[0], r.stops[1:]
	}
	if last := len(r.stops) - 1; last >= 0 && c.isDepotRow(r.stops[last]) {
		r.end, r.stops = r.stops[last], r.stops[:last]
	}
	if last := len(r.stops) - 1; r.start == input.NoRow && last > 1 && r.stops[0] == r.stops[last] {
		c.breaks("route %d starts and ends at %q, which is no depot; "+
			"give the depots or the fleet that the plan is for", r.vehicle, c.in.ID(r.stops[0]))
	}
	return r
}

func (c *checker) addRoute(given givenRoute) {
	if len(given.stops) == 0 {
		return
	}
	var route vrp.Route
	isWhole := true
	for _, row := range given.stops {
		if place, isPlace := c.Places.PlaceOf(row); isPlace {
			route.Stops = append(route.Stops, int32(place))
		}
		isWhole = isWhole && c.Places.CutOff[row] == ""
	}
	group, name := c.groupFor(given, route.Stops)
	eval := c.Fit(group, route.Stops)
	route.Vehicle, route.Length = group, eval.Cost
	c.plan.Routes = append(c.plan.Routes, route)
	c.routesOf[group]++
	c.length += eval.Length

	lacking := c.Broken(vrp.NoWay, route, eval)
	c.lacksLeg = c.lacksLeg || lacking != nil
	c.list(given, name, route, eval, isWhole && lacking == nil)
	phrases := lacking
	if c.isOneWay && c.StartsAtFirstRow && eval.Legs[len(route.Stops)] > 0 {
		phrases = append(phrases, fmt.Sprintf("ends at %q and does not return; "+
			"give the options start, end or open that the plan was made with",
			c.in.ID(given.stops[len(given.stops)-1])))
	}
	for k, violation := range eval.Violations {
		if rule := violation.Rule; rule != vrp.NoWay && (k == 0 || rule != eval.Violations[k-1].Rule) {
			phrases = append(phrases, c.Broken(rule, route, eval)...)
		}
	}
	for _, phrase := range phrases {
		c.breaks("route %d %s", given.vehicle, phrase)
	}
}

// list checks a route's ends, and adds it to the verdict. Only a whole one has a length, a cost and times.
func (c *checker) list(given givenRoute, name string, route vrp.Route, eval *vrp.RouteEval, isWhole bool) {
	g := &c.Groups[route.Vehicle]
	checked := result.CheckedRoute{
		Vehicle: given.vehicle, Name: name, Stops: []string{}, Loads: make([]float64, len(c.Kinds)),
		Depot: c.checkEnd(given.vehicle, "start", given.start, g.Start),
		End:   c.checkEnd(given.vehicle, "end", given.end, g.End),
	}
	for _, row := range given.stops {
		checked.Stops = append(checked.Stops, c.in.ID(row))
	}
	checked.Load = fillLoads(checked.Loads, eval)
	if isWhole {
		checked.Length, checked.Cost = new(c.InUnit(eval.Length)), new(c.Price(route))
	}
	if isWhole && c.Clock != nil {
		checked.Departure, checked.Return = new(calendar.InMinutes(eval.Leave)), new(calendar.InMinutes(eval.Return))
		checked.Duration = new(calendar.InMinutes(eval.Return - eval.Leave))
	}
	c.verdict.Routes = append(c.verdict.Routes, checked)
}

// groupFor returns the group and the name of a route's vehicle.
func (c *checker) groupFor(given givenRoute, stops []int32) (group int, name string) {
	if !c.Counted {
		return c.bestGroup(given, stops), ""
	}
	if given.vehicle > c.Size {
		c.breaks("route %d has no vehicle, as the fleet has only %d", given.vehicle, c.Size)
		return c.bestGroup(given, stops), ""
	}
	if c.used[given.vehicle]++; c.used[given.vehicle] == 2 {
		c.breaks("vehicle %d has more than one route", given.vehicle)
	}
	return c.Numbered(given.vehicle)
}

// bestGroup prefers vehicles with the ends that a route names, then those that keep the rules, then the cheapest.
func (c *checker) bestGroup(given givenRoute, stops []int32) (best int) {
	suits := func(row int, place site.Place) bool { return row == input.NoRow || row == c.Places.Row(place) }
	var least []geo.Cost
	for k, g := range c.Groups {
		if len(c.Groups) == 1 || !suits(given.start, g.Start) || !suits(given.end, g.End) {
			continue
		}
		eval := c.Fit(k, stops)
		rank := []geo.Cost{geo.Cost(min(len(eval.Violations), 1)), c.Full.Fleet.Vehicles[k].Price(eval.Cost, eval.Duty)}
		if least == nil || slices.Compare(rank, least) < 0 {
			best, least = k, rank
		}
	}
	return best
}

// checkEnd compares the row that a plan names as a route's start or end with its vehicle's place, and
// returns the id of that.
func (c *checker) checkEnd(vehicle int, verb string, row int, place site.Place) *string {
	switch {
	case row == input.NoRow || row == c.Places.Row(place):
	case place == vrp.Nowhere:
		c.breaks("route %d %ss at %q, but its %[2]s is open", vehicle, verb, c.in.ID(row))
	default:
		c.breaks("route %d %ss at %q, but has to %[2]s at %[4]s", vehicle, verb, c.in.ID(row), c.Places.Name(place))
	}
	if place == vrp.Nowhere {
		return nil
	}
	return new(c.Places.ID(place))
}

// checkVisits makes sure that each stop that can be served is visited once, and no other.
func (c *checker) checkVisits(ctx context.Context, routes []givenRoute) {
	var repeated, unplaced, cutOff, forgotten []string
	firstRoute := make([]int, c.in.Len())
	for _, route := range routes {
		for _, row := range route.stops {
			switch first := firstRoute[row]; {
			case c.isDepotRow(row):
				c.breaks("route %d has the depot, %q, among its stops", route.vehicle, c.in.ID(row))
			case c.in.IsMissing(row) && c.in.Table == nil:
				unplaced = append(unplaced, strconv.Quote(c.in.ID(row)))
			case c.Places.CutOff[row] != "":
				c.lacksLeg = true
				cutOff = append(cutOff, fmt.Sprintf("%q (%s)", c.in.ID(row), c.Places.CutOff[row]))
			case first > 0:
				again := fmt.Sprintf("%q (route %d, again on route %d)", c.in.ID(row), first, route.vehicle)
				repeated = append(repeated, again)
			}
			firstRoute[row] = cmp.Or(firstRoute[row], route.vehicle)
		}
	}
	hasRoomForAll := c.IsShort || c.HasRoomForAll && !c.Full.HasGaps()
	for row, route := range firstRoute {
		if route > 0 || c.isDepotRow(row) || ctx.Err() != nil {
			continue
		}
		if reason := c.leaveOut(row, hasRoomForAll); reason != "" {
			c.verdict.Unserved = append(c.verdict.Unserved, result.LeftOut{ID: c.in.ID(row), Reason: reason})
		} else {
			forgotten = append(forgotten, strconv.Quote(c.in.ID(row)))
		}
	}
	name := func(what string, stops []string) {
		if stops != nil {
			c.breaks("stops %s: %s", what, say.Some(stops))
		}
	}
	name("visited more than once", repeated)
	name("visited though they have no position", unplaced)
	name("visited though they cannot be reached", cutOff)
	name("on no route", forgotten)
}

// leaveOut says why a plan may leave a stop out, and books it as unserved; or it returns "".
func (c *checker) leaveOut(row int, hasRoomForAll bool) string {
	place, isPlace := c.Places.PlaceOf(row)
	if !isPlace {
		return cmp.Or(c.Places.CutOff[row], noPosition)
	}
	reason, closest := c.Full.Alone(int(place))
	left := vrp.Unserved{Stop: int32(place), Reason: cmp.Or(reason, vrp.NoRoom)}
	if left.Reason == vrp.NoRoom && (hasRoomForAll || c.isFreeFor(left.Stop)) {
		return ""
	}
	c.plan.Unserved = append(c.plan.Unserved, left)
	return c.Explain(left, closest)
}

// isFreeFor reports whether a vehicle without a route could serve a stop.
func (c *checker) isFreeFor(stop int32) bool {
	for k := range c.Groups {
		if c.routesOf[k] < c.Groups[k].Count && c.Fit(k, []int32{stop}).Holds() {
			return true
		}
	}
	return false
}

func (c *checker) conclude() {
	v, routes := c.verdict, c.plan.Routes
	slices.SortStableFunc(routes, func(a, b vrp.Route) int { return cmp.Compare(a.Vehicle, b.Vehicle) })
	if !c.Counted && !c.AsNeeded && len(routes) > c.Full.Fleet.Vehicles[0].Count {
		c.breaks("there are %d routes, though no limit asks for more than one", len(routes))
	}
	if len(v.Broken) == 0 {
		for _, err := range vrp.Recount(c.Full, &c.plan, nil).Violations {
			c.breaks("%v", err)
		}
	}
	v.Valid = len(v.Broken) == 0
	v.Idle = c.Idle(slices.Sorted(maps.Keys(c.used)))
	if direct := directWay(c.Problem); direct != nil && direct.Holds() && routes == nil {
		routes = []vrp.Route{{Length: direct.Cost}}
		c.length = direct.Length
		c.list(givenRoute{vehicle: 1, start: input.NoRow, end: input.NoRow}, "", routes[0], direct, true)
	}
	if slices.ContainsFunc(c.plan.Unserved, func(left vrp.Unserved) bool { return left.Reason == vrp.NoRoom }) {
		v.Warnings = append(v.Warnings, "the plan leaves out stops for which it has no vehicle left")
	}
	if !c.lacksLeg {
		v.Cost, v.Length = new(c.Total(routes...)), new(c.InUnit(c.length))
		compareCosts(v, wholeSteps[c.Places.Rounding])
	}
}

// wholeSteps are what solvers multiply rounded distances by to get whole numbers, in which they may state a cost.
var wholeSteps = map[geo.Rounding]float64{geo.RoundDimacs: 10, geo.RoundThousandths: 1000}

// compareCosts warns if a plan states another cost than it has, in the unit or in so many steps to it.
func compareCosts(v *result.Verdict, steps float64) {
	if v.StatedCost == nil {
		return
	}
	if steps > 0 && roundsTo(*v.Cost*steps, *v.StatedCost) {
		v.StatedCost = new(*v.StatedCost / steps)
	}
	if !roundsTo(*v.Cost, *v.StatedCost) {
		v.Warnings = append(v.Warnings, fmt.Sprintf("the plan says that it costs %s, but it costs %s; "+
			"was it made with another metric, unit or rounding, or other ends?",
			say.Number(*v.StatedCost), strings.TrimSpace(say.Number(*v.Cost)+" "+v.CostUnit)))
	}
}

// roundsTo reports whether a value agrees with a stated one to the last decimal that this has.
func roundsTo(value, stated float64) bool {
	const roundingShare = 1e-12
	_, decimals, _ := strings.Cut(say.Number(stated), ".")
	return math.Abs(value-stated) <= max(0.5*math.Pow10(-len(decimals)), roundingShare*value)
}
