package travel

import (
	"slices"
	"strings"
	"time"

	"geotour/backend"
	"geotour/geo"
	"geotour/geo/roads"
	"geotour/vrp/internal/say"
	"geotour/vrp/internal/site"
	"geotour/vrp/option"
	"geotour/vrp/result"
)

func (m *Means) roadOptions(vehicle roads.Vehicle) roads.Options {
	p := m.origins
	return roads.Options{
		Vehicle:   vehicle,
		Metric:    p.Metric,
		Fastest:   m.options.Strategy == option.Fastest,
		SnapLimit: m.options.SnapLimit * p.CostsPerUnit(),
		Tolerance: orZero(m.options.Tolerance) / p.MetresPerCost,
		Unit:      p.Unit,
		PlaneUnit: p.MetresPerCost,
	}
}

// ReadsRoads reports whether the roads come from a file, which the first run may have to read or store for the others.
func (m *Means) ReadsRoads() bool {
	return m.origins.In.Roads != nil && m.origins.In.Roads.Source != nil
}

// ReadRoads does that part of a first run.
func (m *Means) ReadRoads(run *backend.Run, fleet Fleet) error {
	for _, vehicle := range fleet.OnRoad {
		if _, err := m.origins.In.Roads.Prepare(run, m.roadOptions(vehicle), 1); err != nil {
			return err
		}
	}
	return nil
}

// layRoads adds a router for each vehicle. A warning that does not hold for all of them says for which.
func (w *ways) layRoads(run *backend.Run, vehicles []roads.Vehicle, goesOn []bool, warnings *say.Warnings) error {
	stops := roads.Stops{Points: w.points, GoesOn: goesOn, Targets: w.places - w.origins.Len()}
	var distinct []string
	concerned := map[string][]string{}
	for _, vehicle := range vehicles {
		router, err := w.origins.In.Roads.Route(run, stops, w.roadOptions(vehicle))
		if err != nil {
			return err
		}
		w.routers = append(w.routers, router)
		for _, warning := range w.warningsOf(router) {
			if concerned[warning] == nil {
				distinct = append(distinct, warning)
			}
			concerned[warning] = append(concerned[warning], vehicle.String())
		}
	}
	w.router = w.routers[0]
	for _, warning := range distinct {
		if some := concerned[warning]; len(some) < len(vehicles) {
			warning = "by " + strings.Join(some, " or ") + ", " + warning
		}
		*warnings = append(*warnings, warning)
	}
	return nil
}

func (w *ways) warningsOf(router *roads.Router) say.Warnings {
	warnings := say.Warnings(slices.Clone(router.Warnings()))
	passedScrap := func(snap roads.Snap) bool { return snap.PassedScrap }
	if first := slices.IndexFunc(router.Snaps(), passedScrap); first >= 0 {
		warnings.Add("places whose nearest road is a short island or a one-way dead end snap to one a little further: "+
			"%d, the first in %s", say.Count(router.Snaps(), passedScrap), w.describe(first))
	}
	return warnings
}

// by returns the ways of one kind of vehicle.
func (w *ways) by(kind int) *ways {
	if w.router == nil {
		return w
	}
	its := *w
	its.router = w.routers[kind]
	return &its
}

// byWhom names a kind of vehicle within a message, if the kinds differ on the roads.
func (l *Legs) byWhom(kind int) string {
	if len(l.fleet.OnRoad) < 2 {
		return ""
	}
	return " by " + l.fleet.OnRoad[kind].String()
}

// fillRoads gives the places the tables of each kind of vehicle, unless all are equal, and the least of each leg.
func (l *Legs) fillRoads(run *backend.Run) error {
	var all, distinct []*site.Tables
	for _, router := range l.ways.routers {
		lengths, times, err := router.Tables(run)
		if err != nil {
			return err
		}
		at := slices.IndexFunc(distinct, func(other *site.Tables) bool {
			return slices.Equal(other.Table.Cells(), lengths.Cells()) &&
				slices.Equal(other.Times.Cells(), times.Cells())
		})
		if at < 0 {
			at, distinct = len(distinct), append(distinct, &site.Tables{Table: lengths, Times: times})
		}
		all = append(all, distinct[at])
	}
	p := l.Places
	if p.Table, p.Times = all[0].Table, all[0].Times; len(distinct) == 1 {
		return nil
	}
	if err := run.ClaimMemory("the roads of all vehicles", all[0].Bytes()); err != nil {
		return err
	}
	p.OfKinds = all
	p.Table = leastOf(distinct, func(t *site.Tables) *geo.Table { return t.Table })
	p.Times = leastOf(distinct, func(t *site.Tables) *geo.Table { return t.Times })
	return nil
}

func leastOf(kinds []*site.Tables, tableOf func(*site.Tables) *geo.Table) *geo.Table {
	first := tableOf(kinds[0])
	cells, symmetric := slices.Clone(first.Cells()), true
	for _, kind := range kinds {
		symmetric = symmetric && tableOf(kind).Symmetric()
		for at, cost := range tableOf(kind).Cells() {
			cells[at] = min(cells[at], cost)
		}
	}
	return geo.FilledTable(first.Len(), cells, first.Scale(), symmetric)
}

// tableOf returns the lengths by which a kind of vehicle reaches the places.
func tableOf(p *site.Places, kind int) *geo.Table {
	if p.In.Roads == nil || p.OfKinds == nil {
		return p.Table
	}
	return p.OfKinds[kind].Table
}

// Reading returns how long the legs have waited for files.
func (l *Legs) Reading() (sum time.Duration) {
	if l.ways != nil {
		for _, router := range l.ways.routers {
			sum += router.Reading
		}
	}
	return sum
}

// snapsOf returns where each place meets the roads of the last vehicle that calls there, or else of the first that has
// a road near it.
func (w *ways) snapsOf(routes []result.Route) []result.Snap {
	all := w.snaps()
	for kind := 1; kind < len(w.routers); kind++ {
		its := w.by(kind).snaps()
		for node := range all {
			if !all[node].OnRoad && its[node].OnRoad {
				all[node] = its[node]
			}
		}
	}
	for k := 0; k < len(routes) && len(w.routers) > 1; k++ {
		for _, row := range routes[k].Walk() {
			node := w.nodeOf(result.Visit{Row: row})
			all[node] = w.by(routes[k].Network).snap(node)
		}
	}
	return all
}
