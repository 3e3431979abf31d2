package solve

import (
	"cmp"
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
	Input *Input `json:"-"` // joined

	Method  Method       `json:"method"`
	Dense   bool         `json:"dense"`
	Backend backend.Kind `json:"backend"`
	Threads int          `json:"threads"`
	// Metric is that of the points. With a cost table it only draws the lines, and JSON says "table".
	Metric geo.Metric `json:"-"`
	Unit   geo.Unit   `json:"unit"`

	// Travel has those of the options avoid, leg-range and roads that shape the legs.
	Travel []string `json:"travel"`

	// Cost is money if Priced. Otherwise it is the Length of all routes, or on the fastest roads their TravelTime.
	Cost float64 `json:"cost"`
	// CostUnit is Unit or MinutesUnit, and empty for money.
	CostUnit string `json:"cost_unit"`
	// TravelTime is the minutes on the roads, without waits and service; nil without roads.
	TravelTime *float64 `json:"travel_time,omitempty"`
	Priced     bool     `json:"priced"`
	Length     float64  `json:"length"`
	Longest    float64  `json:"longest"` // the length of the longest route
	// Score ranks plans of one problem.
	Score vrp.Score `json:"-"`
	Certificate
	// Seed, Iterations and Batch repeat a search that had no time limit; they are 0 for savings.
	Seed       int64 `json:"seed"`
	Iterations int64 `json:"iterations"`
	Batch      int   `json:"batch"`
	// Cancelled marks the best plan of a search that was cut short.
	Cancelled bool `json:"cancelled"`

	// Detailed says that the job has more than one depot and limits on capacity, stops and length. Only then
	// does the JSON list each route's visits.
	Detailed bool `json:"-"`
	// Kinds name the kinds of load, by the stops' columns.
	Kinds []string `json:"kinds"`
	// Clock is nil if the job has no travel times. All times are then 0.
	Clock *Clock `json:"-"`

	Depot    int           `json:"-"`    // the first vehicle's start, or else its end, or NoRow
	Depots   []int         `json:"-"`    // all rows that are no stops, rising
	Routes   []Route       `json:"-"`    // by rising vehicle
	Idle     []IdleVehicle `json:"idle"` // none where there are as many vehicles as needed
	Unserved []Unserved    `json:"-"`    // by rising row
	Warnings []string      `json:"warnings"`
	// Snaps has all rows with a position, rising, if there are roads.
	Snaps []Snap `json:"snaps,omitempty"`
	// Fields is the table of the places where hops land to refuel, which may be Input; nil without a leg range.
	Fields *Input `json:"-"`

	Seconds Seconds         `json:"seconds"`
	Stages  []backend.Stage `json:"stages"`
	// History is the best cost over time. Before the last, costs on the Earth are estimates.
	History []backend.Milestone `json:"history"`

	plan *vrp.Plan
	task *task
}

// Seconds are a job's times. Whoever read the input fills in Read.
type Seconds struct {
	Read  float64 `json:"read"`
	Solve float64 `json:"solve"`
}

// Route is one vehicle's trip. Result.Visits goes through it stop by stop.
type Route struct {
	Vehicle    int    // from 1, in the fleet's order
	Name       string // of the vehicle, if it has one
	Depot, End int    // where it starts and ends; NoRow if it is open there
	Stops      []int  // in visiting order, without start and end
	// Legs has the way to each stop, then that to the end. At an open start or end it has a 0.
	Legs   []float64
	Length float64
	Cost   float64
	Loads  []float64 // by kind
	Load   float64   // of the first kind
	// Departure and Return are minutes on the result's Clock, and Duration lies between them.
	Departure, Return, Duration float64
	// TravelTime is the Duration without waits and service.
	TravelTime float64
	// Landings counts those that only serve to refuel. Result.Path has them.
	Landings int

	trip     *vrp.Trip // if there are times
	landings [][]int   // the nodes before each row of Walk
}

