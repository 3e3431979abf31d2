package roads

import (
	"context"
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/paulmach/orb"

	"geotour/backend"
	"geotour/geo"
	"geotour/internal/fault"
	"geotour/internal/testkit"
)

const never = geo.Unreachable

var onPlane = Options{Metric: geo.Plane}

func points(xy ...float64) (list []orb.Point) {
	for pair := range slices.Chunk(xy, 2) {
		list = append(list, orb.Point(pair))
	}
	return list
}

// At 36 km/h, a metre takes 100 ms.
func twoWay(xy ...float64) Line { return Line{Points: points(xy...), Forward: 36, Backward: 36} }
func oneWay(xy ...float64) Line { return Line{Points: points(xy...), Forward: 36} }

func track(xy ...float64) Line {
	return Line{Points: points(xy...), Forward: 36, Backward: 36, Access: Private}
}

func route(kind backend.Kind, lines []Line, stops Stops, options Options) (r *Router, lengths, times []geo.Cost) {
	run := testkit.Start(kind)
	defer run.Close()
	r = testkit.Must(New(run, lines, stops, options))
	rows, columns := r.Size()
	lengths, times = make([]geo.Cost, rows*columns), make([]geo.Cost, rows*columns)
	return testkit.Must(r, r.Rows(run, 0, lengths, times)), lengths, times
}

func inUnits(costs []geo.Cost, scale float64) []geo.Cost {
	units := slices.Clone(costs)
	for k, cost := range costs {
		if cost != never {
			units[k] = rounded(float64(cost) / scale)
		}
	}
	return units
}

