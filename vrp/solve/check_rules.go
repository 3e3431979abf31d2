package solve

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
	"geotour/vrp/internal/say"
	"geotour/vrp/result"
)

// checker turns a given plan into one of the problem, and words what is wrong with it.
type checker struct {
	*statement
	plan     vrp.Plan
	verdict  *Verdict
	used     map[int]int // the routes of each vehicle
	routesOf []int       // each group
	length   geo.Cost
	gap      bool // some leg cannot be travelled
	isOneWay bool // as the plan says
}

func (c *checker) breaks(format string, args ...any) {
	c.verdict.Broken = append(c.verdict.Broken, fmt.Sprintf(format, args...))
}

func (c *checker) isDepotRow(row int) bool {
	place, placed := c.place(row)
	return placed && c.isDepot(place)
}

// checkVisits makes sure that each stop that can be served is visited once, and no other.
func (c *checker) checkVisits(ctx context.Context, routes []givenRoute) {
	var repeated, unplaced, cutOff, forgotten []string
	firstRoute := make([]int, c.in.Len())
	for _, route := range routes {
		for _, row := range route.stops {
			switch {
			case c.isDepotRow(row):
				c.breaks("route %d has the depot, %q, among its stops", route.vehicle, c.in.ID(row))
			case c.in.IsMissing(row) && c.in.Table == nil:
				unplaced = append(unplaced, strconv.Quote(c.in.ID(row)))
			case c.cutOff[row] != "":
				c.gap, cutOff = true, append(cutOff, fmt.Sprintf("%q (%s)", c.in.ID(row), c.cutOff[row]))
			case firstRoute[row] > 0:
				repeated = append(repeated, fmt.Sprintf("%q (route %d, again on route %d)", c.in.ID(row), firstRoute[row], route.vehicle))
			}
			firstRoute[row] = cmp.Or(firstRoute[row], route.vehicle)
		}
	}
	roomForAll := slices.ContainsFunc(c.vehicles, c.servesAnyStops) && !c.rules.HasGaps()
	for row, route := range firstRoute {
		if route > 0 || c.isDepotRow(row) || ctx.Err() != nil {
			continue
		}
		if reason := c.excuse(row, roomForAll); reason != "" {
			c.verdict.Unserved = append(c.verdict.Unserved, result.LeftOut{ID: c.in.ID(row), Reason: reason})
		} else {
			forgotten = append(forgotten, strconv.Quote(c.in.ID(row)))
		}
	}
	for _, rule := range []struct {
		what  string
		stops []string
	}{
		{"visited more than once", repeated}, {"visited though they have no position", unplaced},
		{"visited though they cannot be reached", cutOff}, {"on no route", forgotten},
	} {
		if rule.stops != nil {
			c.breaks("stops %s: %s", rule.what, someOf(rule.stops))
		}
	}
}

// excuse says why a plan may leave a stop out, and books it as unserved; or it returns "".
func (c *checker) excuse(row int, roomForAll bool) string {
	place, placed := c.place(row)
	if !placed {
		return cmp.Or(c.cutOff[row], noPosition)
	}
	reason, closest := c.rules.Alone(place)
	left := vrp.Unserved{Stop: int32(place), Reason: cmp.Or(reason, vrp.NoRoom)}
	if left.Reason == vrp.NoRoom && (roomForAll || c.problem.Fleet == nil || c.isFreeFor(left.Stop)) {
		return ""
	}
	c.plan.Unserved = append(c.plan.Unserved, left)
	return c.explain(left, closest)
}

// isFreeFor reports whether a vehicle without a route could serve a stop.
func (c *checker) isFreeFor(stop int32) bool {
	for k := range c.groups {
		if c.routesOf[k] < c.groups[k].count && c.fit(k, []int32{stop}).Holds() {
			return true
		}
	}
	return false
}

func (c *checker) conclude() {
	v := c.verdict
	slices.SortStableFunc(c.plan.Routes, func(a, b vrp.Route) int { return cmp.Compare(a.Vehicle, b.Vehicle) })
	if !c.counted && !c.asNeeded && len(c.plan.Routes) > c.rules.Fleet.Vehicles[0].Count {
		c.breaks("there are %d routes, though no limit asks for more than one", len(c.plan.Routes))
	}
	if len(v.Broken) == 0 {
		for _, err := range vrp.Recount(c.rules, &c.plan, nil).Violations {
			c.breaks("%v", err)
		}
	}
	if v.Valid, v.Idle = len(v.Broken) == 0, c.idle(slices.Sorted(maps.Keys(c.used))); !c.gap {
		v.Cost, v.Length = new(c.total(&c.plan)), new(c.inUnit(c.length))
	}
	c.countDirectTrip()
	if slices.ContainsFunc(c.plan.Unserved, func(left vrp.Unserved) bool { return left.Reason == vrp.NoRoom }) {
		c.warn("the plan leaves out stops for which it has no vehicle left")
	}
	if steps := wholeSteps[c.Rounding]; v.Cost != nil && v.StatedCost != nil && steps > 0 && roundsTo(*v.Cost*steps, *v.StatedCost) {
		v.StatedCost = new(*v.StatedCost / steps)
	}
	if v.Cost != nil && v.StatedCost != nil && !roundsTo(*v.Cost, *v.StatedCost) {
		unit := " " + v.CostUnit
		if c.priced {
			unit = ""
		}
		c.warn("the plan says that it costs %s, but it costs %s%s; was it made with another metric, unit or rounding, or other ends?",
			say.Number(*v.StatedCost), say.Number(*v.Cost), unit)
	}
	v.Warnings = append([]string{}, c.warnings...)
}

// wholeSteps are what solvers multiply rounded distances by to get whole numbers, in which they may state a cost.
var wholeSteps = map[geo.Rounding]float64{geo.RoundDimacs: 10, geo.RoundThousandths: 1000}

// roundsTo reports whether a value agrees with a stated one to the last decimal that this has.
func roundsTo(value, stated float64) bool {
	_, decimals, _ := strings.Cut(say.Number(stated), ".")
	return math.Abs(value-stated) <= max(0.5*math.Pow10(-len(decimals)), 1e-12*value)
}

const mostListed = 10

// someOf lists the first few items.
func someOf(items []string) string {
	if len(items) <= mostListed {
		return strings.Join(items, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(items[:mostListed], ", "), len(items)-mostListed)
}
