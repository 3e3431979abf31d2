// Package timetable works out when a vehicle drives, serves, takes its breaks and spends its nights on a given route.
//
// Plan does each thing as early as it can, and then leaves as late as saves waiting. The searches ask it whether a
// route can be driven, and so it is written for gpu/internal/gen. Times also seeks a better timetable among all, where
// there may be one. The checker takes those times as a claim, and verifies them.
package timetable

import (
	"geotour/geo"
	"geotour/internal/lane"
)

// Time is a moment or a duration in whole steps.
type Time int64

const (
	// Forever bounds moments on both sides, and all service times together.
	Forever Time = 1 << 48
	// MaxDrivingLimits bounds those of a vehicle.
	MaxDrivingLimits = 4
	// None stands for no call.
	None = -1
)

// Window is when a service or a break may begin, or a vehicle may be out. Both ends belong to it.
type Window struct{ Opens, Closes Time }

// Break has to begin in a window, unless the day's work begins after it could be over, or ends before the window does.
type Break struct {
	Start    Window
	Duration Time
}

// DrivingLimit is the most driving between two breaks of some duration or longer.
type DrivingLimit struct{ Driving, Break Time }

// Call is a stop, a landing to refuel, a return to reload or the end of a route, with the leg that leads to it.
type Call struct {
	Drive, Service      Time
	Length              geo.Cost
	Windows             []Window // rising and apart
	WindowCount         int32
	Pickup              int32 // for a delivery with a longest ride, its pickup's call; or None
	MaxRide             Time
	Release             Time // the leg begins no earlier
	IsReload, IsLanding bool

	notBefore Time // holds a pickup back, to shorten its ride
	end       Time // of the service, before the day's start is put off
}

// Rota is a vehicle's hours, and its limits for each day. A limit that it does not have is beyond reach.
type Rota struct {
	Shifts                             []Window       // rising and apart
	Breaks                             []Break        // rising, each within a shift
	Limits                             []DrivingLimit // by falling break
	ShiftCount, BreakCount, LimitCount int32
	MaxStops, Reloads                  int32
	MaxLength                          geo.Cost
	MaxDuration                        Time
	NightsAtDepot                      bool // only where it returns to reload
	BreaksEnRoute                      bool // and not only at stops
	LeavesOnFirstDay                   bool
	TimeCounts                         bool // a shorter duty is worth a later end
}

// Planner makes the timetable of a route, which is a sequence of steps: 2k drives to call k, and 2k+1 serves it.
//
//kernel:private
type Planner struct {
	Rota
	Calls []Call
	Count int32
	// Duty is the time from each day's start to its end, added up.
	Duty, End Time

	rides int32 // that have a limit
	shift Window
	first int32 // the day's first step
	// lenient lets a route be late and its last day overrun, and forced says that this day may.
	lenient, forced bool
	// While a day is recorded, its start is put off by the delay.
	record      *Table
	isRecording bool
	delay       Time
}

// Table is a timetable.
type Table struct {
	Depart, Arrive, Begin []Time // by call
	Pauses                []Pause
}

// Pause is a break or a night.
type Pause struct {
	Step       int32 // that it comes before, or interrupts
	Landing    int32 // is left to the caller
	IsNight    bool
	Driven     Time // of that step's leg
	Begin, End Time
}

// Times returns that of Plan, or if thorough the best timetable. If none keeps the rules, it shows where they are
// broken.
func (p *Planner) Times(isThorough bool) *Table {
	holds := p.Plan()
	if isThorough && p.mayMissBest() {
		if better := p.seekBetter(holds); better != nil {
			return better
		}
	}
	if !holds {
		p.releasePickups()
	}
	p.record = p.newTable()
	p.lenient = !holds
	p.planDays()
	return p.record
}

func (p *Planner) newTable() *Table {
	return &Table{Depart: make([]Time, p.Count), Arrive: make([]Time, p.Count), Begin: make([]Time, p.Count)}
}

// Plan reports whether the route keeps the rules. A ride that is too long holds its pickup back, and planning begins
// anew.
func (p *Planner) Plan() bool {
	const triesForRide = 4
	p.releasePickups()
	for range 1 + triesForRide*p.rides {
		if out := p.planDays(); out.obstacle != longRide {
			return out.obstacle == nothing
		}
	}
	return false
}

