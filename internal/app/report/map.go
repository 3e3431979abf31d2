package report

import (
	"fmt"
	"image"
	"math"
	"slices"
	"strings"

	"github.com/paulmach/orb"

	"geotour/geo"
	"geotour/vrp/solve"
)

const (
	maxSegments = 60_000 // about 300 kB of path
	maxRoutes   = 2000   // each has two long legs to work out, and more would only fill the map
	maxDots     = 300
	maxLabels   = 20
)

// routeMap is a plan as SVG. Path is in cells of Cell units, and all else is in units.
type routeMap struct {
	Width, Height int
	Path          string
	Cell          int
	Stroke        float64 // in cells
	Depots        []mark  // with all starts and ends, or the first maxDots of them
	Stops         []mark  // empty if there are too many to tell apart
	RoutesDrawn   int
}

type mark struct {
	image.Point
	Label     string
	LabelLeft bool // so that it stays on the map
}

// sketch is what a map shows, still in the stops' coordinates.
type sketch struct {
	run    *solve.Result
	lines  orb.MultiLineString
	routes int
	dots   []int // rows
}

// drawMaps returns each run's map, all in one frame. They are nil if there is nothing to draw.
func drawMaps(c *solve.Comparison) []*routeMap {
	maps, distinct := make([]*routeMap, len(c.Runs)), c.Runs
	first := c.Runs[0]
	if first.Input.Points == nil || first.Input.Table != nil && slices.Contains(first.Input.Missing, true) {
		return maps
	}
	if c.Equal {
		distinct = c.Runs[:1]
	}
	sketches := make([]sketch, len(distinct))
	var bounds []orb.Bound
	for _, row := range first.Depots {
		bounds = append(bounds, position(first, row).Bound())
	}
	for k, run := range distinct {
		sketches[k] = newSketch(run)
		for _, line := range sketches[k].lines {
			bounds = append(bounds, line.Bound())
		}
		for _, row := range sketches[k].dots { // a line may reach -180° as 180°
			bounds = append(bounds, position(run, row).Bound())
		}
	}
	if bounds == nil { // no depot, and no route
		return maps
	}
	f := newFrame(bounds, first.Metric != geo.Plane)
	for k := range maps {
		if k < len(sketches) {
			maps[k] = sketches[k].draw(f)
		} else {
			maps[k] = maps[0]
		}
	}
	return maps
}

func newSketch(run *solve.Result) sketch {
	s := sketch{run: run, routes: min(len(run.Routes), maxRoutes)}
	for k := range s.routes {
		s.lines = append(s.lines, run.Line(run.Routes[k*len(run.Routes)/s.routes])...)
	}
	for _, route := range run.Routes {
		if len(s.dots)+len(route.Stops) > maxDots {
			s.dots = nil
			break
		}
		s.dots = append(s.dots, route.Stops...)
	}
	return s
}

// position returns a stop's point as Result.Line has it, with its longitude between -180 and 180.
func position(run *solve.Result, row int) orb.Point {
	p := run.Input.Points[row]
	if run.Metric != geo.Plane {
		p[0] = math.Remainder(p.Lon(), 360)
	}
	return p
}

func (s sketch) draw(f frame) *routeMap {
	m := &routeMap{Width: mapWidth, Height: f.height, RoutesDrawn: s.routes}
	for fits := false; !fits; {
		m.Cell += 1 + m.Cell/3
		m.Path, fits = s.trace(f, m.Cell)
	}
	for _, row := range s.run.Depots[:min(len(s.run.Depots), maxDots)] {
		m.Depots = append(m.Depots, s.mark(f, row, len(s.run.Depots) <= maxLabels))
	}
	if s.dots == nil {
		m.Stroke = max(2.5/float64(m.Cell), 1)
		return m
	}
	m.Stroke = 5 / float64(m.Cell)
	for _, row := range s.dots {
		m.Stops = append(m.Stops, s.mark(f, row, len(s.dots) <= maxLabels))
	}
	return m
}

func (s sketch) mark(f frame, row int, labelled bool) mark {
	m := mark{Point: f.project(position(s.run, row), 1)}
	if labelled {
		m.Label, m.LabelLeft = s.run.Input.ID(row), m.X > mapWidth*3/4
	}
	return m
}

// trace snaps the lines to a grid and returns them as SVG path data, with no segment twice. It gives up
// past maxSegments.
func (s sketch) trace(f frame, cell int) (data string, fits bool) {
	var path strings.Builder
	drawn := map[[2]image.Point]bool{}
	pen := image.Pt(-1, -1)
	for _, line := range s.lines {
		to := f.project(line[0], cell)
		for _, p := range line[1:] {
			from := to
			to = f.project(p, cell)
			if from == to || drawn[[2]image.Point{from, to}] || drawn[[2]image.Point{to, from}] {
				continue
			}
			if len(drawn) == maxSegments {
				return "", false
			}
			if pen != from {
				fmt.Fprintf(&path, "M%d %dl", from.X, from.Y)
			}
			fmt.Fprintf(&path, "%d %d ", to.X-from.X, to.Y-from.Y)
			pen, drawn[[2]image.Point{from, to}] = to, true
		}
	}
	return path.String(), true
}
