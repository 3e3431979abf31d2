package timetable

import (
	"geotour/geo"
	"geotour/internal/lane"
)

// mostDepartures bounds the times at which a day is tried to begin.
const mostDepartures = 16

// obstacle is why a step cannot be taken. From 0 on, it is the break that a DrivingLimit asks for.
type obstacle int32

const (
	nothing   obstacle = -1 - iota
	dayIsOver          // by the shift, a limit, or a break that finds no place
	late
	longRide
	breakIsDue // the next of the Breaks
)

// state is a vehicle before a step of its day.
//
//kernel:private
type state struct {
	step, nextBreak int32
	stops, reloads  int32
	length          geo.Cost
	start, now      Time
	// Had the day begun later, by slack at most, so much of the time waited would have been saved.
	waited, slack Time
	driven        Time // of the leg under way
	sinceBreak    [MaxDrivingLimits]Time
}

// outcome is how far a day gets.
//
//kernel:private
type outcome struct {
	step       int32 // before which it ends
	start, end Time
	// The run began at tried, and its start was put off by the delay. From retry on, a run would go another way, and
	// might be shorter.
	tried, delay, retry Time
	// The run might merge breaks. It is in doubt if it did so, and later needed another for a DrivingLimit.
	merges, isInDoubt bool

	obstacle obstacle
	failed   int32 // the step that met it
	due      Time  // when the delivery of a long ride would have begun
}

// bestDay begins as early as it can. If waiting is left that counts, it tries later windows too.
func (p *Planner) bestDay() outcome {
	best := p.bestRun(p.shift.Opens)
	if !p.TimeCounts && p.MaxDuration >= Forever && p.BreakCount == 0 {
		return best
	}
	for last, tries := best, 1; tries < mostDepartures && last.retry <= p.shift.Closes; tries++ {
		if best.obstacle == longRide { // which may be gone once its pickup is held back
			break
		}
		last = p.bestRun(last.retry)
		if p.beats(last, best) {
			best = last
		} else if last.obstacle == late || last.obstacle == nothing && !p.TimeCounts && last.end > best.end {
			break
		}
	}
	return best
}

func (p *Planner) beats(a, b outcome) bool {
	switch {
	case a.step != b.step:
		return a.step > b.step
	case a.obstacle == nothing && !p.TimeCounts && a.end != b.end:
		return a.end < b.end
	default:
		return a.obstacle == b.obstacle && a.end-a.start < b.end-b.start
	}
}

// bestRun merges breaks, unless keeping them apart turns out better.
func (p *Planner) bestRun(start Time) outcome {
	best := p.run(start, 2*p.Count-1, true)
	if best.isInDoubt {
		if apart := p.run(start, 2*p.Count-1, false); p.beats(apart, best) {
			return apart
		}
	}
	return best
}

// run goes through the day's steps from a start on, until it first comes to some step. When a break is due, it goes
// back to find it a place.
//
//go:noinline
func (p *Planner) run(start Time, until int32, merges bool) outcome {
	s := p.stateAt(start)
	out := outcome{step: p.first, tried: start, merges: merges, obstacle: nothing}
	rests := resting{before: s, since: s, last: rest{step: None}, next: rest{step: None}, offDuty: Forever + 1}
	for s.step < until {
		if s.step == rests.next.step {
			p.takeBreak(&s, rests.next, true)
			rests.since, rests.last, rests.next.step = s, rests.next, None
		}
		met := p.advance(&s, &out, true)
		if met == nothing {
			p.mayEndAt(&s, &out)
			continue
		}
		if met >= 0 || met == breakIsDue {
			out.isInDoubt = out.isInDoubt || rests.hasMerged && met >= 0
			if p.findBreak(&rests, &s, met, merges) {
				s, rests.before = rests.since, rests.since
				continue
			}
			if p.forced {
				p.skipBreak(&s, met)
				rests.since, rests.last.step = s, None
				continue
			}
			met = dayIsOver
		}
		out.obstacle, out.failed = met, s.step
		break
	}
	out.retry = Forever + 1
	if s.waited > s.slack && s.slack >= 0 {
		out.retry = s.start + s.slack + 1
	}
	if rests.offDuty > s.start && (p.TimeCounts || p.MaxDuration < Forever && out.obstacle != nothing) {
		out.retry = min(out.retry, rests.offDuty)
	}
	return out
}

// stateAt begins a day. Breaks that can be over by then are taken off duty.
func (p *Planner) stateAt(start Time) state {
	s := state{step: p.first, slack: 2 * Forever}
	for ; s.nextBreak < p.BreakCount; s.nextBreak++ {
		b := p.Breaks[s.nextBreak]
		over := b.Start.Opens + b.Duration
		if over > start && b.Start.Closes >= start {
			break
		}
		start = max(start, over)
	}
	s.start, s.now = start, start
	return s
}

