package solve

import (
	"errors"
	"fmt"
	"slices"

	"github.com/paulmach/orb"

	"geotour/backend"
	"geotour/geo"
	"geotour/geo/airspace"
	"geotour/geo/refuel"
	"geotour/geo/roads"
	"geotour/internal/fault"
	"geotour/vrp/result"
)

// ways knows how the legs between nodes run. The nodes are a task's places, then any targets of a matrix, then
// any refuelling fields.
type ways struct {
	origins, targets *task // targets may be nil
	places           int   // the nodes before the fields
	points           []orb.Point
	warnings         []string

	space   *airspace.Space
	direct  geo.Costs // of single legs, for the network
	network *refuel.Network
	router  *roads.Router
}

// newWays prepares the ways. Check, if not nil, may refuse them before the longer part of the work.
func (t *task) newWays(run *backend.Run, targets *task, check func(*ways) error) (w *ways, err error) {
	w = &ways{origins: t, targets: targets, places: t.places(), points: slices.Clip(t.points)}
	if targets != nil {
		w.places, w.points = w.places+targets.places(), append(w.points, targets.points...)
	}
	if t.fields != nil {
		w.points = append(w.points, t.fields.points...)
	}
	switch {
	case t.in.Roads != nil:
		err = w.layRoads(run)
	case t.in.Avoid != nil:
		err = w.fenceAreas(run)
	}
	if err == nil && check != nil {
		err = check(w)
	}
	if err == nil && t.LegRange > 0 {
		err = w.linkFields(run)
	}
	return w, err
}

func orZero(value *float64) float64 {
	if value == nil {
		return 0
	}
	return *value
}

func (w *ways) layRoads(run *backend.Run) (err error) {
	t := w.origins
	w.router, err = roads.New(run, t.in.Roads.Lines, roads.Stops{Points: w.points, Targets: w.places - t.places()}, roads.Options{
		Metric:    t.Metric,
		Fastest:   t.Strategy == Fastest,
		SnapLimit: t.SnapLimit * t.costsPerUnit(),
		Tolerance: orZero(t.Tolerance) / t.metresPerCost(),
		Unit:      t.Unit,
		PlaneUnit: t.metresPerCost(),
	})
	if err != nil {
		return err
	}
	passedScrap := func(snap roads.Snap) bool { return snap.PassedScrap }
	if first := slices.IndexFunc(w.router.Snaps(), passedScrap); first >= 0 {
		w.warnings = append(w.warnings, fmt.Sprintf("places whose nearest road is a short island or a one-way dead end snap to one a little further: %d, the first in %s",
			countFunc(w.router.Snaps(), passedScrap), w.describe(first)))
	}
	return nil
}

func countFunc[T any](items []T, holds func(T) bool) (n int) {
	for _, item := range items {
		if holds(item) {
			n++
		}
	}
	return n
}

func (w *ways) fenceAreas(run *backend.Run) (err error) {
	t := w.origins
	w.space, err = airspace.New(run, t.in.Avoid.Shapes, w.points, airspace.Options{Metric: t.Metric, Clearance: orZero(t.Clearance) * t.costsPerUnit()})
	if bad, isBad := errors.AsType[*airspace.AreaError](err); isBad {
		return fault.Input("option avoid: area %s: %w", areaName(t.in.Avoid, bad.Area), bad.Cause)
	}
	if err != nil {
		return fmt.Errorf("option avoid: %w", err)
	}
	if n := w.space.Repaired(); n > 0 {
		w.warnings = append(w.warnings, fmt.Sprintf("areas to avoid that were invalid and have been repaired: %d", n))
	}
	return nil
}

func (w *ways) linkFields(run *backend.Run) (err error) {
	t := w.origins
	switch {
	case w.space != nil:
		w.direct, err = w.space.Table(run)
	case t.table != nil:
		w.direct = t.table
	default:
		run.Stage("prepare", run.Host())
		w.direct, err = geo.NewFormula(w.points, t.Metric, t.Rounding, run.Loop)
	}
	if err != nil {
		return err
	}
	var lands []bool
	if t.fields != nil {
		lands = append(make([]bool, w.places), slices.Repeat([]bool{true}, t.fields.places())...)
	}
	steps := limitInSteps[geo.Cost](t.LegRange * t.stepsPerUnit(w.direct))
	if steps == 0 {
		return fault.Input("option leg-range: %g is finer than the costs, which count in steps of %g", t.LegRange, 1/t.stepsPerUnit(w.direct))
	}
	w.network, err = refuel.New(run, w.direct, w.places, lands, steps)
	return err
}

// tables returns the lengths between all places, and by road the times.
func (w *ways) tables(run *backend.Run) (lengths, times *geo.Table, err error) {
	switch {
	case w.router != nil:
		return w.router.Tables(run)
	case w.network != nil:
		lengths, err = w.network.Table(run)
	default:
		lengths, err = w.space.Table(run)
	}
	return lengths, nil, err
}

// flights fills out, row by row, with the costs between some places, where there are no roads.
func (w *ways) flights(run *backend.Run, from, to []int32, out []geo.Cost) error {
	if w.network != nil {
		return w.network.Rows(run, from, to, out)
	}
	return w.space.Rows(run, from, to, out)
}

// perUnit returns the steps of a single leg in the task's unit.
func (w *ways) perUnit() float64 {
	switch metres := w.origins.costsPerUnit(); {
	case w.router != nil:
		return w.router.Scale() * metres
	case w.network != nil:
		return w.direct.Scale() * metres
	default:
		return w.space.Scale() * metres
	}
}

// leg returns the points of a leg without landings, both ends included.
func (w *ways) leg(from, to int) (points []orb.Point) {
	switch {
	case w.router != nil:
		points, _, _ = w.router.Path(from, to)
		return points
	case w.space != nil:
		return w.space.Path(from, to)
	}
	return []orb.Point{w.points[from], w.points[to]}
}

// owner returns the table that a node comes from, and its row there.
func (w *ways) owner(node int) (*Input, int) {
	t := w.origins
	switch {
	case node >= w.places:
		return t.in.Refuel, t.fields.row(node - w.places)
	case node >= t.places():
		return w.targets.in, w.targets.row(node - t.places())
	}
	return t.in, t.row(node)
}

func (w *ways) id(node int) string {
	in, row := w.owner(node)
	return in.ID(row)
}

func (w *ways) describe(node int) string {
	in, row := w.owner(node)
	if node >= w.origins.places() && node < w.places {
		return in.Describe(row) + " of the targets"
	}
	return in.Describe(row)
}

// snaps returns one for each place, or nil without roads.
func (w *ways) snaps() (all []result.Snap) {
	if w.router == nil {
		return nil
	}
	for node, snap := range w.router.Snaps() {
		in, row := w.owner(node)
		all = append(all, result.Snap{Row: row, ID: in.ID(row), IsTarget: node >= w.origins.places(), Distance: snap.Distance / w.origins.costsPerUnit(), Point: snap.Point, OnRoad: snap.OnRoad})
	}
	return all
}
