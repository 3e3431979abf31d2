package vroom

import (
	"math"
	"slices"
)

// Answer is VROOM's output.
type Answer struct {
	Code       int          `json:"code"`
	Summary    summary      `json:"summary"`
	Unassigned []unassigned `json:"unassigned"`
	Routes     []*route     `json:"routes"`
}

// totals are what a route and the summary have in common.
type totals struct {
	Cost       int64      `json:"cost"`
	Delivery   []int64    `json:"delivery,omitempty"`
	Amount     []int64    `json:"amount,omitempty"`
	Pickup     []int64    `json:"pickup,omitempty"`
	Setup      int64      `json:"setup"`
	Service    int64      `json:"service"`
	Duration   int64      `json:"duration"`
	Waiting    int64      `json:"waiting_time"`
	Priority   int64      `json:"priority"`
	Distance   *int64     `json:"distance,omitempty"`
	Violations violations `json:"violations"`
}

type summary struct {
	Routes     int `json:"routes"`
	Unassigned int `json:"unassigned"`
	totals
	Milliseconds struct {
		Loading int64 `json:"loading"`
		Solving int64 `json:"solving"`
		Routing int64 `json:"routing"`
	} `json:"computing_times"`
}

type unassigned struct {
	ID          uint64 `json:"id"`
	Type        string `json:"type"`
	Description string `json:"description,omitempty"`
	place
}

type route struct {
	Vehicle     uint64 `json:"vehicle"`
	Description string `json:"description,omitempty"`
	totals
	Steps    []visit `json:"steps"`
	Geometry string  `json:"geometry,omitempty"`
	legs     *legs
}

// visit is a step of the answer.
type visit struct {
	Type        string `json:"type"`
	Description string `json:"description,omitempty"`
	place
	ID         *uint64    `json:"id,omitempty"`
	Setup      int64      `json:"setup"`
	Service    int64      `json:"service"`
	Waiting    int64      `json:"waiting_time"`
	Job        *uint64    `json:"job,omitempty"`
	Load       []int64    `json:"load,omitempty"`
	Arrival    int64      `json:"arrival"`
	Duration   int64      `json:"duration"`
	Violations violations `json:"violations"`
	Distance   *int64     `json:"distance,omitempty"`
}

type violation struct {
	Cause    string `json:"cause"`
	Duration int64  `json:"duration,omitempty"`
}

// violations has each cause once.
type violations []violation

func (all *violations) add(more ...violation) {
	for _, v := range more {
		if at := slices.IndexFunc(*all, func(known violation) bool { return known.Cause == v.Cause }); at >= 0 {
			(*all)[at].Duration += v.Duration
		} else {
			*all = append(*all, v)
		}
	}
}

func (all *violations) addIf(broken bool, cause string) {
	if broken {
		all.add(violation{Cause: cause})
	}
}

func (r *request) newTotals() totals {
	t := totals{Delivery: make([]int64, r.kinds), Pickup: make([]int64, r.kinds), Violations: violations{}}
	t.Amount = t.Delivery
	if !slices.ContainsFunc(r.vehicles, func(v *vehicle) bool { return v.legs.distances == nil }) {
		t.Distance = new(int64)
	}
	return t
}

func addAmount[T uint32 | int64](sum []int64, amount []T, sign int64) {
	for kind, value := range amount {
		sum[kind] += sign * int64(value)
	}
}

func (t *totals) add(part totals) {
	t.Cost += part.Cost
	t.Setup += part.Setup
	t.Service += part.Service
	t.Duration += part.Duration
	t.Waiting += part.Waiting
	t.Priority += part.Priority
	addAmount(t.Delivery, part.Delivery, 1)
	addAmount(t.Pickup, part.Pickup, 1)
	if t.Distance != nil {
		*t.Distance += *part.Distance
	}
	t.Violations.add(part.Violations...)
}