func TestSmallNetworks(t *testing.T) {
	town := twoWay(0, 0, 20_000, 0)
	for _, c := range []struct {
		name    string
		lines   []Line
		stops   []orb.Point
		options Options
		there   geo.Cost // metres from the first stop to the second
		back    geo.Cost
		reason  string
		passed  bool
	}{
		{name: "one segment", lines: []Line{town}, stops: points(100, 5, 400, -7), there: 300, back: 300},
		{name: "one place", lines: []Line{oneWay(0, 0, 900, 0)}, stops: points(100, 5, 100, -7)},
		{name: "one-way segment", lines: []Line{oneWay(0, 0, 900, 0)}, stops: points(100, 5, 400, -7), there: 300, back: never, reason: "one-way"},
		{name: "round the block", lines: []Line{oneWay(0, 0, 500, 0, 500, 500, 0, 500, 0, 0)}, stops: points(400, 5, 100, 5), there: 1700, back: 300},
		{name: "a street as two one-way lines", lines: []Line{oneWay(0, 0, 900, 0), oneWay(900, 0, 0, 0)}, stops: points(100, 5, 400, -7), there: 300, back: 300},
		{name: "bridge", lines: []Line{twoWay(-50, 0, 50, 0), twoWay(0, -50, 0, 50)}, stops: points(-50, 0, 0, 50), there: never, back: never, reason: "island"},
		{name: "crossing", lines: []Line{twoWay(-50, 0, 0, 0, 50, 0), twoWay(0, -50, 0, 0, 0, 50)}, stops: points(-50, 0, 0, 50), there: 100, back: 100},
		{name: "gap", lines: []Line{twoWay(0, 0, 50, 0), twoWay(50.3, 0, 90, 0)}, stops: points(0, 0, 90, 0), there: never, back: never, reason: "island"},
		{name: "gap within the tolerance", lines: []Line{twoWay(0, 0, 50, 0), twoWay(50.3, 0, 90, 0)}, stops: points(0, 0, 90, 0), options: Options{Tolerance: 0.5}, there: 90, back: 90},
		{name: "gap of a hair", lines: []Line{twoWay(0, 0, 50, 0), twoWay(50.00007, 0, 90, 0)}, stops: points(0, 0, 90, 0), there: 90, back: 90},
		{name: "an end a hair off a line", lines: []Line{oneWay(0, 0, 90, 0), twoWay(30, 0.00007, 30, 50)}, stops: points(0, 0, 30, 50), there: 80, back: never, reason: "one-way"},
		{name: "two ends on a line", lines: []Line{town, twoWay(30, 0, 30, 500), twoWay(30, 0, 30, -500), twoWay(90, 500, 90, 0.01)}, stops: points(90, 500, 30, -500), there: 1060, back: 1060},
		{name: "an end within the tolerance of a line", lines: []Line{twoWay(0, 0, 90, 0), twoWay(30, -0.3, 30, 50)}, stops: points(0, 0, 30, 50), options: Options{Tolerance: 0.5}, there: 80, back: 80},
		{name: "a track behind the house", lines: []Line{town, track(0, 0, 0, 50, 900, 50)}, stops: points(0, 0, 320, 30), there: 320, back: 320},
		{name: "a house on a track", lines: []Line{town, track(0, 0, 0, 50, 900, 50)}, stops: points(0, 0, 320, 40), there: 370, back: 370},
		{name: "a house on the shore", lines: []Line{town, {Points: points(0, 0, 0, 500, 900, 500), Forward: 9, Backward: 9, IsFerry: true}}, stops: points(0, 0, 320, 490), there: 320, back: 320},
		{name: "far from any line", lines: []Line{town}, stops: points(0, 0, 0, 90_000), there: never, back: never, reason: "90000 units away, beyond the snapping limit of 1000"},
		{name: "without a limit", lines: []Line{town}, stops: points(0, 0, 70, 90_000), options: Options{SnapLimit: math.Inf(1)}, there: 70, back: 70},
		{name: "tiny island", lines: []Line{town, twoWay(300, 50, 350, 50)}, stops: points(0, 0, 320, 45), there: 320, back: 320, passed: true},
		{name: "tiny island on request", lines: []Line{town, twoWay(300, 50, 350, 50)}, stops: points(0, 0, 320, 45), options: Options{SnapToScraps: true}, there: never, back: never, reason: "island"},
		{name: "tiny island far out", lines: []Line{town, twoWay(300, 500, 350, 500)}, stops: points(0, 0, 320, 500), there: never, back: never, reason: "island"},
		{name: "a track that leads nowhere", lines: []Line{town, track(300, 500, 350, 500)}, stops: points(0, 0, 320, 500), there: 320, back: 320, passed: true},
		{name: "tiny island and a tight limit", lines: []Line{town, twoWay(300, 50, 350, 50)}, stops: points(0, 0, 320, 45), options: Options{SnapLimit: 20}, there: never, back: never, reason: "island"},
		{name: "large island", lines: []Line{town, twoWay(0, 50, 3000, 50)}, stops: points(0, 0, 320, 45), there: never, back: never, reason: "island"},
		{name: "short one-way dead end", lines: []Line{town, oneWay(0, 0, 0, 90)}, stops: points(500, 0, 0, 80), there: 500, back: 500, passed: true},
		{name: "long one-way dead end", lines: []Line{town, oneWay(0, 0, 0, 900)}, stops: points(500, 0, 0, 80), there: 580, back: never, reason: "one-way"},
	} {
		t.Run(c.name, func(t *testing.T) {
			c.options.Metric = geo.Plane
			r, lengths, times := route(backend.CPU, c.lines, Stops{Points: c.stops}, c.options)
			want := []geo.Cost{0, c.there, c.back, 0}
			if got, tenths := inUnits(lengths, r.Scale()), inUnits(times, 100); !slices.Equal(got, want) || !slices.Equal(tenths, want) {
				t.Errorf("lengths %v and times %v, want %v", got, tenths, want)
			}
			if reason := r.Reason(1, 0); !strings.Contains(reason, c.reason) || (reason == "") != (c.reason == "") {
				t.Errorf("reason %q, want %q", reason, c.reason)
			}
			if snap := r.Snaps()[1]; snap.PassedScrap != c.passed || snap.Distance != geo.Plane.Distance(c.stops[1], snap.Point) {
				t.Errorf("snap %+v", snap)
			}
		})
	}
}

func TestFastestGivesTheLengthOfItsOwnWay(t *testing.T) {
	bypass := Line{Points: points(0, 0, 0, 500, 1000, 500, 1000, 0), Forward: 144, Backward: 18}
	lines, stops := []Line{twoWay(0, 0, 1000, 0), bypass}, Stops{Points: points(0, 0, 1000, 0)}
	run := testkit.Start(backend.CPU)
	defer run.Close()
	r := testkit.Must(New(run, lines, stops, Options{Metric: geo.Plane, Fastest: true}))
	lengths, times, err := r.Tables(run)
	if err != nil || !slices.Equal(lengths.Cells(), []geo.Cost{0, 2e6, 1e6, 0}) || !slices.Equal(times.Cells(), []geo.Cost{0, 50e3, 100e3, 0}) || times.Symmetric() {
		t.Errorf("lengths %v, times %v, %v", lengths, times, err)
	}
	if path, _, _ := r.Path(0, 1); !slices.Equal(path, bypass.Points) {
		t.Errorf("path %v", path)
	}
}

