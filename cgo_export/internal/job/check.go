package job

import (
	"cmp"
	"context"

	"geotour/backend"
	"geotour/internal/app/format/sheet"
	"geotour/vrp/result"
	"geotour/vrp/solve"
)

func runCheck(ctx context.Context, p *problem, _ func(backend.Progress)) (*outcome, error) {
	plan, err := sheet.PlanOfColumns(ctx, p.layers["plan"].Columns, p.stops)
	if err != nil {
		return nil, err
	}
	v, err := solve.Check(ctx, p.stops, p.options, plan)
	if err != nil {
		return nil, err
	}
	v.Warnings = p.withWarnings(v.Warnings)
	o := newOutcome(v)
	o.tables = map[string]func() *Table{
		"summary":  lazy(verdictTable, v),
		"broken":   lazy(warningsTable, v.Broken),
		"routes":   lazy(checkedRoutesTable, v),
		"idle":     lazy(idleTable, v.Idle),
		"kinds":    lazy(kindsTable, v.Kinds),
		"columns":  lazy(columnsTable, v.Columns),
		"unserved": lazy(leftOutTable, v.Unserved),
		"warnings": lazy(warningsTable, v.Warnings),
	}
	return o, nil
}

func verdictTable(v *solve.Verdict) *Table {
	return &Table{
		Rows:     1,
		integers: integers{"valid": func(int) int { return oneIf(v.Valid) }, "priced": func(int) int { return oneIf(v.Priced) }},
		numbers:  numbers{"cost": func(int) float64 { return orNaN(v.Cost) }, "length": func(int) float64 { return orNaN(v.Length) }},
		texts: words{
			"unit": func(int) string { return string(v.Unit) }, "cost_unit": func(int) string { return v.CostUnit },
			"metric": func(int) string { return v.Metric },
		},
	}
}

func checkedRoutesTable(v *solve.Verdict) *Table {
	routes := v.Routes
	t := &Table{
		Rows: len(routes),
		integers: integers{
			"vehicle": func(k int) int { return routes[k].Vehicle },
			"stops":   func(k int) int { return len(routes[k].Stops) },
		},
		numbers: numbers{
			"length":    func(k int) float64 { return orNaN(routes[k].Length) },
			"load":      func(k int) float64 { return routes[k].Load },
			"cost":      func(k int) float64 { return orNaN(routes[k].Cost) },
			"duration":  func(k int) float64 { return orNaN(routes[k].Duration) },
			"departure": func(k int) float64 { return orNaN(routes[k].Departure) },
			"return":    func(k int) float64 { return orNaN(routes[k].Return) },
		},
		texts: words{
			"name":  func(k int) string { return routes[k].Name },
			"depot": func(k int) string { return *cmp.Or(routes[k].Depot, new("")) },
			"end":   func(k int) string { return *cmp.Or(routes[k].End, new("")) },
		},
	}
	t.addLoads(len(v.Kinds), func(k, kind int) float64 { return routes[k].Loads[kind] })
	return t
}

func leftOutTable(left []result.LeftOut) *Table {
	return &Table{
		Rows:  len(left),
		texts: words{"id": func(k int) string { return left[k].ID }, "reason": func(k int) string { return left[k].Reason }},
	}
}
