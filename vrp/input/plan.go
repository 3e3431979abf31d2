package input

import (
	"slices"

	"geotour/internal/fault"
)

// GivenPlan is a plan from any solver. It names stops by their rows in Input.
type GivenPlan struct {
	// Routes hold the stops in visiting order, with or without their start before and their end after them.
	// A depot among them is a return to reload. Empty ones are passed over, but count.
	// The end of a shipment is its stop's row, or if that is ambiguous what Input.PickupNode gives.
	Routes [][]int
	// Calls, if not nil, take the place of Routes and Vehicles. KnowsEdits says that they have their old routes and
	// orders.
	Calls      []Call
	KnowsEdits bool
	// Gone has the ids of stops that have left the input, which only a plan to start from may name. In Routes, the
	// first is -1, the second -2, and so on.
	Gone []string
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

// WithDepotOf returns the input with the depot that a plan, which may be nil, names.
func (in *Input) WithDepotOf(given *GivenPlan) *Input {
	if given == nil || given.Depot == nil || in.Stated.FixesDepot() || *given.Depot >= in.OwnRows() {
		return in
	}
	moved := *in
	moved.Stated.Depot = *given.Depot
	moved.depotFromPlan = true
	return &moved
}

// HasDepotFromPlan reports whether WithDepotOf has set the depot.
func (in *Input) HasDepotFromPlan() bool { return in.depotFromPlan }

// CheckRows refuses a plan that names other rows than the first n, or lacks a vehicle.
func (p GivenPlan) CheckRows(n int) error {
	isNone := func(vehicle int) bool { return vehicle < 1 }
	if p.Vehicles != nil && (len(p.Vehicles) != len(p.Routes) || slices.ContainsFunc(p.Vehicles, isNone)) {
		return fault.Input("the plan does not give each of its %d routes a vehicle from 1 on", len(p.Routes))
	}
	rows := slices.Concat(p.Routes...)
	for _, call := range p.Calls {
		rows = append(rows, call.Node)
	}
	if p.Depot != nil {
		rows = append(rows, *p.Depot)
	}
	if at := slices.IndexFunc(rows, func(row int) bool { return row < -len(p.Gone) || row >= n }); at >= 0 {
		return fault.Input("the plan names row %d, which is not among the %d rows", rows[at]+1, n)
	}
	return nil
}

// Call is a row of a plan's table, which a planner may have edited.
type Call struct {
	Node int // as in a GivenPlan's Routes
	// IsEnd marks the start of a route, which has the order 0, or its end.
	IsEnd bool
	// Route is the number of its vehicle, or 0 for none. Order is NaN for wherever it fits best.
	Route int
	Order float64
	// OldRoute and OldOrder are those before any edit. A table that does not say has Route and Order here.
	OldRoute int
	OldOrder float64
	// Vehicle is a name or a number. If it is that of another vehicle than OldRoute, it takes the place of Route.
	Vehicle string
	// IsRenamed says that Vehicle differs from that in the first row of OldRoute.
	IsRenamed bool
	// IsLocked holds it to its vehicle and its place among the locked stops; off the routes, it stays out.
	IsLocked bool
}

// IsTakenOut reports whether the planner wants the stop unserved.
func (c *Call) IsTakenOut() bool {
	return !c.IsEnd && c.Route == 0 && !c.IsRenamed && (c.OldRoute > 0 || c.IsLocked)
}

// WithCallsOf returns the input with the Calls of a plan, which may be nil.
func (in *Input) WithCallsOf(given *GivenPlan) *Input {
	if given == nil || given.Calls == nil {
		return in
	}
	edited := *in
	edited.calls = given.Calls
	return &edited
}

// Calls returns those that WithCallsOf has set.
func (in *Input) Calls() []Call { return in.calls }
