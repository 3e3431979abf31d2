package solve

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/paulmach/orb"

	"geotour/backend"
	"geotour/geo"
	"geotour/internal/hugepage"
	"geotour/vrp"
	"geotour/vrp/search"
)

// Result is a plan that has passed vrp.Check. It names stops by their rows in Input, and gives lengths in
// Unit. As JSON it names them by their ids.
type Result struct {
	Input *Input `json:"-"`

	Method  Method       `json:"method"`
	Dense   bool         `json:"dense"`
	Backend backend.Kind `json:"backend"`
	Threads int          `json:"threads"`
	// Metric is that of the points. With a cost table it only draws the lines, and JSON says "table".
	Metric geo.Metric `json:"-"`
	Unit   geo.Unit   `json:"unit"`

	Cost float64 `json:"cost"`
	// LowerBound and Optimal are set by methods that prove something; savings and the search do not.
	LowerBound *float64 `json:"lower_bound"`
	Optimal    bool     `json:"optimal"`
	// Seed, Iterations and Batch repeat a search that had no time limit; they are 0 for savings.
	Seed       int64 `json:"seed"`
	Iterations int64 `json:"iterations"`
	Batch      int   `json:"batch"`
	// Cancelled marks the best plan of a search that was cut short.
	Cancelled bool `json:"cancelled"`

	Depot    int        `json:"-"`
	Routes   []Route    `json:"-"`
	Unserved []Unserved `json:"-"` // by rising row
	Warnings []string   `json:"warnings"`

	Seconds Seconds         `json:"seconds"`
	Stages  []backend.Stage `json:"stages"`
	// History is the best cost over time. Before the last, costs on the Earth are estimates.
	History []backend.Milestone `json:"history"`

	plan *vrp.Plan
}

// Seconds are a job's times. Whoever read the input fills in Read.
type Seconds struct {
	Read  float64 `json:"read"`
	Solve float64 `json:"solve"`
}

// Route is one vehicle's trip.
type Route struct {
	Vehicle int // from 1
	Depot   int
	Stops   []int     // in visiting order, without the depot
	Legs    []float64 // to each stop, then back to the depot
	Length  float64
	Load    float64
}

// Unserved is a stop that no route visits.
type Unserved struct {
	Row    int
	Reason string
}

func (t *task) result(p *vrp.Problem, plan *vrp.Plan, legs [][]geo.Cost) *Result {
	steps := t.stepsPerUnit(p.Costs)
	r := &Result{
		Input: t.in, Method: t.Method, Dense: t.isDense(), Metric: t.Metric, Unit: t.Unit, plan: plan,
		Cost: float64(plan.Cost()) / steps, Depot: t.row(t.depot), Routes: make([]Route, len(plan.Routes)),
		Warnings: append([]string{}, t.warnings...),
	}
	allStops, allLegs := hugepage.Make[int](t.places())[:0], hugepage.Make[float64](t.places() + len(legs))[:0]
	for k, route := range plan.Routes {
		var load vrp.Load
		for _, stop := range route.Stops {
			allStops, load = append(allStops, t.row(int(stop))), load+p.DemandOf(int(stop))
		}
		for _, leg := range legs[k] {
			allLegs = append(allLegs, float64(leg)/steps)
		}
		r.Routes[k] = Route{k + 1, r.Depot, slices.Clip(allStops), slices.Clip(allLegs), float64(route.Length) / steps, float64(load) / loadSteps}
		allStops, allLegs = allStops[len(allStops):], allLegs[len(allLegs):]
	}
	for _, left := range plan.Unserved {
		r.Unserved = append(r.Unserved, Unserved{t.row(int(left.Stop)), t.explain(p, left)})
	}
	if len(plan.Unserved) > 0 {
		first := r.Unserved[0]
		r.Warnings = append(r.Warnings, fmt.Sprintf("stops that cannot be served: %d, the first in %s: %s", len(r.Unserved), t.in.describe(first.Row), first.Reason))
	}
	if len(plan.Routes) > 1 && !p.Limits.Any() {
		r.Warnings = append(r.Warnings, "the cost table lacks legs, and the round trip found passes the depot on its way")
	}
	for row, missing := range t.in.Missing {
		if missing {
			r.Unserved = append(r.Unserved, Unserved{row, "it has no position"})
		}
	}
	slices.SortFunc(r.Unserved, func(a, b Unserved) int { return cmp.Compare(a.Row, b.Row) })
	return r
}

