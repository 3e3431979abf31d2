package main

import (
	"context"
	"strings"
	"time"

	"geotour/internal/formats"
	"geotour/vrp/solve"
)

var solveCommand = command{
	name:     "solve",
	operands: []string{"FILE"},
	summary:  "plan a round trip, or routes within limits",
	details: "Plans a round trip from the depot through all stops. With a limit, it plans as many routes as that needs.\n" +
		stopsHelp,
	jobs: []string{"solve", "read"},
	run:  runSolve,
}

// A plan as text shows this many routes, stops of a route and unserved stops.
const (
	shownRoutes   = 30
	shownStops    = 100
	shownUnserved = 10
)

func runSolve(ctx context.Context, c *call) error {
	began := time.Now()
	in, err := formats.Read(ctx, c.operands[0], c.options)
	if err != nil {
		return err
	}
	read := time.Since(began).Seconds()
	result, err := solve.Solve(ctx, in, c.options, c.bar.show)
	if err != nil {
		return err
	}
	result.Seconds.Read = read
	c.warn(result.Warnings)
	if c.json {
		return writeJSON(c.stdout, result)
	}
	printPlan(c.stdout, result)
	return nil
}

func printPlan(out printer, r *solve.Result) {
	out.printf("%s\n%s on %s in %s\n", headline(r), r.Method, r.Backend, duration(r.Seconds.Solve))
	cut := len(r.Routes) > shownRoutes || len(r.Unserved) > shownUnserved
	for _, route := range r.Routes[:min(len(r.Routes), shownRoutes)] {
		depot := shown(r.Input.ID(route.Depot))
		ids := []string{depot}
		for _, row := range route.Stops[:min(len(route.Stops), shownStops)] {
			ids = append(ids, shown(r.Input.ID(row)))
		}
		if len(route.Stops) > shownStops {
			ids, cut = append(ids, "..."), true
		}
		out.printf("route %d, %s, %s: %s %s\n", route.Vehicle, count(len(route.Stops), "stop"), length(route.Length, r.Unit), strings.Join(ids, " "), depot)
	}
	for _, left := range r.Unserved[:min(len(r.Unserved), shownUnserved)] {
		out.printf("unserved %s: %s\n", shown(r.Input.ID(left.Row)), left.Reason)
	}
	if cut {
		out.printf("This list is shortened; --json and -o give the whole plan.\n")
	}
}

// headline sums a plan up in a line.
func headline(r *solve.Result) string {
	line := length(r.Cost, r.Unit) + " (" + r.Measure() + "): " + count(len(r.Routes), "route") + " from " +
		shown(r.Input.ID(r.Depot)) + " through " + count(r.Input.Len()-1-len(r.Unserved), "stop")
	if len(r.Unserved) > 0 {
		line += ", " + count(len(r.Unserved), "stop") + " unserved"
	}
	return line
}
