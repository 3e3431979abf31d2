package timetable

import "geotour/internal/lane"

const (
	// mostStepsBack bounds how much earlier than it is due a break may be taken.
	mostStepsBack = 24
	// mostBreaksInLeg bounds the work on a leg that is far longer than a DrivingLimit.
	mostBreaksInLeg = 1000
)

// limitPassed returns one that a drive would pass: that with the longest break, or on the road the one that it meets
// first.
func (p *Planner) limitPassed(s *state, drive Time) obstacle {
	passed := nothing
	for k := range p.LimitCount {
		if left := p.Limits[k].Driving - s.sinceBreak[k]; left < drive {
			passed, drive = obstacle(k), left
			if !p.BreaksEnRoute {
				break
			}
		}
	}
	return passed
}

func (p *Planner) missesBreak(s *state, end Time) bool {
	return s.nextBreak < p.BreakCount && end > p.Breaks[s.nextBreak].Start.Closes
}

// rest is a break that a run asks for, and the place that it gets.
//
//kernel:private
type rest struct {
	step     int32 // before which it comes, or None
	isListed bool  // it stands for the next of the Breaks
	isMerged bool  // it does the work of two
	duration Time
	reached  Time // when the vehicle then is at the step that needed it
}

// resting is how far a run has got with its breaks.
//
//kernel:private
type resting struct {
	last, next    rest
	before, since state // after the last break but one, and after the last
	offDuty       Time  // a day that begins then is spared the first of the Breaks that came due
	hasMerged     bool
}

// findBreak places the next break, for a state that an obstacle has stopped, and reports whether it could. If one
// longer or later pause does as well as the last break and the next, it goes back to before the last.
func (p *Planner) findBreak(r *resting, s *state, met obstacle, merges bool) bool {
	wanted := p.restFor(s, met)
	if wanted.isListed {
		r.offDuty = min(r.offDuty, p.Breaks[s.nextBreak].Start.Opens+wanted.duration)
	}
	r.next = p.placeBreak(r.since, wanted, s.step, met)
	if r.next.step == None && !wanted.isListed && s.nextBreak < p.BreakCount { // which may be in its way
		r.next = p.placeBreak(r.since, merged(wanted, p.restFor(s, breakIsDue)), s.step, met)
	}
	if wanted.isListed && s.nextBreak+1 < p.BreakCount && p.Breaks[s.nextBreak+1].Start.Closes < p.shift.Closes {
		// The one after may fall due before the same step.
		for due := s.step - 1; r.next.step == None && due >= max(r.since.step, s.step-mostStepsBack); due-- {
			r.next = p.placeBreak(r.since, wanted, due, met)
		}
	}
	if wasOnDuty := r.since.now > r.since.start; merges && wasOnDuty && mayMerge(r.last, wanted) {
		both := p.placeBreak(r.before, merged(r.last, wanted), s.step, met)
		if both.step != None && both.reached <= r.next.reached {
			r.since, r.next, r.hasMerged = r.before, both, true
			if lane.Count == 1 && p.isRecording {
				p.record.Pauses = p.record.Pauses[:len(p.record.Pauses)-1]
			}
		}
	}
	return r.next.step != None
}

// restFor returns the break that an obstacle asks for.
func (p *Planner) restFor(s *state, which obstacle) rest {
	if which == breakIsDue {
		return rest{isListed: true, duration: p.Breaks[s.nextBreak].Duration}
	}
	return rest{duration: p.Limits[which].Break}
}

func merged(a, b rest) rest {
	return rest{isListed: a.isListed || b.isListed, isMerged: true, duration: max(a.duration, b.duration)}
}

// mayMerge reports whether one pause might do for the last and the next. Each of the Breaks needs its own.
func mayMerge(last, next rest) bool {
	if last.isListed && next.isListed {
		return false
	}
	return last.step != None && (!last.isMerged || next.isListed || next.duration > last.duration)
}

