package airspace_test

import (
	"math"
	"testing"

	"github.com/paulmach/orb"
	"pgregory.net/rapid"

	"geotour/backend"
	"geotour/geo"
	"geotour/internal/testkit"
)

// The area has a long edge along a meridian or the equator, and a place lies just behind each end of that.
func TestAWayRunsAlongAStraightEdgeWithoutCorners(t *testing.T) {
	run := testkit.StartFor(t, backend.MCPU)
	testkit.Check(t, 20, func(t *rapid.T) {
		first, last := rapid.Float64Range(-60, -10).Draw(t, "first"), rapid.Float64Range(10, 60).Draw(t, "last")
		s := &scene{
			metric:    rapid.SampledFrom([]geo.Metric{geo.WGS84, geo.Sphere}).Draw(t, "metric"),
			clearance: rapid.SampledFrom([]float64{0, 900, 30e3, 500e3}).Draw(t, "clearance"),
		}
		at := func(along, across float64) orb.Point { return orb.Point{25 + across, along} }
		if rapid.Bool().Draw(t, "on the equator") {
			at = func(along, across float64) orb.Point { return orb.Point{along, across} }
		}
		s.areas = areasOf(orb.Ring{at(first, 0), at(last, 0), at(last, 40), at(first, 40), at(first, 0)})
		s.places = []orb.Point{at(first-6, 3), at(last+6, 3)}
		s.solve(run)
		for _, c := range s.space.Corners() {
			if s.metric.Distance(c, at(0, 0)) < s.clearance+100e3 {
				t.Fatalf("there is a corner at %v", c)
			}
		}
		taut := s.metric.Distance(s.places[0], at(first, 0)) + s.metric.Distance(at(first, 0), at(last, 0)) +
			s.metric.Distance(at(last, 0), s.places[1])
		if more := s.length(t, 0, 1) - taut; !(more > 0 && more < math.Pi*(s.clearance+20)) {
			t.Fatalf("the way is %.1f m longer than a taut one", more)
		}
	})
}
