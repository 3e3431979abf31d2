package geo

import "geotour/internal/geodesy"

// Cost is a length in whole steps, so that sums do not depend on their order. On the Earth a step is a
// millimetre.
type Cost = geodesy.Cost

const (
	// MaxCost bounds the cost of a leg.
	MaxCost Cost = 1e12
	// MaxPlaces bounds the places of a problem, which keeps the cost of any plan within 64 bits.
	MaxPlaces = 4_000_000
	// Unreachable is the cost of a leg that cannot be travelled.
	Unreachable Cost = 1 << 50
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