// placeBreak finds the step before which a break loses the least time until the step at which it is due. Of equal ones
// it takes the last. The state is that after the break before.
//
//go:noinline
func (p *Planner) placeBreak(s state, b rest, due int32, which obstacle) rest {
	var unused outcome
	b.step, b.reached = None, endOfTime
	for {
		if s.step+mostStepsBack >= due {
			with := s
			fits := p.takeBreak(&with, b, false)
			for fits && with.step < due {
				fits = p.advance(&with, &unused, false) == nothing
			}
			if fits && p.getsOn(&with, which, s.step == due) && with.now-with.driven <= b.reached {
				b.step, b.reached = s.step, with.now-with.driven
			}
		}
		if s.step == due || p.advance(&s, &unused, false) != nothing {
			return b
		}
	}
}

// getsOn reports whether a break has made room for a state's step, or on the road for a part of it.
func (p *Planner) getsOn(s *state, which obstacle, isJustOver bool) bool {
	if which == breakIsDue {
		return true
	}
	drive, limit := p.Calls[s.step/2].Drive-s.driven, p.Limits[which].Driving
	return s.sinceBreak[which]+drive <= limit || isJustOver && p.BreaksEnRoute && drive/mostBreaksInLeg < limit
}

// takeBreak reports whether the break fits into the day. On the road, the vehicle first drives as far as pays.
//
//kernel:bulky
func (p *Planner) takeBreak(s *state, wanted rest, isFinal bool) bool {
	b := Break{Start: Window{Opens: -Forever, Closes: Forever}}
	if wanted.isListed {
		b = p.Breaks[s.nextBreak]
		s.nextBreak++
	}
	if p.BreaksEnRoute && s.step%2 == 0 {
		until := b.Start.Closes
		if wanted.isListed && !wanted.isMerged {
			until = b.Start.Opens
		}
		p.driveUntil(s, until, isFinal)
	}
	s.waitFor(b.Start.Opens)
	if s.step == p.first && s.driven == 0 && wanted.isListed { // off duty
		s.now = b.Start.Opens + b.Duration
		s.start, s.waited, s.slack = s.now, 0, 2*Forever
		return true
	}
	if !wanted.isListed && s.nextBreak < p.BreakCount {
		if listed := p.Breaks[s.nextBreak]; listed.Start.Opens <= s.now && listed.Duration <= wanted.duration {
			b = listed // which it is as well
			s.nextBreak++
		}
	}
	b.Duration = wanted.duration
	s.slack = min(s.slack, s.waited+b.Start.Closes-s.now)
	isInTime := s.now <= b.Start.Closes
	if lane.Count == 1 && isFinal && p.isRecording {
		begin := p.putOff(s)
		p.record.Pauses = append(p.record.Pauses, Pause{Step: s.step, Driven: s.driven, Begin: begin, End: begin + b.Duration})
	}
	s.now += b.Duration
	for k := range p.LimitCount {
		if p.Limits[k].Break <= b.Duration {
			s.sinceBreak[k] = 0
		}
	}
	return isInTime && !p.missesBreak(s, s.now) && (p.forced || !p.overruns(s, s.now, s.waited, s.slack))
}

// driveUntil drives a part of a leg, and no further than the limits allow.
func (p *Planner) driveUntil(s *state, until Time, isFinal bool) {
	c := &p.Calls[s.step/2]
	part := min(c.Drive-s.driven, until-max(s.now, c.Release))
	for k := range p.LimitCount {
		part = min(part, p.Limits[k].Driving-s.sinceBreak[k])
	}
	if part > 0 {
		p.leave(s, isFinal)
		p.driveOn(s, part)
	}
}

// skipBreak lets a route that cannot have a break go on without.
func (p *Planner) skipBreak(s *state, which obstacle) {
	if which == breakIsDue {
		s.nextBreak++
	} else {
		s.sinceBreak[which] = -endOfTime
	}
}
