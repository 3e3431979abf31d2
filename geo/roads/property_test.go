package roads

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/planar"
	"pgregory.net/rapid"

	"geotour/backend"
	"geotour/geo"
	"geotour/internal/testkit"
)

// randomTown has lines along a lattice of 100 m, which overlap, loop and cross. Its stops lie on the lattice's
// streets at whole tens of metres, so that all lengths and times are exact.
func randomTown(r *rand.Rand) (lines []Line, stops Stops) {
	side, speeds := 2+r.IntN(9), []float64{0, 18, 36, 36, 72}
	for range 1 + r.IntN(3*side) {
		at := orb.Point{100 * float64(r.IntN(side)), 100 * float64(r.IntN(side))}
		line := Line{Points: []orb.Point{at}, Forward: speeds[1+r.IntN(4)], Backward: speeds[r.IntN(5)]}
		if r.IntN(2) == 0 {
			line.Forward, line.Backward = line.Backward, line.Forward
		}
		for range 1 + r.IntN(8) {
			at[r.IntN(2)] += float64(200*r.IntN(2) - 100)
			line.Points = append(line.Points, at)
		}
		lines = append(lines, line)
	}
	lines = append(lines, twoWay(-5000, 0, -4900, 0)) // makes a step a thousandth
	for range 1 + r.IntN(30) {
		line := lines[r.IntN(len(lines))].Points
		k, tenths := r.IntN(len(line)-1), float64(r.IntN(11))
		a, b := line[k], line[k+1]
		stops.Points = append(stops.Points, orb.Point{a[0] + tenths*(b[0]-a[0])/10, a[1] + tenths*(b[1]-a[1])/10})
		stops.Missing = append(stops.Missing, r.IntN(20) == 0)
	}
	return lines, stops
}

type plainArc struct {
	to    orb.Point
	costs [2]geo.Cost // in the order that they count
}

// plainGraph has a node every 10 m.
func plainGraph(lines []Line, fastest bool) map[orb.Point][]plainArc {
	graph := map[orb.Point][]plainArc{}
	add := func(from, to orb.Point, kmh float64) {
		if kmh > 0 {
			costs := [2]geo.Cost{10_000, geo.Cost(36_000 / kmh)}
			if fastest {
				slices.Reverse(costs[:])
			}
			graph[from] = append(graph[from], plainArc{to, costs})
		}
	}
	for _, line := range lines {
		for k, b := range line.Points[1:] {
			a := line.Points[k]
			for from := a; from != b; {
				to := orb.Point{from[0] + (b[0]-a[0])/10, from[1] + (b[1]-a[1])/10}
				add(from, to, line.Forward)
				add(to, from, line.Backward)
				from = to
			}
		}
	}
	return graph
}

func plainDijkstra(graph map[orb.Point][]plainArc, from orb.Point) map[orb.Point][2]geo.Cost {
	settled, open := map[orb.Point][2]geo.Cost{}, []plainArc{{to: from}}
	for len(open) > 0 {
		next := slices.MinFunc(open, func(a, b plainArc) int { return slices.Compare(a.costs[:], b.costs[:]) })
		settled[next.to], open = next.costs, slices.DeleteFunc(open, func(a plainArc) bool { return a.to == next.to })
		for _, a := range graph[next.to] {
			if _, done := settled[a.to]; !done {
				open = append(open, plainArc{a.to, [2]geo.Cost{next.costs[0] + a.costs[0], next.costs[1] + a.costs[1]}})
			}
		}
	}
	return settled
}