func TestOnTheEarth(t *testing.T) {
	for _, metric := range []geo.Metric{geo.WGS84, geo.Sphere} {
		for _, ends := range [][]orb.Point{points(9.5, 47.1, 9.51, 47.11), points(179.999, -16, -179.998, -16), points(170, 50, -150, 60), points(0, 89.99, 170, 89.9)} {
			r, lengths, _ := route(backend.CPU, []Line{{Points: ends, Forward: 50}}, Stops{Points: ends}, Options{Metric: metric})
			if want := 1000 * metric.Distance(ends[0], ends[1]); math.Abs(float64(lengths[1])-want) > 1 || r.Snaps()[1].Distance != 0 {
				t.Errorf("%s %v: %d mm, want %.1f", metric, ends, lengths[1], want)
			}
			parts := metric.Line(ends)
			within := parts[0][min(1, len(parts[0])-2)]
			r, lengths, _ = route(backend.CPU, []Line{{Points: ends, Forward: 50}}, Stops{Points: []orb.Point{ends[0], within}}, Options{Metric: metric})
			if want := 1000 * metric.Distance(ends[0], within); math.Abs(float64(lengths[1])-want) > 2 || r.Snaps()[1].Distance > 0.002 {
				t.Errorf("%s %v: %d mm to %+v, want %.1f", metric, ends, lengths[1], r.Snaps()[1], want)
			}
		}
	}
	// At 60° north, 0.0015° east is nearer than 0.001° north: 84 m and 111 m.
	lines := []Line{twoWay(9.99, 60.001, 10.01, 60.001), twoWay(10.0015, 59.99, 10.0015, 60)}
	r, _, _ := route(backend.CPU, lines, Stops{Points: points(10, 60, 10, 61, 0, 0), Missing: []bool{false, false, true}}, Options{})
	if distance := r.Snaps()[0].Distance; math.Abs(distance-83.70) > 0.01 {
		t.Errorf("snapped %g m", distance)
	}
	if far, none := r.Reason(1, 0), r.Reason(2, 0); !strings.Contains(far, "111.3 km away") || none != "it has no position" {
		t.Errorf("reasons %q and %q", far, none)
	}
}

// The long line's geodesic passes 5 cm north of the parallel, on which a GIS has put the short line's end.
func TestADeadEndOnTheEarth(t *testing.T) {
	for _, c := range []struct {
		lat     float64
		warning string
	}{{50, ""}, {49.999995, "1, at (9.01, 49.999995) by 0.56 m"}} {
		r, lengths, _ := route(backend.CPU, []Line{twoWay(9, 50, 9.02, 50), twoWay(9.01, c.lat, 9.01, 49.99)}, Stops{Points: points(9, 50, 9.01, 49.99)}, Options{})
		if warning := strings.Join(r.Warnings(), ""); (lengths[1] != never) != (c.warning == "") || (warning == "") != (c.warning == "") || !strings.Contains(warning, c.warning) {
			t.Errorf("%g: %d mm, and the warning %q", c.lat, lengths[1], warning)
		}
	}
}

func TestLinesWithJointsAreNotJoinedByPosition(t *testing.T) {
	for joint, want := range map[int32]int{2: 1, -1: 0} { // a barrier is no mistake
		a, b := twoWay(0, 0, 500, 0), twoWay(200, 0, 200, 500)
		a.Joints, b.Joints = []int32{0, 1}, []int32{joint, 3}
		r, lengths, _ := route(backend.CPU, []Line{a, b}, Stops{Points: points(0, 0, 200, 500)}, onPlane)
		if lengths[1] != never || len(r.Warnings()) != want {
			t.Errorf("%d steps, with the warnings %q", lengths[1], r.Warnings())
		}
	}
}

func TestTurnsAtACrossroads(t *testing.T) {
	// Each arm takes 10 s. The minor road has to give way to the main one.
	stops := Stops{Points: points(-100, 0, 100, 0, 0, -100, 0, 100)}
	for rank, across := range []geo.Cost{20, 30} {
		main := twoWay(-100, 0, 0, 0, 100, 0)
		main.Rank = uint8(rank)
		run := testkit.Start(backend.CPU)
		layer := &Layer{Lines: []Line{main, twoWay(0, -100, 0, 0, 0, 100)}, TurnSeconds: 5}
		_, times, err := testkit.Must(layer.Route(run, stops, onPlane)).Tables(run)
		run.Close()
		if want := []geo.Cost{0, 20, 25, 25, 20, 0, 25, 25, 25, 25, 0, across, 25, 25, across, 0}; err != nil || !slices.Equal(inUnits(times.Cells(), TimeScale), want) {
			t.Errorf("%v ms, want %v s; %v", times.Cells(), want, err)
		}
	}
}

