package vroom

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"strconv"

	"geotour/internal/fault"
)

// numbers is a list of unsigned 32-bit integers. A plain slice would take null for 0.
type numbers []uint32

func (n *numbers) UnmarshalJSON(text []byte) error {
	cells, isList := bytes.CutPrefix(text, []byte("["))
	if !isList {
		return json.Unmarshal(text, (*[]uint32)(n))
	}
	*n = make(numbers, 0, bytes.Count(cells, []byte(","))+1)
	for cell := range bytes.FieldsFuncSeq(cells[:len(cells)-1], func(r rune) bool { return r == ',' || r <= ' ' }) {
		value, err := strconv.ParseUint(string(cell), 10, 32)
		if err != nil {
			return &json.UnmarshalTypeError{Value: fmt.Sprintf("%.20s", cell), Type: reflect.TypeFor[uint32]()}
		}
		*n = append(*n, uint32(value))
	}
	return nil
}

// place is a location as a request gives it, and as the answer repeats it.
type place struct {
	Location []float64 `json:"location,omitempty"`
	Index    *uint32   `json:"location_index,omitempty"`
	site     int       // its number among the request's distinct places
}

func (p *place) isGiven() bool { return p.Location != nil || p.Index != nil }

// activity is what tasks and breaks have in common.
type activity struct {
	ID          *uint64   `json:"id"`
	Description string    `json:"description"`
	Service     uint32    `json:"service"`
	Windows     []numbers `json:"time_windows"`
}

// task is a job, or an end of a shipment.
type task struct {
	activity
	place
	Setup          uint32            `json:"setup"`
	SetupPerType   map[string]uint32 `json:"setup_per_type"`
	ServicePerType map[string]uint32 `json:"service_per_type"`

	kind             string
	terms            terms
	delivery, pickup numbers
	partner          *task
}

// terms are those of a job or a shipment.
type terms struct {
	Amount   numbers `json:"amount"`
	Skills   numbers `json:"skills"`
	Priority uint32  `json:"priority"`
}

type job struct {
	task
	terms
	Delivery numbers `json:"delivery"`
	Pickup   numbers `json:"pickup"`
}

type shipment struct {
	terms
	Pickup   *task `json:"pickup"`
	Delivery *task `json:"delivery"`
}

type rest struct {
	activity
	MaxLoad numbers `json:"max_load"`
}

// The types of a step.
const (
	startStep    = "start"
	jobStep      = "job"
	pickupStep   = "pickup"
	deliveryStep = "delivery"
	breakStep    = "break"
	endStep      = "end"
)

// step is a part of a route.
type step struct {
	Type   string  `json:"type"`
	ID     *uint64 `json:"id"`
	At     *uint32 `json:"service_at"`
	After  *uint32 `json:"service_after"`
	Before *uint32 `json:"service_before"`

	task *task
	rest *rest
}

type vehicle struct {
	ID          *uint64   `json:"id"`
	Description string    `json:"description"`
	Profile     string    `json:"profile"`
	Type        string    `json:"type"`
	Start       []float64 `json:"start"`
	StartIndex  *uint32   `json:"start_index"`
	End         []float64 `json:"end"`
	EndIndex    *uint32   `json:"end_index"`
	Capacity    numbers   `json:"capacity"`
	Skills      numbers   `json:"skills"`
	Window      numbers   `json:"time_window"`
	Breaks      []rest    `json:"breaks"`
	Costs       struct {
		Fixed       uint32  `json:"fixed"`
		PerHour     *uint32 `json:"per_hour"`
		PerKm       uint32  `json:"per_km"`
		PerTaskHour uint32  `json:"per_task_hour"`
	} `json:"costs"`
	Steps         []step   `json:"steps"`
	SpeedFactor   *float64 `json:"speed_factor"`
	MaxTasks      *uint32  `json:"max_tasks"`
	MaxTravelTime *uint32  `json:"max_travel_time"`
	MaxDistance   *uint32  `json:"max_distance"`

	start, end place
	legs       *legs
	class      int // in the model
}

type matrices struct {
	Durations []numbers `json:"durations"`
	Distances []numbers `json:"distances"`
	Costs     []numbers `json:"costs"`
}

// request is VROOM's input.
type request struct {
	vehicles []*vehicle
	tasks    []*task // the jobs, then each pickup with its delivery
	matrices map[string]matrices
	sites    []place
	kinds    int // of load
}

// readRequest checks all that does not depend on the legs.
func readRequest(text []byte, warn func(string)) (*request, error) {
	var parts struct {
		Vehicles  []vehicle           `json:"vehicles"`
		Jobs      []job               `json:"jobs"`
		Shipments []shipment          `json:"shipments"`
		Matrices  map[string]matrices `json:"matrices"`
		Matrix    []numbers           `json:"matrix"`
	}
	if err := decode(bytes.TrimPrefix(text, []byte("\ufeff")), &parts, warn); err != nil {
		return nil, err
	}
	r := &request{}
	if r.matrices = parts.Matrices; r.matrices == nil && parts.Matrix != nil {
		r.matrices = map[string]matrices{usualProfile: {Durations: parts.Matrix}}
	}
	for k := range parts.Vehicles {
		r.vehicles = append(r.vehicles, &parts.Vehicles[k])
	}
	for k := range parts.Jobs {
		j := &parts.Jobs[k]
		if j.Delivery == nil && j.Pickup == nil {
			j.Delivery = j.Amount
		}
		j.kind, j.task.terms, j.delivery, j.pickup = jobStep, j.terms, j.Delivery, j.Pickup
		r.tasks = append(r.tasks, &j.task)
	}
	for k, s := range parts.Shipments {
		from, to := s.Pickup, s.Delivery
		if from == nil || to == nil {
			return nil, fault.Input("shipments[%d] needs a pickup and a delivery", k)
		}
		from.kind, from.terms, from.pickup, from.partner = pickupStep, s.terms, s.Amount, to
		to.kind, to.terms, to.delivery, to.partner = deliveryStep, s.terms, s.Amount, from
		r.tasks = append(r.tasks, from, to)
	}
	return r, r.check()
}
