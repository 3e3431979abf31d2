// Package report writes a comparison of back ends as one HTML page that needs no network and no script.
package report

import (
	_ "embed"
	"errors"
	"fmt"
	"html/template"
	"io"
	"math"
	"slices"

	"geotour/backend"
	"geotour/vrp/solve"
)

// The page is laid out with tables and their attributes, as Qt's text viewer in QGIS knows little CSS.
//
//go:embed report.html
var pageSource string

var pageTemplate = template.Must(template.New("report").Funcs(template.FuncMap{
	"colour":   func(kind backend.Kind) string { return colours[kind] },
	"count":    formatCount,
	"duration": formatSeconds,
	"length":   formatLength,
	"pace":     func(r *solve.Result) string { return sprintf("%.0f", Pace(r)) },
	"whole":    func(n int64) string { return sprintf("%d", n) },
	"percent":  formatShare,
	"times":    formatFactor,
}).Parse(pageSource))

var colours = map[backend.Kind]string{backend.CPU: "#1f77b4", backend.MCPU: "#e6850e", backend.GPU: "#2ca02c"}

// page is what the template sees.
type page struct {
	*solve.Comparison
	First       *solve.Result
	Version     string
	Columns     []column
	ColumnWidth int // per cent
	Warnings    []string
	Searched    bool
	Chart       *chart // nil without a search
}

// column is one back end's part of the page.
type column struct {
	*solve.Result
	SpeedUp float64
	Map     *routeMap // nil without points
	Total   bar
	Bars    []bar
}

// bar is a time, drawn in the colour of the back end that spent it.
type bar struct {
	backend.Stage
	Width, Rest int // per cent of the longest time of its kind
}

// Write writes the report of a comparison.
func Write(w io.Writer, c *solve.Comparison) error {
	if c == nil || len(c.Runs) == 0 || len(c.SpeedUps) != len(c.Runs) {
		return errors.New("the report needs a finished comparison")
	}
	if err := pageTemplate.Execute(w, newPage(c)); err != nil {
		return fmt.Errorf("writing the report: %w", err)
	}
	return nil
}

// Pace returns a run's iterations a second, over its whole time.
func Pace(r *solve.Result) float64 { return float64(r.Iterations) / max(r.Seconds.Solve, 1e-9) }

func newPage(c *solve.Comparison) *page {
	p := &page{Comparison: c, First: c.Runs[0], Version: solve.Version, ColumnWidth: 100 / len(c.Runs)}
	if p.Searched = p.First.Method != solve.Savings; p.Searched {
		p.Chart = drawChart(c.Runs)
	}
	var longestRun, longestStage float64
	for _, run := range c.Runs {
		longestRun = max(longestRun, run.Seconds.Solve)
		for _, stage := range run.Stages {
			longestStage = max(longestStage, stage.Seconds)
		}
		for _, warning := range run.Warnings {
			if !slices.Contains(p.Warnings, warning) {
				p.Warnings = append(p.Warnings, warning)
			}
		}
	}
	maps := drawMaps(c)
	for k, run := range c.Runs {
		total := backend.Stage{Backend: run.Backend, Seconds: run.Seconds.Solve}
		col := column{Result: run, SpeedUp: c.SpeedUps[k], Map: maps[k], Total: newBar(total, longestRun)}
		for _, stage := range run.Stages {
			col.Bars = append(col.Bars, newBar(stage, longestStage))
		}
		p.Columns = append(p.Columns, col)
	}
	return p
}

func newBar(stage backend.Stage, longest float64) bar {
	width := 1
	if longest > 0 {
		width = max(1, int(math.Round(100*stage.Seconds/longest)))
	}
	return bar{Stage: stage, Width: width, Rest: 100 - width}
}
