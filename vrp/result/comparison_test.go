package result

import (
	"math"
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

func TestSerialShareFollowsAmdahl(t *testing.T) {
	// A fifth is serial: 2 s, and 8 s shared by four threads.
	if got := serialShare(10.0/4, 4); !(math.Abs(got-0.2) < 1e-12) {
		t.Errorf("got %v", got)
	}
}

func TestGuaranteeRoundsOutwards(t *testing.T) {
	r := Result{Unit: geo.Kilometres, CostUnit: MinutesUnit, Certificate: Certificate{LowerBound: new(99.9999), Gap: new(0.0001)}}
	if got, want := r.Guarantee(), "at most 0.01% above the optimum; lower bound 99.999 min"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
