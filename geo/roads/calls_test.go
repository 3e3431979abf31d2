package roads_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/paulmach/orb"
	"pgregory.net/rapid"

	"geotour/backend"
	"geotour/geo"
	"geotour/geo/roads"
	"geotour/internal/testkit"
)

// firstBannedTurn returns its place in a drawn line, or -1. Of the points between vertices, only U-turns count.
func (p *plainRoads) firstBannedTurn(line []orb.Point) int {
	var way []orb.Point
	var last *plainVertex
	line = slices.Compact(line)
	for k, point := range line {
		at := slices.IndexFunc(p.vertices, func(v *plainVertex) bool { return v.at == point })
		switch {
		case at >= 0 && last != nil && last.isBanned(way, point):
			return k - 1
		case at >= 0:
			way, last = append(way, point), p.vertices[at]
		case k > 0 && k+1 < len(line) && line[k-1] == line[k+1]:
			way, last = nil, nil
		}
	}
	return -1
}

func TestARouteBreaksNoRestrictionAtItsStops(t *testing.T) {
	const count, routes, legs = 16, 40, 4
	run := testkit.StartFor(t, backend.CPU)
	testkit.Check(t, 150, func(t *rapid.T) {
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		layer := crookedTown(random)
		restrictAtRandom(random, layer)
		p, stops := newPlainRoads(layer, geo.Plane), roads.Stops{}
		for range count {
			v := p.vertices[random.IntN(len(p.vertices))]
			point, next := v.at, v.arms[random.IntN(len(v.arms))].to.at
			if random.IntN(2) == 0 {
				point = orb.Point{(point[0] + next[0]) / 2, (point[1] + next[1]) / 2}
			}
			if !slices.Contains(stops.Points, point) {
				stops.Points, stops.GoesOn = append(stops.Points, point), append(stops.GoesOn, true)
			}
		}
		r := testkit.Must(layer.Route(run, stops, roads.Options{Metric: geo.Plane, SnapToScraps: true}))
		lengths, _, err := r.Tables(run)
		if err != nil {
			t.Fatal(err)
		}
		for range routes {
			var line []orb.Point
			from := random.IntN(len(stops.Points))
			for range legs {
				to := random.IntN(len(stops.Points))
				path, length, _ := r.Path(from, to)
				if length != lengths.Cost(from, to) {
					t.Fatalf("%v is %d long, and %d in the table", path, length, lengths.Cost(from, to))
				}
				if path != nil {
					line, from = append(line, path...), to
				}
			}
			if k := p.firstBannedTurn(line); k >= 0 {
				t.Fatalf("%v takes a banned turn at its point %d", line, k)
			}
		}
	})
}
