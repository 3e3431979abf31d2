package report

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"geotour/internal/fault"
	"geotour/vrp"
	"geotour/vrp/input"
	"geotour/vrp/internal/build"
	"geotour/vrp/internal/say"
)

// mostBroken is how many of its faults the refusal of an initial plan names.
const mostBroken = 3

// Adopt fills in the problem's Given routes. Those whose stops are all gone have none. Unless its stops are to be
// kept, the routes of a plan that was open to edits may break rules.
func Adopt(ctx context.Context, p *build.Problem, given input.GivenPlan, keeps bool) error {
	c := &checker{Problem: p, isInitial: true, mends: given.Calls != nil && !keeps}
	if err := c.check(ctx, given); err != nil {
		return err
	}
	if broken := c.verdict.Broken; len(broken) > 0 {
		return fault.Input("option initial: the plan does not fit the problem: %s",
			strings.Join(broken[:min(len(broken), mostBroken)], "; "))
	}
	if err := c.checkSomeRemain("option initial"); err != nil {
		return err
	}
	c.warnOfGone("initial plan")
	if c.toMend != nil {
		c.warnings.Add("the initial plan breaks rules, so stops have to move: %s",
			strings.Join(c.toMend[:min(len(c.toMend), mostBroken)], "; "))
	}
	p.Edits, p.Remarks = c.edits, c.warnings
	p.Given = slices.DeleteFunc(c.given, func(r build.GivenRoute) bool { return r.Stops == nil && r.Gone == nil })
	taken, isOrderly := map[int]bool{}, true
	for _, route := range p.Given {
		isOrderly = isOrderly && !taken[route.Number] && route.Number <= input.MaxVehicles
		taken[route.Number] = true
	}
	for k := range p.Given {
		if !p.Counted && (!isOrderly || !p.AsNeeded) {
			p.Given[k].Number = k + 1
		}
	}
	return nil
}

func (c *checker) checkSomeRemain(what string) error {
	if len(c.gone) > 0 && c.plan.Routes == nil {
		return fault.Input("%s: none of the plan's stops is in the input, such as %q; was it made with other ids?",
			what, c.gone[0])
	}
	return nil
}

func (c *checker) warnOfGone(plan string) {
	var gone []string
	for _, route := range c.given {
		gone = append(gone, route.Gone...)
	}
	if gone != nil {
		c.warnings.Add("stops of the %s that have left the input are taken out: %s", plan, say.Some(gone))
	}
}

// listChanges says how a plan differs from the Given one, after what a planner has changed in that.
func listChanges(p *build.Problem, routes []vrp.Route) (changes []string) {
	if p.Given == nil {
		return nil
	}
	var all []string
	changes = slices.Clone(p.Edits)
	before, after := map[int]build.GivenRoute{}, map[int][]int32{}
	for _, route := range p.Given {
		before[route.Number] = route
	}
	numbers := p.NumberRoutes(routes)
	for k, number := range numbers {
		after[number] = routes[k].Stops
	}
	for number := range before {
		numbers = append(numbers, number)
	}
	slices.SortFunc(numbers, cmp.Compare)
	for _, number := range slices.Compact(numbers) {
		if change := wordChange(p, before[number], after[number]); change != "" {
			changes = append(changes, fmt.Sprintf("route %d %s", number, change))
		} else {
			all = append(all, strconv.Itoa(number))
		}
	}
	if all != nil {
		changes = append(changes, "routes that are as they were: "+say.Some(all))
	}
	return changes
}

func wordChange(p *build.Problem, before build.GivenRoute, after []int32) string {
	// split returns the stops that another route has too, and the names of the others.
	split := func(stops, other []int32) (shared []int32, names []string) {
		other = slices.Sorted(slices.Values(other))
		for _, stop := range build.WithoutReloads(stops) {
			if _, isShared := slices.BinarySearch(other, stop); isShared {
				shared = append(shared, stop)
			} else {
				names = append(names, p.Name(stop))
			}
		}
		return shared, names
	}
	kept, gained := split(after, before.Stops)
	were, lost := split(before.Stops, after)
	var parts []string
	if gained != nil {
		parts = append(parts, "gains "+say.Some(gained))
	}
	if lost = append(slices.Clone(before.Gone), lost...); lost != nil {
		parts = append(parts, "loses "+say.Some(lost))
	}
	if !slices.Equal(kept, were) {
		parts = append(parts, "has another order")
	} else if parts == nil && !slices.Equal(before.Stops, after) {
		parts = append(parts, "reloads elsewhere")
	}
	return strings.Join(parts, "; ")
}
