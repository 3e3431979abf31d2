package geo

import (
	"github.com/paulmach/orb"

	"geotour/internal/fault"
	"geotour/internal/geodesy"
	"geotour/internal/integers"
)

// Cost is a length in whole steps, so that sums do not depend on their order. On the Earth a step is a
// millimetre.
type Cost = integers.Cost

const (
	// MaxCost bounds the cost of a leg.
	MaxCost Cost = 1e12
	// MaxPlaces bounds the places of a problem, which keeps the cost of any plan within 64 bits.
	MaxPlaces = 4_000_000
	// Unreachable is the cost of a leg that cannot be travelled.
	Unreachable Cost = 1 << 50 //kernel:share
)

// Costs gives the cost of the leg between any two places. It comes from NewFormula, or is a *Table: the
// methods of planning take no other kind.
type Costs interface {
	// Len returns the number of places.
	Len() int
	// Cost returns the cost from place i to place j.
	Cost(i, j int) Cost
	// Row fills out with the costs from place i to the places from first on.
	Row(i, first int, out []Cost)
	// Legs fills out with the cost from each place of from to its counterpart in to.
	Legs(from, to []int32, out []Cost)
	// Scale returns the steps in a metre, or in one unit of planar coordinates or of a table's values.
	Scale() float64
	// Symmetric reports whether every leg costs the same both ways.
	Symmetric() bool
}

// Loop runs body on ranges that together cover 0 to n, perhaps several at once. The nil Loop is serial.
type Loop = func(n int, body func(lo, hi int))

// finestScale returns the largest power of ten, a million at most, at which longest fits MaxCost.
func finestScale(longest float64) float64 {
	scale := 1e6
	for longest*scale > float64(MaxCost) {
		scale /= 10
	}
	return scale
}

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

// NewFormula returns costs that are worked out from the points when asked for, so that they serve any number of
// places. The points must pass the metric's Validate. Rounding counts on the Plane only, and loop may be nil.
func NewFormula(points []orb.Point, metric Metric, rounding Rounding, loop Loop) (Costs, error) {
	if metric != Plane {
		return geodesy.OnEarth(points, geodesy.Metric(metric), loop), nil
	}
	bound := orb.MultiPoint(points).Bound()
	extent := Plane.Distance(bound.Min, bound.Max)
	rule, scale := rounding.rule(extent)
	if extent*scale > float64(MaxCost) {
		return nil, fault.Input("the points span %g units; rounding %q allows %g",
			extent, rounding, float64(MaxCost)/scale)
	}
	return geodesy.OnPlane(points, rule, scale, loop), nil
}

// rule returns how to round, and the steps in a unit, for points that span so many units.
func (r Rounding) rule(extent float64) (rule geodesy.Rule, scale float64) {
	switch r {
	case RoundNearest:
		return geodesy.PlaneNearest, 1
	case RoundDimacs:
		return geodesy.PlaneDown, 10
	case RoundThousandths:
		return geodesy.PlaneNearest, 1000
	case RoundUp:
		return geodesy.PlaneUp, 1
	case RoundATT:
		return geodesy.PlaneATT, 1
	default:
		return geodesy.PlaneNearest, finestScale(extent)
	}
}
