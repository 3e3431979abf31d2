package job

import (
	"math"
	"strings"
	"sync"

	"geotour/backend"
	"geotour/vrp/result"
	"geotour/vrp/solve"
)

type (
	integers = map[string]func(row int) int
	numbers  = map[string]func(row int) float64
	words    = map[string]func(row int) string
)

func lazy[T any](build func(T) *Table, from T) func() *Table {
	return sync.OnceValue(func() *Table { return build(from) })
}

func planTables(r *solve.Result) map[string]func() *Table {
	return map[string]func() *Table{
		"summary":  lazy(summaryTable, []*solve.Result{r}),
		"routes":   lazy(routesTable, r),
		"stops":    lazy(stopsTable, r),
		"path":     lazy(pathTable, r),
		"snaps":    lazy(snapsTable, r.Snaps),
		"unserved": lazy(unservedTable, r),
		"depots":   lazy(depotsTable, r),
		"idle":     lazy(idleTable, r.Idle),
		"kinds":    lazy(kindsTable, r.Kinds),
		"columns":  lazy(columnsTable, r.Columns),
		"stages":   lazy(stagesTable, r.Stages),
		"score":    lazy(scoreTable, r),
		"history":  lazy(historyTable, r.History),
		"warnings": lazy(warningsTable, r.Warnings),
	}
}

func scoreTable(r *solve.Result) *Table {
	values := []int64{r.Score.Priority, r.Score.Unserved, int64(r.Score.Longest), int64(r.Score.Cost)}
	return &Table{Rows: len(values), integers: integers{"value": func(k int) int { return int(values[k]) }}}
}

func comparisonTables(c *solve.Comparison) map[string]func() *Table {
	return map[string]func() *Table{
		"runs":       lazy(runsTable, c),
		"skipped":    lazy(skippedTable, c.Skipped),
		"comparison": lazy(comparisonTable, c),
		"pair":       lazy(pairTable, c.Pair),
	}
}

func summaryTable(runs []*solve.Result) *Table {
	return &Table{
		Rows: len(runs),
		integers: integers{
			"threads":    func(k int) int { return runs[k].Threads },
			"depot_row":  func(k int) int { return runs[k].Depot },
			"priced":     func(k int) int { return oneIf(runs[k].Priced) },
			"subsets":    func(k int) int { return int(runs[k].Subsets) },
			"optimal":    func(k int) int { return oneIf(runs[k].Optimal) },
			"seed":       func(k int) int { return int(runs[k].Seed) },
			"iterations": func(k int) int { return int(runs[k].Iterations) },
			"batch":      func(k int) int { return runs[k].Batch },
			"cancelled":  func(k int) int { return oneIf(runs[k].Cancelled) },
		},
		numbers: numbers{
			"cost":        func(k int) float64 { return runs[k].Cost },
			"length":      func(k int) float64 { return runs[k].Length },
			"travel_time": func(k int) float64 { return orNaN(runs[k].TravelTime) },
			"longest":     func(k int) float64 { return runs[k].Longest },
			"gap":         func(k int) float64 { return orNaN(runs[k].Gap) },
			"lower_bound": func(k int) float64 { return orNaN(runs[k].LowerBound) },
			"seconds":     func(k int) float64 { return runs[k].Seconds.Solve },
		},
		texts: words{
			"unit":      func(k int) string { return string(runs[k].Unit) },
			"cost_unit": func(k int) string { return runs[k].CostUnit },
			"travel":    func(k int) string { return strings.Join(runs[k].Travel, ",") },
			"metric":    func(k int) string { return runs[k].Measure() },
			"guarantee": func(k int) string { return runs[k].Guarantee() },
			"clock":     func(k int) string { return styleOf(runs[k].Clock) },
			"origin":    func(k int) string { return spell(runs[k].Clock, 0) },
			"method":    func(k int) string { return string(runs[k].Method) },
			"backend":   func(k int) string { return string(runs[k].Backend) },
		},
	}
}

func stagesTable(stages []backend.Stage) *Table {
	return &Table{
		Rows:    len(stages),
		numbers: numbers{"seconds": func(k int) float64 { return stages[k].Seconds }},
		texts: words{
			"name":    func(k int) string { return stages[k].Name },
			"backend": func(k int) string { return string(stages[k].Backend) },
		},
	}
}

func historyTable(history []backend.Milestone) *Table {
	return &Table{
		Rows: len(history),
		numbers: numbers{
			"seconds": func(k int) float64 { return history[k].Seconds },
			"cost":    func(k int) float64 { return history[k].Cost },
		},
	}
}

func warningsTable(warnings []string) *Table {
	return &Table{Rows: len(warnings), texts: words{"text": func(k int) string { return warnings[k] }}}
}

func progressTable(p *backend.Progress) *Table {
	cost := math.NaN()
	if p.HasCost {
		cost = p.Cost
	}
	return &Table{
		Rows: 1,
		numbers: numbers{
			"fraction": func(int) float64 { return p.Fraction },
			"cost":     func(int) float64 { return cost },
		},
		texts: words{
			"stage":   func(int) string { return p.Stage },
			"backend": func(int) string { return string(p.Backend) },
		},
	}
}

func runsTable(c *solve.Comparison) *Table {
	t := summaryTable(c.Runs)
	t.numbers["speed_up"] = func(k int) float64 { return c.SpeedUps[k] }
	return t
}

func skippedTable(skipped []result.Skipped) *Table {
	return &Table{
		Rows: len(skipped),
		texts: words{
			"backend": func(k int) string { return string(skipped[k].Backend) },
			"reason":  func(k int) string { return skipped[k].Reason },
		},
	}
}

func comparisonTable(c *solve.Comparison) *Table {
	return &Table{
		Rows: 1,
		integers: integers{
			"equal":      func(int) int { return oneIf(c.Equal) },
			"equal_work": func(int) int { return oneIf(c.EqualWork) },
			"equal_time": func(int) int { return oneIf(c.EqualTime) },
		},
		numbers: numbers{
			"serial_share":      func(int) float64 { return orNaN(c.SerialShare) },
			"gpu_start_seconds": func(int) float64 { return c.GPUStartSeconds },
		},
		texts: words{
			"winner":  func(int) string { return string(c.Winner) },
			"verdict": func(int) string { return c.Verdict() },
		},
	}
}

func pairTable(p *result.Pair) *Table {
	return &Table{
		Rows: oneIf(p != nil),
		numbers: numbers{
			"distance": func(int) float64 { return orNaN(p.Distance) },
			"saving":   func(int) float64 { return orNaN(p.Saving) },
		},
		texts: words{"from": func(int) string { return p.From }, "to": func(int) string { return p.To }},
	}
}

func oneIf(holds bool) int {
	if holds {
		return 1
	}
	return 0
}

func orNaN(value *float64) float64 {
	if value == nil {
		return math.NaN()
	}
	return *value
}
