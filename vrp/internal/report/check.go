package report

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"geotour/geo"
	"geotour/internal/fault"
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

	// isInitial lets the plan lack stops, and have some that have left the input.
	isInitial bool
	gone      []string
	given     []build.GivenRoute
	firstOn   []int // by place: the first route that has it
	misfits   misfits

	// mends lets the routes of an initial plan break rules, and toMend says which they do.
	mends    bool
	toMend   []string
	edits    []string
	warnings say.Warnings
	counted  []countedRoute
	left     []result.Unserved
}

// givenRoute is a route of a given plan. Start and end are rows, or input.NoRow where the plan names none.
type givenRoute struct {
	vehicle, start, end int
	stops               []int
}

// Check recounts a given plan.
func Check(ctx context.Context, p *build.Problem, given input.GivenPlan) (*result.Verdict, error) {
	if len(given.Gone) > 0 {
		return nil, fault.Input("no stop has the id %q", given.Gone[0])
	}
	c := &checker{Problem: p}
	if err := c.check(ctx, given); err != nil {
		return nil, err
	}
	c.verdict.Warnings = append(c.warnings, c.verdict.Warnings...)
	return c.verdict, nil
}

func (c *checker) check(ctx context.Context, given input.GivenPlan) error {
	c.in, c.isOneWay, c.gone = c.Places.In, given.OneWay, given.Gone
	if err := given.CheckRows(c.in.Nodes()); err != nil {
		return err
	}
	c.verdict = &result.Verdict{
		Metric: result.MeasureOf(c.in, c.Places.Metric), Unit: c.Places.Unit, CostUnit: c.CostUnit(), Priced: c.Priced,
		StatedCost: given.Cost, Kinds: c.Kinds, Columns: c.Columns,
		Broken: []string{}, Routes: []result.CheckedRoute{}, Unserved: []result.LeftOut{},
	}
	c.used, c.routesOf, c.firstOn = map[int]int{}, make([]int, len(c.Groups)), make([]int, c.Places.Len())
	c.misfits.byStop, c.misfits.byRow, c.StandIns = map[int32]string{}, map[int]string{}, map[int]int{}
	if given.Calls != nil {
		if err := c.arrange(ctx, &given); err != nil {
			return err
		}
		c.verdict.Changes = c.edits
	}
	start := c.takeDepot(&given)
	for k, rows := range given.Routes {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		route := givenRoute{vehicle: k + 1, start: start, end: input.NoRow, stops: rows}
		if given.Vehicles != nil {
			route.vehicle = given.Vehicles[k]
		}
		c.addRoute(route)
	}
	c.checkVisits(ctx)
	c.conclude()
	return ctx.Err()
}

func (c *checker) breaks(format string, args ...any) {
	c.verdict.Broken = append(c.verdict.Broken, fmt.Sprintf(format, args...))
}

func (c *checker) isDepotRow(row int) bool {
	place, isPlace := c.Places.PlaceOf(row)
	return row >= 0 && row < c.in.Len() && isPlace && c.Depots.Has(place)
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
	last := len(r.stops) - 1
	if r.start == input.NoRow && last > 1 && r.stops[0] == r.stops[last] && c.isOneStop(r.stops[0]) {
		c.breaks("route %d starts and ends at %q, which is no depot; "+
			"give the depots or the fleet that the plan is for", r.vehicle, c.in.ID(r.stops[0]))
	}
	return r
}

