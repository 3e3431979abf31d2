package geo

import (
	"math"

	"github.com/paulmach/orb"

	"geotour/internal/fault"
	"geotour/internal/hugepage"
)

// Rounding turns planar distances into costs. The zero value rounds as RoundNone.
type Rounding string

// The roundings.
const (
	RoundNone        Rounding = "none"        // to millionths; coarser where the points span over a million units
	RoundNearest     Rounding = "nearest"     // to whole numbers, as TSPLIB's EUC_2D
	RoundDimacs      Rounding = "dimacs"      // down to tenths
	RoundThousandths Rounding = "thousandths" // to thousandths
	RoundUp          Rounding = "up"          // up to whole numbers, as TSPLIB's CEIL_2D
	RoundATT         Rounding = "att"         // divided by √10, then up, as TSPLIB's ATT
)

// Rule picks a formula's arithmetic. Its values are those of Rule in gpu/kernels/recipe.cuh.
type Rule int64

const (
	ruleEllipsoid Rule = iota
	ruleSphere
	rulePlaneNearest
	rulePlaneDown
	rulePlaneUp
	rulePlaneATT
)

// Formula works costs out from coordinates.
type Formula struct {
	metric Metric
	sites  []Site
	rule   Rule
	scale  float64
}

// NewFormula prepares the points, which must pass the metric's Validate. Rounding counts on the Plane only.
func NewFormula(points []orb.Point, metric Metric, rounding Rounding, loop Loop) (*Formula, error) {
	f := &Formula{metric: metric, rule: ruleEllipsoid, scale: 1000}
	switch metric {
	case Sphere:
		f.rule = ruleSphere
	case Plane:
		if err := f.roundOnPlane(orb.MultiPoint(points).Bound(), rounding); err != nil {
			return nil, err
		}
	}
	f.sites = metric.sites(points, loop)
	return f, nil
}

func (f *Formula) roundOnPlane(bound orb.Bound, rounding Rounding) error {
	extent := Plane.Distance(bound.Min, bound.Max)
	f.rule, f.scale = rulePlaneNearest, 1
	switch rounding {
	case RoundNearest:
	case RoundDimacs:
		f.rule, f.scale = rulePlaneDown, 10
	case RoundThousandths:
		f.scale = 1000
	case RoundUp:
		f.rule = rulePlaneUp
	case RoundATT:
		f.rule = rulePlaneATT
	default:
		f.scale = finestScale(extent)
	}
	if extent*f.scale > float64(MaxCost) {
		return fault.Input("the points span %g units; rounding %q allows %g", extent, rounding, float64(MaxCost)/f.scale)
	}
	return nil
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

// Len implements Costs.
func (f *Formula) Len() int { return len(f.sites) }

// Scale implements Costs.
func (f *Formula) Scale() float64 { return f.scale }

// Symmetric implements Costs.
func (*Formula) Symmetric() bool { return true }

// Cost implements Costs. Kernel twin: leg_cost.
func (f *Formula) Cost(i, j int) Cost {
	a, b := &f.sites[i], &f.sites[j]
	switch f.rule {
	case ruleEllipsoid:
		return Cost(math.FMA(ellipsoidDistance(a, b), f.scale, 0.5))
	case ruleSphere:
		return Cost(math.FMA(sphereDistance(a, b), f.scale, 0.5))
	default:
		return f.rule.round(planeSquare(a, b), f.scale)
	}
}

// round returns the cost of a planar distance from its square. Kernel twin: plane_cost.
func (r Rule) round(square, scale float64) Cost {
	switch r {
	case rulePlaneNearest:
		return Cost(math.FMA(math.Sqrt(square), scale, 0.5))
	case rulePlaneDown:
		return Cost(math.Sqrt(square) * scale)
	case rulePlaneUp:
		return Cost(math.Ceil(math.Sqrt(square)))
	default:
		return Cost(math.Ceil(math.Sqrt(square / 10)))
	}
}

// Row implements Costs.
func (f *Formula) Row(i, first int, out []Cost) {
	if f.metric == Plane {
		for k := range out {
			out[k] = f.Cost(i, first+k)
		}
		return
	}
	f.onEarth(func(k int) (a, b *Site) { return &f.sites[i], &f.sites[first+k] }, out)
}

// Legs implements Costs.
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
	case ruleSphere, rulePlaneNearest:
		return 0.53
	default:
		return 1.01
	}
}
