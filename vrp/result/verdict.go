package result

import (
	"geotour/geo"
	"geotour/vrp/input"
)

// Verdict is a given plan, recounted. Lengths are in Unit, and nil where a leg cannot be travelled.
type Verdict struct {
	Valid bool `json:"valid"`
	// Broken says in the user's terms which rules the plan breaks.
	Broken []string `json:"broken"`
	// Changes says what a planner has edited, if the plan knows.
	Changes []string `json:"changes,omitempty"`

	Metric     string         `json:"metric"` // or "table"
	Travel     []string       `json:"travel"` // the options that shape the legs
	Unit       geo.Unit       `json:"unit"`
	Cost       *float64       `json:"cost"` // money if Priced, and otherwise in CostUnit
	CostUnit   string         `json:"cost_unit"`
	Priced     bool           `json:"priced"`
	Length     *float64       `json:"length"`
	Kinds      []string       `json:"kinds"`
	StatedCost *float64       `json:"stated_cost"`
	Routes     []CheckedRoute `json:"routes"`
	Idle       []IdleVehicle  `json:"idle"`
	// Unserved are the stops that the plan leaves out because they cannot be served, or no vehicle is left.
	Unserved []LeftOut         `json:"unserved"`
	Warnings []string          `json:"warnings"`
	Columns  []input.ColumnUse `json:"columns"`
}

// CheckedRoute is a route of a Verdict, with the fields of a Route. Its times are nil without travel times.
type CheckedRoute struct {
	Vehicle   int       `json:"vehicle"`
	Name      string    `json:"name,omitempty"`
	Stops     []string  `json:"stops"`
	Length    *float64  `json:"length"`
	Cost      *float64  `json:"cost"`
	Load      float64   `json:"load"`
	Loads     []float64 `json:"loads,omitempty"`
	Duration  *float64  `json:"duration,omitempty"`
	Departure *float64  `json:"departure,omitempty"`
	Return    *float64  `json:"return,omitempty"`
	Depot     *string   `json:"depot"` // nil if the route is open there
	End       *string   `json:"end"`
}

// LeftOut is a stop or a shipment that a plan may leave out, and why.
type LeftOut struct {
	ID       string `json:"id"`
	Reason   string `json:"reason"`
	Shipment string `json:"shipment,omitempty"` // the ID again, if it is one
}
