package solve

import (
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/paulmach/orb"
)

func strewn(stops int) *Input {
	dice, in := rand.New(rand.NewPCG(1, 2)), &Input{}
	for range stops {
		in.Points = append(in.Points, orb.Point{6 + 9*dice.Float64(), 47 + 8*dice.Float64()})
	}
	return in
}

func TestOneSeedGivesOnePlanOnEveryBackend(t *testing.T) {
	in := strewn(400)
	for _, flags := range []string{"--iterations 300", "--iterations 5000 --max-stops 12", "--iterations 5000 --max-length 2500 --batch 16"} {
		flags += " --seed 0 --threads 3"
		c, err := Compare(t.Context(), in, withFlags(t, flags), nil)
		if err != nil {
			t.Fatal(err)
		}
		if !c.Equal || !c.EqualWork || len(c.Runs) != 2+min(len(Devices().GPUs), 1) {
			t.Errorf("%s: got %+v", flags, c)
		}
		again := solved(t, in, flags)
		if !again.HasPlanOf(c.Runs[0]) || again.Seed != 0 || again.Iterations != c.Runs[1].Iterations {
			t.Errorf("%s: a second run costs %v, the first %v", flags, again.Cost, c.Runs[0].Cost)
		}
		if savings := solved(t, in, flags+" --method savings"); again.Cost >= savings.Cost {
			t.Errorf("%s: the search gives %v, savings %v", flags, again.Cost, savings.Cost)
		}
	}
}

func TestAFewStopsDoNotUseUpTheTimeLimit(t *testing.T) {
	for _, limit := range []string{"", "--max-stops 1", "--max-length 5000"} {
		for places := 1; places <= 4; places++ {
			if r := solved(t, strewn(places), "--seconds 2 "+limit); r.Iterations > 2000 || len(r.Unserved) > 0 {
				t.Errorf("%d places %s: %d iterations, %d unserved", places, limit, r.Iterations, len(r.Unserved))
			}
		}
	}
}

func TestALimitThatDoesNotBindChangesNothing(t *testing.T) {
	if free, limited := solved(t, strewn(40), ""), solved(t, strewn(40), "--max-stops 1000"); limited.Cost != free.Cost {
		t.Errorf("got %v, and %v without the limit", limited.Cost, free.Cost)
	}
}

func TestASearchThatStopsJustBeforeItsDeadlineIsOutOfTime(t *testing.T) {
	const seconds = 3000
	if !isNear(time.Now().Add(time.Minute), seconds) || isNear(time.Now().Add(time.Hour), seconds) ||
		isNear(time.Time{}, seconds) {
		t.Error("of 50 minutes, only the last few are near the deadline")
	}
}

func TestATimeLimitThatLeavesNoSearchGivesAWarning(t *testing.T) {
	for _, flags := range []string{"", "--max-stops 12", "--max-stops 12 --vehicles 3"} {
		r := solved(t, strewn(400), "--seconds 1e-9 "+flags)
		if r.Iterations != 0 || !strings.Contains(strings.Join(r.Warnings, "\n"), "before the first iteration") {
			t.Errorf("%s: %d iterations, and the warnings %q", flags, r.Iterations, r.Warnings)
		}
	}
}
