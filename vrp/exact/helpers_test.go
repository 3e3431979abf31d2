package exact

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/paulmach/orb"
	"pgregory.net/rapid"

	"geotour/backend"
	"geotour/geo"
	"geotour/internal/testkit"
)

// checks is fewer in a short run, which is that under the race detector.
func checks(n int) int {
	if testing.Short() {
		return n / 10
	}
	return n
}

type method func(*backend.Run, Tour, Budget) (Proof, error)

// on runs Bound or Prove, and checks that the tour it returns is one.
func on(t rapid.TB, kind backend.Kind, m method, tour Tour, budget Budget) Proof {
	t.Helper()
	run := testkit.Start(kind)
	defer run.Close()
	proof, err := m(run, tour, budget)
	if err != nil {
		t.Fatal(err)
	}
	got, last := tour, len(tour.Order)-1
	switch got.Order = proof.Order; {
	case !slices.Equal(slices.Sorted(slices.Values(got.Order)), slices.Sorted(slices.Values(tour.Order))),
		(tour.FixedStart || !tour.Open) && got.Order[0] != tour.Order[0], tour.FixedEnd && got.Order[last] != tour.Order[last]:
		t.Fatalf("%v is no tour in place of %v", got.Order, tour.Order)
	case got.length() != proof.Length || proof.Length > tour.length():
		t.Fatalf("the tour is said to be %d long; it is %d, and was %d", proof.Length, got.length(), tour.length())
	}
	return proof
}

// shortest tries every set of places for every last one.
func shortest(t Tour) geo.Cost {
	n := len(t.Order)
	if n == 1 {
		return 0
	}
	extend := func(length geo.Cost, from, to int) geo.Cost {
		if leg := t.Costs.Cost(int(t.Order[from]), int(t.Order[to])); leg != geo.Unreachable {
			return min(length+leg, NoTour)
		}
		return NoTour
	}
	least, best := slices.Repeat([]geo.Cost{NoTour}, n<<n), NoTour
	for start := range n {
		if start == 0 || t.Open && !t.FixedStart {
			least[n<<start+start] = 0
		}
	}
	for at, length := range least {
		set, last := at/n, at%n
		for next := 0; next < n && length != NoTour; next++ {
			if to := (set|1<<next)*n + next; set>>next&1 == 0 {
				least[to] = min(least[to], extend(length, last, next))
			}
		}
		switch {
		case set != 1<<n-1 || t.FixedEnd && last != n-1:
		case t.Open:
			best = min(best, length)
		default:
			best = min(best, extend(length, last, 0))
		}
	}
	return best
}

// randomPoints lie in a few clusters of any size, some at one position.
func randomPoints(r *rand.Rand, n int, metric geo.Metric, rounding geo.Rounding) geo.Costs {
	points, clusters, spread := make([]orb.Point, n), 1+r.IntN(4), math.Pow(0.1, float64(r.IntN(4)))
	for k := range points {
		switch centre := points[r.IntN(clusters)%n]; {
		case k < clusters:
			points[k] = orb.Point{360*r.Float64() - 180, 80*r.Float64() - 40}
		case r.IntN(10) == 0:
			points[k] = points[r.IntN(k)]
		default:
			points[k] = orb.Point{centre[0] + spread*(300*r.Float64()-150), centre[1] + spread*(80*r.Float64()-40)}
		}
	}
	return testkit.Must(geo.NewFormula(points, metric, rounding, nil))
}

func randomTable(r *rand.Rand, n int, symmetric bool, gaps float64) geo.Costs {
	cells, most := make([]float64, n*n), []float64{3, 100, 1e12}[r.IntN(3)]
	for at := range cells {
		switch from, to := at/n, at%n; {
		case symmetric && to < from:
			cells[at] = cells[to*n+from]
		case r.Float64() < gaps:
			cells[at] = math.Inf(1)
		default:
			cells[at] = math.Floor(most * r.Float64())
		}
	}
	return testkit.Must(geo.NewTable(context.Background(), n, cells))
}

// drawTour returns any kind of tour, in a random order and without one of the places.
func drawTour(t *rapid.T, fewest, most int, gaps ...float64) Tour {
	r := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 1))
	n, tour := fewest+r.IntN(most-fewest+1), Tour{Open: r.IntN(2) == 0}
	tour.FixedStart, tour.FixedEnd = tour.Open && r.IntN(2) == 0, tour.Open && r.IntN(2) == 0
	switch kind := r.IntN(6); kind {
	case 0:
		tour.Costs = randomPoints(r, n+1, []geo.Metric{geo.WGS84, geo.Sphere}[r.IntN(2)], geo.RoundNone)
	case 1, 2:
		roundings := []geo.Rounding{geo.RoundNone, geo.RoundNearest, geo.RoundDimacs, geo.RoundUp, geo.RoundATT}
		tour.Costs = randomPoints(r, n+1, geo.Plane, roundings[r.IntN(len(roundings))])
	default:
		tour.Costs = randomTable(r, n+1, kind == 3, gaps[r.IntN(len(gaps))])
	}
	for _, place := range r.Perm(n + 1)[:n] {
		tour.Order = append(tour.Order, int32(place))
	}
	return tour
}

// untangled turns stretches between the ends round while that shortens the tour.
func untangled(t Tour) []int32 {
	t.Order = slices.Clone(t.Order)
	for best, before := t.length(), NoTour; best < before; {
		before = best
		for end := 3; end < len(t.Order); end++ {
			for first := 1; first < end-1; first++ {
				if slices.Reverse(t.Order[first:end]); t.length() < best {
					best = t.length()
				} else {
					slices.Reverse(t.Order[first:end])
				}
			}
		}
	}
	return t.Order
}
