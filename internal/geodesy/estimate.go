package geodesy

import (
	"math"

	"geotour/internal/geodesy/vector"
	"geotour/internal/hugepage"
)

// Estimate is a formula cheap enough for a search's inner loop. On the Plane it is the formula itself. On
// the Earth it is never below the cost, and above it by 3 cm at 100 km, 0.01% at 3,000 km and
// 14% at most.
type Estimate struct {
	// Places lie in space as Metric.InSpace puts them; the last number is unused.
	Places []Site
	Rule   Rule
	Scale  float64
	// Bend is one over the square of the diameter of the surface's tightest curve.
	Bend float64

	many     vector.Estimator // or nil
	constant float64
}

// Estimate returns the formula's estimate.
func (f *Formula) Estimate(loop Loop) *Estimate {
	e := &Estimate{Places: hugepage.Make[Site](len(f.sites)), Rule: f.rule, Scale: f.scale}
	switch f.rule {
	case ruleSphere:
		e.Bend = 1 / (4 * meanRadius * meanRadius)
	case ruleEllipsoid:
		e.Bend = 1 / (4 * tightestRadius * tightestRadius)
	}
	e.takeVectorCode()
	loop.Each(len(f.sites), func(lo, hi int) {
		for i := lo; i < hi; i++ {
			e.Places[i] = f.InSpace(i)
		}
	})
	return e
}

// InSpace returns one of the Places of the formula's Estimate.
func (f *Formula) InSpace(place int) Site {
	switch s := &f.sites[place]; f.rule {
	case ruleSphere:
		return Site{2 * meanRadius * s[0], 2 * meanRadius * s[1], 2 * meanRadius * s[2]}
	case ruleEllipsoid:
		across := 2 * equatorialRadius * s[1]
		return Site{across * (s[3] - s[2]) * (s[3] + s[2]), across * 2 * s[2] * s[3], 2 * polarRadius * s[0]}
	default:
		return *s
	}
}

// Between returns the estimate for two of the Places.
//
//kernel:share
func (e *Estimate) Between(a, b *Site) Cost {
	if e.Rule >= PlaneNearest {
		return e.Rule.round(planeSquare(a, b), e.Scale)
	}
	dx, dy, dz := a[0]-b[0], a[1]-b[1], a[2]-b[2]
	square := math.FMA(dx, dx, math.FMA(dy, dy, dz*dz))
	if square == 0 {
		return 0
	}
	// The series of asin(x) / x, whose last term stands for all the rest at x = 1.
	x := square * e.Bend
	stretch := math.FMA(x, math.FMA(x, math.FMA(x, 0.33, 0.075), 1.0/6), 1)
	return Cost(math.FMA(math.Sqrt(square)*stretch, e.Scale, 1))
}

// From fills out with the estimates from one of the Places to some others.
func (e *Estimate) From(place int32, to []int32, out []Cost) {
	from, out := &e.Places[place], out[:len(to)]
	if e.many != nil && len(to) >= vector.FewestEstimates {
		e.many((*[4]float64)(from), (*[4]float64)(&e.Places[0]), len(e.Places)-1, to, e.Scale,
			e.constant, (*int64)(&out[0]))
		return
	}
	for k, other := range to {
		out[k] = e.Between(from, &e.Places[other])
	}
}

// takeVectorCode leaves the rules that round up to Between.
func (e *Estimate) takeVectorCode() {
	if len(vectorSets) == 0 {
		return
	}
	switch set := vectorSets[0]; e.Rule {
	case ruleEllipsoid, ruleSphere:
		e.many, e.constant = set.EarthEstimates, e.Bend
	case PlaneNearest:
		e.many, e.constant = set.PlaneEstimates, 0.5
	case PlaneDown:
		e.many = set.PlaneEstimates
	}
}

// Floor returns a line below the formula's costs: two of its Estimate's Places that lie a chord apart cost
// at least slope * chord - margin.
func (f *Formula) Floor() (slope, margin float64) {
	slope = f.scale
	if f.rule == PlaneATT {
		slope /= math.Sqrt(10)
	}
	return slope * (1 - 1e-14), f.Slack()
}