func (r *Result) addSearch(t *task, done search.Done, cancelled bool, history []backend.Milestone, steps float64) {
	for _, m := range history {
		r.History = append(r.History, backend.Milestone{Seconds: m.Seconds, Cost: m.Cost / steps})
	}
	if t.Method == Search {
		r.Seed, r.Iterations, r.Batch, r.Cancelled = t.seed(), done.Iterations, done.Batch, cancelled
	}
	if cancelled {
		r.Warnings = append(r.Warnings, "the search was cancelled; this is the best plan so far")
	}
}

func (t *task) explain(p *vrp.Problem, left vrp.Unserved) string {
	const impossible = "impossible even alone, because "
	stop := int(left.Stop)
	switch left.Reason {
	case vrp.TooHeavy:
		return fmt.Sprintf(impossible+"its demand of %s is over the capacity of %s",
			formatNumber(float64(p.DemandOf(stop))/loadSteps), formatNumber(t.Capacity))
	case vrp.TooFar:
		trip := float64(p.Costs.Cost(p.Depot, stop)+p.Costs.Cost(stop, p.Depot)) / t.stepsPerUnit(p.Costs)
		return fmt.Sprintf(impossible+"the trip there and back, %.3f %s, is over the limit of %s %[2]s", trip, t.Unit, formatNumber(t.MaxLength))
	default:
		return "it has no leg from or to the depot, and no way through other stops was found"
	}
}

// Line returns a route as it is drawn, depot to depot; nil if the stops have no points.
func (r *Result) Line(route Route) orb.MultiLineString {
	points := r.Input.Points
	if points == nil {
		return nil
	}
	path := append(make([]orb.Point, 0, len(route.Stops)+2), points[route.Depot])
	for _, row := range route.Stops {
		path = append(path, points[row])
	}
	return r.Metric.Line(append(path, points[route.Depot]))
}

// Measure names where the costs came from: the metric, or "table".
func (r *Result) Measure() string { return measureOf(r.Input, r.Metric) }

func measureOf(in *Input, metric geo.Metric) string {
	if in.Table != nil {
		return "table"
	}
	return string(metric)
}

// MarshalJSON implements json.Marshaler.
func (r *Result) MarshalJSON() ([]byte, error) {
	type route struct {
		Vehicle int      `json:"vehicle"`
		Depot   string   `json:"depot"`
		Stops   []string `json:"stops"`
		Length  float64  `json:"length"`
		Load    float64  `json:"load"`
	}
	type unserved struct {
		ID     string `json:"id"`
		Reason string `json:"reason"`
	}
	type fields Result
	out := struct {
		*fields
		Metric   string     `json:"metric"`
		Routes   []route    `json:"routes"`
		Unserved []unserved `json:"unserved"`
	}{(*fields)(r), r.Measure(), make([]route, len(r.Routes)), make([]unserved, len(r.Unserved))}
	for k, from := range r.Routes {
		ids := make([]string, len(from.Stops))
		for at, row := range from.Stops {
			ids[at] = r.Input.ID(row)
		}
		out.Routes[k] = route{from.Vehicle, r.Input.ID(from.Depot), ids, from.Length, from.Load}
	}
	for k, from := range r.Unserved {
		out.Unserved[k] = unserved{r.Input.ID(from.Row), from.Reason}
	}
	return json.Marshal(out)
}
