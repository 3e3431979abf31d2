package solve

import (
	"context"
	"slices"

	"geotour/geo"
	"geotour/internal/fault"
	"geotour/vrp"
)

// GivenPlan is a plan from any solver. It names stops by their rows in Input.
type GivenPlan struct {
	// Routes hold the stops in visiting order, without the depot. Empty ones are passed over.
	Routes [][]int
	// Depot, if not nil, is where the plan says that its routes start. It counts unless the options or the
	// input's stated capacity fix the depot.
	Depot *int
	// Cost, if not nil, is what the plan says that it costs.
	Cost *float64
}

// Verdict is a given plan, recounted. Lengths are in Unit, and nil where a leg cannot be travelled.
type Verdict struct {
	Valid bool `json:"valid"`
	// Broken says in the user's terms which rules the plan breaks.
	Broken []string `json:"broken"`

	Metric     string         `json:"metric"` // or "table"
	Unit       geo.Unit       `json:"unit"`
	Cost       *float64       `json:"cost"`
	StatedCost *float64       `json:"stated_cost"`
	Routes     []CheckedRoute `json:"routes"`
	// Unserved are the stops that the plan leaves out because they cannot be served.
	Unserved []LeftOut `json:"unserved"`
	Warnings []string  `json:"warnings"`
}

// CheckedRoute is a route of a Verdict.
type CheckedRoute struct {
	Vehicle int      `json:"vehicle"`
	Depot   string   `json:"depot"`
	Stops   []string `json:"stops"`
	Length  *float64 `json:"length"`
	Load    float64  `json:"load"`
}

// LeftOut is a stop that a plan may leave out, and why.
type LeftOut struct {
	ID     string `json:"id"`
	Reason string `json:"reason"`
}

// Check recounts a plan for the problem that the input and the options state. A plan that breaks rules is
// no error: the verdict lists them.
func Check(ctx context.Context, in *Input, options Options, given GivenPlan) (_ *Verdict, err error) {
	defer fault.Recover(&err)
	t, err := newTask(in.withDepotOf(&given), options)
	if err != nil {
		return nil, err
	}
	p, err := t.problem(nil)
	if err != nil {
		return nil, err
	}
	c, err := t.check(ctx, p, given)
	if err != nil {
		return nil, err
	}
	return c.verdict, nil
}

// withDepotOf returns the input with the depot that a plan, which may be nil, names.
func (in *Input) withDepotOf(given *GivenPlan) *Input {
	if given == nil || given.Depot == nil || in.Stated.Capacity > 0 {
		return in
	}
	moved := *in
	moved.Stated.Depot = *given.Depot
	return &moved
}

func (t *task) check(ctx context.Context, p *vrp.Problem, given GivenPlan) (*checker, error) {
	if err := given.checkRows(t.in.Len()); err != nil {
		return nil, err
	}
	own := *t // keeps the verdict's warnings out of the task's
	own.warnings = slices.Clip(t.warnings)
	c := &checker{task: &own, problem: p, verdict: &Verdict{
		Broken: []string{}, Metric: measureOf(t.in, t.Metric), Unit: t.Unit, StatedCost: given.Cost,
		Routes: []CheckedRoute{}, Unserved: []LeftOut{},
	}}
	if given.Depot != nil && *given.Depot != t.row(t.depot) {
		c.breaks("the routes start at %q, but the depot is %s", t.in.ID(*given.Depot), c.name(t.depot))
	}
	for k, rows := range given.Routes {
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		c.addRoute(k+1, rows)
	}
	c.checkVisits(given.Routes)
	c.conclude()
	return c, nil
}

func (p GivenPlan) checkRows(n int) error {
	rows := slices.Concat(p.Routes...)
	if p.Depot != nil {
		rows = append(rows, *p.Depot)
	}
	if at := slices.IndexFunc(rows, func(row int) bool { return row < 0 || row >= n }); at >= 0 {
		return fault.Input("the plan names row %d, which is not among the %d rows", rows[at]+1, n)
	}
	return nil
}
