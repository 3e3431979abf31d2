package job

import (
	"context"
	"encoding/json"
	"io"
	"maps"
	"slices"
	"strings"
	"sync"

	"geotour/backend"
	"geotour/internal/app/format"
	"geotour/internal/app/format/itinerary"
	"geotour/internal/app/format/sheet"
	"geotour/internal/app/report"
	"geotour/vrp/solve"
)

// outcome is a run's result. Each cell and document is made when it is first asked for.
type outcome struct {
	tables    tables
	documents map[string]func() (string, error)
	files     map[string]func(path string) step // by part; a step that gives no outcome keeps this one
	matrix    *matrixJob
	cost      *float64 // of the plan, if there is one
	costUnit  string
}

func runSolve(ctx context.Context, p *problem, progress func(backend.Progress)) (*outcome, error) {
	if err := p.readInitial(ctx); err != nil {
		return nil, err
	}
	result, err := solve.Solve(ctx, p.stops, p.options, progress)
	if err != nil {
		return nil, err
	}
	result.Warnings = p.withWarnings(result.Warnings)
	return planOutcome(result, result), nil
}

// planOutcome has a plan's tables and files, and some value as its JSON.
func planOutcome(result *solve.Result, document any) *outcome {
	o := newOutcome(document, planTables(result))
	o.cost, o.costUnit, o.files[""] = &result.Cost, result.CostUnit, planWriter(result)
	o.addDocument("html", func(w io.Writer) error { return itinerary.WritePage(w, result) })
	return o
}

func runCompare(ctx context.Context, p *problem, progress func(backend.Progress)) (*outcome, error) {
	if err := p.readInitial(ctx); err != nil {
		return nil, err
	}
	comparison, err := solve.Compare(ctx, p.stops, p.options, progress)
	if err != nil {
		return nil, err
	}
	o := newOutcome(comparison, comparisonTables(comparison))
	o.addDocument("html", func(w io.Writer) error { return report.Write(w, comparison) })
	for k, result := range comparison.Runs {
		result.Warnings = p.withWarnings(result.Warnings)
		o.files[string(result.Backend)] = planWriter(result)
		if k == 0 {
			o.cost, o.costUnit, o.files[""] = &result.Cost, result.CostUnit, planWriter(result)
		}
		for name, table := range planTables(result) {
			o.tables[string(result.Backend)+"/"+name] = table
			if k == 0 {
				o.tables[name] = table
			}
		}
	}
	return o, nil
}

func runCheck(ctx context.Context, p *problem, _ func(backend.Progress)) (*outcome, error) {
	plan, err := sheet.PlanOfColumns(ctx, p.layers["plan"].Columns, p.stops, false)
	if err != nil {
		return nil, err
	}
	verdict, err := solve.Check(ctx, p.stops, p.options, plan)
	if err != nil {
		return nil, err
	}
	verdict.Warnings = p.withWarnings(verdict.Warnings)
	return newOutcome(verdict, verdictTables(verdict)), nil
}

func runRecount(ctx context.Context, p *problem, _ func(backend.Progress)) (*outcome, error) {
	plan, err := sheet.PlanOfColumns(ctx, p.layers["plan"].Columns, p.stops, true)
	if err != nil {
		return nil, err
	}
	result, err := solve.Recount(ctx, p.stops, p.options, plan)
	if err != nil {
		return nil, err
	}
	result.Warnings = p.withWarnings(result.Warnings)
	result.Verdict.Warnings = result.Warnings
	o := planOutcome(result, result.Verdict)
	o.tables["broken"] = textTable("text", result.Verdict.Broken)
	o.tables["summary"].columns["valid"] = func(int) int { return oneIf(result.Verdict.Valid) }
	return o, nil
}

func planWriter(result *solve.Result) func(path string) step {
	return func(path string) step {
		return func(ctx context.Context, _ func(backend.Progress)) (*outcome, error) {
			return nil, format.WritePlan(ctx, path, result)
		}
	}
}

func newOutcome(result any, all tables) *outcome {
	o := &outcome{tables: all, documents: map[string]func() (string, error){}, files: map[string]func(string) step{}}
	o.addDocument("json", func(w io.Writer) error { return json.NewEncoder(w).Encode(result) })
	return o
}

func (o *outcome) addDocument(format string, write func(io.Writer) error) {
	o.documents[format] = sync.OnceValues(func() (string, error) {
		var text strings.Builder
		err := write(&text)
		return text.String(), err
	})
}

func names[T any](of map[string]T) string { return strings.Join(slices.Sorted(maps.Keys(of)), ", ") }