func (c *checker) addRoute(given givenRoute) {
	before := len(c.verdict.Broken)
	given = c.withoutEnds(given)
	calls := c.resolve(given)
	if len(calls.ids) == 0 {
		c.given = append(c.given, build.GivenRoute{Number: given.vehicle, Gone: calls.gone})
		return
	}
	route := vrp.Route{Stops: calls.stops}
	group, name := c.groupFor(given, route.Stops)
	eval := c.Full.Evaluate(group, route.Stops)
	route.Vehicle, route.Length = group, eval.Cost
	for _, row := range calls.reloads {
		c.checkEnd(given.vehicle, "reload", row, site.Place(c.Full.Fleet.Vehicles[group].ReloadsAt()))
	}
	c.plan.Routes = append(c.plan.Routes, route)
	c.given = append(c.given, build.GivenRoute{Route: route, Number: given.vehicle, Gone: calls.gone})
	c.routesOf[group]++
	c.length += eval.Length

	lacking := c.Broken(vrp.NoWay, route, eval)
	c.lacksLeg = c.lacksLeg || lacking != nil
	c.list(given, calls.ids, name, route, eval, !calls.isCutOff && lacking == nil)
	c.breaksRules(given.vehicle, lacking)
	if c.isOneWay && c.StartsAtFirstRow && eval.Legs[len(route.Stops)] > 0 {
		c.breaks("route %d ends at %q and does not return; "+
			"give the options start, end or open that the plan was made with",
			given.vehicle, calls.ids[len(calls.ids)-1])
	}
	for k, violation := range eval.Violations {
		if rule := violation.Rule; rule != vrp.NoWay && (k == 0 || rule != eval.Violations[k-1].Rule) {
			c.breaksRules(given.vehicle, c.Broken(rule, route, eval))
		}
	}
	if route.Stops != nil {
		broken := slices.Clone(c.verdict.Broken[before:])
		c.counted = append(c.counted, countedRoute{Route: route, number: given.vehicle, eval: eval, broken: broken})
	}
}

// breaksRules notes what a route does wrong that fewer stops might mend.
func (c *checker) breaksRules(vehicle int, phrases []string) {
	for _, phrase := range phrases {
		if c.mends {
			c.toMend = append(c.toMend, fmt.Sprint("route ", vehicle, " ", phrase))
		} else {
			c.breaks("route %d %s", vehicle, phrase)
		}
	}
}

// list checks a route's ends, and adds it to the verdict. Only a whole one has a length, a cost and times.
func (c *checker) list(
	given givenRoute, ids []string, name string, route vrp.Route, eval *vrp.RouteEval, isWhole bool,
) {
	g := &c.Groups[route.Vehicle]
	checked := result.CheckedRoute{
		Vehicle: given.vehicle, Name: name, Stops: ids, Loads: make([]float64, len(c.Kinds)),
		Depot: c.checkEnd(given.vehicle, "start", given.start, g.Start),
		End:   c.checkEnd(given.vehicle, "end", given.end, g.End),
	}
	checked.Load = fillLoads(checked.Loads, eval)
	if isWhole {
		checked.Length, checked.Cost = new(c.InUnit(eval.Length)), new(c.Price(route, eval.Duty))
	}
	if isWhole && c.Clock != nil {
		checked.Departure, checked.Return = new(calendar.InMinutes(eval.Leave)), new(calendar.InMinutes(eval.Return))
		checked.Duration = new(calendar.InMinutes(eval.Duty))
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
		c.StandIns[given.vehicle] = c.bestGroup(given, stops)
		return c.StandIns[given.vehicle], ""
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
		eval := c.Full.Evaluate(k, stops)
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

func (c *checker) conclude() {
	v, routes := c.verdict, c.plan.Routes
	slices.SortStableFunc(routes, func(a, b vrp.Route) int { return cmp.Compare(a.Vehicle, b.Vehicle) })
	if !c.Counted && !c.AsNeeded && len(routes) > c.Full.Fleet.Vehicles[0].Count {
		c.breaks("there are %d routes, though no limit asks for more than one", len(routes))
	}
	if len(v.Broken) == 0 && !c.isInitial {
		for _, err := range vrp.Recount(c.Full, &c.plan, nil).Violations {
			c.breaks("%v", err)
		}
	}
	v.Valid = len(v.Broken) == 0
	v.Idle = c.Idle(slices.Sorted(maps.Keys(c.used)))
	if direct := directWay(c.Problem); direct != nil && direct.Holds() && routes == nil {
		routes = []vrp.Route{{Length: direct.Cost}}
		c.length = direct.Length
		c.list(givenRoute{vehicle: 1, start: input.NoRow, end: input.NoRow}, []string{}, "", routes[0], direct, true)
	}
	if slices.ContainsFunc(c.plan.Unserved, func(left vrp.Unserved) bool { return left.Reason == vrp.NoRoom }) {
		v.Warnings = append(v.Warnings, "the plan leaves out stops, and has no idle vehicle that could serve them")
	}
	if !c.lacksLeg {
		v.Cost, v.Length = new(c.Total(routes...)+c.MissedPrizes(c.plan.Unserved)), new(c.InUnit(c.length))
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
