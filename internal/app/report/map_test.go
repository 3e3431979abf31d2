package report

import (
	"fmt"
	"image"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/paulmach/orb"
	"pgregory.net/rapid"

	"geotour/internal/testkit"
	"geotour/vrp/solve"
)

// vertices reads a map's path back, in SVG units.
func vertices(t rapid.TB, m *routeMap) []image.Point {
	t.Helper()
	var all []image.Point
	for _, part := range strings.Split(m.Path, "M")[1:] {
		var pen image.Point
		for numbers := strings.NewReader(strings.Replace(part, "l", " ", 1)); numbers.Len() > 1; {
			var step image.Point
			if _, err := fmt.Fscan(numbers, &step.X, &step.Y); err != nil {
				t.Fatalf("path %q: %v", part, err)
			}
			pen = pen.Add(step)
			all = append(all, pen.Mul(m.Cell))
		}
	}
	return all
}

func markOf(m *routeMap, label string) mark {
	return m.Stops[slices.IndexFunc(m.Stops, func(stop mark) bool { return stop.Label == label })]
}

func TestPlaneKeepsShapeWithNorthUp(t *testing.T) {
	m := drawMaps(compare(t, triangle(), "--metric plane"))[0]
	// The side of 4 fills the 880 units between the margins.
	if east, north := markOf(m, "B").Sub(m.Depots[0].Point), markOf(m, "C").Sub(m.Depots[0].Point); east != image.Pt(660, 0) || north != image.Pt(0, -880) {
		t.Errorf("the sides are %v and %v", east, north)
	}
}

func TestMapStaysWholeAcross180(t *testing.T) {
	in := &solve.Input{Points: []orb.Point{{177.4, -17.8}, {-172, -13.8}, {184.9, -21.2}}, IDs: []string{"Fiji", "Samoa", "Tonga"}}
	m := drawMaps(compare(t, in, ""))[0]
	if fiji, tonga, samoa := m.Depots[0].X, markOf(m, "Tonga").X, markOf(m, "Samoa").X; fiji != mapMargin || tonga <= mapWidth/2 || samoa != mapWidth-mapMargin {
		t.Errorf("Fiji, Tonga and Samoa are at x = %d, %d and %d", fiji, tonga, samoa)
	}
	if got := strings.Count(m.Path, "M"); got != 1 {
		t.Errorf("the round trip is in %d pieces", got)
	}
}

func TestStopOn180StaysOnTheMap(t *testing.T) {
	m := drawMaps(compare(t, &solve.Input{Points: []orb.Point{{170, 0}, {-180, 1}}}, ""))[0]
	if got := m.Stops[0].X; got != mapWidth-mapMargin {
		t.Errorf("the stop is at x = %d", got)
	}
}

func TestUnequalPlansGetTheirOwnMaps(t *testing.T) {
	c := compare(t, triangle(), "--metric plane")
	c.Runs[1], c.Equal = compare(t, triangle(), "--metric plane --max-length 7").Runs[1], false
	maps := drawMaps(c)
	if maps[0].Path == maps[1].Path || maps[0].Depots[0] != maps[1].Depots[0] {
		t.Errorf("want two paths in one frame, got %+v and %+v", maps[0], maps[1])
	}
}

func TestLineStaysOnTheMapAndMeetsItsStops(t *testing.T) {
	point := rapid.Custom(func(t *rapid.T) orb.Point {
		return orb.Point{float64(rapid.IntRange(-179, 179).Draw(t, "lon")), float64(rapid.IntRange(-90, 90).Draw(t, "lat"))}
	})
	testkit.Check(t, 200, func(rt *rapid.T) {
		in := &solve.Input{Points: rapid.SliceOfN(point, 1, 6).Draw(rt, "points")}
		metric := rapid.SampledFrom([]string{"wgs84", "sphere", "plane"}).Draw(rt, "metric")
		m := drawMaps(compare(t, in, "--backends cpu --metric "+metric))[0]
		line, page := vertices(rt, m), image.Rect(0, 0, m.Width, m.Height).Inset(mapMargin-2)
		for _, p := range append(line, m.Depots[0].Point) {
			if !p.In(page) {
				rt.Fatalf("%v lies outside %v", p, page)
			}
		}
		for _, stop := range m.Stops {
			if stop.Point != m.Depots[0].Point && !slices.Contains(line, stop.Point) {
				rt.Fatalf("the line misses %v", stop)
			}
		}
	})
}

func TestLargePlansStaySmall(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	in := &solve.Input{Points: make([]orb.Point, 2*maxSegments)}
	for k := range in.Points {
		in.Points[k] = orb.Point{random.Float64(), random.Float64()}
	}
	c := compare(t, in, "--backends cpu --metric plane")
	if size := len(render(t, c)); size > 600_000 {
		t.Errorf("the page has %d bytes", size)
	}
	if got := len(vertices(t, drawMaps(c)[0])); got < maxSegments/3 {
		t.Errorf("only %d vertices are left", got)
	}

	in.Points = in.Points[:maxRoutes+501]
	wantText(t, render(t, compare(t, in, "--max-stops 1")), "a sample of 2,000 routes", "in 2,500 routes")
}