// releasePickups holds none back.
func (p *Planner) releasePickups() {
	p.rides = 0
	for k := range p.Count {
		p.Calls[k].notBefore = -Forever
		if p.Calls[k].Pickup != None {
			p.rides++
		}
	}
}

// planDays gets as far as it can on each day. It returns the last.
func (p *Planner) planDays() (out outcome) {
	p.first, p.Duty = 0, 0
	for day := p.firstDay(); day < p.ShiftCount; day++ {
		p.shift, p.forced = p.Shifts[day], p.lenient && day == p.ShiftCount-1
		out = p.bestDay()
		if out.obstacle == longRide {
			return p.holdBack(out)
		}
		if out.step > p.first {
			p.keep(out)
		}
		if out.obstacle == nothing || out.obstacle == late || p.first == 0 && p.LeavesOnFirstDay && !p.lenient {
			break
		}
	}
	return out
}

// firstDay passes over the days on which the vehicle could only go and wait, but for the last if that gets it further.
func (p *Planner) firstDay() (day int32) {
	first, way := int32(0), p.Calls[0].Drive
	for ; p.Calls[first].IsLanding && !p.limitsDays(); first++ {
		way += p.Calls[first].Service + p.Calls[first+1].Drive
	}
	for c := &p.Calls[first]; day+1 < p.ShiftCount && !p.LeavesOnFirstDay; day++ {
		window := c.windowAt(p.Shifts[day].Opens + way)
		next := p.Shifts[day+1]
		if next.Opens+way > min(max(window.Opens, c.notBefore), next.Closes) {
			break
		}
	}
	if day > 0 && !p.NightsAtDepot && p.gainsByGoingAhead(day) {
		day--
	}
	return day
}

// limitsDays reports whether more than the shift bounds a day's way.
func (p *Planner) limitsDays() bool {
	return p.MaxDuration < Forever || p.MaxLength < geo.Unreachable || p.BreakCount+p.LimitCount > 0
}

// gainsByGoingAhead reports whether a day gets further if its limits are spared the first leg.
func (p *Planner) gainsByGoingAhead(day int32) bool {
	if !p.limitsDays() {
		return false
	}
	p.shift, p.forced, p.first = p.Shifts[day], false, 1
	ahead := p.bestDay()
	p.first = 0
	return ahead.step > p.bestDay().step
}

// holdBack puts the pickup of a long ride off, unless the ride is too long even without a wait.
func (p *Planner) holdBack(out outcome) outcome {
	delivery := &p.Calls[out.failed/2]
	pickup, least := &p.Calls[delivery.Pickup], delivery.Drive
	for k := delivery.Pickup + 1; k < out.failed/2; k++ {
		least += p.Calls[k].Drive
		if !p.Calls[k].IsReload {
			least += p.Calls[k].Service
		}
	}
	if least > delivery.MaxRide {
		out.obstacle = late
	}
	pickup.notBefore = out.due - delivery.MaxRide - pickup.Service
	return out
}

// keep makes a run the day's.
func (p *Planner) keep(out outcome) {
	if lane.Count == 1 && p.record != nil {
		p.recordDay(out)
	} else if out.obstacle != nothing && p.rides > 0 {
		p.run(out.tried, out.step, out.merges) // for the ends of its pickups
	}
	p.Duty += out.end - out.start
	p.first, p.End = out.step, out.end
	if out.step%2 == 1 && p.Calls[out.step/2].IsReload { // which takes no time overnight
		p.first++
	}
}

func (p *Planner) recordDay(out outcome) {
	times := p.record
	if p.first > 0 {
		night := &times.Pauses[len(times.Pauses)-1]
		night.End = out.start
	}
	p.isRecording, p.delay = true, out.delay
	p.run(out.tried, out.step, out.merges)
	p.isRecording = false
	if out.obstacle != nothing {
		times.Pauses = append(times.Pauses, Pause{Step: out.step, IsNight: true, Begin: out.end})
		if out.step%2 == 1 {
			times.Begin[out.step/2] = out.end
		}
	}
}

func (c *Call) windowAt(now Time) Window { return c.Windows[FirstOpen(c.Windows, c.WindowCount, now)] }

// FirstOpen returns the first of so many windows that has not closed by some time, or else the last.
func FirstOpen(windows []Window, count int32, now Time) int32 {
	lo, hi := int32(0), count-1
	for lo < hi {
		if middle := (lo + hi) / 2; windows[middle].Closes < now {
			lo = middle + 1
		} else {
			hi = middle
		}
	}
	return lo
}
