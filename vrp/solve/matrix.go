package solve

import (
	"cmp"
	"fmt"
	"slices"

	"geotour/geo"
	"geotour/geo/matrix"
	"geotour/internal/fault"
	"geotour/vrp/result"
)

// Matrix is the distances from origins to targets, checked but not yet worked out. FillMatrix and Each
// give them, for any rows and as often as wanted, one call at a time.
type Matrix struct {
	Origins, Targets *Input // the same if no targets were given
	// Options has the metric, unit, form and precision filled in.
	Options Options

	task   *task
	apart  bool // the targets are other places than the origins
	matrix *matrix.Matrix
	index  *matrix.Index

	targets *task // if apart
	travel  *travelMatrix
	done    float64 // the share of the rows before those that travel is at
}

// NewMatrix checks the places and the options. With nil targets, the origins are the targets too.
func NewMatrix(origins, targets *Input, options Options) (_ *Matrix, err error) {
	defer fault.Recover(&err)
	origins = origins.WithCostsAlone()
	t, err := newPlaces(origins, options)
	if err != nil {
		return nil, err
	}
	if err := t.checkTravel(); err != nil {
		return nil, err
	}
	t.Form, t.Precision = cmp.Or(t.Form, Long), cmp.Or(t.Precision, Float64)
	m := &Matrix{Origins: origins, Targets: cmp.Or(targets, origins), Options: t.Options, task: t, apart: targets != nil}
	if err := m.checkValues(); err != nil {
		return nil, err
	}
	if targets == nil {
		return m, nil
	}
	if m.hasOwnCosts() || targets.Table != nil {
		return nil, fault.Input("a cost table or a rounding gives the distances among one set of places, so there can be no other targets")
	}
	options.Metric = t.Metric
	other, err := newPlaces(targets, options)
	if err != nil {
		return nil, fmt.Errorf("targets: %w", err)
	}
	m.targets = other
	for _, warning := range other.warnings {
		t.warn("targets: %s", warning)
	}
	return m, nil
}

// hasOwnCosts reports whether the distances are a table's, or rounded as a benchmark's are.
func (m *Matrix) hasOwnCosts() bool {
	return m.Origins.Table != nil || cmp.Or(m.Options.Rounding, geo.RoundNone) != geo.RoundNone
}

// Size returns the numbers of origins and targets.
func (m *Matrix) Size() (rows, columns int) { return m.Origins.Len(), m.Targets.Len() }

// isChosen reports whether the options nearest or within keep only some of the targets.
func (m *Matrix) isChosen() bool { return m.Options.Nearest > 0 || m.Options.Within > 0 }

// MostInRow returns how many distances a row of Each has at most.
func (m *Matrix) MostInRow() int {
	if m.Options.Form == Square {
		return m.Targets.Len()
	}
	return min(cmp.Or(m.Options.Nearest, m.Targets.Len()), m.Targets.Len())
}

// CheckArray refuses options that make the matrix something else than an array of all distances.
func (m *Matrix) CheckArray() error {
	switch {
	case m.isChosen():
		return fault.Input("the options nearest and within give a list of pairs, not a full array")
	case m.Options.Values == LengthsAndTimes:
		return fault.Input("option values: an array has no room for both; choose length or time")
	case m.Options.Form == Summary:
		return fault.Input("option form: a summary is a table, not a full array")
	}
	return nil
}

// checkRows refuses a block of n rows that passes the matrix's edge.
func (m *Matrix) checkRows(first, n int) error {
	if rows, _ := m.Size(); first < 0 || n < 0 || first > rows || n > rows-first {
		return fault.Input("%d rows after the first %d are not within the matrix's %d", n, first, rows)
	}
	return nil
}

// prepare makes the places ready, the first time.
func (m *Matrix) prepare(loop geo.Loop) (*matrix.Matrix, error) {
	origins, scale := m.Origins, 1/m.task.costsPerUnit()
	switch {
	case m.matrix != nil:
		return m.matrix, nil
	case origins.Table != nil:
		return matrix.OfCosts(origins.Table, nil, scale), nil
	case m.hasOwnCosts():
		points := slices.Clone(origins.Points)
		for row := range points {
			if origins.IsMissing(row) {
				points[row] = m.task.points[0]
			}
		}
		costs, err := geo.NewFormula(points, geo.Plane, m.Options.Rounding, loop)
		if err != nil {
			return nil, err
		}
		return matrix.OfCosts(costs, origins.Missing, scale), nil
	}
	var targets *matrix.Places
	if m.apart {
		targets = &matrix.Places{Points: m.Targets.Points, Missing: m.Targets.Missing}
	}
	return matrix.New(matrix.Places{Points: origins.Points, Missing: origins.Missing}, matrix.Options{Targets: targets, Metric: m.Options.Metric, Scale: scale, Loop: loop}), nil
}

// HasMinutes reports whether the rows of Each have travel times beside their lengths.
func (m *Matrix) HasMinutes() bool {
	o := &m.Options
	return o.Values == LengthsAndTimes || o.Values == "" && o.Strategy == Fastest && o.Form == Long
}

// Unit returns that of the distances: the option's, or MinutesUnit.
func (m *Matrix) Unit() geo.Unit {
	if m.Options.Values == Times {
		return result.MinutesUnit
	}
	return m.Options.Unit
}

func (m *Matrix) checkValues() error {
	if m.Options.Values == LengthsAndTimes && m.Options.Form != Long {
		return fault.Input("option values: only the long form has room for both; choose length or time")
	}
	return nil
}
