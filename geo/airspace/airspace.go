// Package airspace finds the shortest ways between places round areas that must not be entered.
//
// An area's edges run straight in its own coordinates, and a path is made of geodesics. GEOS repairs and
// joins the areas. Walls are set round them, and a path turns only at corners just outside the walls, along
// tangents. Costs are sums of whole steps in that graph, so they are symmetric and the same on any back end.
package airspace

import (
	"cmp"
	"slices"
	"sync"

	"github.com/paulmach/orb"

	"geotour/backend"
	"geotour/geo"
	"geotour/internal/fault"
	"geotour/internal/geodesy"
)

const (
	// maxVertices bounds the vertices of all areas together.
	maxVertices = 500_000
	// maxCorners bounds the convex corners of the joined areas, those that follow curves included.
	maxCorners = 250_000
	// maxClearance bounds the clearance on the Earth, in metres.
	maxClearance = 500e3

	simplify = "simplify them, or leave out those far from the stops"
)

// Space holds places, and the ways between them round the areas. Its methods may be called from several
// goroutines, each with a run of its own, and after the run that made it is closed.
type Space struct {
	surface
	scale    float64
	repaired int
	walls    edges

	corners     []corner
	cornerTree  tree
	cornerSites *geodesy.Sites
	links       [][]link // by corner

	places     []place
	placeSites *geodesy.Sites
	searches   sync.Pool
}

type place struct {
	point orb.Point
	at    vec
	area  int // that holds it or is too near; -1 if none
	near  bool
	links []link
}

// Options say how to keep out of the areas.
type Options struct {
	Metric geo.Metric
	// Clearance is the distance that paths keep from the areas: metres, up to 500 km, or the coordinates' unit on the
	// plane.
	Clearance float64
}

// New prepares the ways between the places, which must pass the metric's Validate. Areas may be invalid, overlap
// or be empty; too many vertices or corners are refused, and so is an edge that could go either way round the Earth.
func New(run *backend.Run, areas []orb.MultiPolygon, places []orb.Point, options Options) (_ *Space, err error) {
	defer fault.Recover(&err)
	metric, clearance := cmp.Or(options.Metric, geo.WGS84), options.Clearance
	switch {
	case !(clearance >= 0):
		return nil, fault.Input("the clearance %g is not 0 or more", clearance)
	case clearance > maxClearance && metric != geo.Plane:
		return nil, fault.Input("the clearance of %g km is over the limit of %g km", clearance/1000, maxClearance/1000)
	case metric == geo.Plane && metric.Validate(orb.Point{clearance, 0}) != nil:
		return nil, fault.Input("the clearance %g is too large", clearance)
	}
	run.Stage("join areas", backend.CPU)
	if areas, err = tidy(areas, metric); err != nil {
		return nil, err
	}
	joined, err := merge(run, areas, metric)
	if err != nil {
		return nil, err
	}
	s := newSpace(joined, clearance, places, metric)
	run.Stage("corners of areas", run.Host())
	f, outlines, err := s.enclose(run, joined.union, clearance)
	if err == nil {
		err = s.locate(run, piecesOf(joined.valid), outlines, f.reach())
	}
	if err == nil {
		err = s.connect(run)
	}
	if err != nil {
		return nil, err
	}
	return s, nil
}

func newSpace(joined *merged, clearance float64, points []orb.Point, metric geo.Metric) *Space {
	var areas orb.Bound
	ends := orb.MultiPoint(slices.Clone(points))
	if len(joined.union) > 0 {
		areas = joined.union.Bound().Pad(clearance)
		ends = append(ends, areas.Min, areas.Max)
	}
	all := ends.Bound()
	s := &Space{
		surface: newSurface(geodesy.Metric(metric), areas, all), scale: 1000, repaired: joined.repaired,
		places: make([]place, len(points)), placeSites: geodesy.NewSites(points, geodesy.Metric(metric), nil),
	}
	if !s.round {
		const longestDetour = 100 // times the extent
		for s.scale = 1e6; longestDetour*metric.Distance(all.Min, all.Max)*s.scale > float64(geo.MaxCost); {
			s.scale /= 10
		}
	}
	for k, p := range points {
		s.places[k] = place{point: p, at: s.position(p)}
	}
	s.searches.New = func() any { return s.newSearch(func() bool { return false }) }
	return s
}

// enclose sets the walls, and keeps the corners that no other wall covers.
func (s *Space) enclose(run *backend.Run, polygons orb.MultiPolygon, clearance float64) (*fence, *edges, error) {
	rings, err := s.outlines(run, polygons)
	if err != nil {
		return nil, nil, err
	}
	f := newFence(&s.surface, clearance)
	for _, ring := range rings {
		if err := f.surround(run, ring); err != nil {
			return nil, nil, err
		}
	}
	slack := s.margin / s.radius
	if s.round {
		slack += longestEdge * longestEdge / (7 * s.radius * s.radius) // an arc rises above its chord
	}
	outlines := newEdges(rings, slack)
	covered := make([]bool, len(f.corners))
	run.For(len(covered), 64, func(_, lo, hi int) {
		for k := lo; k < hi; k++ {
			_, covered[k] = s.within(&outlines, f.corners[k].point, f.distance)
		}
	})
	for k, c := range f.corners {
		if !covered[k] {
			s.corners = append(s.corners, c)
		}
	}
	if run.Err() == nil && len(s.corners) > maxCorners {
		return nil, nil, fault.TooLarge("the areas to avoid have %d corners, and the limit is %d; %s",
			len(s.corners), maxCorners, simplify)
	}
	if run.Err() == nil {
		s.walls = newEdges(f.walls, slack)
	}
	return f, &outlines, run.Err()
}

func (s *Space) locate(run *backend.Run, areas pieces, outlines *edges, reach float64) error {
	return run.Each(len(s.places), func(_, k int) {
		p := &s.places[k]
		if p.area = areas.holding(s.spellings(p.point)); p.area >= 0 {
			return
		}
		if foot, near := s.within(outlines, p.point, reach); near {
			p.area, p.near = areas.nearest(s.spellings(foot)), true
		}
	})
}

// Scale returns the steps of a cost in a metre, or in a unit of the plane.
func (s *Space) Scale() float64 { return s.scale }

// Repaired returns the number of areas that had an invalid polygon.
func (s *Space) Repaired() int { return s.repaired }

// Inside returns the first area, by its index, that holds a place, or -1. If none does but one is too near,
// it returns that and true. Too near is within the clearance and a margin: 8 to 20 m on the Earth, and up to
// 0.1% of the clearance on the plane. Either way the place is unreachable from all others.
func (s *Space) Inside(place int) (area int, onlyNear bool) {
	return s.places[place].area, s.places[place].near
}
