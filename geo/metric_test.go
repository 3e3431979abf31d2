package geo

import (
	"math"
	"strings"
	"testing"

	"github.com/paulmach/orb"
)

func TestValidateNamesTheCause(t *testing.T) {
	for _, c := range []struct {
		metric Metric
		p      orb.Point
		want   string
	}{
		{WGS84, orb.Point{35, 120}, "swapped"},
		{WGS84, orb.Point{120, 120}, "latitude 120 is outside"},
		{Sphere, orb.Point{500000, 5500000}, "projected"},
		{Sphere, orb.Point{400, 0}, "longitude 400"},
		{WGS84, orb.Point{math.NaN(), 0}, "usable numbers"},
		{Plane, orb.Point{0, math.Inf(1)}, "usable numbers"},
	} {
		if err := c.metric.Validate(c.p); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s %v: got %v, want %q", c.metric, c.p, err, c.want)
		}
	}
	if err := Plane.Validate(orb.Point{500000, 5500000}); err != nil {
		t.Error(err)
	}
}