func TestLegsEqualPlainDijkstra(t *testing.T) {
	testkit.Check(t, 150, func(t *rapid.T) {
		lines, stops := randomTown(rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0)))
		options := Options{Metric: geo.Plane, Fastest: rapid.Bool().Draw(t, "fastest"), SnapToScraps: true}
		r, lengths, times := route(backend.MCPU, lines, stops, options)
		graph, n := plainGraph(lines, options.Fastest), len(stops.Points)
		for i, from := range stops.Points {
			best := plainDijkstra(graph, from)
			for j, to := range stops.Points {
				want, reached := best[to]
				if i != j && (!reached || stops.Missing[i] || stops.Missing[j]) {
					want = [2]geo.Cost{never, never}
				}
				if options.Fastest {
					slices.Reverse(want[:])
				}
				path, length, time := r.Path(i, j)
				if got := [2]geo.Cost{lengths[i*n+j], times[i*n+j]}; got != want || [2]geo.Cost{length, time} != want {
					t.Fatalf("%v to %v: table %v, path %d in %d, want %v", from, to, got, length, time, want)
				}
				if drawn := 1000 * planar.Length(orb.LineString(path)); length != never && math.Abs(drawn-float64(length)) > 1e-3 {
					t.Fatalf("%v to %v: the path %v is not %d long", from, to, path, length)
				}
				if roundTrip := length != never && lengths[j*n+i] != never && !stops.Missing[i]; roundTrip != (r.Reason(i, j) == "") {
					t.Fatalf("%v and %v: reason %q", from, to, r.Reason(i, j))
				}
			}
		}
	})
}

func TestARectangleIsPartOfTheSquare(t *testing.T) {
	testkit.Check(t, 100, func(t *rapid.T) {
		lines, stops := randomTown(rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0)))
		n := len(stops.Points)
		_, square, _ := route(backend.CPU, lines, stops, onPlane)
		stops.Targets = rapid.IntRange(0, n-1).Draw(t, "targets")
		r, _, times := route(backend.MCPU, lines, stops, onPlane)
		rows, columns := r.Size()
		first := rapid.IntRange(0, rows-1).Draw(t, "first")
		lengths, again := make([]geo.Cost, (rows-first)*columns), make([]geo.Cost, (rows-first)*columns)
		run := testkit.Start(backend.CPU)
		defer run.Close()
		if r.Rows(run, first, lengths, nil) != nil || r.Rows(run, first, nil, again) != nil || !slices.Equal(again, times[first*columns:]) {
			t.Fatalf("times %v, want the end of %v", again, times)
		}
		for k, length := range lengths {
			if want := square[(first+k/columns)*n+n-columns+k%columns]; length != want {
				t.Fatalf("cell %d is %d, want %d", k, length, want)
			}
		}
	})
}

func TestStopsSnapToTheNearestPoint(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	lines, stops := make([]Line, 9000), Stops{Points: make([]orb.Point, 200)}
	for k := range lines {
		at, reach := orb.Point{1e5 * r.Float64(), 1e5 * r.Float64()}, 50*math.Exp(r.NormFloat64()*1.5)
		for lines[k] = twoWay(); len(lines[k].Points) < 2+k%7; at = (orb.Point{at[0] + reach*r.NormFloat64(), at[1] + reach*r.NormFloat64()}) {
			lines[k].Points = append(lines[k].Points, at)
		}
	}
	for k := range stops.Points {
		stops.Points[k] = orb.Point{1.2e5 * r.Float64(), 1.2e5 * r.Float64()}
	}
	router, _, _ := route(backend.MCPU, lines, stops, Options{Metric: geo.Plane, SnapToScraps: true})
	for k, p := range stops.Points {
		want := math.Inf(1)
		for _, line := range lines {
			want = min(want, planar.DistanceFrom(orb.LineString(line.Points), p))
		}
		if snap := router.Snaps()[k]; !(math.Abs(snap.Distance-want) < 1e-3) || snap.OnRoad != (want <= 1000) {
			t.Errorf("%v: %+v, want %g", p, snap, want)
		}
	}
}

func TestToleranceJoinsEachVertexToItsNearest(t *testing.T) {
	r, run := rand.New(rand.NewPCG(1, 1)), testkit.Start(backend.CPU)
	defer run.Close()
	b := &builder{network: &network{scale: 1000}, run: run}
	for range 2000 {
		b.positions = append(b.positions, position{40*r.Float64() - 20, 40*r.Float64() - 20, 5 * r.Float64()})
	}
	same := b.joinByPosition(1.5)
	for k, at := range b.positions {
		want, least := k, 1.5
		for earlier, other := range b.positions[:k] {
			if gap := math.Hypot(math.Hypot(at[0]-other[0], at[1]-other[1]), at[2]-other[2]); int(same[earlier]) == earlier && gap < least {
				want, least = earlier, gap
			}
		}
		if int(same[k]) != want {
			t.Fatalf("vertex %d joins %d, want %d", k, same[k], want)
		}
	}
}
