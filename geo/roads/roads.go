// Package roads finds the shortest or fastest ways between stops on a network of lines, with the length and
// the travel time of each.
//
// A leg runs between the points where its stops meet the roads. Turns are free, and none is forbidden.
package roads

import (
	"cmp"
	"fmt"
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
	// Fastest takes the quickest way and the shortest among equals. Otherwise it is the other way round.
	Fastest bool
	// SnapLimit is how far a stop may lie from a line: 1 km if 0, and any distance if +Inf.
	SnapLimit float64
	// SnapToScraps takes the nearest line even if it is a tiny island or a one-way dead end.
	SnapToScraps bool
	// Tolerance joins vertices that lie this close, in lines without Joints.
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
	// Targets, if not 0, makes so many of the last stops the columns of Rows, and the others its rows.
	Targets int
}

// Router knows the ways between some stops. It outlives the run that made it, and no result depends on a run's
// back end.
type Router struct {
	*network
	*parts
	fastest bool
	limit   float64
	unit    geo.Unit

	snaps                []Snap
	nodes                []int32 // by stop; -1 off the roads
	origins, firstTarget int

	addedFor  []int32   // by node after the junctions: a stop on it
	stretches []stretch // by edge
	hierarchy *hierarchy.Hierarchy
	finders   sync.Pool

	sweeping sync.Mutex
	sweep    *hierarchy.Sweep
	slots    []int32 // by target
}

// New joins the lines, snaps the stops to them and prepares the searches, on the host. It keeps nothing of
// its arguments.
func New(run *backend.Run, lines []Line, stops Stops, options Options) (*Router, error) {
	options.Metric = cmp.Or(options.Metric, geo.WGS84)
	if err := cmp.Or(options.check(), stops.check(options.Metric)); err != nil {
		return nil, err
	}
	run.Stage("road network", run.Host())
	run.Report(0)
	n, err := newNetwork(run, lines, options)
	if err != nil {
		return nil, err
	}
	count := len(stops.Points)
	nodes, edges := len(n.junctions)+count, 2*(len(n.links)+count)
	const bytesPerEdge = hierarchy.BytesPerEdge + 48 // with the edge itself and its stretch
	bytes := nodes*(hierarchy.BytesPerNode+run.Threads()*hierarchy.SearchBytesPerNode) + edges*bytesPerEdge
	what := fmt.Sprintf("a road network of %d junctions", len(n.junctions))
	if err := run.ClaimMemory(what, uint64(bytes)); err != nil {
		return nil, err
	}
	options.SnapLimit = cmp.Or(options.SnapLimit, defaultSnapLimit/n.metres)
	r := &Router{
		network: n, parts: n.findParts(run), fastest: options.Fastest, limit: options.SnapLimit, unit: options.Unit,
		snaps: make([]Snap, count), nodes: make([]int32, count), origins: count - stops.Targets,
		finders: sync.Pool{New: func() any { return new(hierarchy.Finder) }},
	}
	if stops.Targets > 0 {
		r.firstTarget = r.origins
	}

	run.Stage("snap to roads", run.Host())
	berths, err := r.snapAll(run, stops, options)
	if err != nil {
		return nil, err
	}
	run.Stage("road hierarchy", run.Host())
	graph := r.cutAtStops(run, berths)
	if r.hierarchy, err = hierarchy.New(run, len(r.part), graph, r.origins); err != nil {
		return nil, err
	}
	return r, nil
}

func (r *Router) snapAll(run *backend.Run, stops Stops, options Options) ([]berth, error) {
	x, err := r.newIndex(run)
	if err != nil {
		return nil, err
	}
	berths := make([]berth, len(stops.Points))
	run.For(len(berths), 16, func(_, lo, hi int) {
		for k := lo; k < hi; k++ {
			r.snaps[k].Distance = math.NaN()
			if stops.Missing == nil || !stops.Missing[k] {
				r.snaps[k], berths[k] = x.snap(stops.Points[k], r.standing, options)
			}
		}
	})
	return berths, run.Err()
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
	return nil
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
	}
	for k, p := range s.Points {
		if err := metric.Validate(p); err != nil && (s.Missing == nil || !s.Missing[k]) {
			return fault.Input("stop %d: %w", k+1, err)
		}
	}
	return nil
}
