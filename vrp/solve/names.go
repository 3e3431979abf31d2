package solve

import (
	"geotour/vrp/input"
	"geotour/vrp/option"
	"geotour/vrp/result"
)

// What goes in and comes out. The packages input and result have the types of their parts.
//
//nolint:revive // each is documented where it is declared
type (
	Input      = input.Input       // a table of stops
	Column     = input.Column      // one of its attributes
	GivenPlan  = input.GivenPlan   // a plan from any solver
	Result     = result.Result     // a checked plan
	Route      = result.Route      // one vehicle's part of it
	Visit      = result.Visit      // a route's call at a stop
	Clock      = result.Clock      // writes its times
	Verdict    = result.Verdict    // a given plan, recounted
	Comparison = result.Comparison // one problem on several back ends
	MatrixRun  = result.MatrixRun  // how rows of a matrix were worked out
)

// Options and what it takes to fill them in, as the package option describes them.
//
//nolint:revive // each is documented where it is declared
type (
	Options   = option.Options   // steer a job
	Work      = option.Work      // those of shipments, days, breaks and the like
	Breeding  = option.Breeding  // those of the method genetic
	Proving   = option.Proving   // those of bounds
	Travel    = option.Travel    // those of legs that are not straight
	Reading   = option.Reading   // those that say how tables are meant
	Capacity  = option.Capacity  // for one kind of load
	Condition = option.Condition // on the rows of a file
	Method    = option.Method    // a way to plan
	Strategy  = option.Strategy  // a way by road
	Values    = option.Values    // what a matrix by road holds
	Form      = option.Form      // of a matrix
	Precision = option.Precision // of its numbers
	TimeUnit  = option.TimeUnit  // of plain numbers
)

// The choices of options.
const (
	Savings         = option.Savings
	Search          = option.Search
	Genetic         = option.Genetic
	Exact           = option.Exact
	Shortest        = option.Shortest
	Fastest         = option.Fastest
	Lengths         = option.Lengths
	Times           = option.Times
	LengthsAndTimes = option.LengthsAndTimes
	Long            = option.Long
	Square          = option.Square
	Summary         = option.Summary
	Float64         = option.Float64
	Float32         = option.Float32
	InMinutes       = option.InMinutes
	InHours         = option.InHours
	InSeconds       = option.InSeconds
	InHHMM          = option.InHHMM
	InHDotMM        = option.InHDotMM
	InUnix          = option.InUnix
	OwnUnit         = option.OwnUnit
)
