package airspace_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/paulmach/orb"

	"geotour/backend"
	"geotour/internal/testkit"
)

func triangle(west, south, east, north float64) orb.Ring {
	return ring(west, south, east, south, west, north)
}

// In each scene the shortest way leads through a gap of about 10 m, where one area covers a corner of the next.
func TestNarrowGapsStayOpenAmongFewAreasAndMany(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 0))
	var farOff []orb.Ring
	for range 600 {
		x, y := 11+r.Float64(), 46+r.Float64()
		farOff = append(farOff, triangle(x, y, x+0.01, y+0.01))
	}
	for name, c := range map[string]struct {
		rings  []orb.Ring
		places []orb.Point
		metres float64
	}{
		"three areas": {
			rings: []orb.Ring{
				triangle(9.99981, 45.00209, 10.00158, 45.00387), triangle(9.9998, 45.00356, 10.00107, 45.00484),
				triangle(10.00174, 45.00167, 10.0033, 45.00323),
			},
			places: []orb.Point{{10.00325, 45.00497}, {9.99994, 45.0001}}, metres: 669.771,
		},
		"seven areas": {
			rings: []orb.Ring{
				triangle(9.99709, 45.00171, 9.99865, 45.00327), triangle(9.9981, 44.99927, 9.9998, 45.00096),
				triangle(9.99611, 45.00061, 9.99797, 45.00248), triangle(9.99806, 44.99634, 9.9997, 44.99798),
				triangle(9.99703, 44.998, 9.99824, 44.99922), triangle(9.99704, 45.00206, 9.99894, 45.00396),
				triangle(9.99725, 44.99827, 9.9991, 45.00013),
			},
			places: []orb.Point{{9.99509, 44.99931}, {10.00449, 45.00207}}, metres: 1092.233,
		},
	} {
		for _, rings := range [][]orb.Ring{c.rings, append(c.rings, farOff...)} {
			s := (&scene{areas: areasOf(rings...), places: c.places}).solve(testkit.StartFor(t, backend.CPU))
			if got := s.length(t, 0, 1); !(math.Abs(got-c.metres) < 0.01) {
				t.Errorf("%s, of %d in all: the way is %.3f m long, not %.3f", name, len(rings), got, c.metres)
			}
		}
	}
}
