package solve

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/dustin/go-humanize"

	"geotour/backend"
	"geotour/geo"
	"geotour/geo/roads"
	"geotour/internal/fault"
	"geotour/internal/memory"
	"geotour/vrp"
	"geotour/vrp/input"
)

func areaName(a *input.Areas, area int) string {
	if area < 0 || area >= len(a.Names) || a.Names[area] == "" {
		return fmt.Sprint("number ", area+1)
	}
	return fmt.Sprintf("%q", a.Names[area])
}

// perMinute is the steps of a travel time by road in a minute.
const perMinute = 60 * roads.TimeScale

// travels reports whether the legs are other than those of the metric or of the user's table.
func (t *task) travels() bool { return t.in.Avoid != nil || t.in.Roads != nil || t.LegRange > 0 }

// isByTime reports whether a plan's cost is its travel time. Prices are for lengths, also of the fastest ways.
func (t *task) isByTime() bool {
	return (t.Strategy == Fastest || t.in.Legend.ByTime && t.in.Legend.Times != nil) && !t.priced
}

// mayLackLegs reports whether two stops that a depot reaches may have no leg between them.
func (t *task) mayLackLegs() bool { return t.in.Table != nil || t.in.Refuel != nil }

// travelNames returns the options that shape the legs.
func (t *task) travelNames() []string {
	names := []string{}
	if t.in.Avoid != nil {
		names = append(names, "avoid")
	}
	if t.LegRange > 0 {
		names = append(names, "leg-range")
	}
	if t.in.Roads != nil {
		names = append(names, "roads")
	}
	return names
}

// checkTravel refuses ways to travel that do not go together, and options that lack theirs.
func (t *task) checkTravel() error {
	in, shaped := t.in, "avoid"
	if in.Roads != nil {
		shaped = "roads"
	}
	hasShapes := in.Avoid != nil || in.Roads != nil
	switch {
	case t.Avoid != "" && in.Avoid == nil, t.Refuel != "" && in.Refuel == nil, t.Roads != "" && in.Roads == nil:
		return fault.Input("the files of the options avoid, refuel and roads have not been read into the input")
	case in.Roads != nil && in.Avoid != nil:
		return fault.Input("the options roads and avoid do not go together; take the roads in the areas out of the network")
	case in.Roads != nil && (t.LegRange > 0 || in.Refuel != nil):
		return fault.Input("the option roads does not go with leg-range and refuel, which are for flights; max-length limits a route")
	case hasShapes && in.Table != nil:
		return fault.Input("option %s: a cost table gives the legs already; give one of the two", shaped)
	case hasShapes && cmp.Or(t.Rounding, geo.RoundNone) != geo.RoundNone:
		return fault.Input("option %s does not go with the rounding %s; give the option rounding as none", shaped, t.Rounding)
	case in.Refuel != nil && t.LegRange == 0:
		return fault.Input("option refuel needs the option leg-range")
	case in.Refuel != nil && in.Table != nil:
		return fault.Input("option refuel: the cost table has no costs for the fields; without the option, hops land at the stops")
	case in.Refuel == nil && (t.RefuelIDField != "" || t.RefuelWhere != nil):
		return fault.Input("the options refuel-id-field and refuel-where need the option refuel, which may name the stops' file again")
	case t.Clearance != nil && in.Avoid == nil:
		return fault.Input("option clearance needs areas, given by the option avoid")
	case in.Roads != nil:
		t.warnings = append(t.warnings, in.Roads.Warnings()...)
		return nil
	}
	for _, option := range t.GivenForRoads() {
		if option.Name != "" {
			return fault.Input("option %s needs the option roads", option.Name)
		}
	}
	return t.readFields()
}

// readFields checks the refuelling fields.
func (t *task) readFields() (err error) {
	if t.in.Refuel == nil {
		return nil
	}
	layer := &Input{Points: t.in.Refuel.Points, Missing: t.in.Refuel.Missing, IDs: t.in.Refuel.IDs, RowName: t.in.Refuel.RowName}
	if len(layer.Points) == 0 || layer.Missing != nil && !slices.Contains(layer.Missing, false) {
		return fault.Input("option refuel: there are no fields with a position")
	}
	if t.fields, err = newPlaces(layer, Options{Metric: t.Metric}); err != nil {
		return fmt.Errorf("option refuel: %w", err)
	}
	if left := layer.Len() - t.fields.places(); left > 0 {
		t.warn("refuelling fields without a position are left out: %d, the first in %s", left, layer.Describe(slices.Index(layer.Missing, true)))
	}
	return nil
}