// IdleVehicle is a vehicle without a route.
type IdleVehicle struct {
	Vehicle int    `json:"vehicle"`
	Name    string `json:"name,omitempty"`
}

// Unserved is a stop that no route visits.
type Unserved struct {
	Row    int
	Reason string
}

// result checks a plan and reports it.
func (s *statement) result(plan *vrp.Plan, loop geo.Loop) (*Result, error) {
	r := &Result{
		Input: s.in, Method: s.Method, Dense: s.isDense(), Metric: s.Metric, Unit: s.Unit, plan: plan, task: s.task,
		Priced: s.priced, Detailed: s.isDetailed(), Kinds: s.kindNames(), Clock: s.clock, Depot: s.row(s.depot),
		Certificate: s.certificate, Warnings: append([]string{}, s.warnings...),
	}
	if s.proofWarning != "" {
		r.Warnings = append(r.Warnings, s.proofWarning)
	}
	for _, depot := range s.depots {
		r.Depots = append(r.Depots, s.row(depot))
	}
	if err := s.addRoutes(r, plan, loop); err != nil {
		return nil, err
	}
	s.addDirectRoute(r)
	s.addUnserved(r, plan)
	r.Score = s.problem.Score(plan)
	if len(plan.Routes) > 1 && s.problem.Fleet == nil && !s.asNeeded {
		lack := "the cost table lacks legs"
		if s.fields != nil {
			lack = "the refuelling fields do not join all stops"
		}
		r.Warnings = append(r.Warnings, lack+", and the round trip found passes the depot on its way")
	}
	return r, nil
}

func (t *task) kindNames() []string {
	names := []string{}
	for _, kind := range t.kinds {
		names = append(names, kind.name)
	}
	return names
}

// recount checks a plan. It returns each route's legs, and its trip unless the problem is plain and untimed.
func (s *statement) recount(plan *vrp.Plan, loop geo.Loop) (legs [][]geo.Cost, trips []*vrp.Trip, err error) {
	if s.problem.Fleet != nil {
		trips, err = vrp.Trips(s.problem, plan)
		for _, trip := range trips {
			legs = append(legs, trip.Lengths)
		}
		return legs, trips, err
	}
	if legs, err = vrp.Recount(s.problem, plan, loop); err == nil && s.clock != nil {
		for k, route := range plan.Routes {
			trips = append(trips, s.rules.Travel(0, route.Stops))
			legs[k] = trips[k].Lengths // the problem's costs may be times
		}
	}
	return legs, trips, err
}

func (s *statement) addRoutes(r *Result, plan *vrp.Plan, loop geo.Loop) error {
	legs, trips, err := s.recount(plan, loop)
	if err != nil {
		return err
	}
	r.Routes = make([]Route, len(plan.Routes))
	allStops, allLegs := hugepage.Make[int](s.places()), hugepage.Make[float64](s.places()+len(legs)*(1+len(s.kinds)))
	numbers := s.numberRoutes(plan.Routes)
	var total geo.Cost
	for k, from := range plan.Routes {
		g, route := &s.groups[from.Vehicle], &r.Routes[k]
		route.Vehicle, route.Depot, route.End = numbers[k], s.row(g.start), s.row(g.end)
		route.Stops, route.Legs, route.Loads = cut(&allStops, len(from.Stops)), cut(&allLegs, len(legs[k])), cut(&allLegs, len(s.kinds))
		for at, stop := range from.Stops {
			route.Stops[at] = s.row(int(stop))
		}
		var length geo.Cost
		for at, leg := range legs[k] {
			route.Legs[at], length = s.inUnit(leg), length+leg
		}
		route.Length, route.Cost, route.Load = s.inUnit(length), s.price(from.Vehicle, from.Length), s.sumLoads(from.Stops, route.Loads)
		if s.counted {
			route.Name = s.vehicleNumbered(route.Vehicle).name
		}
		if s.clock != nil {
			trip := trips[k]
			route.trip, route.Departure, route.Return, route.Duration = trip, inMinutes(trip.Leave), inMinutes(trip.Return), inMinutes(trip.Return-trip.Leave)
			route.TravelTime = s.travelTime(trip, from.Stops)
		}
		total, r.Longest = total+length, max(r.Longest, route.Length)
	}
	if s.counted {
		slices.SortFunc(r.Routes, func(a, b Route) int { return cmp.Compare(a.Vehicle, b.Vehicle) })
		slices.Sort(numbers)
	}
	r.Cost, r.Length, r.Idle = s.total(plan), s.inUnit(total), s.idle(numbers)
	return nil
}

