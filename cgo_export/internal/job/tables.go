package job

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"geotour/backend"
	"geotour/vrp/result"
	"geotour/vrp/solve"
)

// tables are those of a result, by their names. They hold no copy of it.
type tables = map[string]*Table

func planTables(r *solve.Result) tables {
	s := r.Score
	score := []int64{s.Locked, s.Priority, s.Unserved, s.Routes, int64(s.Longest), int64(s.Cost), int64(s.End)}
	all := tables{
		"summary":  summaryTable([]*solve.Result{r}),
		"snaps":    snapsTable(r.Snaps),
		"idle":     tableOf(r.Idle, "vehicle name", nil),
		"kinds":    textTable("name", r.Kinds),
		"columns":  tableOf(r.Columns, "table column role", nil),
		"stages":   tableOf(r.Stages, "name backend seconds", nil),
		"score":    tableOf(score, "", columns{"value": func(k int) int { return int(score[k]) }}),
		"history":  tableOf(r.History, "seconds cost", nil),
		"warnings": textTable("text", r.Warnings),
		"changes":  textTable("text", r.Changes),
	}
	addRenderedTables(all, r)
	return all
}

func summaryTable(runs []*solve.Result) *Table {
	const fields = `threads priced subsets optimal seed iterations batch cancelled cost length travel_time longest gap
		lower_bound missed_prizes unit cost_unit method backend`
	ofClock := func(text func(*solve.Clock) string) texts {
		return func(k int) string {
			if runs[k].Clock == nil {
				return ""
			}
			return text(runs[k].Clock)
		}
	}
	return tableOf(runs, fields, columns{
		"depot_row": func(k int) int { return runs[k].Depot },
		"seconds":   func(k int) float64 { return runs[k].Seconds.Solve },
		"travel":    func(k int) string { return strings.Join(runs[k].Travel, ",") },
		"metric":    func(k int) string { return runs[k].Measure() },
		"guarantee": func(k int) string { return runs[k].Guarantee() },
		"clock":     ofClock(func(c *solve.Clock) string { return string(c.Style) }),
		"origin":    ofClock(func(c *solve.Clock) string { return c.Format(0) }),
	})
}

func comparisonTables(c *solve.Comparison) tables {
	runs := summaryTable(c.Runs)
	runs.columns["speed_up"] = func(k int) float64 { return c.SpeedUps[k] }
	return tables{
		"runs":    runs,
		"skipped": tableOf(c.Skipped, "backend reason", nil),
		"comparison": oneRow(c, "equal equal_work equal_time serial_share gpu_start_seconds winner",
			columns{"verdict": c.Verdict()}),
		"pair": tableOf([]*result.Pair{c.Pair}[:oneIf(c.Pair != nil)], "from to distance saving", nil),
	}
}

func verdictTables(v *solve.Verdict) tables {
	routes := tableOf(v.Routes, "vehicle name length load cost duration departure return", columns{
		"stops": func(k int) int { return len(v.Routes[k].Stops) },
		"depot": func(k int) string { return *cmp.Or(v.Routes[k].Depot, new("")) },
		"end":   func(k int) string { return *cmp.Or(v.Routes[k].End, new("")) },
	})
	for kind := range v.Kinds {
		routes.columns[fmt.Sprint("load_", kind+1)] = func(k int) float64 { return v.Routes[k].Loads[kind] }
	}
	return tables{
		"summary":  oneRow(v, "valid priced cost length unit cost_unit metric", nil),
		"broken":   textTable("text", v.Broken),
		"changes":  textTable("text", v.Changes),
		"routes":   routes,
		"idle":     tableOf(v.Idle, "vehicle name", nil),
		"kinds":    textTable("name", v.Kinds),
		"columns":  tableOf(v.Columns, "table column role", nil),
		"unserved": tableOf(v.Unserved, "id reason shipment", nil),
		"warnings": textTable("text", v.Warnings),
	}
}

func snapsTable(snaps []result.Snap) *Table {
	return tableOf(snaps, "row id is_target on_road distance", columns{
		"x": func(k int) float64 { return snaps[k].Point[0] },
		"y": func(k int) float64 { return snaps[k].Point[1] },
	})
}

func textTable(name string, cells []string) *Table {
	return tableOf(cells, "", columns{name: func(k int) string { return cells[k] }})
}

func progressTable(p backend.Progress) *Table {
	if !p.HasCost {
		p.Cost = math.NaN()
	}
	return oneRow(p, "fraction cost cost_unit stage backend", nil)
}