// mayEndAt notes a state if the route ends there, or the night may be spent there.
func (p *Planner) mayEndAt(s *state, out *outcome) {
	if s.step <= out.step { // where it came before, with one break less
		return
	}
	if s.step == 2*p.Count-1 || !p.NightsAtDepot || s.step%2 == 1 && p.Calls[s.step/2].IsReload {
		out.delay = max(min(s.waited, s.slack), 0)
		out.step, out.start, out.end = s.step, s.start+out.delay, s.now
	}
}

// advance takes a step, or returns what is in its way. Unless it is final, it records nothing.
//
//kernel:bulky
func (p *Planner) advance(s *state, out *outcome, isFinal bool) obstacle {
	if s.step%2 == 0 {
		return p.drive(s, isFinal)
	}
	return p.serve(s, out, isFinal)
}

// leave waits for the release of a leg's load.
func (p *Planner) leave(s *state, isFinal bool) {
	if s.driven > 0 {
		return
	}
	s.waitFor(p.Calls[s.step/2].Release)
	if lane.Count == 1 && isFinal && p.isRecording {
		p.record.Depart[s.step/2] = p.putOff(s)
	}
}

func (s *state) waitFor(moment Time) {
	s.waited += max(moment-s.now, 0)
	s.now = max(s.now, moment)
}

func (p *Planner) drive(s *state, isFinal bool) obstacle {
	c := &p.Calls[s.step/2]
	wait, drive := max(c.Release-s.now, 0), c.Drive-s.driven
	arrival := min(s.now+wait+drive, endOfTime)
	if !p.forced && (s.length+c.Length > p.MaxLength || p.overruns(s, arrival, s.waited+wait, s.slack)) {
		return dayIsOver
	}
	if p.missesBreak(s, arrival) {
		return breakIsDue
	}
	if passed := p.limitPassed(s, drive); passed != nothing {
		return passed
	}
	p.leave(s, isFinal)
	p.driveOn(s, drive)
	s.now, s.driven = arrival, 0
	s.length += c.Length
	if lane.Count == 1 && isFinal && p.isRecording {
		p.record.Arrive[s.step/2] = p.putOff(s)
	}
	s.step++
	return nothing
}

// endOfTime keeps sums of endless legs from wrapping.
const endOfTime Time = 1 << 61

func (p *Planner) driveOn(s *state, drive Time) {
	for k := range p.LimitCount {
		s.sinceBreak[k] += drive
	}
	s.now += drive
	s.driven += drive
}

func (p *Planner) serve(s *state, out *outcome, isFinal bool) obstacle {
	c := &p.Calls[s.step/2]
	begin := max(s.now, c.notBefore)
	window := c.windowAt(begin)
	begin = max(begin, window.Opens)
	waited, end := s.waited+begin-s.now, begin+c.Service
	slack := min(s.slack, waited+window.Closes-begin)
	if begin > window.Closes && !p.lenient {
		return late
	}
	isFull := c.IsReload && s.reloads >= p.Reloads || !c.IsReload && !c.IsLanding && s.stops >= p.MaxStops
	if c.Pickup != None && !p.lenient {
		spare := c.MaxRide - (begin - p.Calls[c.Pickup].end)
		if spare < 0 && end <= p.shift.Closes {
			out.due = begin
			return longRide
		}
		if 2*c.Pickup+1 < p.first {
			slack = min(slack, waited+max(spare, 0))
		}
	}
	if !p.forced && (isFull || p.overruns(s, end, waited, slack)) {
		s.waited, s.slack = waited, slack // which tell when to try again
		return dayIsOver
	}
	if p.missesBreak(s, end) {
		return breakIsDue
	}
	s.now, s.waited, s.slack = begin, waited, slack
	if lane.Count == 1 && isFinal && p.isRecording {
		p.record.Begin[s.step/2] = p.putOff(s)
	}
	s.now, c.end = end, end
	if c.IsReload {
		s.reloads++
	} else if !c.IsLanding {
		s.stops++
	}
	s.step++
	return nothing
}

// overruns reports whether a step that ends then passes the shift or the longest duration.
func (p *Planner) overruns(s *state, end, waited, slack Time) bool {
	return end > p.shift.Closes || end-s.start-max(min(waited, slack), 0) > p.MaxDuration
}

// putOff returns a state's time, once the day begins later by the delay.
func (p *Planner) putOff(s *state) Time { return s.now + max(p.delay-s.waited, 0) }
