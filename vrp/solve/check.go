package solve

import (
	"context"
	"slices"

	"geotour/backend"
	"geotour/internal/fault"
	"geotour/vrp"
	"geotour/vrp/input"
	"geotour/vrp/result"
)

// Check recounts a plan for the problem that the input and the options state. A plan that breaks rules is
// no error: the verdict lists them.
func Check(ctx context.Context, in *Input, options Options, given GivenPlan) (_ *Verdict, err error) {
	defer fault.Recover(&err)
	t, err := newTask(in, options, &given)
	if err != nil {
		return nil, err
	}
	run, err := backend.Start(ctx, backend.MCPU, t.Threads, nil)
	if err != nil {
		return nil, err
	}
	defer run.Close()
	if t, err = t.withLegs(run); err != nil {
		return nil, err
	}
	s, err := t.state(nil)
	if err != nil {
		return nil, err
	}
	c, err := s.check(ctx, given)
	if err != nil {
		return nil, err
	}
	return c.verdict, nil
}

func (s *statement) check(ctx context.Context, given GivenPlan) (*checker, error) {
	if err := given.CheckRows(s.in.Len()); err != nil {
		return nil, err
	}
	own, ownTask := *s, *s.task // keep the verdict's warnings out of the task's
	own.task, ownTask.warnings = &ownTask, slices.Clip(s.warnings)
	c := &checker{statement: &own, isOneWay: given.OneWay, used: map[int]int{}, routesOf: make([]int, len(s.groups)), verdict: &Verdict{
		Broken: []string{}, Metric: result.MeasureOf(s.in, s.Metric), Unit: s.Unit, StatedCost: given.Cost, Priced: s.priced, CostUnit: s.costUnit(),
		Travel: s.travelNames(), Kinds: s.kindNames(), Routes: []result.CheckedRoute{}, Unserved: []result.LeftOut{}, Columns: s.columnUses(),
	}}
	start := input.NoRow
	if given.Depot != nil && len(given.Routes) == 1 && !c.isDepotRow(*given.Depot) && slices.ContainsFunc(s.groups, func(g group) bool { return g.start == vrp.Nowhere }) {
		given.Routes, given.Depot = [][]int{append([]int{*given.Depot}, given.Routes[0]...)}, nil
	}
	if given.Depot != nil {
		if start = *given.Depot; len(s.depots) == 1 && start != s.row(s.depot) {
			c.breaks("the routes start at %q, but the depot is %s", s.in.ID(start), s.name(s.depot))
			start = input.NoRow
		}
	}
	routes := make([]givenRoute, len(given.Routes))
	for k, rows := range given.Routes {
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if routes[k] = c.withoutEnds(givenRoute{k + 1, start, input.NoRow, rows}); given.Vehicles != nil {
			routes[k].vehicle = given.Vehicles[k]
		}
		c.addRoute(routes[k])
	}
	c.checkVisits(ctx, routes)
	c.conclude()
	return c, ctx.Err()
}
