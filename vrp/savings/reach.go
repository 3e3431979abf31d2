package savings

import (
	"math"

	"geotour/geo"
	"geotour/internal/geodesy"
)

// The sweep rests on one inequality. Let two stops lie d1 and d2 from the depot, an angle Δ apart as seen
// from it. They save 2h or more only if
//
//	sin²(Δ/2) ≤ reach1 · reach2,  where reach = (d - h) / d on a plane and sin(d - h) / sin d on a sphere.
//
// This is the law of haversines, rearranged. On the ellipsoid it holds for a sphere of greater curvature.
// So an end's partners lie next to it once the ends are ordered by bearing.

const (
	//kernel:share
	fullTurn     = 1 << 32 // of a bearing
	endlessReach = 1e15
)

// surface is what the inequality needs to know of a geodesy.Formula.
type surface struct{ curvature, slack float64 }

// ceiling returns the most that a pair can save if one of its stops costs out from the depot.
func (s surface) ceiling(out geo.Cost) geo.Cost { return 2*out + geo.Cost(3*s.slack) }

// closenessOf returns 1/d on a plane and cot d on a sphere, for the greatest d that out may stand for.
func (s surface) closenessOf(out geo.Cost) float64 {
	d := float64(out) + s.slack
	switch angle := d * s.curvature; {
	case angle == 0:
		return 1 / d
	case angle < math.Pi:
		return 1 / math.Tan(angle)
	default:
		return -math.MaxFloat32
	}
}

// horizon turns closeness into reach, for one saving.
type horizon struct{ base, fall float64 }

func (s surface) horizonAt(saving geo.Cost) horizon {
	// Three costs make a saving, and each is off by slack at most. Half the error of an angle, added to
	// both reaches, covers that error.
	const angleError = geodesy.BearingError + 4*math.Pi/fullTurn
	h := (float64(saving) - 3*s.slack) / 2
	switch {
	case h <= 0:
		return horizon{base: 2, fall: 0}
	case s.curvature == 0:
		return horizon{base: 1 + angleError/2, fall: h}
	default:
		sin, cos := math.Sincos(min(h*s.curvature, math.Pi-1e-6))
		return horizon{base: cos + angleError/2, fall: sin}
	}
}

func (h horizon) reach(closeness float64) float32 {
	const roundUp = 1 + 1e-5 // covers float32 arithmetic
	reach := h.base - h.fall*closeness
	if reach > endlessReach {
		return endlessReach
	}
	return float32(reach * roundUp)
}

// haversineBelow returns a lower bound of sin²(Δ/2) for bearings up to half a turn apart.
//
//kernel:share
func haversineBelow(bearings int64) float32 {
	x := float32(bearings) * (math.Pi / fullTurn)
	sin := x - x*x*x*(1.0/6)
	return sin * sin
}