// cut takes n items off the front of a slice.
func cut[T any](from *[]T, n int) []T {
	front := (*from)[:n:n]
	*from = (*from)[n:]
	return front
}

// sumLoads fills in what some stops ask for of each kind, and returns that of the first.
func (t *task) sumLoads(stops []int32, loads []float64) float64 {
	for kind, demand := range t.demand {
		var load vrp.Load
		for _, stop := range stops {
			load += demand[stop]
		}
		loads[kind] = inLoadUnits(load)
	}
	return firstOf(loads)
}

func firstOf(loads []float64) float64 {
	if len(loads) == 0 {
		return 0
	}
	return loads[0]
}

func (s *statement) addUnserved(r *Result, plan *vrp.Plan) {
	var impossible []Unserved
	for _, left := range plan.Unserved {
		unserved := Unserved{s.row(int(left.Stop)), s.explain(left)}
		if r.Unserved = append(r.Unserved, unserved); left.Reason != vrp.NoRoom {
			impossible = append(impossible, unserved)
		}
	}
	if impossible != nil {
		first := impossible[0]
		r.Warnings = append(r.Warnings, fmt.Sprintf("stops that cannot be served: %d, the first in %s: %s", len(impossible), s.in.describe(first.Row), first.Reason))
	}
	if n := len(r.Unserved) - len(impossible); n > 0 {
		r.Warnings = append(r.Warnings, fmt.Sprintf("stops for which no room was found: %d; more vehicles or wider limits would serve them", n))
	}
	for row, missing := range s.in.Missing {
		if missing {
			r.Unserved = append(r.Unserved, Unserved{row, noPosition})
		}
	}
	slices.SortFunc(r.Unserved, func(a, b Unserved) int { return cmp.Compare(a.Row, b.Row) })
}

func (r *Result) addSearch(t *task, done search.Done, cancelled bool, history []backend.Milestone, steps float64) {
	for _, m := range history {
		r.History = append(r.History, backend.Milestone{Seconds: m.Seconds, Cost: m.Cost / steps})
	}
	r.History[len(r.History)-1].Cost = r.Cost // the solvers round prices
	if r.Cancelled = cancelled; t.Method.Iterates() {
		r.Seed, r.Iterations, r.Batch = t.seed(), done.Iterations, done.Batch
	}
	if cancelled {
		r.Warnings = append(r.Warnings, "the search was cancelled; this is the best plan so far")
	}
}

// Line returns a route as it is drawn, from its start to its end; nil if the stops have no points. A route
// of one stop and no leg has a line of no length.
func (r *Result) Line(route Route) orb.MultiLineString {
	if r.Input.Points == nil {
		return nil
	}
	if r.task != nil && r.task.ways != nil {
		return r.Metric.Line(r.task.ways.path(route))
	}
	path := make([]orb.Point, 0, len(route.Stops)+2)
	for _, row := range route.Walk() {
		path = append(path, r.Input.Points[row])
	}
	if len(path) == 1 {
		path = append(path, path[0])
	}
	return r.Metric.Line(path)
}

// Measure names where the costs came from: the metric, or "table".
func (r *Result) Measure() string { return measureOf(r.Input, r.Metric) }

func measureOf(in *Input, metric geo.Metric) string {
	if in.Table != nil {
		return "table"
	}
	return string(metric)
}
