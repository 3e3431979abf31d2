package solve

import (
	"slices"

	"geotour/geo/roads"
)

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

// Travel has the options for legs that are not straight. The areas, fields and roads themselves are part of the Input.
type Travel struct {
	Clearance *float64
	LegRange  float64

	Strategy  Strategy
	SnapLimit float64
	Tolerance *float64
	Values    Values // for NewMatrix

	// For files.
	Avoid, Refuel, Roads       string
	RefuelIDField              string
	RefuelWhere                []Condition
	Profile                    roads.Profile
	DirectionField, SpeedField string
	RoadRules                  roads.Rules
}

var (
	travelling  = []string{"travel"}
	travelFiles = []string{"travel-file"}
)

var travelOptions = slices.Concat(flightOptions, roadOptions)

var flightOptions = []Option{
	text("file", Option{
		Name: "avoid", Label: "Areas to avoid", Jobs: travelFiles,
		Help: "polygons that no leg may enter: GeoJSON, KML, KMZ, or CSV with a column WKT",
	}, func(o *Options) *string { return &o.Avoid }),
	price(Option{
		Name: "clearance", Label: "Clearance from the areas", Jobs: travelling,
		Help: "how far legs keep from the areas to avoid, in the unit of the results",
	}, func(o *Options) **float64 { return &o.Clearance }),
	number(Option{
		Name: "leg-range", Label: "Leg range, in the unit of length", Jobs: travelling,
		Help: "the longest leg, in the unit of the results; a longer hop lands to refuel as often as needed",
	}, func(o *Options) *float64 { return &o.LegRange }),
	text("file", Option{
		Name: "refuel", Label: "Refuelling fields", Jobs: travelFiles,
		Help: "the only fields at which a hop may land on its way; the stops themselves if not given",
	}, func(o *Options) *string { return &o.Refuel }),
	text("field", Option{
		Name: "refuel-id-field", Label: "Id field of the refuelling fields", Jobs: travelFiles,
		Help: "column with the ids of the refuelling fields; found by its name if not given",
	}, func(o *Options) *string { return &o.RefuelIDField }),
	conditions(Option{
		Name: "refuel-where", Label: "Filter of the refuelling fields", Jobs: travelFiles,
		Help: "as where, for the file of refuelling fields",
	}, func(o *Options) *[]Condition { return &o.RefuelWhere }),
}

var roadOptions = []Option{
	text("file", Option{
		Name: "roads", Label: "Roads", Jobs: travelFiles,
		Help: "the roads that legs follow: OpenStreetMap XML or PBF, or lines in GeoJSON",
	}, func(o *Options) *string { return &o.Roads }),
	choice(Option{
		Name: "profile", Label: "Means of travel", Default: "car", Jobs: travelling,
		Help: "whose rules and speeds apply to the roads of OpenStreetMap",
	}, []roads.Profile{roads.Car, roads.Bicycle, roads.Foot}, func(o *Options) *roads.Profile { return &o.Profile }),
	choice(Option{
		Name: "strategy", Label: "Way by road", Default: "shortest", Jobs: travelling,
		Help: "which way a leg takes on the roads; with fastest a plan's cost is its travel time in minutes, unless there are prices",
	}, []Strategy{Shortest, Fastest}, func(o *Options) *Strategy { return &o.Strategy }),
	number(Option{
		Name: "snap-limit", Label: "Greatest distance from a stop to its road", Jobs: travelling,
		Help: "how far a stop may lie from a road, in the unit of the results; 1 km if not given",
	}, func(o *Options) *float64 { return &o.SnapLimit }),
	choice(Option{
		Name: "values", Label: "Values by road", Jobs: []string{"travel-matrix"},
		Help: "whether the matrix has lengths, travel times in minutes, or in the long form both; if not given, lengths, and with fastest both where they fit",
	}, []Values{Lengths, Times, LengthsAndTimes}, func(o *Options) *Values { return &o.Values }),
	text("field", Option{
		Name: "direction-field", Label: "Direction field", Jobs: travelling,
		Help: "column of a line layer that says which way a line may be travelled; oneway if not given",
	}, func(o *Options) *string { return &o.DirectionField }),
	text("value", Option{
		Name: "value-forward", Label: "Value for forward direction", Jobs: travelling,
		Help: "the direction field's value for one-way along the line; if no value is given, yes, 1 or F",
	}, func(o *Options) *string { return &o.RoadRules.ValueForward }),
	text("value", Option{
		Name: "value-backward", Label: "Value for backward direction", Jobs: travelling,
		Help: "its value for one-way against the line; if no value is given, -1 or T",
	}, func(o *Options) *string { return &o.RoadRules.ValueBackward }),
	text("value", Option{
		Name: "value-both", Label: "Value for both directions", Jobs: travelling,
		Help: "its value for two-way; if no value is given, no, 0 or B",
	}, func(o *Options) *string { return &o.RoadRules.ValueBoth }),
	choice(Option{
		Name: "default-direction", Label: "Default direction", Default: "both", Jobs: travelling,
		Help: "the direction of lines with another value, or none",
	}, []roads.Direction{roads.Forward, roads.Backward, roads.Both}, func(o *Options) *roads.Direction { return &o.RoadRules.DefaultDirection }),
	text("field", Option{
		Name: "speed-field", Label: "Speed field", Jobs: travelling,
		Help: "column of a line layer with each line's speed in km/h",
	}, func(o *Options) *string { return &o.SpeedField }),
	number(Option{
		Name: "default-speed", Label: "Default speed (km/h)", Default: "50", Jobs: travelling,
		Help: "the speed in km/h on lines that have none",
	}, func(o *Options) *float64 { return &o.RoadRules.DefaultSpeed }),
	price(Option{
		Name: "tolerance", Label: "Topology tolerance", Jobs: travelling,
		Help: "join the vertices of a line layer that lie so many metres apart or less; on a plane, so many of its units",
	}, func(o *Options) **float64 { return &o.Tolerance }),
}
