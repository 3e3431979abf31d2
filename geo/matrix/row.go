package matrix

import (
	"iter"
	"math"
)

// Row is the distances from one origin. NaN stands where a place has no position or cannot be reached.
type Row struct {
	Origin int
	// Targets is nil if Distances has all targets in order. Otherwise it lists the chosen ones, the
	// nearest first and equals by their order.
	Targets   []int32
	Distances []float64
	// Minutes, if not nil, has the travel time for each of the Distances.
	Minutes []float64
	// HasSelf says that the origin is among the targets, so that Distances[Origin] is its distance to itself.
	HasSelf bool
}

// Pairs yields the row's targets with their distances, leaving out the origin's pair with itself.
func (r Row) Pairs() iter.Seq2[int, float64] {
	return func(yield func(int, float64) bool) {
		for k, distance := range r.Distances {
			if r.Targets != nil {
				k = int(r.Targets[k])
			}
			if isSelf := r.HasSelf && k == r.Origin; !isSelf && !yield(k, distance) {
				return
			}
		}
	}
}

// Summary describes a row's Pairs that have a distance. All its fields are NaN if there is none.
type Summary struct {
	Mean, Deviation, Min, Max float64 // the deviation is that of a population
}

// Summary sums in the row's order, so it is the same on every back end.
func (r Row) Summary() Summary {
	s, count, sum, squares := Summary{Min: math.Inf(1)}, 0.0, 0.0, 0.0
	for _, distance := range r.Pairs() {
		if distance < s.Min {
			s.Min = distance
		}
		if distance > s.Max {
			s.Max = distance
		}
		if !math.IsNaN(distance) {
			count, sum = count+1, sum+distance
		}
	}
	if count == 0 {
		return Summary{Mean: math.NaN(), Deviation: math.NaN(), Min: math.NaN(), Max: math.NaN()}
	}
	s.Mean = sum / count
	for _, distance := range r.Pairs() {
		if !math.IsNaN(distance) {
			squares += float64((distance - s.Mean) * (distance - s.Mean))
		}
	}
	s.Deviation = math.Sqrt(squares / count)
	return s
}
