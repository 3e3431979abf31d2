package cvrp

import (
	"cmp"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/paulmach/orb"
	"pgregory.net/rapid"

	"geotour/backend"
	"geotour/geo"
	"geotour/internal/testkit"
	"geotour/vrp"
	"geotour/vrp/internal/work"
	"geotour/vrp/savings"
)

func never() bool { return false }

func TestLowestEqualsASort(t *testing.T) {
	testkit.Check(t, 200, func(t *rapid.T) {
		scores := rapid.SliceOfN(rapid.Map(rapid.IntRange(0, 20), func(n int) geo.Cost { return geo.Cost(n) }), 0, 80).Draw(t, "scores")
		count := rapid.IntRange(1, 30).Draw(t, "count")
		var want []int
		for k := range scores {
			want = append(want, k)
		}
		slices.SortStableFunc(want, func(a, b int) int { return cmp.Compare(scores[a], scores[b]) })
		if got := lowest(scores, count); !slices.Equal(got, want[:min(count, len(want))]) {
			t.Fatalf("got %v, want the first of %v", got, want)
		}
	})
}

func TestPetalsPassTheChecker(t *testing.T) {
	one, all, made := testkit.StartFor(t, backend.CPU), testkit.StartFor(t, backend.MCPU), 0
	testkit.Check(t, 60, func(t *rapid.T) {
		p, start := drawProblem(t, 60, 9, 200)
		if p.Costs.Len()-len(start.Unserved) <= 2 {
			return
		}
		m, room := testkit.Must(newModel(one, p, start, never)), rapid.IntRange(1, 80).Draw(t, "room")
		petals := m.petals(one, room, geo.MaxPlaces, never)
		if !reflect.DeepEqual(petals, m.petals(all, room, geo.MaxPlaces, never)) {
			t.Fatal("mcpu makes other petals")
		}
		if petals == nil {
			return
		}
		made++
		if err := vrp.Check(p, &vrp.Plan{Routes: m.measured(p, petals), Unserved: start.Unserved}); err != nil {
			t.Fatal(err)
		}
		if m.petals(one, room, len(petals)-1, never) != nil {
			t.Fatal("there are more petals than vehicles")
		}
	})
	if made < 20 {
		t.Errorf("only %d problems had petals", made)
	}
}

func TestLongRoutesStartAsPetalsUnlessTheyResume(t *testing.T) {
	r, points := rand.New(rand.NewPCG(1, 1)), []orb.Point{{0, 0}}
	for range 3000 {
		points = append(points, orb.Point{r.Float64(), r.Float64()})
	}
	p := &vrp.Problem{Costs: testkit.Must(geo.NewFormula(points, geo.Plane, "", nil)), Limits: vrp.Limits{MaxStops: 150}}
	start := testkit.Must(savings.Sweep(testkit.StartFor(t, backend.CPU), p))
	anew := improved(t, backend.CPU, p, start, work.Budget{Iterations: 60_000})
	resumed := improved(t, backend.CPU, p, start, work.Budget{Iterations: 60_000, Resumes: true})
	if float64(anew.Cost()) > 0.98*float64(resumed.Cost()) {
		t.Errorf("from petals it costs %d, and from savings %d", anew.Cost(), resumed.Cost())
	}
}
