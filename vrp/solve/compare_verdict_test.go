package solve

import (
	"testing"

	"geotour/backend"
	"geotour/geo"
	"geotour/vrp"
)

// threeTours has a tour of each given length from cpu, mcpu and gpu.
func threeTours(lengths ...geo.Cost) []*Result {
	var runs []*Result
	for k, kind := range []backend.Kind{backend.CPU, backend.MCPU, backend.GPU} {
		runs = append(runs, &Result{Backend: kind, Cost: float64(lengths[k]), Score: vrp.Score{Cost: lengths[k]}, Routes: make([]Route, 1)})
	}
	return runs
}

func TestTheVerdictAnswersTheQuestionOfItsView(t *testing.T) {
	servesMore := threeTours(100, 120, 100)
	for _, run := range []*Result{servesMore[0], servesMore[2]} {
		run.Score.Unserved, run.Unserved = 1, make([]Unserved, 1)
	}
	for _, test := range []struct {
		c       Comparison
		winner  backend.Kind
		verdict string
	}{
		{
			Comparison{Runs: threeTours(9, 9, 9), SpeedUps: []float64{1, 8, 0.5}, EqualWork: true, Equal: true},
			backend.MCPU, "Equal work: mcpu is the fastest, 16.00 times as fast as gpu. The plans are equal.",
		},
		{
			Comparison{Runs: threeTours(200, 199, 197), EqualTime: true},
			backend.GPU, "Equal time: gpu has the shortest tour, 1.500% shorter than cpu's.",
		},
		{
			Comparison{Runs: threeTours(1e9, 1e9-1, 1e9), EqualTime: true},
			backend.MCPU, "Equal time: mcpu has the shortest tour, under 0.001% shorter than cpu's.",
		},
		{Comparison{Runs: servesMore, EqualTime: true}, backend.MCPU, "Equal time: mcpu has the best plan."},
		{Comparison{Runs: threeTours(9, 8, 8), EqualTime: true}, "", "Equal time: the plans differ, and none is better than all others."},
		{Comparison{Runs: threeTours(9, 9, 9), EqualTime: true, Equal: true}, "", "Equal time: the plans are equal."},
		{Comparison{Runs: threeTours(9, 8, 7)}, "", "Neither the work nor the time was fixed, so the plans may differ."},
		{Comparison{Runs: threeTours(9, 8, 7)[:1], EqualWork: true}, "", "Only cpu ran, so there is no other plan to compare."},
	} {
		if winner, verdict := test.c.winner(), test.c.Verdict(); winner != test.winner || verdict != test.verdict {
			t.Errorf("got %q and %q, want %q and %q", winner, verdict, test.winner, test.verdict)
		}
	}
}

func TestTheLimitsPickTheView(t *testing.T) {
	for flags, want := range map[string][2]bool{
		"":                                {true, false},
		"--iterations 10":                 {true, false},
		"--seconds 0.01":                  {false, true},
		"--seconds 0.01 --iterations 10":  {false, false},
		"--seconds 0.01 --method savings": {true, false},
	} {
		c, err := Compare(t.Context(), square(), withFlags(t, "--metric plane --backends cpu,mcpu "+flags), nil)
		if err != nil {
			t.Fatal(err)
		}
		if got := [2]bool{c.EqualWork, c.EqualTime}; got != want {
			t.Errorf("%q: equal work and equal time are %v", flags, got)
		}
	}
}
