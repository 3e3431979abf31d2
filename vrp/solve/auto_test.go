package solve

import (
	"math"
	"testing"

	"github.com/paulmach/orb"

	"geotour/backend"
)

func TestAutoTakesTheCardForOneTourWhereItPays(t *testing.T) {
	const cores, largeCard = 16, 30e12
	for _, c := range []struct {
		stops         int
		options       Options
		started, want bool
	}{
		{stops: 50, started: true, want: false},
		{stops: 300, started: true, want: false},
		{stops: 5000, started: false, want: false},
		{stops: 5000, started: true, want: true},
		{stops: 30_000, started: false, want: true},
		{stops: 5000, options: Options{Iterations: 1_000_000}, started: false, want: true},
		{stops: 5000, options: Options{Iterations: 20_000, Batch: 1}, started: true, want: false},
		{stops: 5000, options: Options{Seconds: 60}, started: false, want: true},
	} {
		in := &Input{Points: make([]orb.Point, c.stops)}
		for k := range in.Points {
			in.Points[k] = orb.Point{float64(k % 170), float64(k/170) / 3}
		}
		j, err := readJob(in, c.options, nil)
		if err != nil {
			t.Fatal(err)
		}
		start := gpuStartSeconds
		if c.started {
			start = 0
		}
		if got := planningEffort(j).beatsHost(cores, largeCard, start); got != c.want {
			t.Errorf("%d stops with %d kicks, a batch of %d and %g s, on a started card (%t): got %t",
				c.stops, c.options.Iterations, c.options.Batch, c.options.Seconds, c.started, got)
		}
	}
}

func TestOneTourDoesNotWarnOfAMissingCard(t *testing.T) {
	in := &Input{Points: make([]orb.Point, 500)}
	for k := range in.Points {
		in.Points[k] = orb.Point{float64(k % 23), float64(k / 23)}
	}
	j, err := readJob(in, Options{Seconds: 600}, nil)
	if err != nil {
		t.Fatal(err)
	}
	e := planningEffort(j)
	if !e.beatsHost(threadsFor(0), math.Inf(1), gpuStartSeconds) {
		t.Fatal("no card would be asked for")
	}
	if err := onBackend(t.Context(), backend.Auto, 0, e, &j.warnings, func(backend.Kind) error { return nil }); err != nil || len(j.warnings) > 0 {
		t.Errorf("got %v, with the warnings %q", err, j.warnings)
	}
}
