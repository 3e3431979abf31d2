// Package option has the Options that steer a job, and the one table that describes them to the command line, the C
// library and the QGIS plugin.
package option

import (
	"context"

	"geotour/backend"
	"geotour/geo"
	"geotour/geo/roads"
	"geotour/gpu"
)

// Options steer a job. Each field is the option of that name, so MaxStops is the flag --max-stops; Table
// describes them all. A zero field means the default. Lengths are in Unit, and stops are named by their ids.
//
// No job reads or writes files. The fields marked "for files" steer those of the command and the C library;
// a Go program fills in the Input instead.
type Options struct {
	Method   Method
	Dense    bool
	Backend  backend.Kind
	Threads  int
	Device   *int64
	Metric   geo.Metric
	Unit     geo.Unit
	Rounding geo.Rounding

	Seconds    float64
	Iterations int
	Batch      int
	Seed       *int64
	Initial    string // for files
	Keep       bool
	Breeding
	Proving

	Depot       string
	Capacity    float64
	DemandField string
	MaxStops    int
	MaxLength   float64

	Start, End string
	Open       bool

	Fleet                      string // for files
	Vehicles                   int
	Capacities                 []Capacity
	Speed                      float64
	MaxDuration, Shift         string // as text, such as "7:30" and "08:00-17:00"
	Service, ServiceField      string
	WindowField                string
	WindowStartField           string
	WindowEndField             string
	PriorityField              string
	Skills, SkillsField        string
	FixedCost, CostPerDistance *float64
	Balance                    bool
	RefuelTime                 string
	Work

	Travel
	Reading

	// For Compare.
	Backends []backend.Kind
	Pair     []string

	// For NewMatrix.
	Form    Form
	Nearest int
	Within  float64

	// For files.
	Targets                     string
	Precision                   Precision
	IDField, LonField, LatField string
	Where                       []Condition
	Costs, CostField            string
}

// WithDevice returns a context under which the back end gpu takes the Device, if one is given.
func (o *Options) WithDevice(ctx context.Context) context.Context {
	if o.Device == nil {
		return ctx
	}
	return gpu.WithDevice(ctx, int(*o.Device))
}

// Work holds the options for work as it is really flown and driven.
type Work struct {
	Shipments   string // for files
	PickupField string
	Backhaul    bool
	Requires    string

	Reloads        *int64
	ReloadTime     string
	ReleaseField   string
	FinishInWindow bool
	Break          string
	CostPerHour    *float64

	Days      int
	Overnight Overnight
	FirstDay  string

	PrizeField, GroupField string
	Objective              Objective
	Lock                   bool
}

// Overnight says where a vehicle spends its nights.
type Overnight string

// The places.
const (
	Anywhere Overnight = "anywhere" // at the stop that it has reached
	AtDepot  Overnight = "depot"
)

// Objective says what ranks plans that serve as much.
type Objective string

// The objectives.
const (
	LeastCost      Objective = "cost"
	FewestVehicles Objective = "vehicles" // and then the least cost
)

// Method names a way to plan.
type Method string

// The methods.
const (
	Savings Method = "savings" // of Clarke and Wright
	Search  Method = "search"  // shortens the plan of savings, or a given one
	Genetic Method = "genetic" // does so with populations of random keys
	Exact   Method = "exact"   // proves the search's tour optimal, or finds the one that is
)

// Iterates reports whether a method improves a plan step by step, so that it has a seed and iterations, and a
// plan to give after a cancel.
func (m Method) Iterates() bool { return m == Search || m == Genetic || m == Exact }

// Capacity is what a vehicle holds of one kind of load.
type Capacity struct {
	Kind   string // the stops' column with the demands, with or without "demand" in its name
	Amount float64
}

// Breeding holds the options of the method genetic and of Evolve. brkga.Settings explains them.
type Breeding struct {
	Population, Populations     int
	Elite, Mutants, Inheritance float64
	Exchange, Migrants          int
	Stall                       int
	TargetCost                  *float64

	// Only for Evolve.
	Keys               int
	Maximise, Distinct bool
}

// Proving holds the options of bounds and of the method exact.
type Proving struct {
	Bound     bool
	Gap       *float64 // in percent
	MaxMemory float64  // in gigabytes
}

// Travel has the options for legs that are not straight. The areas, fields and roads themselves are part of the Input.
type Travel struct {
	Clearance *float64
	LegRange  float64

	Strategy  Strategy
	SnapLimit float64
	Tolerance *float64
	Values    Values // for NewMatrix

	// Where the roads have OpenStreetMap's tags; in metres and tonnes.
	Profile                                                   roads.Profile
	VehicleHeight, VehicleWidth, VehicleLength, VehicleWeight float64

	// For files.
	Avoid, Refuel, Roads       string
	RefuelIDField              string
	RefuelWhere                []Condition
	DirectionField, SpeedField string
	RoadRules                  roads.Rules
}

// RoadVehicle returns whose rules apply to the roads, unless a fleet's table says otherwise.
func (t *Travel) RoadVehicle() roads.Vehicle {
	return roads.Vehicle{
		Profile: t.Profile, Height: t.VehicleHeight, Width: t.VehicleWidth, Length: t.VehicleLength,
		Weight: t.VehicleWeight,
	}
}

// SetRoadVehicle sets what RoadVehicle returns.
func (t *Travel) SetRoadVehicle(v roads.Vehicle) {
	t.Profile, t.VehicleWeight = v.Profile, v.Weight
	t.VehicleHeight, t.VehicleWidth, t.VehicleLength = v.Height, v.Width, v.Length
}

// Strategy says which way by road a leg takes.
type Strategy string

// The strategies, in the order of QGIS's network tools.
const (
	Shortest Strategy = "shortest"
	Fastest  Strategy = "fastest"
)

// Values says what a matrix by road holds.
type Values string

// The values.
const (
	Lengths         Values = "length"
	Times           Values = "time"
	LengthsAndTimes Values = "both"
)

// Form is a way to lay a matrix out as a table.
type Form string

// The forms.
const (
	Long    Form = "long"    // a line for each pair
	Square  Form = "square"  // a line for each origin and a column for each target
	Summary Form = "summary" // a line for each origin, with matrix.Summary
)

// Precision is the type of a stored matrix's numbers.
type Precision string

// The precisions.
const (
	Float64 Precision = "float64"
	Float32 Precision = "float32"
)
