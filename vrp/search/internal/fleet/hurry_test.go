package fleet

import (
	"math/rand/v2"
	"testing"
	"time"

	"pgregory.net/rapid"

	"geotour/backend"
	"geotour/internal/testkit"
	"geotour/vrp"
)

var longAgo = time.Unix(0, 0)

func TestAHurriedStartKeepsTheRules(t *testing.T) {
	run := testkit.StartFor(t, backend.CPU)
	testkit.Check(t, 40, func(t *rapid.T) {
		p := drawProblem(t, 9, 60, 300)
		p.Fleet.Balance = true
		if err := vrp.Check(p, testkit.Must(Start(run, p, longAgo))); err != nil {
			t.Fatal(err)
		}
	})
}

func TestAHurriedStartServesAllAndIsBalanced(t *testing.T) {
	const vehicles = 3
	run := testkit.StartFor(t, backend.CPU)
	one := vrp.Vehicle{Count: 1, Shift: vrp.Window{Closes: vrp.Forever}, Rate: 1}
	p, _ := dice{rand.New(rand.NewPCG(1, 0))}.costs("plane", 2*hurriedFrom)
	p.Fleet = &vrp.Fleet{Depots: []int{0}, Vehicles: []vrp.Vehicle{one}}
	tour := testkit.Must(Start(run, p, time.Time{})).Cost()

	two := one
	two.Count = 2
	p.Fleet.Vehicles, p.Fleet.Balance = []vrp.Vehicle{two, one}, true
	plan := testkit.Must(Start(run, p, longAgo))
	if err := vrp.Check(p, plan); err != nil || len(plan.Unserved) > 0 {
		t.Fatalf("%v; %d are unserved", err, len(plan.Unserved))
	}
	if longest, even := p.Score(plan).Longest, tour/vehicles; longest > even*115/100 {
		t.Errorf("the longest route is %d, and a third of the unhurried tour %d", longest, even)
	}
}

func TestOnlyLargePassesNearADeadlineAreHurried(t *testing.T) {
	run := testkit.StartFor(t, backend.CPU)
	for _, c := range []struct {
		deadline time.Time
		ends     int
		want     bool
	}{
		{deadline: longAgo, ends: 50_000, want: true},
		{deadline: longAgo, ends: 100},
		{deadline: time.Now().AddDate(1, 0, 0), ends: 50_000},
		{ends: 50_000},
	} {
		m := &model{costs: costs{stops: 50_000}, deadline: c.deadline}
		if m.mustHurry(run, c.ends) != c.want {
			t.Errorf("%+v does not hold", c)
		}
	}
}
