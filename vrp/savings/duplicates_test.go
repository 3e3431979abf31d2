package savings

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/paulmach/orb"

	"geotour/backend"
	"geotour/geo"
	"geotour/internal/testkit"
	"geotour/vrp"
)

// nearlyCoincident scatters places over a square whose side is in degrees or units. The depot is among them unless it is aside.
func nearlyCoincident(places int, metric geo.Metric, side, aside float64) *vrp.Problem {
	random, points, demand := rand.New(rand.NewPCG(1, 0)), make([]orb.Point, places), make([]vrp.Load, places)
	for k := range points {
		points[k], demand[k] = orb.Point{9 + side*random.Float64(), 50 + side*random.Float64()}, vrp.Load(1+random.Int64N(60))
	}
	points[0][0] += aside
	return &vrp.Problem{Costs: testkit.Must(geo.NewFormula(points, metric, "", nil)), Demand: demand}
}

func TestHeapsGiveOnePlanByBothMethodsOnEveryBackend(t *testing.T) {
	for _, c := range []struct {
		metric      geo.Metric
		side, aside float64
		limits      vrp.Limits
	}{
		{metric: geo.WGS84, side: 1e-7},
		{metric: geo.Sphere, side: 3e-8, aside: 1, limits: vrp.Limits{Capacity: 100}},
		{metric: geo.Plane, side: 4e-6, limits: vrp.Limits{MaxStops: 7, MaxLength: 9}},
	} {
		t.Run(fmt.Sprint(c), func(t *testing.T) {
			p := nearlyCoincident(crowdsFrom, c.metric, c.side, c.aside)
			p.Limits = c.limits
			want := planOn(t, backend.CPU, Dense, p)
			testkit.EachBackend(t, func(t *testing.T, kind backend.Kind) { wantEqual(t, "sweep", planOn(t, kind, Sweep, p), want) })
		})
	}
}

// joinedHeaps returns the ends that are left for the savings to join.
func joinedHeaps(t *testing.T, p *vrp.Problem) int {
	run := testkit.StartFor(t, backend.CPU)
	out, back := depotLegs(run, p)
	r := testkit.Must(shuttleTrips(run, p, out, back))
	r.joinDuplicates(run, func(stop int32) int32 { return stop })
	return len(slices.DeleteFunc(r.roles, func(role uint8) bool { return role == 0 }))
}

func TestTheEndsLeftOfHeapsDoNotGrowWithTheStops(t *testing.T) {
	const cells = 13 * 9 * 2 // the square is 11 by 7 mm, and lies aslant of the cells
	for _, places := range []int{5000, 50_000} {
		p := nearlyCoincident(places, geo.WGS84, 1e-7, 0)
		if left := joinedHeaps(t, p); left > crowdSize*cells {
			t.Errorf("%d ends are left of %d stops", left, places)
		}
		p.Limits.Capacity = 100
		if left := joinedHeaps(t, p); left > 2*openInCrowd*cells {
			t.Errorf("with a capacity, %d ends are left of %d stops", left, places)
		}
	}
}

func TestStopsThatAreApartOrAtOnePositionFormNoHeap(t *testing.T) {
	for _, side := range []float64{1e-5, 0} {
		if left := joinedHeaps(t, nearlyCoincident(5000, geo.WGS84, side, 1)); left != 4999 {
			t.Errorf("within %g°, %d ends are left", side, left)
		}
	}
}
