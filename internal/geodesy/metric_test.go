package geodesy

import (
	"math"
	"math/rand/v2"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/paulmach/orb"
	"pgregory.net/rapid"

	"geotour/internal/testkit"
)

func wantNear(t rapid.TB, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Fatalf("%s: got %.12g, want %.12g within %g", what, got, want, tolerance)
	}
}

// drawPair favours what is hard: poles, the equator, 180°, and points close together or nearly opposite.
func drawPair(t *rapid.T) (a, b orb.Point) {
	r := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
	nudge := func() float64 {
		if r.IntN(5) == 0 {
			return 0
		}
		return r.NormFloat64() * math.Pow(10, 1.5-float64(r.IntN(3)*r.IntN(8)))
	}
	anywhere := func() orb.Point { return orb.Point{360*r.Float64() - 180, 180*r.Float64() - 90} }
	if a, b = anywhere(), anywhere(); r.IntN(3) == 0 {
		a = orb.Point{float64(r.IntN(3)-1)*180 + nudge(), float64(r.IntN(3)-1)*90 + nudge()}
	}
	switch r.IntN(3) {
	case 0:
		b = orb.Point{a[0] + nudge(), a[1] + nudge()}
	case 1:
		b = orb.Point{a[0] + 180 + nudge(), -a[1] + nudge()}
	}
	valid := func(p orb.Point) orb.Point { return wrapped(orb.Point{p[0], min(max(p[1], -90), 90)}) }
	return valid(a), valid(b)
}

func TestKnownDistances(t *testing.T) {
	for _, c := range []struct {
		name   string
		metric Metric
		a, b   orb.Point
		want   float64
	}{
		{"half a meridian", WGS84, orb.Point{0, 0}, orb.Point{180, 0}, 20003931.4586},
		{"pole to pole", WGS84, orb.Point{10, -90}, orb.Point{-50, 90}, 20003931.4586},
		{"equator across 180°", WGS84, orb.Point{179.9, 0}, orb.Point{-179.9, 0}, 0.2 * math.Pi / 180 * 6378137},
		{"longest way along the equator", WGS84, orb.Point{0, 0}, orb.Point{179, 0}, 179 * math.Pi / 180 * 6378137},
		{"longitude past 180", WGS84, orb.Point{350, 50}, orb.Point{-10, 50}, 0},
		{"quarter circle", Sphere, orb.Point{0, 0}, orb.Point{77, 90}, math.Pi / 2 * 6371008.8},
		{"half circle", Sphere, orb.Point{20, 30}, orb.Point{-160, -30}, math.Pi * 6371008.8},
		{"3, 4, 5", Plane, orb.Point{1, 1}, orb.Point{4, 5}, 5},
	} {
		wantNear(t, c.name, c.metric.Distance(c.a, c.b), c.want, 0.0003)
	}
}

// The file is a sample of Charles Karney's test set for GeographicLib.
func TestGeodesicsEqualGeographicLib(t *testing.T) {
	text, err := os.ReadFile(testkit.Data(t, "geodesics/GeodTest-500.dat"))
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(text)) {
		var v [7]float64
		for k := range v {
			if v[k], err = strconv.ParseFloat(strings.Fields(line)[k], 64); err != nil {
				t.Fatal(err)
			}
		}
		from, to, metres := orb.Point{v[1], v[0]}, orb.Point{v[4], v[3]}, v[6]
		a, b := WGS84.site(from), WGS84.site(to)
		wantNear(t, "recipe on "+line, WGS84.Distance(from, to), metres, 0.0002)
		wantNear(t, "search on "+line, aimGeodesic(&a, &b).metres, metres, 0.0002)
	}
}

func TestRecipeEqualsTheSearch(t *testing.T) {
	testkit.Check(t, 20000, func(t *rapid.T) {
		from, to := drawPair(t)
		a, b := WGS84.site(from), WGS84.site(to)
		wantNear(t, "metres", ellipsoidDistance(&a, &b), aimGeodesic(&a, &b).metres, 0.0001)
	})
}

func TestHeadingEqualsTheSearch(t *testing.T) {
	testkit.Check(t, 20000, func(t *rapid.T) {
		from, to := drawPair(t)
		a, b := WGS84.site(from), WGS84.site(to)
		g := aimGeodesic(&a, &b)
		turn := math.Remainder(math.Atan2(ellipsoidHeading(&a, &b))-math.Atan2(g.east, g.north), 2*math.Pi)
		wantNear(t, "bearing", turn, 0, BearingError/2+0.0001/g.metres)
	})
}

func TestSphereEqualsTheLibrarysTrigonometry(t *testing.T) {
	testkit.Check(t, 5000, func(t *rapid.T) {
		from, to := drawPair(t)
		sin1, cos1 := math.Sincos(from.Lat() * math.Pi / 180)
		sin2, cos2 := math.Sincos(to.Lat() * math.Pi / 180)
		sin, cos := math.Sincos((to.Lon() - from.Lon()) * math.Pi / 180)
		angle := math.Atan2(math.Hypot(cos2*sin, cos1*sin2-sin1*cos2*cos), sin1*sin2+cos1*cos2*cos)
		wantNear(t, "metres", Sphere.Distance(from, to), angle*meanRadius, 0.00001)
	})
}

func TestDistancesAreSymmetricToTheBit(t *testing.T) {
	testkit.Check(t, 5000, func(t *rapid.T) {
		a, b := drawPair(t)
		for _, m := range []Metric{WGS84, Sphere, Plane} {
			wantNear(t, string(m)+" there and back", m.Distance(a, b), m.Distance(b, a), 0)
			wantNear(t, string(m)+" to itself", m.Distance(a, a), 0, 0)
		}
	})
}
