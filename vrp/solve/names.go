package solve

import (
	"geotour/vrp/input"
	"geotour/vrp/option"
	"geotour/vrp/result"
)

// What goes in and comes out. The packages input and result have the types of their parts.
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
type (
	Options   = option.Options   // steer a job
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
	Savings, Search, Genetic, Exact = option.Savings, option.Search, option.Genetic, option.Exact
	Shortest, Fastest               = option.Shortest, option.Fastest
	Lengths, Times, LengthsAndTimes = option.Lengths, option.Times, option.LengthsAndTimes
	Long, Square, Summary           = option.Long, option.Square, option.Summary
	Float64, Float32                = option.Float64, option.Float32
	InMinutes, InHours, InSeconds   = option.InMinutes, option.InHours, option.InSeconds
	InHHMM, InHDotMM, InUnix        = option.InHHMM, option.InHDotMM, option.InUnix
	OwnUnit                         = option.OwnUnit
)
