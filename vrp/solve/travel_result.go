package solve

import (
	"cmp"
	"iter"
	"slices"

	"github.com/paulmach/orb"

	"geotour/backend"
	"geotour/vrp"
	"geotour/vrp/internal/calendar"
)

// MinutesUnit is the unit of a cost or of a matrix that is travel time.
const MinutesUnit = "min"

// costUnit returns "" for money.
func (t *task) costUnit() string {
	switch {
	case t.priced:
		return ""
	case t.isByTime():
		return string(t.timeCostUnit())
	}
	return string(t.Unit)
}

// addTravel adds what the ways know of a plan, and lets go of the tables.
func (s *statement) addTravel(r *Result, run *backend.Run) {
	if s.times != nil {
		r.TravelTime = new(0.0)
		for _, route := range r.Routes {
			*r.TravelTime += route.TravelTime
		}
	}
	if r.CostUnit, r.Travel = s.costUnit(), s.travelNames(); s.ways == nil {
		return
	}
	for row, cause := range s.cutOff {
		r.Unserved = append(r.Unserved, Unserved{row, cause})
	}
	slices.SortFunc(r.Unserved, func(a, b Unserved) int { return cmp.Compare(a.Row, b.Row) })
	if r.Snaps = s.ways.snaps(); s.ways.network != nil {
		r.Fields = cmp.Or(s.in.Refuel, s.in)
		s.addLandings(r.Routes, run)
	}
	light := *s.task
	light.table, light.times, light.halts, light.columns, r.task = nil, nil, nil, nil, &light
}

func (s *statement) travelTime(g *group, trip *vrp.RouteEval, stops []int32) float64 {
	moving := trip.Return - trip.Leave
	for k, stop := range stops {
		moving -= trip.Begin[k] - trip.Arrive[k] + s.rules.Fleet.ServiceOf(int(stop))
	}
	if s.halts != nil {
		walk := slices.Concat([]int32{int32(g.start)}, stops, []int32{int32(g.end)})
		for k, to := range walk[1:] {
			if walk[k] != vrp.Nowhere && to != vrp.Nowhere {
				moving -= vrp.Time(s.halts.Cost(int(walk[k]), int(to)))
			}
		}
	}
	return calendar.InMinutes(moving)
}

func (s *statement) addLandings(routes []Route, run *backend.Run) {
	run.Stage("landings", run.Host())
	for k := range routes {
		route, nodes := &routes[k], s.ways.nodesOf(routes[k].Walk())
		route.landings = make([][]int, len(nodes))
		run.For(len(nodes)-1, 1, func(_, at, _ int) { route.landings[at+1], _ = s.ways.network.Landings(nodes[at], nodes[at+1]) })
		for _, landings := range route.landings {
			route.Landings += len(landings)
		}
	}
}

func (w *ways) nodesOf(rows []int) []int {
	for k, row := range rows {
		rows[k], _ = w.origins.place(row)
	}
	return rows
}

// path returns the points of a route as it is travelled.
func (w *ways) path(route Route) (path []orb.Point) {
	var nodes []int
	for k, node := range w.nodesOf(route.Walk()) {
		if route.landings != nil {
			nodes = append(nodes, route.landings[k]...)
		}
		nodes = append(nodes, node)
	}
	if len(nodes) == 1 {
		return w.leg(nodes[0], nodes[0])
	}
	for k, to := range nodes[1:] {
		path = append(path[:max(len(path)-1, 0)], w.leg(nodes[k], to)...)
	}
	return path
}

// Path is Visits with the landings to refuel between them. A visit's Leg is then the way from the last landing.
func (r *Result) Path(route Route) iter.Seq[Visit] {
	if route.Landings == 0 {
		return r.Visits(route)
	}
	w := r.task.ways
	return func(yield func(Visit) bool) {
		nodes, at := w.nodesOf(route.Walk()), 0
		var last Visit
		for v := range r.Visits(route) {
			if landings := route.landings[at]; len(landings) > 0 {
				from, flown, stop := nodes[at-1], 0.0, last
				inAir, onGround := v.Arrival-stop.Departure, 0.0
				for _, node := range landings {
					inAir -= calendar.InMinutes(w.haltAt(node))
				}
				for _, node := range landings {
					leg := float64(w.direct.Cost(from, node)) / w.perUnit()
					from, flown = node, flown+leg
					_, row := w.owner(node)
					when := stop.Departure + onGround + inAir*flown/max(v.Leg, flown, 1e-300)
					halt := calendar.InMinutes(w.haltAt(node))
					onGround += halt
					if !yield(Visit{
						Row: row, Order: stop.Order, IsLanding: true, Leg: leg, Distance: stop.Distance + flown,
						Arrival: when, Departure: when + halt, Loads: stop.Loads, Load: stop.Load,
					}) {
						return
					}
				}
				v.Leg = float64(w.direct.Cost(from, nodes[at])) / w.perUnit()
			}
			if !yield(v) {
				return
			}
			at, last = at+1, v
			last.Loads = slices.Clone(v.Loads)
		}
	}
}

// Source returns the table that has a visit's row.
func (r *Result) Source(v Visit) *Input {
	if v.IsLanding {
		return r.Fields
	}
	return r.Input
}

// SnapOf returns how far a row lies from the roads, if there are any and it has a position.
func (r *Result) SnapOf(row int) (distance float64, known bool) {
	at, known := slices.BinarySearchFunc(r.Snaps, row, func(s Snap, row int) int { return cmp.Compare(s.Row, row) })
	if !known {
		return 0, false
	}
	return r.Snaps[at].Distance, true
}

// pathJSON is a route landing by landing. Legs lie between its ids, and Landings are the positions of those that
// only serve to refuel.
type pathJSON struct {
	Path     []string  `json:"path"`
	Legs     []float64 `json:"legs"`
	Landings []int     `json:"landings"`
}

func (r *Result) pathJSON(route Route) *pathJSON {
	if r.Fields == nil {
		return nil
	}
	out := &pathJSON{Legs: []float64{}, Landings: []int{}}
	for v := range r.Path(route) {
		if v.IsLanding {
			out.Landings = append(out.Landings, len(out.Path))
		}
		if out.Path != nil {
			out.Legs = append(out.Legs, v.Leg)
		}
		out.Path = append(out.Path, r.Source(v).ID(v.Row))
	}
	return out
}
