package main

import (
	"cmp"
	"context"
	"strings"

	"geotour/internal/app/format"
	"geotour/vrp/solve"
)

var solveCommand = command{
	name:     "solve",
	operands: []string{"FILE"},
	summary:  "plan a tour, or the routes of a fleet",
	details: `
Plans a round trip from the depot through all stops. With a limit, it plans as many routes as that needs.
Ctrl-C during the search gives the best plan so far.` + stopsHelp + fleetHelp,
	jobs: []string{"solve", "ends", "fleet", "fleet-file", "travel", "travel-file", "plan-file", "read"},
	output: "write the plan to a `FILE` ending in .geojson, .csv, .gpx, .kml, .osm, .tour, .sol or .json, " +
		"or its itinerary to .html or .xlsx; may be given several times",
	run: runSolve,
}

// A plan as text shows this many routes, stops of a route, unserved stops and idle vehicles.
const (
	shownRoutes   = 30
	shownStops    = 100
	shownUnserved = 10
	shownIdle     = 10
)

func runSolve(ctx context.Context, c *call) error {
	outputs, err := planFormats(c.outputs)
	if err != nil {
		return err
	}
	if err := c.checkOutputs(c.outputs); err != nil {
		return err
	}
	in, seconds, err := c.readStops(ctx, outputs)
	if err != nil {
		return err
	}
	result, err := solve.Solve(ctx, in, c.options, c.bar.show)
	if err != nil {
		return err
	}
	ctx = pastInterrupt(ctx)
	result.Seconds.Read = seconds
	result.Warnings = c.warn(result.Warnings)
	if err := show(c, result, printPlan); err != nil {
		return err
	}
	for _, path := range c.outputs {
		if err := c.writePlan(ctx, path, result); err != nil {
			return err
		}
	}
	return nil
}

// pastInterrupt lets a plan be written after the Ctrl-C that ended its search.
func pastInterrupt(ctx context.Context) context.Context {
	if ctx.Err() != nil {
		return context.WithoutCancel(ctx)
	}
	return ctx
}

func (c *call) writePlan(ctx context.Context, path string, result *solve.Result) error {
	return c.write(path, func() error { return format.WritePlan(ctx, path, result) })
}

func printPlan(out printer, r *solve.Result) {
	out.printf("%s\n%s on %s in %s", headline(r), r.Method, r.Backend, duration(r.Seconds.Solve))
	if r.Method == solve.Search || r.Method == solve.Exact {
		out.printf(": seed %d, iterations %d, batch %d", r.Seed, r.Iterations, r.Batch)
	}
	if r.Method == solve.Genetic {
		out.printf(": seed %d, generations %d", r.Seed, r.Iterations)
	}
	if r.Method == solve.Exact {
		out.printf(", subsets %d", r.Subsets)
	}
	out.printf("\n")
	if r.Cancelled {
		out.printf("The search was cancelled; this is the best plan so far.\n")
	}
	cut := len(r.Routes) > shownRoutes || len(r.Unserved) > shownUnserved
	for _, route := range r.Routes[:min(len(r.Routes), shownRoutes)] {
		cut = cut || len(route.Stops) > shownStops
		out.printf("%s: %s\n", routeSummary(r, route), strings.Join(pathIDs(r, route), " "))
	}
	if r.MissedPrizes > 0 {
		out.printf("prizes missed: %s\n", figure(r.MissedPrizes))
	}
	if r.Detailed && len(r.Routes) > 1 {
		out.printf("longest route: %s\n", length(r.Longest, r.Unit))
	}
	for _, change := range r.Changes[:min(len(r.Changes), shownRoutes)] {
		out.printf("%s\n", change)
	}
	printIdle(out, r.Idle)
	printColumns(out, r.Columns)
	printSnaps(out, r.Snaps, r.Unit)
	for _, left := range r.Unserved[:min(len(r.Unserved), shownUnserved)] {
		out.printf("unserved %s: %s\n", shown(cmp.Or(left.Shipment, r.Input.ID(left.Row))), left.Reason)
	}
	if cut {
		out.printf("This list is shortened; --json and -o give the whole plan.\n")
	}
}

func andUnserved(stops, shipments int) (text string) {
	if stops > 0 {
		text = ", " + count(stops, "stop") + " unserved"
	}
	if shipments > 0 {
		text += ", " + count(shipments, "shipment") + " unserved"
	}
	return text
}
