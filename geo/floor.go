package geo

import "math"

// Floor returns a line below the formula's costs: two of its Estimate's Places that lie a chord apart cost
// at least slope * chord - margin.
func (f *Formula) Floor() (slope, margin float64) {
	if slope = f.scale; f.rule == rulePlaneATT {
		slope /= math.Sqrt(10)
	}
	return slope * (1 - 1e-14), f.Slack()
}
