package solve

import (
	"context"
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/planar"
	"pgregory.net/rapid"

	"geotour/backend"
	"geotour/geo"
	"geotour/geo/matrix"
	"geotour/geo/roads"
	"geotour/internal/testkit"
	"geotour/vrp/input"
	"geotour/vrp/result"
)

// drawTravel returns stops in a square, with one-way streets, or with boxes and a range.
func drawTravel(t *rapid.T) (*Input, Options) {
	along := rapid.IntRange(0, 5)
	point := rapid.Custom(func(t *rapid.T) orb.Point {
		return orb.Point{float64(100 * along.Draw(t, "x")), float64(100 * along.Draw(t, "y"))}
	})
	in := &Input{Points: append([]orb.Point{{}}, rapid.SliceOfN(point, 1, 14).Draw(t, "stops")...)}
	options := Options{Metric: geo.Plane, Iterations: 50}
	if rapid.Bool().Draw(t, "by road") {
		in.Roads = &roads.Layer{Lines: []roads.Line{{Points: []orb.Point{{}, {100, 0}}, Forward: 9, Backward: 9}}}
		for _, from := range rapid.SliceOfN(point, 0, 70).Draw(t, "streets") {
			to, speed := from, rapid.SampledFrom([]float64{0, 10, 50})
			to[rapid.IntRange(0, 1).Draw(t, "axis")] += 100
			in.Roads.Lines = append(in.Roads.Lines, roads.Line{Points: []orb.Point{from, to}, Forward: speed.Draw(t, "on"), Backward: speed.Draw(t, "back")})
		}
		options.SnapLimit, options.Strategy = 120, rapid.SampledFrom([]Strategy{Shortest, Fastest}).Draw(t, "strategy")
		return in, options
	}
	in.Avoid, options.LegRange = new(input.Areas), rapid.SampledFrom([]float64{0, 150, 300}).Draw(t, "range")
	for _, p := range rapid.SliceOfN(point, 0, 4).Draw(t, "boxes") {
		in.Avoid.Shapes = append(in.Avoid.Shapes, orb.MultiPolygon{orb.Bound{Min: orb.Point{p[0] + 30, p[1] - 60}, Max: orb.Point{p[0] + 120, p[1] + 140}}.ToPolygon()})
	}
	return in, options
}

func TestARoundTripIsOneRouteAlongTheMatrix(t *testing.T) {
	testkit.Check(t, 150, func(rt *rapid.T) {
		in, options := drawTravel(rt)
		r, errSolve := Solve(t.Context(), in, options, nil)
		m, errMatrix := NewMatrix(in, nil, options)
		if err := errors.Join(errSolve, errMatrix); err != nil {
			rt.Fatal(err)
		}
		n := in.Len()
		cells := make([]float64, n*n)
		if _, err := FillMatrix(t.Context(), m, matrix.Block{Rows: n, ColumnMajor: true}, cells, nil); err != nil || len(r.Routes) > 1 {
			rt.Fatalf("%d routes and %v", len(r.Routes), err)
		}
		for row := range n {
			isLeft := slices.ContainsFunc(r.Unserved, func(left result.Unserved) bool { return left.Row == row && left.Reason != "" })
			if isLeft != math.IsNaN(cells[row]+cells[row*n]) {
				rt.Fatalf("row %d is %g from the depot and %g back, with %v unserved", row, cells[row*n], cells[row], r.Unserved)
			}
		}
		for _, route := range r.Routes {
			checkAlong(rt, r, route, cells, options.LegRange)
		}
	})
}

// checkAlong compares a route's length with a matrix by columns, with its legs and with its line.
func checkAlong(t *rapid.T, r *Result, route Route, cells []float64, legRange float64) {
	walk, byMatrix, byLegs := route.Walk(), 0.0, 0.0
	for k, to := range walk[1:] {
		byMatrix += cells[to*r.Input.Len()+walk[k]]
	}
	for v := range r.Path(route) {
		if byLegs += v.Leg; legRange > 0 && v.Leg > legRange {
			t.Fatalf("a leg is %g", v.Leg)
		}
	}
	for _, length := range []float64{byMatrix, byLegs, planar.Length(r.Line(route))} {
		if !(math.Abs(length-route.Length) < 0.01) {
			t.Fatalf("the route is %g; the matrix says %g, its legs %g and its line %g", route.Length, byMatrix, byLegs, planar.Length(r.Line(route)))
		}
	}
}

func inRow(n int) *Input {
	in := &Input{Points: make([]orb.Point, n)}
	for k := range in.Points {
		in.Points[k] = orb.Point{float64(k), 0}
	}
	return in
}

func TestTravelTablesReportProgressAndCancel(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var seen []backend.Progress
	_, err := Solve(ctx, inRow(500), withFlags(t, "--metric plane --leg-range 3"), func(p backend.Progress) {
		seen = append(seen, p)
		cancel()
	})
	if !errors.Is(err, context.Canceled) || seen[0].Stage != "legs within range" || seen[0].Fraction > 0.5 {
		t.Errorf("got %v after %v", err, seen)
	}
}

func TestATravelTableThatCannotFitIsRefusedWithItsSize(t *testing.T) {
	_, err := Solve(t.Context(), inRow(1_000_000), withFlags(t, "--metric plane --leg-range 3"), nil)
	if !errors.Is(err, ErrTooLarge) || !strings.Contains(err.Error(), "1,000,000 places needs 8.0 TB") {
		t.Errorf("got %v", err)
	}
}

// The only field lies beside the depot, so the far stop can be reached only from the stops between.
func TestStopsBridgeWhatTheFieldsDoNot(t *testing.T) {
	in := &Input{Points: []orb.Point{{0, 0}, {4, 3}, {8, 0}, {4, -3}, {30, 0}}, Refuel: &Input{Points: []orb.Point{{-1, 0}}}}
	r, err := Solve(t.Context(), in, withFlags(t, "--metric plane --leg-range 5"), nil)
	if err != nil || r.Cost != 20 || len(r.Routes) != 1 || len(r.Unserved) != 1 || r.Unserved[0].Row != 4 {
		t.Errorf("got %+v and %v", r, err)
	}
}

func TestAnAreaAcross180IsRefusedByName(t *testing.T) {
	torn := orb.MultiPolygon{{{{179, -19}, {-179, -19}, {-179, -15}, {179, -15}}}}
	in := &Input{Points: []orb.Point{{179.5, -13}, {179.8, -21}}, Avoid: &input.Areas{Shapes: []orb.MultiPolygon{torn}, Names: []string{"Fiji"}}}
	if _, err := Solve(t.Context(), in, Options{}, nil); !errors.Is(err, ErrInput) || !strings.Contains(err.Error(), `area "Fiji": its edge`) {
		t.Fatalf("got %v", err)
	}
}