func TestHubLiesAmongMostStops(t *testing.T) {
	r, _, _ := route(backend.CPU, []Line{twoWay(0, 0, 9, 0), twoWay(0, 5, 9, 5)}, Stops{Points: points(0, 9999, 1, 0, 1, 5, 2, 5)}, onPlane)
	if r.Hub() != 2 {
		t.Errorf("hub %d", r.Hub())
	}
}

func TestRefusals(t *testing.T) {
	line, stops := []Line{twoWay(0, 0, 1, 0)}, Stops{Points: points(0, 0, 1, 0)}
	for _, c := range []struct {
		lines   []Line
		stops   Stops
		options Options
		want    string
	}{
		{nil, stops, onPlane, "no line"},
		{[]Line{twoWay(1, 1, 1, 1), twoWay(), {Points: points(0, 0, 1, 1)}}, stops, Options{}, "no line"},
		{[]Line{line[0], twoWay(0, 0, 10, 120)}, stops, Options{}, "road feature 2: latitude 120"},
		{[]Line{twoWay(0, 0, math.NaN(), 0)}, stops, onPlane, "road feature 1"},
		{[]Line{{Points: points(0, 0, 1, 1), Forward: math.NaN(), Feature: 77}}, stops, onPlane, "road feature 77: the speed"},
		{[]Line{{Points: points(0, 0, 1, 1), Forward: 1, Joints: []int32{0, 2}}}, stops, onPlane, "joints"},
		{[]Line{twoWay(0, 0, 1e15, 0)}, stops, onPlane, "too long"},
		{[]Line{twoWay(0, 0, 1e10, 0)}, Stops{Points: points(0, 0, 1e10, 0)}, onPlane, "a leg is longer"},
		{line, Stops{}, onPlane, "no stops"},
		{line, Stops{Points: points(0, 0, 0, 95)}, Options{}, "stop 2"},
		{line, Stops{Points: make([]orb.Point, 1_000_000)}, onPlane, "1000000 stops needs 16 TB"},
		{line, stops, Options{SnapLimit: -1}, "limit"},
		{line, stops, Options{Tolerance: math.NaN()}, "tolerance"},
	} {
		run := testkit.Start(backend.CPU)
		r, err := New(run, c.lines, c.stops, c.options)
		if err == nil {
			_, _, err = r.Tables(run)
		}
		if run.Close(); !errors.Is(err, fault.ErrInput) && !errors.Is(err, fault.ErrTooLarge) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

// countdown is cancelled once it has been asked so many times.
type countdown struct {
	context.Context
	left int
}

func (c *countdown) Err() error {
	if c.left--; c.left < 0 {
		return context.Canceled
	}
	return nil
}

func TestACancelAtAnyMomentIsAnError(t *testing.T) {
	lines, stops := lattice(72), Stops{Points: points(5, 5, 700, 90, 20, 600)}
	for asked := 0; ; asked += 1 + asked/60 {
		ctx := &countdown{t.Context(), asked}
		run := testkit.Must(backend.Start(ctx, backend.CPU, 0, nil))
		r, err := New(run, lines, stops, onPlane)
		if err == nil {
			_, _, err = r.Tables(run)
		}
		if run.Close(); ctx.left >= 0 {
			break
		}
		if !errors.Is(err, context.Canceled) {
			t.Fatalf("after %d checks: %v", asked, err)
		}
	}
}

// lattice has streets 10 m apart, and so very many ways of equal length.
func lattice(side int) (lines []Line) {
	for a := range side {
		across, up := twoWay(), twoWay()
		for b := range side {
			across.Points = append(across.Points, orb.Point{10 * float64(b), 10 * float64(a)})
			up.Points = append(up.Points, orb.Point{10 * float64(a), 10 * float64(b)})
		}
		lines = append(lines, across, up)
	}
	return lines
}

func TestALatticeHasManhattanDistances(t *testing.T) {
	var stops Stops
	for k := range 300 {
		stops.Points = append(stops.Points, orb.Point{float64(k * 37 % 110 * 10), float64(k * k % 109 * 10)})
	}
	_, lengths, _ := route(backend.MCPU, lattice(110), stops, onPlane)
	for k, length := range lengths {
		a, b := stops.Points[k/300], stops.Points[k%300]
		if want := rounded(1000 * (math.Abs(a[0]-b[0]) + math.Abs(a[1]-b[1]))); length != want {
			t.Fatalf("%v to %v: %d, want %d", a, b, length, want)
		}
	}
}
