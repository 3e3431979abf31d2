package geodesy

import (
	"math"
	"testing"

	"github.com/paulmach/orb"
	"pgregory.net/rapid"

	"geotour/internal/testkit"
)

func TestLinesFollowTheShortestWay(t *testing.T) {
	testkit.Check(t, 1000, func(t *rapid.T) {
		a, b := drawPair(t)
		m := rapid.SampledFrom([]Metric{WGS84, Sphere}).Draw(t, "metric")
		parts := m.Line([]orb.Point{a, b})
		at, length := a, 0.0
		for _, part := range parts {
			if len(part) < 2 {
				t.Fatalf("a part has %d vertices", len(part))
			}
			wantNear(t, "the gap before a part", m.Distance(at, part[0]), 0, 1e-6)
			for k, p := range part[1:] {
				from := part[k]
				if !(math.Abs(p.Lon()) <= 180 && math.Abs(p.Lon()-from.Lon()) <= 180) {
					t.Fatalf("the line jumps from %v to %v", from, p)
				}
				// A middle that is 50 m aside makes the piece longer by this much.
				piece, middle := m.Distance(from, p), orb.Point{(from[0] + p[0]) / 2, (from[1] + p[1]) / 2}
				wantNear(t, "the way through a drawn middle", m.Distance(from, middle)+m.Distance(middle, p), piece, math.Hypot(piece, 100)-piece)
				at, length = p, length+piece
			}
		}
		wantNear(t, "the gap at the end", m.Distance(at, b), 0, 1e-6)
		wantNear(t, "length", length, m.Distance(a, b), 25*float64(len(parts)-1)+0.05)
	})
}

func TestLineSplitsAt180(t *testing.T) {
	nadi, apia := orb.Point{177.443, -17.755}, orb.Point{-172.008, -13.83}
	parts := WGS84.Line([]orb.Point{nadi, apia, nadi})
	if len(parts) != 3 {
		t.Fatalf("got %d parts, want 3", len(parts))
	}
	leaves, enters := parts[0][len(parts[0])-1], parts[1][0]
	if leaves.Lon() != 180 || enters.Lon() != -180 || leaves.Lat() != enters.Lat() {
		t.Errorf("the line leaves at %v and enters at %v", leaves, enters)
	}
}

func TestPlanarLineIsStraight(t *testing.T) {
	points := []orb.Point{{170, 0}, {-170, 5e6}}
	if got := Plane.Line(points); !got.Equal(orb.MultiLineString{points}) {
		t.Errorf("got %v", got)
	}
}