// newRoute tells a route whose times are chosen. As in VROOM, moments are cut to whole seconds, and durations are their
// differences.
func (r *request) newRoute(v *vehicle, steps []timedStep) *route {
	out := &route{Vehicle: *v.ID, Description: v.Description, totals: r.newTotals(), legs: v.legs}
	load := make([]int64, r.kinds)
	for _, s := range steps {
		if s.Type == jobStep {
			addAmount(load, s.task.delivery, 1)
		}
	}
	var driven, reached, distance, work int64 // the ticks of this leg, the metres before it and so far, and seconds
	now := steps[0].begin
	for _, s := range steps {
		drive := min(s.travel-driven, s.begin-now)
		out.Duration += (now+drive)/ticks - now/ticks
		if driven += drive; s.rest == nil {
			driven, reached = 0, reached+s.distance
		}
		distance = reached + int64(math.Round(float64(s.distance)*float64(driven)/float64(max(s.travel, 1))))
		at := visit{
			Type: s.Type, Setup: s.setup / ticks, Service: s.service / ticks, Arrival: (now + drive) / ticks,
			Duration: out.Duration, Violations: violations{},
		}
		at.Waiting, now = s.begin/ticks-at.Arrival, s.begin+s.setup+s.service
		if out.Distance != nil {
			at.Distance, out.Distance = new(distance), new(distance)
		}
		if s.place != nil {
			at.place = *s.place
		}
		if s.rest != nil {
			at.ID, at.Description = s.rest.ID, s.rest.Description
		}
		if t := s.task; t != nil {
			at.ID, at.Job, at.Description = t.ID, t.ID, t.Description
			addAmount(load, t.pickup, 1)
			addAmount(load, t.delivery, -1)
			addAmount(out.Pickup, t.pickup, 1)
			addAmount(out.Delivery, t.delivery, 1)
			out.Priority += int64(t.terms.Priority)
			work += at.Setup + at.Service
		}
		at.Load = slices.Clone(load)
		at.Violations.addIf(v.MaxDistance != nil && distance > int64(*v.MaxDistance), "max_distance")
		out.Setup += at.Setup
		out.Service += at.Service
		out.Waiting += at.Waiting
		out.Cost += s.cost
		out.Steps = append(out.Steps, at)
	}
	if v.legs.costs == nil {
		out.Cost = int64(math.Round(float64(out.Duration)*float64(*v.Costs.PerHour)/hour +
			float64(distance)*float64(v.Costs.PerKm)/kilometre))
	}
	out.Cost += int64(v.Costs.Fixed) + int64(float64(work)*float64(v.Costs.PerTaskHour)/hour)
	out.closeEnds()
	out.addViolations(v, steps)
	return out
}

// closeEnds puts an open start at the first task, and an open end at the last.
func (r *route) closeEnds() {
	placed := slices.DeleteFunc(slices.Clone(r.Steps), func(v visit) bool { return !v.isGiven() })
	r.Steps[0].place, r.Steps[len(r.Steps)-1].place = placed[0].place, placed[len(placed)-1].place
}

func (r *route) addViolations(v *vehicle, steps []timedStep) {
	exceeds := func(load []int64, most numbers) bool {
		return most != nil && !slices.EqualFunc(load, most, func(a int64, b uint32) bool { return a <= int64(b) })
	}
	turns := map[*task]int{}
	for k, s := range steps {
		if s.task != nil {
			turns[s.task] = k
		}
	}
	var tasks int
	for k, s := range steps {
		at := &r.Steps[k]
		switch off := s.offBy(s.begin/ticks*ticks) / ticks; {
		case off < 0:
			at.Violations.add(violation{Cause: "lead_time", Duration: -off})
		case off > 0:
			at.Violations.add(violation{Cause: "delay", Duration: off})
		}
		at.Violations.addIf(exceeds(at.Load, v.Capacity), "load")
		at.Violations.addIf(s.rest != nil && exceeds(at.Load, s.rest.MaxLoad), "max_load")
		at.Violations.addIf(v.MaxTravelTime != nil && at.Duration > int64(*v.MaxTravelTime), "max_travel_time")
		if t := s.task; t != nil {
			tasks++
			other := turns[t.partner]
			at.Violations.addIf(v.MaxTasks != nil && tasks > int(*v.MaxTasks), "max_tasks")
			at.Violations.addIf(!v.isSkilledFor(t), "skills")
			at.Violations.addIf(t.partner != nil && (other == 0 || other < k == (t.kind == pickupStep)), "precedence")
		}
		r.Violations.add(at.Violations...)
	}
	r.Violations.addIf(len(steps)-len(turns)-2 < len(v.Breaks), "missing_break")
}

func (r *route) sites() (sites []int) {
	for _, at := range r.Steps {
		if at.isGiven() {
			sites = append(sites, at.site)
		}
	}
	return sites
}
