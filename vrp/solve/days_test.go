package solve

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/paulmach/orb"
)

// dailyStops scatters stops with windows of four hours round a depot.
func dailyStops(stops int) *Input {
	random := rand.New(rand.NewPCG(1, 0))
	in := &Input{Points: []orb.Point{{0, 0}}, Columns: []Column{texts("window", "")}}
	for range stops {
		opens := 8 + random.IntN(7)
		in.Points = append(in.Points, orb.Point{100*random.Float64() - 50, 100*random.Float64() - 50})
		in.Columns[0].Text = append(in.Columns[0].Text, fmt.Sprintf("%02d:00-%02d:00", opens, opens+4))
	}
	return in
}

func TestAFirstPlanForManyDaysFillsTheLaterDaysWell(t *testing.T) {
	const stops = 5000
	in := dailyStops(stops)
	for _, method := range []string{"--method savings", "--seconds 0.000001"} { // unhurried, and hurried from the start
		r := solved(t, in, "--metric plane --speed 50 --service 10 --vehicles 30 --shift 08:00-17:00+4 "+method)
		if len(r.Unserved) > stops/20 {
			t.Errorf("with %s, %d stops are unserved", method, len(r.Unserved))
		}
	}
}

func TestFarStopsDoNotUseUpTheTimeOfNearOnes(t *testing.T) {
	r := solved(t, dailyStops(5000), "--metric plane --speed 50 --service 10 --vehicles 130 --shift 08:00-18:00 --method savings")
	if len(r.Unserved) > 500 {
		t.Errorf("%d stops are unserved", len(r.Unserved))
	}
}
