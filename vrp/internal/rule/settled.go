package rule

import (
	"geotour/gpu"
	"geotour/internal/integers"
	"geotour/vrp"
)

// fixedFeatures are those that the kernels are compiled for. They look the others up, so that more jobs share them.
//
//kernel:share
const fixedFeatures = Intricate | vrp.Windows | vrp.Skills | vrp.Locks | vrp.Groups | vrp.Prizes | vrp.FewestVehicles |
	vrp.Balance

// Settled returns what the kernels are compiled for: those features, and each field that is marked so.
func (r *Rules) Settled() gpu.Settled {
	features := r.Features & fixedFeatures
	return gpu.Settled{
		"LOW_FEATURES": int32(features), "HIGH_FEATURES": int32(features >> 32), "KINDS": r.Kinds,
		"HAS_ROWS": integers.OneIf[int32](r.HasRows), "HAS_TABLE": integers.OneIf[int32](r.hasTable),
		"HAS_TIMES": integers.OneIf[int32](r.hasTimes), "HAS_LENGTHS": integers.OneIf[int32](r.hasLengths),
	}
}
