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
and filter as for solve. PLAN is a .sol or .tour file, any plan that solve writes or prints as JSON, or the
plugin's stops in order as CSV, Excel or GeoJSON.` +
		stopsHelp + fleetHelp,
	jobs:   []string{"check", "ends", "fleet", "fleet-file", "travel", "travel-file", "read"},
	output: "write the plan as it stands to a `FILE`, in any format of solve; may be given several times",
	run:    runCheck,
}

const shownBroken = 30

func runCheck(ctx context.Context, c *call) error {
	outputs, err := planFormats(c.outputs)
	if err != nil {
		return err
	}
	if err := c.checkOutputs(c.outputs); err != nil {
		return err
	}
	in, _, err := c.readStops(ctx, outputs)
	if err != nil {
		return err
	}
	plan, err := format.ReadPlan(ctx, c.operands[1], in, c.options)
	if err != nil {
		return err
	}
	result := &solve.Result{}
	if len(c.outputs) == 0 {
		result.Verdict, err = solve.Check(ctx, in, c.options, plan)
	} else {
		result, err = solve.Recount(ctx, in, c.options, plan)
	}
	if err != nil {
		return err
	}
	verdict := result.Verdict
	verdict.Warnings = c.warn(verdict.Warnings)
	if err := show(c, verdict, printVerdict); err != nil {
		return err
	}
	for _, path := range c.outputs {
		if err := c.writePlan(ctx, path, result); err != nil {
			return err
		}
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
	for _, change := range v.Changes {
		out.printf("%s\n", change)
	}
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
