package timetable

import "geotour/internal/lane"

const (
	// mostStepsBack bounds how much earlier than it is due a break may be taken.
	mostStepsBack = 24
	// mostBreaksInLeg bounds the work on a leg that is far longer than a DrivingLimit.
	mostBreaksInLeg = 1000
)

// limitPassed returns one that a drive would pass: that with the longest break, or on the road the one that it meets first.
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

// placeBreak returns the step before which a break loses the least time until the step at which it is due, or None.
// Of equal ones it takes the last. The state is that after the break before.
//
//go:noinline
func (p *Planner) placeBreak(s state, due int32, which obstacle) int32 {
	var unused outcome
	place, earliest := int32(None), endOfTime
	for ; ; p.advance(&s, &unused, false) {
		if s.step+mostStepsBack >= due {
			with := s
			fits := p.takeBreak(&with, which, false)
			for fits && with.step < due {
				fits = p.advance(&with, &unused, false) == nothing
			}
			if fits && p.getsOn(&with, which, s.step == due) && with.now-with.driven <= earliest {
				place, earliest = s.step, with.now-with.driven
			}
		}
		if s.step == due {
			return place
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
func (p *Planner) takeBreak(s *state, which obstacle, isFinal bool) bool {
	b := Break{Start: Window{Opens: -Forever, Closes: Forever}}
	if which == breakIsDue {
		b = p.Breaks[s.nextBreak]
		s.nextBreak++
	} else {
		b.Duration = p.Limits[which].Break
	}
	if p.BreaksEnRoute && s.step%2 == 0 {
		p.driveUntil(s, b.Start.Opens, which, isFinal)
	}
	s.waitFor(b.Start.Opens)
	if s.step == p.first && s.driven == 0 && which == breakIsDue { // off duty
		s.now += b.Duration
		s.start, s.waited, s.slack = s.now, 0, 2*Forever
		return true
	}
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

// driveUntil drives a part of a leg: until a break may begin, and no further than the limits allow.
func (p *Planner) driveUntil(s *state, opens Time, which obstacle, isFinal bool) {
	c := &p.Calls[s.step/2]
	part := c.Drive - s.driven
	if which == breakIsDue {
		part = min(part, opens-max(s.now, c.Release))
	}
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
