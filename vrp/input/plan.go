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
	if p.Depot != nil {
		rows = append(rows, *p.Depot)
	}
	if at := slices.IndexFunc(rows, func(row int) bool { return row < -len(p.Gone) || row >= n }); at >= 0 {
		return fault.Input("the plan names row %d, which is not among the %d rows", rows[at]+1, n)
	}
	return nil
}
