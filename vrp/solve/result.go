package solve

import (
	"github.com/paulmach/orb"

	"geotour/backend"
	"geotour/geo"
	"geotour/vrp"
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
	// CostUnit is Unit, MinutesUnit or that of a cost table's times, and empty for money.
	CostUnit string `json:"cost_unit"`
	// TravelTime is the minutes on the way, without waits and service; nil unless roads or times beside a cost table give it.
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

	// Detailed says that the job has rules beyond one depot and limits on capacity, stops and length. Only then
	// does the JSON list each route's visits.
	Detailed bool `json:"-"`
	// Kinds name the kinds of load, by the stops' columns.
	Kinds []string `json:"kinds"`
	// Columns says which column was taken for what.
	Columns []ColumnUse `json:"columns"`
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

	trip     *vrp.RouteEval // if there are times
	landings [][]int        // the nodes before each row of Walk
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

// Line returns a route as it is drawn, from its start to its end; nil if the stops have no points. A route
// of one stop and no leg has a line of no length. Stops without a position are passed over.
func (r *Result) Line(route Route) orb.MultiLineString {
	if r.Input.Points == nil {
		return nil
	}
	if r.task != nil && r.task.ways != nil && r.Input.Table == nil {
		return r.Metric.Line(r.task.ways.path(route))
	}
	rows := route.Walk()
	if route.Landings > 0 {
		rows = nil
		for v := range r.Path(route) {
			rows = append(rows, v.Row)
		}
	}
	path := make([]orb.Point, 0, len(rows))
	for _, row := range rows {
		if !r.Input.isMissing(row) {
			path = append(path, r.Input.Points[row])
		}
	}
	if len(path) == 0 {
		return nil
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
