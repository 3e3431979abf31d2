package work

import "testing"

func TestALargePlanNeedsMoreWorkForOverloads(t *testing.T) {
	for _, c := range []struct {
		stops, perStop, batch int
		want                  bool
	}{
		{stops: 1000, perStop: 300, batch: 50, want: true},
		{stops: 1000, perStop: 299, batch: 50, want: false},
		{stops: 1000, perStop: 300, batch: 1000, want: false},
		{stops: 20_000, perStop: 500, batch: 1000, want: false},
		{stops: 20_000, perStop: 2000, batch: 1000, want: true},
		{stops: 100_000, perStop: 50_000, batch: 7920, want: false},
	} {
		if got := WidthForRoutes(c.stops).MayOverload(float64(c.stops*c.perStop), c.batch, 1); got != c.want {
			t.Errorf("%+v gives %v", c, got)
		}
	}
}
