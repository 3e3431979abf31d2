package solve

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"geotour/geo"
	"geotour/vrp"
)

// checker finds every broken rule and words it. vrp.Recount, which stops at the first, has the last word
// on a plan in which it finds none.
type checker struct {
	*task
	problem *vrp.Problem
	plan    vrp.Plan
	verdict *Verdict
	gap     bool // some leg cannot be travelled
}

func (c *checker) breaks(format string, args ...any) {
	c.verdict.Broken = append(c.verdict.Broken, fmt.Sprintf(format, args...))
}

// place returns a row's place, if it has a position.
func (c *checker) place(row int) (int, bool) {
	if c.rows == nil {
		return row, true
	}
	return slices.BinarySearch(c.rows, row)
}

func (c *checker) name(place int) string { return strconv.Quote(c.in.ID(c.row(place))) }

func (c *checker) addRoute(vehicle int, rows []int) {
	if len(rows) == 0 {
		return
	}
	var (
		route vrp.Route
		load  vrp.Load
		gaps  []string
	)
	checked := CheckedRoute{Vehicle: vehicle, Depot: c.in.ID(c.row(c.depot))}
	last := c.depot
	travel := func(to int) {
		if leg := c.problem.Costs.Cost(last, to); leg < geo.Unreachable {
			route.Length += leg
		} else {
			gaps = append(gaps, c.name(last)+" to "+c.name(to))
		}
		last = to
	}
	for _, row := range rows {
		checked.Stops = append(checked.Stops, c.in.ID(row))
		if place, placed := c.place(row); placed {
			travel(place)
			route.Stops, load = append(route.Stops, int32(place)), load+c.problem.DemandOf(place)
		}
	}
	travel(c.depot)
	if checked.Load = float64(load) / loadSteps; gaps == nil {
		checked.Length = new(float64(route.Length) / c.stepsPerUnit(c.problem.Costs))
	} else {
		c.gap = true
		c.breaks("route %d has legs that cannot be travelled: %s", vehicle, someOf(gaps))
	}
	c.checkLimits(checked, route, load)
	c.plan.Routes, c.verdict.Routes = append(c.plan.Routes, route), append(c.verdict.Routes, checked)
}

func (c *checker) checkLimits(checked CheckedRoute, route vrp.Route, load vrp.Load) {
	limits := c.problem.Limits
	if limits.Capacity > 0 && load > limits.Capacity {
		c.breaks("route %d carries %s, over the capacity of %s", checked.Vehicle, formatNumber(checked.Load), formatNumber(c.Capacity))
	}
	if limits.MaxStops > 0 && len(route.Stops) > limits.MaxStops {
		c.breaks("route %d has %d stops, over the limit of %d", checked.Vehicle, len(route.Stops), limits.MaxStops)
	}
	if limits.MaxLength > 0 && checked.Length != nil && route.Length > limits.MaxLength {
		c.breaks("route %d is %s %s long, over the limit of %s %[3]s", checked.Vehicle, formatNumber(*checked.Length), c.Unit, formatNumber(c.MaxLength))
	}
}

// checkVisits makes sure that each stop that can be served is visited once, and no other.
func (c *checker) checkVisits(routes [][]int) {
	var repeated, unplaced, forgotten []string
	firstRoute := make([]int, c.in.Len())
	for k, rows := range routes {
		for _, row := range rows {
			switch {
			case row == c.row(c.depot):
				c.breaks("route %d has the depot, %q, among its stops", k+1, c.in.ID(row))
			case c.in.isMissing(row):
				unplaced = append(unplaced, strconv.Quote(c.in.ID(row)))
			case firstRoute[row] > 0:
				repeated = append(repeated, fmt.Sprintf("%q (route %d, again on route %d)", c.in.ID(row), firstRoute[row], k+1))
			}
			if firstRoute[row] == 0 {
				firstRoute[row] = k + 1
			}
		}
	}
	for row, route := range firstRoute {
		if route > 0 || row == c.row(c.depot) {
			continue
		}
		if reason := c.excuse(row); reason != "" {
			c.verdict.Unserved = append(c.verdict.Unserved, LeftOut{c.in.ID(row), reason})
		} else {
			forgotten = append(forgotten, strconv.Quote(c.in.ID(row)))
		}
	}
	for _, rule := range []struct {
		what  string
		stops []string
	}{{"visited more than once", repeated}, {"visited though they have no position", unplaced}, {"on no route", forgotten}} {
		if rule.stops != nil {
			c.breaks("stops %s: %s", rule.what, someOf(rule.stops))
		}
	}
}

// excuse says why a plan may leave a stop out, and books it as unserved; or it returns "".
func (c *checker) excuse(row int) string {
	place, placed := c.place(row)
	if !placed {
		return "it has no position"
	}
	p := c.problem
	trip := p.Costs.Cost(p.Depot, place) + p.Costs.Cost(place, p.Depot)
	left := vrp.Unserved{Stop: int32(place), Reason: p.Obstacle(place, trip)}
	if left.Reason == vrp.None {
		if trip < geo.Unreachable {
			return ""
		}
		left.Reason = vrp.NoWay
	}
	c.plan.Unserved = append(c.plan.Unserved, left)
	return c.explain(p, left)
}

func (c *checker) conclude() {
	v := c.verdict
	if len(v.Broken) == 0 {
		if _, err := vrp.Recount(c.problem, &c.plan, nil); err != nil {
			c.breaks("%v", err)
		}
	}
	if v.Valid = len(v.Broken) == 0; !c.gap {
		v.Cost = new(float64(c.plan.Cost()) / c.stepsPerUnit(c.problem.Costs))
	}
	if v.Cost != nil && v.StatedCost != nil && !roundsTo(*v.Cost, *v.StatedCost) {
		c.warn("the plan says that it costs %s, but it costs %s %s; was it made with another metric, unit or rounding?",
			formatNumber(*v.StatedCost), formatNumber(*v.Cost), c.Unit)
	}
	v.Warnings = append([]string{}, c.warnings...)
}

// roundsTo reports whether a value agrees with a stated one to the last decimal that this has.
func roundsTo(value, stated float64) bool {
	_, decimals, _ := strings.Cut(formatNumber(stated), ".")
	return math.Abs(value-stated) <= max(0.5*math.Pow10(-len(decimals)), 1e-12*value)
}

// someOf lists the first few items.
func someOf(items []string) string {
	const most = 10
	if len(items) <= most {
		return strings.Join(items, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(items[:most], ", "), len(items)-most)
}
