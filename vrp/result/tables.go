package result

import (
	"iter"
	"slices"
	"strings"

	"github.com/paulmach/orb"

	"geotour/vrp/input"
)

// RouteTable has a row for each route.
func (r *Result) RouteTable(o Output) *Table {
	columns := layOut(r.routeLayout(o), routeColumns, FurtherOfRoutes)
	return r.table(o, columns, len(r.Routes), func(yield func(*Entry) bool) {
		for k := range r.Routes {
			if !yield(&Entry{Result: r, Route: &r.Routes[k]}) {
				return
			}
		}
	})
}

// VisitTable has a row for each visit, landing and pause, route by route. In some outputs the other places follow.
func (r *Result) VisitTable(o Output) *Table { return r.visitTable(o, true) }

// StopTable is VisitTable without the landings and pauses.
func (r *Result) StopTable(o Output) *Table { return r.visitTable(o, false) }

func (r *Result) visitTable(o Output, hasLandings bool) *Table {
	walk, length := r.Visits, 0
	for _, route := range r.Routes {
		ends := int(oneIf(route.Depot != input.NoRow) + oneIf(route.End != input.NoRow))
		length += max(len(route.Stops)+ends, len(route.Listed))
		if hasLandings {
			walk = r.Path
			length += route.Landings + len(route.Pauses) + route.pausesOnLandings()
		}
	}
	published, further := visitColumns, FurtherOfVisits
	var others []iter.Seq[*Entry]
	if off, goesOn := offRoutes[o]; goesOn {
		var depots []int
		if off.unusedDepots != "" {
			depots = r.unusedDepots()
		}
		others = append(others, r.depots(depots), r.unserved)
		length += len(depots) + len(r.Unserved)
		published = onRoutesOr(published, off.unusedDepots, off.unserved)
		further = onRoutesOr(further, "", "broken")
	}
	return r.table(o, layOut(r.visitLayout(o), published, further), length, func(yield func(*Entry) bool) {
		goesOn := true
		pass := func(e *Entry) bool {
			goesOn = yield(e)
			return goesOn
		}
		for k := 0; k < len(r.Routes) && goesOn; k++ {
			r.entriesOf(&r.Routes[k], walk)(pass)
		}
		for k := 0; k < len(others) && goesOn; k++ {
			others[k](pass)
		}
	})
}

// onRoutesOr leaves columns blank off the routes, but for those that are named for such depots and stops.
func onRoutesOr(columns []Column, ofDepots, ofStops string) []Column {
	columns = slices.Clone(columns)
	for k, c := range columns {
		hasDepots := slices.Contains(strings.Fields(ofDepots), c.Name)
		hasStops := slices.Contains(strings.Fields(ofStops), c.Name)
		columns[k] = c.blankUnless(func(e *Entry) bool {
			return e.Route != nil || e.IsDepot && hasDepots || !e.IsDepot && hasStops
		})
	}
	return columns
}

// UnservedTable has a row for each stop that no route visits.
func (r *Result) UnservedTable(o Output) *Table {
	return r.table(o, layOut(r.unservedLayout(o), visitColumns, nil), len(r.Unserved), r.unserved)
}

// DepotTable has a row for each place that is no stop.
func (r *Result) DepotTable(o Output) *Table {
	return r.table(o, layOut(depotLayout, visitColumns, nil), len(r.Depots), r.depots(r.Depots))
}

func (r *Result) entriesOf(route *Route, walk func(Route) iter.Seq[Visit]) iter.Seq[*Entry] {
	return func(yield func(*Entry) bool) {
		e := &Entry{Result: r, Route: route}
		for e.Visit = range walk(*route) {
			if !yield(e) {
				return
			}
		}
	}
}

func (r *Result) unserved(yield func(*Entry) bool) {
	for _, left := range r.Unserved {
		v := Visit{Row: left.Row, Shipment: left.Shipment}
		if !yield(&Entry{Result: r, Visit: v, Reason: left.Reason, broken: left.Broken}) {
			return
		}
	}
}

func (r *Result) depots(rows []int) iter.Seq[*Entry] {
	return func(yield func(*Entry) bool) {
		for _, row := range rows {
			if !yield(&Entry{Result: r, Visit: Visit{Row: row, Role: Depot, IsDepot: true}}) {
				return
			}
		}
	}
}

// unusedDepots returns those at which no route starts, ends or lands.
func (r *Result) unusedDepots() []int {
	used := map[int]bool{}
	for _, route := range r.Routes {
		used[route.Depot], used[route.End] = true, true
		for _, hop := range route.Hops {
			for _, landing := range hop.Landings {
				used[landing.Row] = used[landing.Row] || r.Fields == r.Input
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(r.Depots), func(row int) bool { return used[row] })
}

// ID returns that of the entry's place, or of a shipment that is unserved.
func (e *Entry) ID() string {
	switch {
	case e.OnRoad != nil:
		return ""
	case e.Route == nil && e.Shipment != "":
		return e.Shipment
	}
	return e.Result.Source(e.Visit).ID(e.Row)
}

// IsOfInput reports whether the place is a row of the input, and no refuelling field from another table.
func (e *Entry) IsOfInput() bool {
	return e.OnRoad == nil && e.Result.Source(e.Visit) == e.Result.Input
}

// IsReturn reports whether a visit is the end of a round trip, where a map has a point already.
func (e *Entry) IsReturn() bool { return e.Order > 0 && e.IsDepot && e.Route.End == e.Route.Depot }

// Broken returns the rules that a given plan breaks at a stop.
func (e *Entry) Broken() string {
	switch {
	case e.Route == nil:
		return e.broken
	case e.Role.IsBetween():
		return ""
	}
	return strings.Join(e.Route.BrokenAt[e.Order], "; ")
}

func (e *Entry) isLocked() bool {
	return (e.IsServed() || e.Route == nil) && e.Result.locked[lockedStop{row: e.Row, shipment: e.Shipment}]
}

// Point returns the position of the place, if it has one.
func (e *Entry) Point() (p orb.Point, known bool) {
	if e.OnRoad != nil {
		return e.Result.pointOnRoad(*e.OnRoad, e.Network)
	}
	source := e.Result.Source(e.Visit)
	if source.Points == nil || source.IsMissing(e.Row) {
		return p, false
	}
	return source.Points[e.Row], true
}

func (e *Entry) along(axis int) float64 {
	p, known := e.Point()
	return given(p[axis], known)
}

func (e *Entry) rowIf(applies bool) float64 {
	if !applies {
		return input.NoRow
	}
	return float64(e.Row)
}

func (r *Route) pausesOnLandings() (count int) {
	for _, hop := range r.Hops {
		for _, landing := range hop.Landings {
			count += max(len(landing.Visits)-1, 0)
		}
	}
	return count
}
