package main

import (
	"context"
	"fmt"

	"geotour/internal/app/format"
	"geotour/vrp/solve"
)

var checkCommand = command{
	name:     "check",
	operands: []string{"FILE", "PLAN"},
	summary:  "recount a plan from any solver",
	details: `
Recounts a plan and lists the rules that it breaks, which give exit code 1. Give the ends, fleet, limits, metric
and filter as for solve. PLAN is a .sol or .tour file, or any plan that solve writes or prints as JSON.` +
		stopsHelp + fleetHelp,
	jobs: []string{"check", "ends", "fleet", "fleet-file", "travel", "travel-file", "read"},
	run:  runCheck,
}

const shownBroken = 30

func runCheck(ctx context.Context, c *call) error {
	in, _, err := c.readStops(ctx, nil)
	if err != nil {
		return err
	}
	plan, err := format.ReadPlan(ctx, c.operands[1], in, c.options)
	if err != nil {
		return err
	}
	verdict, err := solve.Check(ctx, in, c.options, plan)
	if err != nil {
		return err
	}
	verdict.Warnings = c.warn(verdict.Warnings)
	if err := show(c, verdict, printVerdict); err != nil {
		return err
	}
	if !verdict.Valid {
		return fmt.Errorf("%s is not a valid plan: %s", c.operands[1], verdict.Broken[0])
	}
	return nil
}

func printVerdict(out printer, v *solve.Verdict) {
	cost, stops, shipments := "no cost", 0, 0
	for _, left := range v.Unserved {
		shipments += min(len(left.Shipment), 1)
	}
	if v.Cost != nil {
		cost = costAndLength(v.CostUnit, *v.Cost, *v.Length, v.Unit)
	}
	for _, route := range v.Routes {
		stops += len(route.Stops)
	}
	out.printf("%s (%s): %s through %s%s\n", cost, measure(v.Metric, v.Travel), count(len(v.Routes), "route"),
		count(stops, "stop"), andUnserved(len(v.Unserved)-shipments, shipments))
	printColumns(out, v.Columns)
	printIdle(out, v.Idle)
	if v.Valid {
		out.printf("The plan keeps every rule.\n")
	}
	for _, rule := range v.Broken[:min(len(v.Broken), shownBroken)] {
		out.printf("broken: %s\n", rule)
	}
	if len(v.Broken) > shownBroken {
		out.printf("%d more are listed by --json.\n", len(v.Broken)-shownBroken)
	}
}
