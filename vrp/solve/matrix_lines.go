package solve

import (
	"cmp"
	"math"
	"slices"

	"github.com/paulmach/orb"

	"geotour/vrp/result"
)

// Headings returns the names of a table's columns in some form: those of its ids, and those of its numbers. In the
// square form, the targets' ids follow.
func (m *Matrix) Headings(form Form) (ids, numbers []string) {
	switch {
	case form == Square:
		return []string{"ID"}, nil
	case form == Summary:
		return []string{"InputID"}, []string{"MEAN", "STDDEV", "MIN", "MAX"}
	case m.HasMinutes():
		numbers = []string{"Distance", "Minutes"}
	case m.Unit() == result.MinutesUnit:
		numbers = []string{"Minutes"}
	default:
		numbers = []string{"Distance"}
	}
	return []string{"InputID", "TargetID"}, numbers
}

// Ranks numbers the pairs of one origin from 1, as the option nearest would choose them. One without a way gets 0. The
// minutes may be nil.
func (m *Matrix) Ranks(distances, minutes []float64) []int {
	if minutes != nil && m.Options.Strategy == Fastest {
		distances = minutes
	}
	var order []int
	for k, distance := range distances {
		if !math.IsNaN(distance) {
			order = append(order, k)
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(distances[a], distances[b]) })
	ranks := make([]int, len(distances))
	for rank, k := range order {
		ranks[k] = rank + 1
	}
	return ranks
}

// Line returns the way from an origin to a target as it is drawn, split at 180°; nil if there is none. It needs a matrix
// that is prepared, or of which rows have been worked out.
func (m *Matrix) Line(origin, target int) orb.MultiLineString {
	isPlaced := func(in *Input, row int) bool { return in.Points != nil && !in.IsMissing(row) }
	if !isPlaced(m.Origins, origin) || !isPlaced(m.Targets, target) {
		return nil
	}
	points := []orb.Point{m.Origins.Points[origin], m.Targets.Points[target]}
	if m.travel != nil && m.Origins.Table == nil {
		if points = m.travel.Way(origin, target); points == nil {
			return nil
		}
	}
	return m.Options.Metric.Line(points)
}
