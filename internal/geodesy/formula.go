package geodesy

import (
	"math"

	"github.com/paulmach/orb"

	"geotour/internal/hugepage"
	"geotour/internal/integers"
	"geotour/internal/lane"
)

// Cost is geo.Cost.
type Cost = integers.Cost

// Rule picks a formula's arithmetic.
type Rule int64

// The rules.
const (
	ruleEllipsoid Rule = iota
	ruleSphere
	PlaneNearest
	PlaneDown
	PlaneUp
	PlaneATT
)

// Formula is the geo.Costs that are worked out from coordinates.
type Formula struct {
	metric Metric
	sites  []Site
	rule   Rule
	scale  float64
}

// OnEarth returns the formula that counts the millimetres between points on WGS84 or the Sphere.
func OnEarth(points []orb.Point, metric Metric, loop Loop) *Formula {
	f := &Formula{metric: metric, sites: metric.sites(points, loop), rule: ruleEllipsoid, scale: 1000}
	if metric == Sphere {
		f.rule = ruleSphere
	}
	return f
}

// OnPlane returns the formula that counts so many steps to a unit, and rounds by one of the plane's rules.
func OnPlane(points []orb.Point, rule Rule, scale float64, loop Loop) *Formula {
	return &Formula{metric: Plane, sites: Plane.sites(points, loop), rule: rule, scale: scale}
}

// Select returns the formula for some of the places, in the order given.
func (f *Formula) Select(places []int32, loop Loop) *Formula {
	part := &Formula{metric: f.metric, sites: hugepage.Make[Site](len(places)), rule: f.rule, scale: f.scale}
	loop.Each(len(places), func(lo, hi int) {
		for k := lo; k < hi; k++ {
			part.sites[k] = f.sites[places[k]]
		}
	})
	return part
}

// Coincide reports whether two places have one position, and so the same costs.
func (f *Formula) Coincide(i, j int) bool { return f.sites[i] == f.sites[j] }

// Len implements geo.Costs.
func (f *Formula) Len() int { return len(f.sites) }

// Scale implements geo.Costs.
func (f *Formula) Scale() float64 { return f.scale }

// Symmetric implements geo.Costs.
func (*Formula) Symmetric() bool { return true }

// Cost implements geo.Costs.
func (f *Formula) Cost(i, j int) Cost { return f.rule.cost(&f.sites[i], &f.sites[j], f.scale) }

//kernel:share
func (r Rule) cost(a, b *Site, scale float64) Cost {
	switch r {
	case ruleEllipsoid:
		metres := ellipsoidDistance(a, b)
		if lane.Count > 1 && metres == marked {
			return marked
		}
		return Cost(math.FMA(metres, scale, 0.5))
	case ruleSphere:
		return Cost(math.FMA(sphereDistance(a, b), scale, 0.5))
	default:
		return r.round(planeSquare(a, b), scale)
	}
}

// round returns the cost of a planar distance from its square.
func (r Rule) round(square, scale float64) Cost {
	switch r {
	case PlaneNearest:
		return Cost(math.FMA(math.Sqrt(square), scale, 0.5))
	case PlaneDown:
		return Cost(math.Sqrt(square) * scale)
	case PlaneUp:
		return Cost(math.Ceil(math.Sqrt(square)))
	default:
		return Cost(math.Ceil(math.Sqrt(square / 10)))
	}
}

// Row implements geo.Costs.
func (f *Formula) Row(i, first int, out []Cost) {
	if f.metric == Plane {
		for k := range out {
			out[k] = f.Cost(i, first+k)
		}
		return
	}
	f.onEarth(func(k int) (a, b *Site) { return &f.sites[i], &f.sites[first+k] }, out)
}

// Legs implements geo.Costs.
func (f *Formula) Legs(from, to []int32, out []Cost) {
	if f.metric == Plane {
		for k := range out {
			out[k] = f.Cost(int(from[k]), int(to[k]))
		}
		return
	}
	f.onEarth(func(k int) (a, b *Site) { return &f.sites[from[k]], &f.sites[to[k]] }, out)
}

func (f *Formula) onEarth(pair func(k int) (a, b *Site), out []Cost) {
	f.metric.measure(len(out), pair, func(first int, metres []float64) {
		for k, distance := range metres {
			out[first+k] = Cost(math.FMA(distance, f.scale, 0.5))
		}
	})
}

// Recipe returns what a kernel needs beside Scale to give the same costs.
func (f *Formula) Recipe() ([]Site, Rule) { return f.sites, f.rule }

// Slack returns the most steps by which a cost differs from the exact distance.
func (f *Formula) Slack() float64 {
	switch f.rule {
	case ruleSphere, PlaneNearest:
		return 0.53
	default:
		return 1.01
	}
}

// BearingError bounds the error, in radians, of the angle between two results of Bearing. Places within
// metres of the origin or its antipode may be off by more, but by less than a step sideways.
const BearingError = 1e-8

// Bearing returns the direction in which the shortest way from place i to place j leaves, from -π to π.
// Only differences between bearings from one place have a meaning.
func (f *Formula) Bearing(i, j int) float64 {
	a, b := &f.sites[i], &f.sites[j]
	switch f.rule {
	case ruleEllipsoid:
		return math.Atan2(ellipsoidHeading(a, b))
	case ruleSphere:
		if a[0] == 0 && a[1] == 0 {
			return math.Atan2(b[1], b[0])
		}
		east := a[0]*b[1] - a[1]*b[0]
		north := (a[0]*a[0]+a[1]*a[1])*b[2] - a[2]*(a[0]*b[0]+a[1]*b[1])
		return math.Atan2(east, 2*north)
	default:
		return math.Atan2(b[0]-a[0], b[1]-a[1])
	}
}

// Curvature returns one over the radius, in steps, of a sphere that curves at least as much as the
// formula's surface does anywhere; 0 on the Plane. Laid out on that sphere by their bearings and
// distances from one origin, no two places are further apart than they really are.
func (f *Formula) Curvature() float64 {
	switch f.rule {
	case ruleEllipsoid:
		return 1 / (polarRadius * f.scale)
	case ruleSphere:
		return 1 / (meanRadius * f.scale)
	default:
		return 0
	}
}
