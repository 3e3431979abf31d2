package richvrp

import (
	"time"

	"pgregory.net/rapid"

	"geotour/backend"
	"geotour/internal/testkit"
	"geotour/vrp"
	"geotour/vrp/internal/work"
)

// planned returns the first plan and the searched one, both checked.
func planned(t rapid.TB, kind backend.Kind, p *vrp.Problem, budget work.Budget) (start, plan *vrp.Plan) {
	run := testkit.Start(kind)
	defer run.Close()
	start = testkit.Must(Start(run, p, time.Time{}))
	if err := vrp.Check(p, start); err != nil {
		t.Fatalf("the start: %v", err)
	}
	plan, _, err := Improve(run, p, start, budget)
	if err != nil {
		t.Fatal(err)
	}
	if err := vrp.Check(p, plan); err != nil {
		t.Fatal(err)
	}
	if p.Score(start).Beats(p.Score(plan)) {
		t.Fatalf("the score went from %v to %v", p.Score(start), p.Score(plan))
	}
	return start, plan
}
