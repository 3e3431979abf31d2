package report

import (
	"testing"

	"geotour/backend"
)

func TestCostAgainstTime(t *testing.T) {
	c := compare(t, triangle(), "--metric plane --method search --seconds 6")
	c.Equal = false
	for k, cost := range []float64{1500, 1100} {
		run := c.Runs[k]
		run.Cost, run.Iterations, run.Seconds.Solve = cost, int64(6000*(k+1)), 6
		run.History = []backend.Milestone{{Seconds: 0, Cost: 1900}, {Seconds: 6, Cost: cost}}
	}
	page := render(t, c)
	wantText(t, page, "Equal time: ", "the same time limit", "go by iterations a second", "cpu 1,500 6,000 1,000 mcpu 1,100 12,000 2,000",
		"1,000 1,200 1,400 1,600 1,800 2,000 0 1 2 3 4 5 6 Best cost so far, in units Time in seconds cpu mcpu")
	wantCount(t, page, `d="M120 69H970V185"`, 1)
	wantCount(t, page, `d="M120 69H970V301"`, 1)
	wantCount(t, page, "DIFFER", 0)
}

func TestAFlatHistoryHasAxes(t *testing.T) {
	for _, flags := range []string{"", "--max-length 1"} {
		page := render(t, compare(t, triangle(), "--metric plane --method search "+flags))
		wantText(t, page, "The plans are equal", "Best cost so far")
		wantCount(t, page, "NaN", 0)
	}
}
