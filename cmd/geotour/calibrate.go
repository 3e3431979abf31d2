package main

import (
	"context"
	"errors"
	"io"
	"math"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/spf13/pflag"

	"geotour/internal/app/calibrate"
	"geotour/internal/app/format"
	"geotour/internal/app/report"
	"geotour/internal/fault"
)

var calibrateCommand = command{
	name:    "calibrate",
	summary: "measure whether more cores or a GPU would pay",
	details: `
Times classic workloads on each back end and checks their values. It also measures the speed-up against
threads, the memory's bandwidth, and the sizes from which each back end wins for tours and matrices.
A wrong value gives exit code 1.`,
	jobs:   []string{"calibrate"},
	output: "write the report to a `FILE` ending in .html",
	more:   addWorkloadFlags,
	run:    runCalibrate,
}

// calibration is what the flags of calibrate say.
type calibration struct {
	calibrate.Parameters
	workloads []string
	grid      int64
}

// countFlag is a whole number that may be written as 1e9.
type countFlag struct{ value *int64 }

func (f countFlag) Set(text string) error {
	number, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if err != nil || number != math.Trunc(number) || math.Abs(number) > 1e18 {
		return errors.New("it is not a whole number up to 1e18, written like 1000000 or 1e6")
	}
	*f.value = int64(number)
	return nil
}

func (f countFlag) String() string { return strconv.FormatInt(*f.value, 10) }
func (f countFlag) Type() string   { return "N" }

type numberFlag struct{ value *float64 }

func (f numberFlag) Set(text string) (err error) {
	if *f.value, err = strconv.ParseFloat(strings.TrimSpace(text), 64); err != nil {
		return errors.New("it is not a number, written like 0.25 or 1e6")
	}
	return nil
}

func (f numberFlag) String() string { return strconv.FormatFloat(*f.value, 'g', -1, 64) }
func (f numberFlag) Type() string   { return "NUMBER" }

func addWorkloadFlags(c *call, flags *pflag.FlagSet) {
	c.calibration = calibration{Parameters: calibrate.Defaults, grid: int64(calibrate.Defaults.N)}
	p := &c.calibration
	flags.StringSliceVar(&p.workloads, "workloads", nil,
		strings.Join(calibrate.Workloads, ", ")+": run only these, as `NAME,NAME`, and measure nothing else")
	flags.Var(countFlag{&p.SieveBelow}, "sieve-below", "sieve: count the primes below N")
	flags.Var(countFlag{&p.TrialBelow}, "trial-below", "trial: count the primes below N")
	flags.Var(numberFlag{&p.From}, "from", "trapezoid: integrate from this `NUMBER`")
	flags.Var(numberFlag{&p.To}, "to", "trapezoid: integrate to this `NUMBER`")
	flags.Var(countFlag{&p.Intervals}, "intervals", "trapezoid: the number of intervals")
	flags.Var(countFlag{&p.grid}, "grid", "schroedinger: the cells on a side of the grid")
	flags.Var(numberFlag{&p.Spacing}, "spacing", "schroedinger: the distance Δ between cells, a `NUMBER`")
	flags.Var(numberFlag{&p.Step}, "time-step", "schroedinger: the time δ of one step, a `NUMBER`")
	flags.Var(countFlag{&p.Steps}, "steps", "schroedinger: the number of steps")
}

func runCalibrate(ctx context.Context, c *call) error {
	for _, path := range c.outputs {
		if !isReport(path) {
			return fault.Input("cannot write %s: the report's name ends in .html", path)
		}
	}
	if err := c.checkOutputs(c.outputs); err != nil {
		return err
	}
	p := c.calibration
	p.N = int(p.grid)
	r, err := calibrate.Run(ctx, c.options, p.workloads, p.Parameters, c.bar.show)
	if err != nil {
		return err
	}
	c.warn(r.Warnings)
	if err := show(c, r, printCalibration); err != nil {
		return err
	}
	for _, path := range c.outputs {
		err := c.write(path, func() error {
			return format.WriteFile(ctx, path, func(w io.Writer) error { return report.WriteCalibration(w, r) })
		})
		if err != nil {
			return err
		}
	}
	if !r.OK {
		return errors.New("a workload gave a wrong value")
	}
	return nil
}

func printWorkloads(out printer, rows []calibrate.Row) {
	for _, row := range rows {
		out.printf("%s\t%s\t%s\t%s\t%s\t%.2f\t%s\t%s\n", row.Name, row.Precision, row.Backend, duration(row.Seconds),
			report.Rate(row.Rate, row.RateUnit), row.SpeedUp, report.Value(row), report.Verdict(row))
	}
}

func printCalibration(stdout printer, r *calibrate.Report) {
	table := tabwriter.NewWriter(stdout, 0, 0, 2, ' ', 0)
	defer func() { _ = table.Flush() }()
	out := printer{table}
	out.printf("workload\tprecision\tback end\ttime\trate\tspeed-up\tvalue\tcheck\n")
	printWorkloads(out, r.Workloads)
	if r.Device != nil {
		out.printf("\ngpu is %s\n", r.Device)
	}
	for _, card := range r.OtherCards {
		out.printf("\nwith %s:\n", card.Device)
		printWorkloads(out, card.Workloads)
	}
	if len(r.Scaling) > 0 {
		out.printf("\nworkload\tserial share\tspeed-up by threads (and by Amdahl's law)\n")
	}
	for _, s := range r.Scaling {
		out.printf("%s\t%.1f%%", s.Name, 100*s.SerialShare)
		for k, p := range s.Points[1:] {
			out.printf("%s%d: %.2f (%.2f)", []string{"\t", ", "}[min(k, 1)], p.Threads, p.SpeedUp, p.Amdahl)
		}
		out.printf("\n")
	}
	if len(r.Bandwidth) > 0 {
		out.printf("\nbandwidth\tback end\tgrid\tstencil\tplain copy\tshare\n")
	}
	for _, b := range r.Bandwidth {
		out.printf("%s\t%s\t%d²\t%s\t%s\t%.0f%%",
			b.Precision, b.Backend, b.Grid, report.Rate(b.Stencil, "B/s"), report.Rate(b.Copy, "B/s"), 100*b.Share())
		if b.BestShape != "" {
			out.printf(" with the best block shape, %s", b.BestShape)
		}
		out.printf("\n")
	}
	if r.GPUStartSeconds > 0 {
		out.printf("\nGPU start-up: %s, once in a process; no other time includes it\n", duration(r.GPUStartSeconds))
	}
	for _, x := range r.Crossovers {
		out.printf("\n%s:\n  %s\n", x.Job, strings.Join(report.Wins(x), "\n  "))
	}
}
