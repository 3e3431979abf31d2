package solve

import (
	"cmp"
	"slices"

	"github.com/paulmach/orb"

	"geotour/backend"
	"geotour/vrp"
	"geotour/vrp/internal/calendar"
	"geotour/vrp/result"
)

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
		r.Unserved = append(r.Unserved, result.Unserved{Row: row, Reason: cause})
	}
	slices.SortFunc(r.Unserved, func(a, b result.Unserved) int { return cmp.Compare(a.Row, b.Row) })
	if r.Snaps = s.ways.snaps(); s.ways.network != nil {
		r.Fields = cmp.Or(s.in.Refuel, s.in)
		s.addLandings(r.Routes, run)
	}
	if s.ways.router != nil || s.ways.space != nil {
		r.Way = s.ways.between
	}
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

func (w *ways) nodesOf(rows []int) []int {
	for k, row := range rows {
		rows[k], _ = w.origins.place(row)
	}
	return rows
}

func (s *statement) addLandings(routes []Route, run *backend.Run) {
	run.Stage("landings", run.Host())
	w := s.ways
	for k := range routes {
		route, nodes := &routes[k], w.nodesOf(routes[k].Walk())
		route.Hops = make([]result.Hop, len(nodes))
		run.For(len(nodes)-1, 1, func(_, at, _ int) {
			from, hop := nodes[at], &route.Hops[at+1]
			landings, _ := w.network.Landings(from, nodes[at+1])
			for _, node := range landings {
				_, row := w.owner(node)
				leg := float64(w.direct.Cost(from, node)) / w.perUnit()
				hop.Landings = append(hop.Landings, result.Landing{Row: row, Leg: leg, Minutes: calendar.InMinutes(w.haltAt(node))})
				from = node
			}
			hop.LastLeg = float64(w.direct.Cost(from, nodes[at+1])) / w.perUnit()
		})
		for _, hop := range route.Hops {
			route.Landings += len(hop.Landings)
		}
	}
}

func (w *ways) between(from, to Visit) []orb.Point {
	nodeOf := func(v Visit) int {
		if fields := w.origins.fields; v.IsLanding && fields != nil {
			place, _ := fields.place(v.Row)
			return w.places + place
		}
		place, _ := w.origins.place(v.Row)
		return place
	}
	return w.leg(nodeOf(from), nodeOf(to))
}
