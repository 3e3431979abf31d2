// Package result has what jobs give back: plans, verdicts on given plans, comparisons and reports on matrices.
package result

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/paulmach/orb"

	"geotour/backend"
	"geotour/geo"
	"geotour/vrp"
	"geotour/vrp/input"
	"geotour/vrp/internal/say"
	"geotour/vrp/option"
)

// MinutesUnit is the unit of a cost or of a matrix that is travel time.
const MinutesUnit = "min"

// Result is a plan that has passed vrp.Check, unless it has a Verdict. It names stops by their rows in Input, and gives
// lengths in Unit. As JSON it names them by their ids.
type Result struct {
	Input *input.Input `json:"-"` // joined

	Method  option.Method `json:"method"`
	Dense   bool          `json:"dense"`
	Backend backend.Kind  `json:"backend"`
	Threads int           `json:"threads"`
	// Metric is that of the points. With a cost table it only draws the lines, and JSON says "table".
	Metric geo.Metric `json:"-"`
	Unit   geo.Unit   `json:"unit"`

	// Travel has those of the options avoid, leg-range and roads that shape the legs.
	Travel []string `json:"travel"`

	// Cost is money if Priced. Otherwise it is the Length of all routes, or on the fastest roads their TravelTime.
	Cost float64 `json:"cost"`
	// CostUnit is Unit, MinutesUnit or that of a cost table's times, and empty for money.
	CostUnit string `json:"cost_unit"`
	// TravelTime is the minutes on the way, without waits and service.
	// It is nil unless roads or times beside a cost table give it.
	TravelTime *float64 `json:"travel_time,omitempty"`
	Priced     bool     `json:"priced"`
	// MissedPrizes is their part of the Cost.
	MissedPrizes float64 `json:"missed_prizes,omitempty"`
	Length       float64 `json:"length"`
	Longest      float64 `json:"longest"` // the length of the longest route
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
	// Itemised says that visits have other roles than stop and depot, or may well have.
	Itemised bool `json:"-"`
	// HasDays says that visits have days.
	HasDays bool `json:"-"`
	// Kinds name the kinds of load, by the stops' columns.
	Kinds []string `json:"kinds"`
	// Columns says which column was taken for what.
	Columns []input.ColumnUse `json:"columns"`
	// Clock is nil if the job has no travel times. All times are then 0.
	Clock *Clock `json:"-"`

	Depot    int           `json:"-"`    // the first vehicle's start, or else its end, or NoRow
	Depots   []int         `json:"-"`    // all rows that are no stops, rising
	Routes   []Route       `json:"-"`    // by rising vehicle
	Idle     []IdleVehicle `json:"idle"` // none where there are as many vehicles as needed
	Unserved []Unserved    `json:"-"`    // by rising row
	Warnings []string      `json:"warnings"`
	// Changes says how the plan differs from the one that it started from.
	Changes []string `json:"changes,omitempty"`
	// Verdict is nil unless this is a given plan as it stands. A figure is then NaN if it depends on a leg that cannot
	// be travelled.
	Verdict *Verdict `json:"-"`
	// Snaps has all rows with a position, rising, if there are roads.
	Snaps []Snap `json:"snaps,omitempty"`
	// Fields is the table of the places where hops land to refuel, which may be Input; nil without a leg range.
	Fields *input.Input `json:"-"`
	// Way returns the points of a leg round areas or by road, both ends included. It is nil where legs are straight.
	Way func(from, to Visit) []orb.Point `json:"-"`

	Seconds Seconds         `json:"seconds"`
	Stages  []backend.Stage `json:"stages"`
	// History is the best cost over time. Before the last, costs on the Earth are estimates.
	History []backend.Milestone `json:"history"`

	locked map[lockedStop]bool
}

type lockedStop struct {
	row      int
	shipment string
}

// Lock notes that a planner has locked a stop, or the end of a shipment there.
func (r *Result) Lock(row int, shipment string) {
	if r.locked == nil {
		r.locked = map[lockedStop]bool{}
	}
	r.locked[lockedStop{row: row, shipment: shipment}] = true
}

// Seconds are a job's times. Whoever read the input fills in Read.
type Seconds struct {
	Read  float64 `json:"read"`
	Solve float64 `json:"solve"`
}

// Route is one vehicle's way. Result.Visits goes through it stop by stop.
type Route struct {
	Vehicle    int    // from 1, in the fleet's order
	Name       string // of the vehicle, if it has one
	Network    int    // tells apart the vehicles whose ways by road may differ
	Depot, End int    // where it starts and ends; NoRow if it is open there
	Stops      []int  // in visiting order, without start, end and reloads; a row for each end of a shipment
	// Legs has the way to each stop, then that to the end. At an open start or end it has a 0.
	Legs   []float64
	Length float64
	Cost   float64
	Loads  []float64 // by kind
	Load   float64   // of the first kind
	// Departure and Return are minutes on the result's Clock, and Duration is those between them, but for nights.
	Departure, Return, Duration float64
	// TravelTime is the Duration without waits, service and breaks.
	TravelTime float64
	// Landings counts those that only serve to refuel. Result.Path has them.
	Landings int
	Days     int // on which it works
	// Broken has the rules that a given route breaks, and BrokenAt those of each stop, by its Order.
	Broken   []string
	BrokenAt map[int][]string

	// Result.Visits and Result.Path put these together.
	Served []float64   // the demands served so far: for each stop, one for each kind
	Times  []StopTimes // by stop; nil without a Clock
	Hops   []Hop       // the way to each row of Walk; nil without a leg range
	// In an Itemised result, Listed has the visits in place of Served and Times, and Pauses what lies between them.
	Listed []Visit
	Pauses []Pause
}

