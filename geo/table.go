package geo

import (
	"context"
	"math"

	"geotour/internal/fault"
)

// Table holds the cost of every leg. It may be asymmetric and have unreachable legs.
type Table struct {
	places    int
	costs     []Cost
	scale     float64
	symmetric bool
}

// NewTable makes a table from the lengths between n places, row by row, origins down and targets across.
// NaN and +Inf mean unreachable; the diagonal is ignored. Lengths are kept to millionths, and coarser
// where the longest passes a million; if that would change one by over 0.1%, the table is refused.
// It takes seconds for 20,000 places, which the context can cancel.
func NewTable(ctx context.Context, n int, lengths []float64) (*Table, error) {
	if n < 1 || len(lengths)/n != n || len(lengths)%n != 0 {
		return nil, fault.Input("a cost table for %d places cannot have %d values", n, len(lengths))
	}
	longest := 0.0
	for i := 0; i < n && ctx.Err() == nil; i++ {
		for j, length := range lengths[i*n : (i+1)*n] {
			switch {
			case i == j:
			case length < 0:
				return nil, fault.Input("the cost from place %d to place %d is negative: %g", i+1, j+1, length)
			case length > longest && !math.IsInf(length, 1):
				longest = length
			}
		}
	}
	if longest > float64(MaxCost) {
		return nil, fault.Input("the cost %g is over the limit of %g; leave unreachable legs empty",
			longest, float64(MaxCost))
	}
	t := &Table{places: n, costs: make([]Cost, n*n), scale: finestScale(longest)}
	coarse := t.scale < finestScale(0)
	for at, length := range lengths {
		if at%(1<<16) == 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		t.costs[at] = Unreachable
		if length <= longest {
			t.costs[at] = Cost(math.FMA(length, t.scale, 0.5))
		}
		if coarse && length <= longest && at%(n+1) != 0 && math.Abs(float64(t.costs[at])/t.scale-length) > length/1000 {
			return nil, fault.Input("the cost %g is too large beside the cost %g, which would be rounded; "+
				"leave unreachable legs empty", longest, length)
		}
	}
	for i := range n {
		t.costs[i*n+i] = 0
	}
	t.symmetric = t.mirrors(ctx)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	return t, nil
}

// FilledTable returns the table of n places whose costs, row by row, are worked out already. It keeps the
// slice. The costs are 0 on the diagonal, and elsewhere Unreachable or at most MaxCost. Symmetric says that
// they are known to be so; if not, they are compared.
func FilledTable(n int, costs []Cost, scale float64, symmetric bool) *Table {
	t := &Table{places: n, costs: costs, scale: scale}
	t.symmetric = symmetric || t.mirrors(context.Background())
	return t
}

// mirrors compares in bands of rows, whose columns stay in the cache.
func (t *Table) mirrors(ctx context.Context) bool {
	const band = 32
	for top := 0; top < t.places && ctx.Err() == nil; top += band {
		bottom := min(top+band, t.places)
		for j := range bottom {
			for i := top; i < bottom; i++ {
				if t.Cost(i, j) != t.Cost(j, i) {
					return false
				}
			}
		}
	}
	return true
}

// Select returns the table between some of the places, in the order given.
func (t *Table) Select(places []int) *Table {
	part := &Table{places: len(places), costs: make([]Cost, 0, len(places)*len(places)), scale: t.scale}
	for _, i := range places {
		for _, j := range places {
			part.costs = append(part.costs, t.Cost(i, j))
		}
	}
	part.symmetric = t.symmetric || part.mirrors(context.Background())
	return part
}

// Len implements Costs.
func (t *Table) Len() int { return t.places }

// Cost implements Costs.
func (t *Table) Cost(i, j int) Cost { return t.costs[i*t.places+j] }

// Row implements Costs.
func (t *Table) Row(i, first int, out []Cost) { copy(out, t.costs[i*t.places+first:]) }

// Legs implements Costs.
func (t *Table) Legs(from, to []int32, out []Cost) {
	for k := range out {
		out[k] = t.Cost(int(from[k]), int(to[k]))
	}
}

// Scale implements Costs.
func (t *Table) Scale() float64 { return t.scale }

// Symmetric implements Costs.
func (t *Table) Symmetric() bool { return t.symmetric }

// Cells returns the costs row by row, to be read only.
func (t *Table) Cells() []Cost { return t.costs }
