package job

import (
	"context"

	"geotour/backend"
	"geotour/internal/formats"
	"geotour/vrp/solve"
)

func runCheck(ctx context.Context, p *problem, _ func(backend.Progress)) (*outcome, error) {
	plan, err := formats.PlanOfColumns(ctx, p.plan.Columns, p.stops)
	if err != nil {
		return nil, err
	}
	p.pinDepot()
	v, err := solve.Check(ctx, p.stops, p.options, plan)
	if err != nil {
		return nil, err
	}
	v.Warnings = p.withWarnings(v.Warnings)
	o := newOutcome(v)
	o.tables = map[string]func() *Table{
		"summary":  lazy(verdictTable, v),
		"broken":   lazy(warningsTable, v.Broken),
		"routes":   lazy(checkedRoutesTable, v.Routes),
		"unserved": lazy(leftOutTable, v.Unserved),
		"warnings": lazy(warningsTable, v.Warnings),
	}
	return o, nil
}

func verdictTable(v *solve.Verdict) *Table {
	return &Table{
		Rows:     1,
		integers: integers{"valid": func(int) int { return oneIf(v.Valid) }},
		numbers:  numbers{"cost": func(int) float64 { return orNaN(v.Cost) }},
		texts:    words{"unit": func(int) string { return string(v.Unit) }, "metric": func(int) string { return v.Metric }},
	}
}

func checkedRoutesTable(routes []solve.CheckedRoute) *Table {
	return &Table{
		Rows: len(routes),
		integers: integers{
			"vehicle": func(k int) int { return routes[k].Vehicle },
			"stops":   func(k int) int { return len(routes[k].Stops) },
		},
		numbers: numbers{
			"length": func(k int) float64 { return orNaN(routes[k].Length) },
			"load":   func(k int) float64 { return routes[k].Load },
		},
	}
}

func leftOutTable(left []solve.LeftOut) *Table {
	return &Table{
		Rows:  len(left),
		texts: words{"id": func(k int) string { return left[k].ID }, "reason": func(k int) string { return left[k].Reason }},
	}
}
