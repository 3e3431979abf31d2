package solve

import (
	"cmp"
	"fmt"
	"slices"

	"geotour/backend"
	"geotour/geo"
	"geotour/geo/matrix"
	"geotour/internal/fault"
	"geotour/vrp/internal/say"
	"geotour/vrp/internal/site"
	"geotour/vrp/internal/travel"
	"geotour/vrp/result"
)

// Matrix is the distances from origins to targets, checked but not yet worked out. FillMatrix and Each
// give them, for any rows and as often as wanted, one call at a time.
type Matrix struct {
	Origins, Targets *Input // the same if no targets were given
	// Options has the metric, unit, form and precision filled in.
	Options Options

	origins, targets *site.Places // the targets are nil if none were given
	means            *travel.Means
	warnings         say.Warnings

	// These are made when they are first needed.
	matrix *matrix.Matrix
	index  *matrix.Index
	travel *travel.Matrix
	// stages are those that prepared travel, which the first run that has rows reports.
	stages []backend.Stage
}

// NewMatrix checks the places and the options. With nil targets, the origins are the targets too.
func NewMatrix(origins, targets *Input, options Options) (_ *Matrix, err error) {
	defer fault.Recover(&err)
	origins = origins.WithCostsAlone()
	j, err := readPlaces(origins, options)
	if err != nil {
		return nil, err
	}
	m := &Matrix{
		Origins: origins, Targets: cmp.Or(targets, origins), Options: *j.options,
		origins: j.places, means: j.means, warnings: j.warnings,
	}
	o := &m.Options
	o.Metric, o.Rounding, o.Unit = j.places.Metric, j.places.Rounding, j.places.Unit
	o.Form, o.Precision = cmp.Or(o.Form, Long), cmp.Or(o.Precision, Float64)
	switch {
	case o.Values == LengthsAndTimes && o.Form != Long:
		return nil, fault.Input("option values: only the long form has room for both; choose length or time")
	case targets == nil:
		return m, nil
	case m.hasOwnCosts() || targets.Table != nil:
		return nil, fault.Input("a cost table or a rounding gives the distances among one set of places, " +
			"so there can be no other targets")
	}
	var warnings say.Warnings
	if m.targets, err = site.New(targets, o, &warnings); err != nil {
		return nil, fmt.Errorf("targets: %w", err)
	}
	for _, warning := range warnings {
		m.warnings.Add("targets: %s", warning)
	}
	return m, nil
}

// hasOwnCosts reports whether the distances are a table's, or rounded as a benchmark's are.
func (m *Matrix) hasOwnCosts() bool { return m.Origins.Table != nil || m.origins.IsRounded() }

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

// HasMinutes reports whether the rows of Each have travel times beside their lengths.
func (m *Matrix) HasMinutes() bool {
	o := &m.Options
	return o.Values == LengthsAndTimes || o.Values == "" && o.Strategy == Fastest && o.Form == Long
}

// Unit returns that of the distances: the option's, or result.MinutesUnit.
func (m *Matrix) Unit() geo.Unit {
	if m.Options.Values == Times {
		return result.MinutesUnit
	}
	return m.Options.Unit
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

// prepare makes the places and their ways ready, the first time.
func (m *Matrix) prepare(run *backend.Run) (err error) {
	run.Stage("prepare", run.Host())
	if m.matrix == nil {
		prepared, err := m.straight(run.Loop)
		if err := cmp.Or(err, run.Err()); err != nil {
			return err
		}
		m.matrix = prepared
	}
	if m.travel == nil && m.means.ShapesLegs() {
		m.travel, err = m.means.NewMatrix(run, m.targets, travel.Choice{Choice: m.choice(), HasMinutes: m.HasMinutes()})
	}
	return cmp.Or(err, run.Err())
}

func (m *Matrix) choice() matrix.Choice {
	return matrix.Choice{Nearest: m.Options.Nearest, Within: m.Options.Within}
}

// straight returns the matrix of the metric or of the user's table.
func (m *Matrix) straight(loop geo.Loop) (*matrix.Matrix, error) {
	origins, scale := m.Origins, 1/m.origins.CostsPerUnit()
	switch {
	case origins.Table != nil:
		return matrix.OfCosts(origins.Table, nil, scale), nil
	case m.hasOwnCosts():
		points := slices.Clone(origins.Points)
		for row := range points {
			if origins.IsMissing(row) {
				points[row] = m.origins.Points[0]
			}
		}
		costs, err := geo.NewFormula(points, geo.Plane, m.Options.Rounding, loop)
		if err != nil {
			return nil, err
		}
		return matrix.OfCosts(costs, origins.Missing, scale), nil
	}
	options := matrix.Options{Metric: m.Options.Metric, Scale: scale, Loop: loop}
	if m.targets != nil {
		options.Targets = &matrix.Places{Points: m.Targets.Points, Missing: m.Targets.Missing}
	}
	return matrix.New(matrix.Places{Points: origins.Points, Missing: origins.Missing}, options), nil
}
