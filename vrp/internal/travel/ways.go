package travel

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/paulmach/orb"

	"geotour/backend"
	"geotour/geo"
	"geotour/geo/airspace"
	"geotour/geo/refuel"
	"geotour/geo/roads"
	"geotour/internal/fault"
	"geotour/vrp/input"
	"geotour/vrp/internal/say"
	"geotour/vrp/internal/site"
	"geotour/vrp/result"
)

// ways knows how the legs between nodes run. The nodes are the places, then any targets of a matrix, then any
// refuelling fields.
type ways struct {
	*Means
	targets *site.Places // may be nil
	places  int          // the nodes before the fields
	points  []orb.Point

	space   *airspace.Space
	direct  geo.Costs       // of single legs, for the network
	network *refuel.Network // the first of the networks
	// By kind of vehicle: its legs within the range. A matrix has one kind.
	kinds    []Kind
	networks []*refuel.Network
	// routers has one for each kind of vehicle, and router is the one at hand.
	routers []*roads.Router
	router  *roads.Router
}

// newWays lays the roads or fences the areas. The longer part of the work is left to linkFields.
func (m *Means) newWays(
	run *backend.Run, targets *site.Places, onRoad []roads.Vehicle, goesOn []bool, warnings *say.Warnings,
) (*ways, error) {
	w := &ways{Means: m, targets: targets, places: m.origins.Len(), points: slices.Clip(m.origins.Points)}
	if targets != nil {
		w.places += targets.Len()
		w.points = append(w.points, targets.Points...)
	}
	if m.Fields != nil {
		w.points = append(w.points, m.Fields.Points...)
	}
	switch in := m.origins.In; {
	case in.Roads != nil:
		return w, w.layRoads(run, onRoad, goesOn, warnings)
	case in.Avoid != nil:
		return w, w.fenceAreas(run, in.Avoid, warnings)
	}
	return w, nil
}

func orZero(value *float64) float64 { return *cmp.Or(value, new(0.0)) }

func (w *ways) fenceAreas(run *backend.Run, areas *input.Areas, warnings *say.Warnings) (err error) {
	clearance := orZero(w.options.Clearance) * w.origins.CostsPerUnit()
	options := airspace.Options{Metric: w.origins.Metric, Clearance: clearance}
	w.space, err = airspace.New(run, areas.Shapes, w.points, options)
	if bad, isBad := errors.AsType[*airspace.AreaError](err); isBad {
		return fault.Input("option avoid: area %s: %w", w.areaName(bad.Area), bad.Cause)
	}
	if err != nil {
		return fmt.Errorf("option avoid: %w", err)
	}
	if n := w.space.Repaired(); n > 0 {
		warnings.Add("areas to avoid that were invalid and have been repaired: %d", n)
	}
	return nil
}

func (w *ways) areaName(area int) string {
	if names := w.origins.In.Avoid.Names; area >= 0 && area < len(names) && names[area] != "" {
		return strconv.Quote(names[area])
	}
	return fmt.Sprint("number ", area+1)
}

// linkFields finds the legs within the range, if there is one.
func (w *ways) linkFields(run *backend.Run) (err error) {
	if w.options.LegRange == 0 {
		return nil
	}
	if err = w.measureLegs(run); err == nil {
		w.network, err = w.link(run, nil, w.options.LegRange)
		w.kinds, w.networks = []Kind{{}}, []*refuel.Network{w.network}
	}
	return err
}

// measureLegs fills in the direct costs.
func (w *ways) measureLegs(run *backend.Run) (err error) {
	switch {
	case w.space != nil:
		w.direct, err = w.space.Table(run)
	case w.origins.Table != nil:
		w.direct = w.origins.Table
	default:
		run.Stage("prepare", run.Host())
		w.direct, err = geo.NewFormula(w.points, w.origins.Metric, w.origins.Rounding, run.Loop)
	}
	return err
}

// link returns the network that lands at some of the fields, which without others are the places.
func (w *ways) link(run *backend.Run, mayLand []bool, legRange float64) (*refuel.Network, error) {
	lands, first := make([]bool, w.direct.Len()), 0
	if w.Fields != nil {
		first = w.places
	}
	for field := range lands[first:] {
		lands[first+field] = allows(mayLand, field)
	}
	steps := site.LimitInSteps[geo.Cost](legRange * w.perUnit())
	if steps == 0 {
		return nil, fault.Input("option leg-range: %g is finer than the costs, which count in steps of %g",
			w.options.LegRange, 1/w.perUnit())
	}
	return refuel.New(run, w.direct, w.places, lands, steps)
}

// flights fills out, row by row, with the costs between some places, where there are no roads.
func (w *ways) flights(run *backend.Run, from, to []int32, out []geo.Cost) error {
	if w.network != nil {
		return w.network.Rows(run, from, to, out)
	}
	return w.space.Rows(run, from, to, out)
}

// perUnit returns the steps of a single leg in the unit of the results.
func (w *ways) perUnit() float64 {
	switch {
	case w.router != nil:
		return w.router.Scale() * w.origins.CostsPerUnit()
	case w.direct != nil:
		return w.origins.StepsPerUnit(w.direct)
	}
	return w.space.Scale() * w.origins.CostsPerUnit()
}

// owner returns the places that a node comes from, and its row there.
func (w *ways) owner(node int) (*site.Places, int) {
	owner := w.origins
	switch {
	case node >= w.places:
		owner, node = w.Fields, node-w.places
	case node >= w.origins.Len():
		owner, node = w.targets, node-w.origins.Len()
	}
	return owner, owner.Row(site.Place(node))
}

func (w *ways) id(node int) string {
	owner, row := w.owner(node)
	return owner.In.ID(row)
}

func (w *ways) describe(node int) string {
	owner, row := w.owner(node)
	if owner == w.targets {
		return owner.In.Describe(row) + " of the targets"
	}
	return owner.In.Describe(row)
}

// snaps returns one for each place, or nil without roads.
func (w *ways) snaps() (all []result.Snap) {
	if w.router == nil {
		return nil
	}
	for node := range w.router.Snaps() {
		all = append(all, w.snap(node))
	}
	return all
}

func (w *ways) snap(node int) result.Snap {
	owner, row := w.owner(node)
	snap := w.router.Snaps()[node]
	return result.Snap{
		Row: row, ID: owner.In.ID(row), IsTarget: owner == w.targets,
		Distance: snap.Distance / w.origins.CostsPerUnit(), Point: snap.Point, OnRoad: snap.OnRoad,
	}
}

// wayBetween is a result's Way.
func (w *ways) wayBetween(from, to result.Visit) []orb.Point {
	if w.router == nil {
		return w.space.Path(w.nodeOf(from), w.nodeOf(to))
	}
	points, _, _ := w.routers[from.Network].Path(w.nodeOf(from), w.nodeOf(to))
	return points
}

func (w *ways) nodeOf(v result.Visit) int {
	owner, first := w.origins, 0
	if v.IsAtField() && w.Fields != nil {
		owner, first = w.Fields, w.places
	}
	place, _ := owner.PlaceOf(v.Row)
	return first + int(place)
}
