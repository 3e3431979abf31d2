package solve

import (
	"context"
	"encoding/json"
	"slices"

	"geotour/backend"
	"geotour/geo"
	"geotour/internal/fault"
	"geotour/vrp"
)

// GivenPlan is a plan from any solver. It names stops by their rows in Input.
type GivenPlan struct {
	// Routes hold the stops in visiting order, with or without their start before and their end after them.
	// Empty ones are passed over, but count.
	Routes [][]int
	// Vehicles, if not nil, has each route's vehicle, from 1. Otherwise route k belongs to vehicle k. Where
	// there are as many vehicles as needed, a route belongs to the depot that it names, or else to the best.
	Vehicles []int
	// Depot, if not nil, is where the plan says that all its routes start. It becomes the depot unless the
	// options or the input name one. Where routes may begin anywhere, a stop is the first of a single route.
	Depot *int
	// OneWay says that the routes do not return to their start. Such a plan is not taken for round trips unasked.
	OneWay bool
	// Cost, if not nil, is what the plan says that it costs.
	Cost *float64
}

// Verdict is a given plan, recounted. Lengths are in Unit, and nil where a leg cannot be travelled.
type Verdict struct {
	Valid bool `json:"valid"`
	// Broken says in the user's terms which rules the plan breaks.
	Broken []string `json:"broken"`

	Metric     string         `json:"metric"` // or "table"
	Travel     []string       `json:"travel"` // the options that shape the legs
	Unit       geo.Unit       `json:"unit"`
	Cost       *float64       `json:"cost"` // money if Priced, and otherwise in CostUnit
	CostUnit   string         `json:"cost_unit"`
	Priced     bool           `json:"priced"`
	Length     *float64       `json:"length"`
	Kinds      []string       `json:"kinds"`
	StatedCost *float64       `json:"stated_cost"`
	Routes     []CheckedRoute `json:"routes"`
	Idle       []IdleVehicle  `json:"idle"`
	// Unserved are the stops that the plan leaves out because they cannot be served, or no vehicle is left.
	Unserved []LeftOut   `json:"unserved"`
	Warnings []string    `json:"warnings"`
	Columns  []ColumnUse `json:"columns"`
}

// CheckedRoute is a route of a Verdict, with the fields of a Route. Its times are nil without travel times.
type CheckedRoute struct {
	Vehicle    int       `json:"vehicle"`
	Name       string    `json:"name,omitempty"`
	Depot, End string    `json:"-"` // empty if the route is open there, and in JSON null
	Stops      []string  `json:"stops"`
	Length     *float64  `json:"length"`
	Cost       *float64  `json:"cost"`
	Load       float64   `json:"load"`
	Loads      []float64 `json:"loads,omitempty"`
	Duration   *float64  `json:"duration,omitempty"`
	Departure  *float64  `json:"departure,omitempty"`
	Return     *float64  `json:"return,omitempty"`

	depot, end *string
}

// MarshalJSON implements json.Marshaler.
func (r CheckedRoute) MarshalJSON() ([]byte, error) {
	type fields CheckedRoute
	return json.Marshal(struct {
		fields
		Depot *string `json:"depot"`
		End   *string `json:"end"`
	}{fields(r), r.depot, r.end})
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

// withDepotOf returns the input with the depot that a plan, which may be nil, names.
func (in *Input) withDepotOf(given *GivenPlan) *Input {
	if given == nil || given.Depot == nil || in.Stated.fixesDepot() || *given.Depot >= in.OwnRows() {
		return in
	}
	moved := *in
	moved.Stated.Depot, moved.depotFromPlan = *given.Depot, true
	return &moved
}

func (s *statement) check(ctx context.Context, given GivenPlan) (*checker, error) {
	if err := given.checkRows(s.in.Len()); err != nil {
		return nil, err
	}
	own, ownTask := *s, *s.task // keep the verdict's warnings out of the task's
	own.task, ownTask.warnings = &ownTask, slices.Clip(s.warnings)
	c := &checker{statement: &own, isOneWay: given.OneWay, used: map[int]int{}, routesOf: make([]int, len(s.groups)), verdict: &Verdict{
		Broken: []string{}, Metric: measureOf(s.in, s.Metric), Unit: s.Unit, StatedCost: given.Cost, Priced: s.priced, CostUnit: s.costUnit(),
		Travel: s.travelNames(), Kinds: s.kindNames(), Routes: []CheckedRoute{}, Unserved: []LeftOut{}, Columns: s.columnUses(),
	}}
	start := NoRow
	if given.Depot != nil && len(given.Routes) == 1 && !c.isDepotRow(*given.Depot) && slices.ContainsFunc(s.groups, func(g group) bool { return g.start == vrp.Nowhere }) {
		given.Routes, given.Depot = [][]int{append([]int{*given.Depot}, given.Routes[0]...)}, nil
	}
	if given.Depot != nil {
		if start = *given.Depot; len(s.depots) == 1 && start != s.row(s.depot) {
			c.breaks("the routes start at %q, but the depot is %s", s.in.ID(start), s.name(s.depot))
			start = NoRow
		}
	}
	routes := make([]givenRoute, len(given.Routes))
	for k, rows := range given.Routes {
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if routes[k] = c.withoutEnds(givenRoute{k + 1, start, NoRow, rows}); given.Vehicles != nil {
			routes[k].vehicle = given.Vehicles[k]
		}
		c.addRoute(routes[k])
	}
	c.checkVisits(ctx, routes)
	c.conclude()
	return c, ctx.Err()
}

func (p GivenPlan) checkRows(n int) error {
	if p.Vehicles != nil && (len(p.Vehicles) != len(p.Routes) || slices.ContainsFunc(p.Vehicles, func(v int) bool { return v < 1 })) {
		return fault.Input("the plan does not give each of its %d routes a vehicle from 1 on", len(p.Routes))
	}
	rows := slices.Concat(p.Routes...)
	if p.Depot != nil {
		rows = append(rows, *p.Depot)
	}
	if at := slices.IndexFunc(rows, func(row int) bool { return row < 0 || row >= n }); at >= 0 {
		return fault.Input("the plan names row %d, which is not among the %d rows", rows[at]+1, n)
	}
	return nil
}