// withLegs returns the task with its tables filled in, and without the stops that no vehicle can reach. So the
// solvers see no gap that they could not bridge anyway, and a round trip stays one route.
func (t *task) withLegs(run *backend.Run) (*task, error) {
	if !t.travels() {
		return t, nil
	}
	if err := t.checkRoomForTables(); err != nil {
		return nil, err
	}
	w, err := t.newWays(run, nil, t.checkDepotsOn)
	if err != nil {
		return nil, err
	}
	full := *t
	full.ways, full.warnings = w, slices.Concat(t.warnings, w.warnings)
	if full.table, full.times, err = w.tables(run); err != nil {
		return nil, err
	}
	if err := full.timeHops(run); err != nil {
		return nil, err
	}
	if t.onLegs != nil {
		if err := t.onLegs(&full); err != nil {
			return nil, err
		}
	}
	run.Stage("unreachable stops", run.Host())
	if err := full.findCutOff(run); err != nil {
		return nil, err
	}
	if len(full.cutOff) == 0 {
		return &full, nil
	}
	return full.withoutCutOff()
}

func (t *task) checkRoomForTables() error {
	n := uint64(t.places())
	cells := n * n
	if t.in.Roads != nil {
		cells *= 2
	} else if t.in.Avoid != nil && t.LegRange > 0 {
		nodes := n + uint64(t.in.Refuel.Len())
		cells += nodes * nodes
	}
	return memory.Check(fmt.Sprintf("the table of the legs between %s places", humanize.Comma(int64(n))), 8*cells)
}

// checkDepotsOn refuses a start or an end that no leg can leave.
func (t *task) checkDepotsOn(w *ways) error {
	for _, g := range t.groups {
		for k, place := range []int{g.start, g.end} {
			if place == vrp.Nowhere || w.barred(place) == "" {
				continue
			}
			role := []string{"start", "end"}[k]
			if g.start == g.end {
				role = "depot"
			}
			return fault.Input("the %s, %s, cannot be used: %s; name another %[1]s", role, t.name(place), w.barred(place))
		}
	}
	return nil
}

// withoutCutOff reads the job again for the other places. It reuses the memory of the tables.
func (t *task) withoutCutOff() (*task, error) {
	rest := &task{in: t.in, Options: t.Options, fields: t.fields, ways: t.ways, cutOff: t.cutOff, tableUnit: t.tableUnit, timesUnit: t.timesUnit}
	var kept []int
	for place := range t.places() {
		if t.cutOff[t.row(place)] != "" {
			continue
		}
		if kept, rest.rows = append(kept, place), append(rest.rows, t.row(place)); t.points != nil {
			rest.points = append(rest.points, t.points[place])
		}
	}
	if kept == nil {
		return nil, fault.Input("no stop can be reached; %s: %s", t.in.Describe(t.row(0)), t.cutOff[t.row(0)])
	}
	rest.table, rest.times, rest.halts = shrunk(t.table, kept), shrunk(t.times, kept), shrunk(t.halts, kept)
	err := rest.readRules()
	rest.warnings = t.warnings
	return rest, err
}

// shrunk moves the costs between some rising places to the front of a table, which may be nil.
func shrunk(table *geo.Table, places []int) *geo.Table {
	if table == nil {
		return nil
	}
	cells := table.Cells()[:0]
	for _, from := range places {
		for _, to := range places {
			cells = append(cells, table.Cost(from, to))
		}
	}
	return geo.FilledTable(len(places), cells, table.Scale(), table.Symmetric())
}

// withTravel adds the tables, which are filled on the host, to an effort.
func (t *task) withTravel(e effort) effort {
	if t.travels() {
		const seconds = 0.1 // enough to be worth all cores
		e.shared, e.gpuShared = e.shared+seconds, e.gpuShared+seconds
	}
	return e
}

// prelude gives the stages that fill the tables the first part of a job's progress.
type prelude struct {
	report      func(backend.Progress)
	over        bool
	stage       string
	start, last float64 // the shares of the prelude that were done at the start of the stage, and at the last report
}

// newPrelude also returns what the rest of the job reports to.
func (t *task) newPrelude(report func(backend.Progress)) (*prelude, func(backend.Progress)) {
	if report == nil || !t.travels() {
		return &prelude{over: true}, report
	}
	p := &prelude{report: report}
	return p, p.pass
}

// before returns what takes a run's progress: the prelude, and once that is over the rest of the job.
func (p *prelude) before(rest func(backend.Progress)) func(backend.Progress) {
	return func(progress backend.Progress) {
		if p.over {
			rest(progress)
		} else {
			p.pass(progress)
		}
	}
}

func (p *prelude) pass(progress backend.Progress) {
	const share, ofRest = 0.5, 0.6 // the number of stages is not known, so each takes a part of what is left
	if p.over {
		progress.Fraction = share + (1-share)*progress.Fraction
		p.report(progress)
		return
	}
	if progress.Stage != p.stage {
		p.stage, p.start = progress.Stage, p.last
	}
	p.last = max(p.last, p.start+(1-p.start)*ofRest*progress.Fraction)
	progress.Fraction = share * p.last
	p.report(progress)
}
