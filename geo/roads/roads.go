// Package roads finds the shortest or fastest ways between stops on a network of lines, with the length and
// the travel time of each.
//
// A leg runs between the points where its stops meet the roads, and may leave them in any direction that is open,
// unless routes go on from them.
package roads

import (
	"cmp"
	"math"
	"sync"

	"github.com/paulmach/orb"

	"geotour/backend"
	"geotour/geo"
	"geotour/geo/roads/internal/hierarchy"
	"geotour/internal/fault"
)

// defaultSnapLimit is in metres.
const defaultSnapLimit = 1000

// Options say how to travel. Distances are in metres; on the plane, in the coordinates' unit.
type Options struct {
	Metric geo.Metric
	// Vehicle counts where the roads have OpenStreetMap's tags.
	Vehicle Vehicle
	// Fastest takes the quickest way and the shortest among equals. Otherwise it is the other way round.
	Fastest bool
	// SnapLimit is how far a stop may lie from a line: 1 km if 0, and any distance if +Inf.
	SnapLimit float64
	// SnapToScraps takes the nearest line even if it is a tiny island or a one-way dead end.
	SnapToScraps bool
	// Tolerance joins vertices that lie this close, and dead ends to lines, unless the lines have Joints.
	Tolerance float64
	// Unit, if not empty, is that of the distances in a Reason.
	Unit geo.Unit
	// PlaneUnit is the metres in a unit of the plane, or 0 for 1. Other metrics leave it aside.
	PlaneUnit float64
}

// Stops are the places to travel between.
type Stops struct {
	Points []orb.Point
	// Missing, which may be nil, marks those without a position.
	Missing []bool
	// GoesOn, which may be nil, marks those that a route may reach and then leave. Their legs can be joined without
	// breaking a turn restriction.
	GoesOn []bool
	// Targets, if not 0, makes so many of the last stops the columns of Rows, and the others its rows.
	Targets int
}

// Router knows the ways between some stops. It outlives the run that made it, and no result depends on a run's
// back end.
type Router struct {
	*Network
	limit float64
	unit  geo.Unit

	snaps                []Snap
	berths               []berth
	goesOn               []bool
	origins, firstTarget int
	finders              sync.Pool

	sweeping sync.Mutex
	sweep    *hierarchy.Sweep
	moored   map[arc][]mooredTarget
}

// New joins the lines, snaps the stops to them and prepares the searches, on the host. It keeps nothing of
// its arguments.
func New(run *backend.Run, lines []Line, stops Stops, options Options) (*Router, error) {
	return (&Layer{Lines: lines}).Route(run, stops, options)
}

// Route is New for a layer.
func (l *Layer) Route(run *backend.Run, stops Stops, options Options) (*Router, error) {
	if err := stops.check(cmp.Or(options.Metric, geo.WGS84)); err != nil {
		return nil, err
	}
	count := len(stops.Points)
	n, err := l.Prepare(run, options, count-stops.Targets)
	if err != nil {
		return nil, err
	}
	options.SnapLimit = cmp.Or(options.SnapLimit, defaultSnapLimit/n.metres)
	r := &Router{
		Network: n, limit: options.SnapLimit, unit: options.Unit,
		snaps: make([]Snap, count), berths: make([]berth, count), origins: count - stops.Targets,
		goesOn: make([]bool, count), finders: sync.Pool{New: func() any { return new(hierarchy.Finder) }},
	}
	copy(r.goesOn, stops.GoesOn)
	if stops.Targets > 0 {
		r.firstTarget = r.origins
	}
	run.Stage("snap to roads", run.Host())
	run.For(count, 16, func(_, lo, hi int) {
		for k := lo; k < hi; k++ {
			r.snaps[k].Distance = math.NaN()
			if stops.Missing == nil || !stops.Missing[k] {
				r.snaps[k], r.berths[k] = n.snap(stops.Points[k], options)
				r.pullToJunction(k, stops.Points[k])
			}
		}
	})
	return r, run.Err()
}

func (o Options) check() error {
	switch {
	case !(o.SnapLimit >= 0):
		return fault.Input("the snapping limit cannot be %g", o.SnapLimit)
	case !(o.Tolerance >= 0) || math.IsInf(o.Tolerance, 1):
		return fault.Input("the tolerance cannot be %g", o.Tolerance)
	case !(o.PlaneUnit >= 0) || math.IsInf(o.PlaneUnit, 1):
		return fault.Input("a unit of the plane cannot be %g metres", o.PlaneUnit)
	}
	return o.Vehicle.Check()
}

func (s Stops) check(metric geo.Metric) error {
	n := len(s.Points)
	switch {
	case n == 0:
		return fault.Input("there are no stops")
	case n > 2*geo.MaxPlaces:
		return fault.TooLarge("there are over %d origins and targets, which is the limit", 2*geo.MaxPlaces)
	case s.Missing != nil && len(s.Missing) != n || s.Targets < 0 || s.Targets >= n:
		return fault.Input("%d stops cannot have %d marks and %d targets", n, len(s.Missing), s.Targets)
	case s.GoesOn != nil && len(s.GoesOn) != n:
		return fault.Input("%d stops cannot have %d marks", n, len(s.GoesOn))
	}
	for k, p := range s.Points {
		if err := metric.Validate(p); err != nil && (s.Missing == nil || !s.Missing[k]) {
			return fault.Input("stop %d: %w", k+1, err)
		}
	}
	return nil
}
