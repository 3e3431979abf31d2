package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"

	"geotour/backend"
	"geotour/geo"
	"geotour/internal/app/format"
	"geotour/internal/app/report"
	"geotour/vrp/solve"
)

var compareCommand = command{
	name:     "compare",
	operands: []string{"FILE"},
	summary:  "solve on each back end, and compare times and plans",
	details: `
Solves one problem on each back end, in one of two views:
  equal work, by default or with --iterations: who is faster? Unequal plans give exit code 1.
  equal time, with --seconds: whose tour is shorter?
A GPU that cannot be used is skipped, unless it is the only back end.` + stopsHelp + fleetHelp,
	jobs: []string{"compare", "ends", "fleet", "fleet-file", "travel", "travel-file", "plan-file", "read"},
	output: "write the report to a `FILE` ending in .html, or each back end's plan: " +
		"x.geojson gives x-cpu.geojson and so on, and likewise " +
		".csv, .gpx, .kml, .osm, .tour, .sol and .json; may be given several times",
	run: runCompare,
}

var errUnequal = errors.New("the back ends gave different plans")

func runCompare(ctx context.Context, c *call) error {
	plans := slices.DeleteFunc(slices.Clone(c.outputs), isReport)
	outputs, err := planFormats(plans)
	if err != nil {
		return fmt.Errorf("%w; the report's name ends in .html", err)
	}
	kinds := c.options.Backends
	if len(kinds) == 0 {
		kinds = []backend.Kind{backend.CPU, backend.MCPU, backend.GPU}
	}
	for _, kind := range kinds {
		var paths []string
		for _, path := range c.outputs {
			paths = append(paths, pathFor(path, kind))
		}
		if err := c.checkOutputs(paths); err != nil {
			return err
		}
	}
	in, seconds, err := c.readStops(ctx, outputs)
	if err != nil {
		return err
	}
	comparison, err := solve.Compare(ctx, in, c.options, c.bar.show)
	if err != nil {
		return err
	}
	for _, result := range comparison.Runs {
		result.Seconds.Read = seconds
	}
	return c.deliverComparison(pastInterrupt(ctx), comparison)
}

func (c *call) deliverComparison(ctx context.Context, comparison *solve.Comparison) error {
	first := comparison.Runs[0]
	first.Warnings = c.warn(first.Warnings)
	for _, result := range comparison.Runs[1:] {
		if result.Cancelled {
			c.stderr.printf("geotour: warning: the search on %s was cancelled\n", result.Backend)
		}
	}
	if err := show(c, comparison, printComparison); err != nil {
		return err
	}
	for _, path := range c.outputs {
		if err := c.writeComparison(ctx, path, comparison); err != nil {
			return err
		}
	}
	if comparison.EqualWork && !comparison.Equal {
		return errUnequal
	}
	return nil
}

func (c *call) writeComparison(ctx context.Context, path string, comparison *solve.Comparison) error {
	if isReport(path) {
		return c.write(path, func() error {
			return format.WriteFile(ctx, path, func(w io.Writer) error { return report.Write(w, comparison) })
		})
	}
	for _, result := range comparison.Runs {
		if err := c.writePlan(ctx, pathFor(path, result.Backend), result); err != nil {
			return err
		}
	}
	return nil
}

func isReport(path string) bool {
	return slices.Contains([]string{".html", ".htm"}, strings.ToLower(filepath.Ext(path)))
}

// pathFor returns where a back end's result goes: its own file for a plan, and the one report.
func pathFor(path string, kind backend.Kind) string {
	if isReport(path) {
		return path
	}
	extension := filepath.Ext(path)
	return strings.TrimSuffix(path, extension) + "-" + string(kind) + extension
}

