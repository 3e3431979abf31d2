package main

import (
	"context"
	"os"
	"slices"
	"time"

	"geotour/internal/app/format"
	"geotour/internal/fault"
	"geotour/vrp/solve"
)

// checkOutputs refuses, before any work, files that cannot be written or that are being read. The plan to
// start from may be replaced, as the new one is no worse.
func (c *call) checkOutputs(paths []string) error {
	o := c.options
	inputs := append([]string{o.Costs, o.Targets, o.Fleet, o.Shipments, o.Avoid, o.Refuel, o.Roads}, c.operands...)
	for _, path := range paths {
		if slices.ContainsFunc(inputs, func(input string) bool { return sameFile(input, path) }) {
			return fault.Input("cannot write %s: it is the input", path)
		}
		if err := format.CheckWritable(path); err != nil {
			return err
		}
	}
	return nil
}

func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

// planFormats returns the format of each file.
func planFormats(paths []string) ([]format.PlanFormat, error) {
	all := make([]format.PlanFormat, len(paths))
	for k, path := range paths {
		var err error
		if all[k], err = format.PlanFormatOf(path); err != nil {
			return nil, err
		}
	}
	return all, nil
}

// readStops reads the first operand for plans in the given formats, with the plan to start from, and says how long that
// took.
func (c *call) readStops(
	ctx context.Context, outputs []format.PlanFormat,
) (in *solve.Input, seconds float64, err error) {
	began := time.Now()
	reader := format.Reader{
		Options:    c.options,
		Attributes: slices.ContainsFunc(outputs, func(f format.PlanFormat) bool { return f.Attributes }),
		Warn:       func(warning string) { c.readWarnings = append(c.readWarnings, warning) },
	}
	c.bar.during("reading", func() { in, err = reader.Read(ctx, c.operands[0]) })
	for k := 0; k < len(outputs) && err == nil; k++ {
		err = outputs[k].Suits(in, c.options.Metric)
	}
	if err == nil && c.options.Initial != "" {
		in.Initial = new(solve.GivenPlan)
		*in.Initial, err = format.ReadInitial(ctx, in, c.options)
	}
	return in, time.Since(began).Seconds(), err
}

// write runs a function that writes a file, and tells the user.
func (c *call) write(path string, write func() error) (err error) {
	c.bar.during("writing", func() { err = write() })
	if err == nil && !c.json {
		c.stdout.printf("wrote %s\n", path)
	}
	return err
}
