package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/pflag"

	"geotour/internal/app/format"
	"geotour/internal/fault"
	"geotour/vrp/option"
	"geotour/vrp/solve"
)

var matrixCommand = command{
	name:     "matrix",
	operands: []string{"FILE"},
	summary:  "write the distances between places",
	details: `
Writes the distances from each place in FILE to the others, or to each of the targets: all, or the nearest.` +
		stopsHelp,
	jobs:   []string{"matrix", "matrix-file", "travel", "travel-file", "travel-matrix", "read"},
	output: "write the matrix to a `FILE` ending in .csv or .npy, or its pairs as lines to .geojson",
	more:   addTargetFlags,
	run:    runMatrix,
}

// largeMatrix is the number of distances from which the size is stated before the work.
const largeMatrix = 1e7

// addTargetFlags gives the flags that pick columns and rows a twin for the file of targets.
func addTargetFlags(c *call, flags *pflag.FlagSet) {
	all := option.NewFlagSet("targets")
	c.targetOptions.AddFlags(all)
	for _, name := range []string{"id-field", "lon-field", "lat-field", "where"} {
		flags.Var(all.Lookup(name).Value, "target-"+name, "as --"+name+", for the file of targets")
	}
}

// matrixReport is the command's JSON.
type matrixReport struct {
	*solve.MatrixRun
	File  string `json:"file"`
	Bytes int64  `json:"bytes"`
}

func runMatrix(ctx context.Context, c *call) error {
	if len(c.outputs) != 1 {
		return fault.Input("name one output, as -o FILE.csv or -o FILE.npy")
	}
	path := c.outputs[0]
	if err := format.CheckMatrixPath(path); err != nil {
		return err
	}
	if err := c.checkOutputs(c.outputs); err != nil {
		return err
	}
	began := time.Now()
	m, err := c.readMatrix(ctx)
	if err != nil {
		return err
	}
	reading := time.Since(began).Seconds()
	// Sizing the file would do this with no progress shown.
	if strings.EqualFold(filepath.Ext(path), ".csv") && format.CheckMatrixIDs(ctx, m) == nil {
		if err := m.Prepare(ctx, c.bar.show); err != nil {
			return err
		}
	}
	file, err := format.NewMatrixFile(ctx, path, m)
	if err != nil {
		return err
	}
	if err := file.CheckRoom(); err != nil {
		return err
	}
	if file.Pairs >= largeMatrix && m.Options.Form != solve.Summary {
		c.stderr.printf("geotour: %s; --nearest K and --within L keep fewer\n", file)
	}
	run, err := file.Write(ctx, c.bar.show)
	if err != nil {
		return err
	}
	run.Seconds.Read, run.Warnings = reading, c.warn(run.Warnings)
	written, err := os.Stat(path)
	if err != nil {
		return err
	}
	return show(c, matrixReport{MatrixRun: run, File: path, Bytes: written.Size()}, func(out printer, _ matrixReport) {
		out.printf("%s by %s in %s (%s), on %s in %s\n", count(run.Rows, "origin"), count(run.Columns, "target"),
			run.Unit, measure(run.Metric, run.Travel), run.Backend, duration(run.Seconds.Solve))
		printSnaps(out, run.Snaps, m.Options.Unit)
		printCutOff(out, run.Unreachable)
		out.printf("wrote %s, %s\n", path, humanize.Bytes(uint64(written.Size())))
	})
}

func (c *call) readMatrix(ctx context.Context) (*solve.Matrix, error) {
	if c.options.Targets == "" && !reflect.ValueOf(c.targetOptions).IsZero() {
		return nil, fault.Input("the flags that begin with --target- need a file of targets, named by --targets; " +
			"it may be FILE again")
	}
	origins, _, err := c.readStops(ctx, nil)
	if err != nil {
		return nil, err
	}
	var targets *solve.Input
	if c.options.Targets != "" {
		c.targetOptions.Metric, c.targetOptions.Encoding = c.options.Metric, c.options.Encoding
		c.bar.during("reading", func() {
			targets, err = format.Reader{Options: c.targetOptions}.ReadTargets(ctx, c.options.Targets, origins)
		})
		if err != nil {
			return nil, fmt.Errorf("targets (their options begin with --target-): %w", err)
		}
	}
	return solve.NewMatrix(origins, targets, c.options)
}
