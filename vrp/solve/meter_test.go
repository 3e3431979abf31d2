package solve

import (
	"math"
	"testing"
	"time"

	"github.com/paulmach/orb"

	"geotour/backend"
	"geotour/internal/testkit"
)

// acrossTheEarth has legs so long that their estimates are clearly above their lengths.
func acrossTheEarth(stops int) *Input {
	in := &Input{}
	for k := range stops {
		in.Points = append(in.Points, orb.Point{float64(k*7919%3400)/10 - 170, float64(k*k*31%1400)/10 - 70})
	}
	return in
}

func TestUnderATimeLimitProgressIsTheTime(t *testing.T) {
	for flags, want := range map[string]float64{
		"--seconds 1000000":                  0.25,
		"--seconds 1000000 --leg-range 9000": 0.25,
		"--seconds 1000000 --bound":          0.25,
		"--seconds 10":                       overtime,
		"--seconds 1000000 --iterations 9":   firstPlanShare + (1-firstPlanShare)*0.5, // the work is further on
		"--seconds 1000000 --method savings": firstPlanShare + (1-firstPlanShare)*0.5,
	} {
		j := testkit.Must(readJob(acrossTheEarth(5), withFlags(t, flags), nil))
		var got float64
		m := newMeter(j, time.Now().Add(-250_000*time.Second), func(p backend.Progress) { got = p.Fraction })
		m.from, m.to = firstPlanShare, m.planning
		m.pass(backend.Progress{Fraction: 0.5})
		if !(math.Abs(got-want) < 0.01) {
			t.Errorf("%s: the fraction is %g, want %g", flags, got, want)
		}
	}
}

func TestBestSoFarIsNeverBelowTheResult(t *testing.T) {
	for _, flags := range []string{"", "--max-stops 40", "--max-stops 40 --depot 1,2", "--method genetic --stall 2"} {
		r := solved(t, acrossTheEarth(700), "--iterations 3000 "+flags)
		for _, reached := range r.History {
			if reached.Cost < r.Cost-1e-6 {
				t.Errorf("%s: the best so far was %f, and the plan costs %f", flags, reached.Cost, r.Cost)
				break
			}
		}
	}
}

func TestACostIsShownOnlyIfItCannotRise(t *testing.T) {
	for flags, want := range map[string]string{
		"--unit nm":                          "nm",
		"--max-length 30000":                 "km", // what is left out is out of reach
		"--fixed-cost 9 --vehicles 1":        "",
		"--vehicles 3 --balance":             "hidden",
		"--vehicles 2 --max-length 40000":    "hidden", // the search may find room for more
		"--max-stops 9 --objective vehicles": "hidden",
	} {
		j := testkit.Must(readJob(acrossTheEarth(40), withFlags(t, flags), nil))
		run := testkit.Must(backend.Start(t.Context(), backend.CPU, 1, nil))
		p := testkit.Must(newPlanner(run, j, time.Now()))
		if err := p.start(t.Context()); err != nil {
			t.Fatal(err)
		}
		run.Close()
		got := "hidden"
		m := newMeter(j, time.Now(), func(p backend.Progress) {
			if p.HasCost {
				got = p.CostUnit
			}
		})
		m.beginSearch(p)
		m.pass(backend.Progress{Cost: 1, HasCost: true})
		if got != want {
			t.Errorf("%s: the cost's unit is %q, want %q", flags, got, want)
		}
	}
}
