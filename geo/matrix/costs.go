package matrix

import (
	"math"

	"geotour/geo"
)

// OfCosts returns the matrix of a cost table or of a rounding formula, in the costs' unit times scale.
// Unreachable legs are NaN. It is worked out on the host whatever the back end.
func OfCosts(costs geo.Costs, missing []bool, scale float64) *Matrix {
	places := &side{n: costs.Len(), missing: marked(missing)}
	return &Matrix{origins: places, targets: places, scale: scale, costs: costs}
}

func (m *Matrix) lengthOf(origin, target int) float64 {
	cost := m.costs.Cost(origin, target)
	if cost >= geo.Unreachable {
		return math.NaN()
	}
	return float64(cost) / m.costs.Scale() * m.scale
}

// lookUp fills out with a block's cells, from one on.
func lookUp[T Number](m *Matrix, block Block, cell int, out []T) {
	for k := range out {
		origin, target := (cell+k)/m.targets.n, (cell+k)%m.targets.n
		if block.ColumnMajor {
			origin, target = (cell+k)%block.Rows, (cell+k)/block.Rows
		}
		out[k] = T(m.lengthOf(block.First+origin, target))
	}
}

// lookUpAll measures every target that an origin can reach.
func (q *query) lookUpAll(origin int) {
	for target := range q.matrix.targets.n {
		length := q.matrix.lengthOf(origin, target)
		if target != origin && !math.IsNaN(length) && !q.matrix.targets.isMissing(target) {
			q.places, q.distances = append(q.places, int32(target)), append(q.distances, length)
		}
	}
}