// Pause is a break or a rest.
type Pause struct {
	Visit
	Before int // the index of the visit that follows
	// HasArrived says that it lies between the arrival at that visit and the service.
	HasArrived bool
}

// StopTimes are minutes on the result's Clock. Between Arrival and Departure the vehicle waits, then serves.
type StopTimes struct{ Arrival, Wait, Departure float64 }

// Hop is the way between two rows of a route's Walk, by its landings to refuel. It may have none.
type Hop struct {
	Landings []Landing
	LastLeg  float64 // from the last of them
}

// Landing is a halt to refuel, at a row of the result's Fields.
type Landing struct {
	Row          int
	Leg, Minutes float64 // the way there, and the time to refuel
	// Visits, if not nil, has the role, the day and the times of the refuelling, and of each pause before and after it.
	Visits []Visit
}

// IdleVehicle is a vehicle without a route.
type IdleVehicle struct {
	Vehicle int    `json:"vehicle"`
	Name    string `json:"name,omitempty"`
}

// Unserved is a stop that no route visits, or a shipment that none carries.
type Unserved struct {
	Row      int // of a shipment, where it would be picked up
	Shipment string
	Reason   string
	Broken   string // the rule that a given plan breaks by it
}

// Snap is how far a place lies from the point where it meets the roads, or would if that were within the limit.
type Snap struct {
	Row      int     `json:"-"`
	ID       string  `json:"id"`
	IsTarget bool    `json:"is_target,omitempty"` // of a matrix with other targets than its origins
	Distance float64 `json:"distance"`
	// Point lies on the road.
	Point  orb.Point `json:"point"`
	OnRoad bool      `json:"on_road"`
}

// SnapOf returns how far a row lies from the roads, if there are any and it has a position.
func (r *Result) SnapOf(row int) (distance float64, known bool) {
	at, known := slices.BinarySearchFunc(r.Snaps, row, func(s Snap, row int) int { return cmp.Compare(s.Row, row) })
	if !known {
		return 0, false
	}
	return r.Snaps[at].Distance, true
}

// Measure names where the costs came from: the metric, or "table".
func (r *Result) Measure() string { return MeasureOf(r.Input, r.Metric) }

// MeasureOf is Result.Measure for any job.
func MeasureOf(in *input.Input, metric geo.Metric) string {
	if in.Table != nil {
		return "table"
	}
	return string(metric)
}

// HasPlanOf reports whether two results of one job have the same routes and leave out the same stops.
func (r *Result) HasPlanOf(other *Result) bool {
	return slices.Equal(r.Unserved, other.Unserved) && slices.EqualFunc(r.Routes, other.Routes, func(a, b Route) bool {
		return a.Vehicle == b.Vehicle && a.Depot == b.Depot && a.End == b.End && slices.Equal(a.Nodes(), b.Nodes())
	})
}

// Certificate is what is known of the best plan that there is.
type Certificate struct {
	// LowerBound is a cost that no plan is below; nil if none was worked out.
	LowerBound *float64 `json:"lower_bound"`
	// Gap is by how many percent the cost passes LowerBound, and so at most the optimum.
	Gap     *float64 `json:"gap"`
	Optimal bool     `json:"optimal"`
	Subsets int64    `json:"subsets"` // that branch and bound has worked on
}

// Guarantee words the certificate, with the bound rounded down and the gap up. It is empty without a bound.
func (r *Result) Guarantee() string {
	switch {
	case r.Optimal:
		return "proven optimal"
	case r.Gap == nil:
		return ""
	}
	bound := strings.TrimSpace(say.Number(math.Floor(*r.LowerBound*1000)/1000) + " " + r.CostUnit)
	return fmt.Sprintf("at most %.2f%% above the optimum; lower bound %s", math.Ceil(*r.Gap*100)/100, bound)
}

// MatrixRun tells how some rows of a matrix were worked out.
type MatrixRun struct {
	Rows     int             `json:"rows"`
	Columns  int             `json:"columns"`
	Metric   string          `json:"metric"` // or "table"
	Unit     geo.Unit        `json:"unit"`
	Backend  backend.Kind    `json:"backend"`
	Threads  int             `json:"threads"`
	Warnings []string        `json:"warnings"`
	Seconds  Seconds         `json:"seconds"`
	Stages   []backend.Stage `json:"stages"`
	// Travel and Snaps are as in a Result. Unreachable is for legs that are not straight.
	Travel      []string `json:"travel"`
	Unreachable []CutOff `json:"unreachable,omitempty"`
	Snaps       []Snap   `json:"snaps,omitempty"`
}

// CutOff is a place of a matrix that has no way to and from most of the others.
type CutOff struct {
	Row      int    `json:"-"`
	ID       string `json:"id"`
	IsTarget bool   `json:"is_target,omitempty"` // of a matrix with other targets than its origins
	Reason   string `json:"reason"`
}
