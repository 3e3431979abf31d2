package cover

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"geotour/geo"
	"geotour/internal/testkit"
	"geotour/vrp"
)

func never() bool { return false }

// graphOf has the legs for which exists holds. Place 0 is the depot of one vehicle, so nodes and places have the same numbers.
func graphOf(n int, exists func(from, to int) bool) *graph {
	lengths := slices.Repeat([]float64{math.NaN()}, n*n)
	for cell := range lengths {
		if exists(cell/n, cell%n) {
			lengths[cell] = 1
		}
	}
	var stops []int32
	for stop := 1; stop < n; stop++ {
		stops = append(stops, int32(stop))
	}
	fleet := &vrp.Fleet{Depots: []int{0}, Vehicles: []vrp.Vehicle{{Count: 1, Rate: 1, Shift: vrp.Window{Closes: vrp.Forever}}}}
	return newGraph(&vrp.Problem{Costs: testkit.Must(geo.NewTable(context.Background(), n, lengths)), Fleet: fleet}, []trip{{}}, stops, never)
}

// countTours counts the ways to finish a path by listed legs, through all other nodes and back to the vehicle.
func countTours(g *graph, path []int32) (count int) {
	for _, to := range g.out[path[len(path)-1]] {
		switch {
		case to == 0 && len(path) == len(g.out):
			count++
		case !slices.Contains(path, to):
			count += countTours(g, append(path, to))
		}
	}
	return count
}

func TestPruningKeepsEveryTour(t *testing.T) {
	testkit.Check(t, 500, func(t *rapid.T) {
		n, isTwoWay := rapid.IntRange(2, 10).Draw(t, "places"), rapid.Bool().Draw(t, "two-way")
		seed := rapid.Uint64().Draw(t, "seed")
		g := graphOf(n, func(from, to int) bool {
			isPlanted := to == (from+1)%n || isTwoWay && from == (to+1)%n
			if isTwoWay {
				from, to = min(from, to), max(from, to)
			}
			return isPlanted || rand.New(rand.NewPCG(seed, uint64(from*n+to))).IntN(n) == 0
		})
		givenUp := make([]bool, n)
		g.markDeadEnds(givenUp)
		tight, _ := g.pruned(givenUp, never)
		if tight == nil || slices.Contains(givenUp, true) {
			t.Fatalf("gave up %v, though a tour passes all", givenUp)
		}
		if got, want := countTours(tight, []int32{0}), countTours(g, []int32{0}); got != want {
			t.Fatalf("%d tours are left of %d", got, want)
		}
	})
}

func TestPruningLeavesOnlyTheRingOfARingWithAChord(t *testing.T) {
	const n = 8
	g := graphOf(n, func(from, to int) bool { return to == (from+1)%n || from == 2 && to == 5 })
	if tight, _ := g.pruned(make([]bool, n), never); !slices.Equal(tight.out[2], []int32{3}) {
		t.Errorf("stop 2 keeps its legs to %v, though only it leads to stop 3", tight.out[2])
	}
}

func TestABlindAlleyIsADeadEnd(t *testing.T) {
	// The depot and stops 1 and 2 form a triangle. From stop 2, an alley leads by stop 3 to stop 4.
	g := graphOf(5, func(from, to int) bool { return from == to+1 || to == from+1 || max(from, to) == 2 })
	dead := make([]bool, 5)
	if g.markDeadEnds(dead); !slices.Equal(dead, []bool{false, false, false, true, true}) {
		t.Errorf("the dead ends are %v", dead)
	}
}
