package geo

import (
	"github.com/paulmach/orb"

	"geotour/internal/fault"
	"geotour/internal/geodesy"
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
		return nil, fault.Input("the points span %g units; rounding %q allows %g", extent, rounding, float64(MaxCost)/scale)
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
