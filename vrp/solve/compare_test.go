package solve

import (
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/paulmach/orb"

	"geotour/backend"
	"geotour/geo/roads"
)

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

func TestCompareShowsPairTablesAndSkips(t *testing.T) {
	c, err := Compare(t.Context(), square(), withFlags(t, "--metric plane --pair B,C"), nil)
	if err != nil {
		t.Fatal(err)
	}
	if !c.Equal || len(c.Runs)+len(c.Skipped) != 3 || len(c.Skipped) != 1-min(len(Devices().GPUs), 1) || c.SpeedUps[0] != 1 {
		t.Errorf("got %+v", c)
	}
	if *c.Pair.Distance != 4 || *c.Pair.Saving != 3+5-4 || *c.Tables.Savings[1][3] != 3+4-5 || c.Tables.Savings[0][1] != nil {
		t.Errorf("got %+v and %+v", c.Pair, c.Tables)
	}
}

func TestCompareAFleet(t *testing.T) {
	for flags, hasSaving := range map[string]bool{"--open": false, "--depot 0,7 --vehicles 2 --max-stops 1": true} {
		c, err := Compare(t.Context(), row5(), withFlags(t, "--metric plane --backends cpu,mcpu --pair 1,4 "+flags), nil)
		if err != nil || !c.Equal || *c.Pair.Distance != 3 || (c.Pair.Saving != nil) != hasSaving {
			t.Errorf("%s: got %+v and %v", flags, c, err)
		}
	}
}

func TestNoBackEndPaysForReadingTheRoads(t *testing.T) {
	in, read := square(), sync.Once{}
	layer := &roads.Layer{Lines: []roads.Line{{Points: []orb.Point{{}, {9, 9}}, Forward: 9, Backward: 9}}}
	in.Roads = &roads.Layer{Source: func(run *backend.Run, o roads.Options, searches int) (*roads.Network, error) {
		read.Do(func() {
			run.Stage("read roads", run.Host())
			time.Sleep(briefRun * 1000 * time.Millisecond) // so that the run is not repeated
		})
		return layer.Prepare(run, o, searches)
	}}
	c, err := Compare(t.Context(), in, withFlags(t, "--metric plane --backends cpu,mcpu"), nil)
	if err != nil {
		t.Fatal(err)
	}
	if stages := c.Runs[0].Stages; slices.ContainsFunc(stages, func(s backend.Stage) bool { return s.Name == "read roads" }) {
		t.Errorf("the first run has the stages %v", stages)
	}
}