func printComparison(out printer, c *solve.Comparison) {
	out.printf("%s\n\n", headline(c.Runs[0]))
	printTimes(out, c)
	out.printf("\n")
	for _, skipped := range c.Skipped {
		out.printf("%s was skipped: %s\n", skipped.Backend, skipped.Reason)
	}
	if c.GPUStartSeconds > 0 {
		out.printf("Starting the GPU took %s, which is not in its total.\n", duration(c.GPUStartSeconds))
	}
	if c.SerialShare != nil {
		out.printf("Serial share by Amdahl's law: %.0f%%.\n", 100**c.SerialShare)
	}
	if pair := c.Pair; pair != nil {
		spell := func(value *float64) string {
			if value == nil {
				return "none (unreachable)"
			}
			return length(*value, c.Runs[0].Unit)
		}
		out.printf("%s to %s: distance %s, saving %s.\n",
			shown(pair.From), shown(pair.To), spell(pair.Distance), spell(pair.Saving))
	}
	for _, result := range c.Runs {
		if result.Cancelled {
			out.printf("The search on %s was cancelled; its plan is the best so far.\n", result.Backend)
		}
	}
	if !c.EqualWork && len(c.Runs) > 1 {
		out.printf("The speed-ups go by iterations a second.\n")
	}
	out.printf("%s\n", c.Verdict())
	if c.EqualWork && len(c.Runs) > 1 && c.Runs[0].Method != solve.Savings {
		out.printf("For equal time (whose tour is shorter?), use --seconds.\n")
	}
}

// printTimes prints a column for each back end and a row for each stage.
func printTimes(out printer, c *solve.Comparison) {
	columns := tabwriter.NewWriter(out, 0, 0, 3, ' ', tabwriter.AlignRight)
	table := printer{columns}
	names := stageNames(c.Runs)
	width := len("iterations/s")
	for _, name := range names {
		width = max(width, len(name))
	}
	row := func(label string, cell func(k int, r *solve.Result) string) {
		table.printf("%-*s\t", width, label)
		for k, result := range c.Runs {
			table.printf("%s\t", cell(k, result))
		}
		table.printf("\n")
	}
	row("", func(_ int, r *solve.Result) string { return string(r.Backend) })
	row("threads", func(_ int, r *solve.Result) string { return fmt.Sprint(r.Threads) })
	for _, name := range names {
		row(name, func(_ int, r *solve.Result) string { return stageTime(r, name) })
	}
	row("total", func(_ int, r *solve.Result) string { return duration(r.Seconds.Solve) })
	if c.Runs[0].Method != solve.Savings {
		row("iterations", func(_ int, r *solve.Result) string { return fmt.Sprint(r.Iterations) })
		row("iterations/s", func(_ int, r *solve.Result) string { return fmt.Sprintf("%.0f", report.Pace(r)) })
	}
	row("speed-up", func(k int, _ *solve.Result) string { return fmt.Sprintf("%.2f", c.SpeedUps[k]) })
	row("cost", func(_ int, r *solve.Result) string {
		if r.Priced {
			return figure(r.Cost)
		}
		return length(r.Cost, geo.Unit(r.CostUnit))
	})
	_ = columns.Flush() // as for any printer
}

// stageNames lists the stages of all runs, each after the one that it follows in its own run.
func stageNames(runs []*solve.Result) (names []string) {
	for _, result := range runs {
		next := 0
		for _, stage := range result.Stages {
			at := slices.Index(names, stage.Name)
			if at < 0 {
				at, names = next, slices.Insert(names, next, stage.Name)
			}
			next = at + 1
		}
	}
	return names
}

// stageTime spells a stage's time, and where it ran if that is not the run's own back end.
func stageTime(r *solve.Result, name string) string {
	var (
		seconds float64
		ranOn   []string
	)
	for _, stage := range r.Stages {
		if stage.Name == name {
			seconds += stage.Seconds
			ranOn = append(ranOn, string(stage.Backend))
		}
	}
	switch where := strings.Join(ranOn, "+"); where {
	case "":
		return "-"
	case string(r.Backend):
		return duration(seconds)
	default:
		return "(" + where + ") " + duration(seconds)
	}
}
