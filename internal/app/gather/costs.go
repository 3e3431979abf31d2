package gather

import (
	"context"
	"fmt"
	"math"
	"runtime/debug"
	"slices"

	"github.com/paulmach/orb"

	"geotour/geo"
	"geotour/internal/fault"
	"geotour/internal/memory"
	"geotour/vrp/solve"
)

// Counted returns stops whose Len is right even if they have ids alone.
func Counted(in *solve.Input) *solve.Input {
	if in.Len() > 0 {
		return in
	}
	return &solve.Input{IDs: in.IDs, RowName: in.RowName, Points: make([]orb.Point, len(in.IDs))}
}

// NewLengths returns room for the lengths between n places, if they and the table made from them fit.
func NewLengths(claim *memory.Claim, n int) ([]float64, error) {
	if err := claimTables(claim, n, 2); err != nil {
		return nil, err
	}
	return make([]float64, n*n), nil
}

// NewTable is geo.NewTable, if the table fits into memory and is not half filled.
func NewTable(ctx context.Context, n int, lengths []float64) (*geo.Table, error) {
	var claim memory.Claim
	defer claim.Release()
	if err := claimTables(&claim, n, 1); err != nil {
		return nil, err
	}
	if err := CheckHalves(n, lengths); err != nil {
		return nil, err
	}
	return geo.NewTable(ctx, n, lengths)
}

func claimTables(claim *memory.Claim, n int, copies uint64) error {
	return claim.Take(fmt.Sprintf("a cost table of %d by %[1]d places", n), copies*8*uint64(n)*uint64(n))
}

// DropGarbage returns to the system what reading a large table has left over, which is as much as the
// table itself, before the next step asks how much memory is free.
func DropGarbage(places int) {
	const worthIt = 4000 // places
	if places > worthIt {
		debug.FreeOSMemory()
	}
}

// IsUnfilled reports whether a cell looks as if nobody had given it a cost.
func IsUnfilled(cost float64) bool { return cost == 0 || math.IsNaN(cost) }

// IsHalfFilled reports whether a table is a distance chart: most pairs have a cost one way, and none has one both ways.
// A few places may lie on one-way rings, so their costs also have to lie on one side of the diagonal in some order.
func IsHalfFilled(n int, lengths []float64, isUnfilled func(float64) bool) bool {
	const leastPlaces, fewPlaces = 3, 5
	if n < leastPlaces {
		return false
	}
	legsTo, legs := make([]int, n), 0
	for from := range n {
		for to, cost := range lengths[from*n:][:n] {
			if from == to || isUnfilled(cost) {
				continue
			}
			if !isUnfilled(lengths[to*n+from]) {
				return false
			}
			legsTo[to]++
			legs++
		}
	}
	if pairs := n * (n - 1) / 2; 4*legs < 3*pairs {
		return false
	}
	if n > fewPlaces {
		return true
	}
	for range n {
		from := slices.Index(legsTo, 0)
		if from < 0 { // the legs go round in a ring
			return false
		}
		for to, cost := range lengths[from*n:][:n] {
			if from == to || !isUnfilled(cost) {
				legsTo[to]--
			}
		}
	}
	return true
}

// ErrHalfFilled refuses a distance chart.
func ErrHalfFilled(remedy string) error {
	return fault.Input("one half of the cost table is all 0 or empty, so that each pair has a cost one way only; "+
		"%s, or write inf where there is no way", remedy)
}

// CheckHalves refuses a half-filled array.
func CheckHalves(n int, lengths []float64) error {
	if len(lengths) == n*n && IsHalfFilled(n, lengths, IsUnfilled) {
		return ErrHalfFilled("fill in the other half")
	}
	return nil
}
