package timetable

import (
	"math"
	"slices"

	"geotour/geo"
)

// The slots of a label's zone. A position is the time driven since the route began, negated: thus each rule bounds a
// difference of two variables.
const (
	zero = iota
	// now is when the next act begins. During a leg, it is when the leg would have begun without its pauses.
	now
	dayStart
	lastPause // the position of the last pause on this leg
	// lastBreak has for each DrivingLimit the position of its last break. The pickups of the rides on board follow, and
	// then the starts and ends of unsettled days.
	lastBreak
)

// mostUnsettled bounds the past days whose duty is kept open, as it depends on when a ride on board has to begin.
const mostUnsettled = 3

// stance is where a vehicle is within a step.
type stance int8

const (
	ready stance = iota
	asleep
	justUp // it has done nothing on this day
	onRoad // it has paused on the step's leg
)

// label is all the timetables up to some step that make the same choices.
type label struct {
	situation
	zone
	duty           Time // of the settled days
	length         geo.Cost
	stops, reloads int32

	before    *label
	act       act
	goal      goal // that none of them can beat
	isOutdone bool
}

// situation is what two labels have to share for one to outdo the other.
type situation struct {
	step, shift, nextBreak int32
	unsettled              int8
	stance                 stance
}

// act is a choice that leads from one label to the next.
type act struct {
	kind     actKind
	which    int32 // the window that is served in, or the first of the Breaks that may be due
	duration Time  // of a pause
	isListed bool  // the pause is the next of the Breaks
}

type actKind int8

const (
	wake actKind = iota
	sleepOn
	drive
	serve
	pause
	pauseOnRoad
	sleep
)

// eachAct visits those that may follow a label.
func (s *search) eachAct(l *label, visit func(act)) {
	if l.stance == asleep {
		for b := l.nextBreak; b <= s.BreakCount && s.spares[b] <= s.Shifts[l.shift].Closes; b++ {
			if b == s.BreakCount || s.dueBy[b] >= s.Shifts[l.shift].Opens {
				visit(act{kind: wake, which: b})
			}
		}
		if l.step > 0 || !s.LeavesOnFirstDay {
			visit(act{kind: sleepOn})
		}
		return
	}
	c, isLeg := &s.Calls[l.step/2], l.step%2 == 0
	if isLeg {
		visit(act{kind: drive})
	} else {
		latest := min(s.Shifts[l.shift].Closes, s.latest[l.step])
		w := FirstOpen(c.Windows, c.WindowCount, l.least(now, zero))
		for ; w < c.WindowCount && c.Windows[w].Opens <= latest; w++ {
			visit(act{kind: serve, which: w})
		}
	}
	if isLeg && s.BreaksEnRoute && c.Drive > 1 {
		s.eachPause(l, pauseOnRoad, visit)
	}
	if l.stance == ready {
		s.eachPause(l, pause, visit)
		if l.shift+1 < s.ShiftCount && (!s.NightsAtDepot || !isLeg && c.IsReload) {
			visit(act{kind: sleep})
		}
	}
}

func (s *search) eachPause(l *label, kind actKind, visit func(act)) {
	isDue := l.nextBreak < s.BreakCount && s.Breaks[l.nextBreak].Start.Opens <= s.Shifts[l.shift].Closes
	if isDue {
		visit(act{kind: kind, duration: s.Breaks[l.nextBreak].Duration, isListed: true})
	}
	for _, limit := range s.Limits[:s.LimitCount] {
		visit(act{kind: kind, duration: limit.Break})
		if isDue && limit.Break > s.Breaks[l.nextBreak].Duration {
			visit(act{kind: kind, duration: limit.Break, isListed: true})
		}
	}
}

// do changes a label by an act, and reports whether any timetable is left.
func (s *search) do(l *label, a act) bool {
	switch a.kind {
	case wake:
		s.wake(l, a.which)
	case drive:
		s.drive(l)
	case serve:
		s.serve(l, a.which)
	case pause, pauseOnRoad:
		s.pause(l, a)
	case sleep:
		s.sleep(l)
		fallthrough
	case sleepOn:
		l.shift++
		return l.shift < s.ShiftCount && s.Shifts[l.shift].Opens <= s.latest[l.step]
	}
	l.atMost(now, zero, min(s.Shifts[l.shift].Closes, s.dueBy[l.nextBreak], s.latest[l.step]))
	l.atMost(now, dayStart, s.MaxDuration)
	if l.step == s.lastStep && s.TimeCounts {
		s.settle(l, s.openDays(l))
	}
	return !l.isEmpty && l.length <= s.MaxLength && l.stops <= s.MaxStops && l.reloads <= s.Reloads
}

func (s *search) wake(l *label, nextBreak int32) {
	l.stance, l.nextBreak = justUp, nextBreak
	l.atLeast(now, zero, max(s.Shifts[l.shift].Opens, s.spares[nextBreak]))
	l.set(dayStart, now, 0)
	for k := range int(s.LimitCount) {
		l.set(lastBreak+k, zero, -s.driven[l.step])
	}
}

func (s *search) leave(l *label) {
	if release := s.Calls[l.step/2].Release; l.stance != onRoad {
		l.atLeast(now, zero, release)
	}
}

func (s *search) drive(l *label) {
	c := &s.Calls[l.step/2]
	s.leave(l)
	for k, limit := range s.Limits[:s.LimitCount] {
		l.atMost(lastBreak+k, zero, limit.Driving-s.driven[l.step+1])
	}
	l.renew(lastPause)
	l.pass(now, c.Drive)
	if s.MaxLength < geo.Unreachable {
		l.length += c.Length
	}
	l.step, l.stance = l.step+1, ready
}

func (s *search) serve(l *label, window int32) {
	k := l.step / 2
	c := &s.Calls[k]
	l.between(now, zero, c.Windows[window])
	if c.Pickup != None {
		l.atMost(now, s.rideSlot[k], c.MaxRide+s.Calls[c.Pickup].Service)
		l.renew(s.rideSlot[k])
	} else if s.rideSlot[k] != zero {
		l.set(s.rideSlot[k], now, 0)
	}
	l.pass(now, c.Service)
	if c.IsReload {
		l.reloads++
	} else if !c.IsLanding && s.MaxStops < s.Count {
		l.stops++
	}
	l.step, l.stance = l.step+1, ready
}

func (s *search) pause(l *label, a act) {
	// The pause is at the position in that slot plus so much, and begins so much less that slot after now.
	slot, position, later := zero, -s.driven[l.step], Time(0)
	if a.kind == pauseOnRoad {
		s.leave(l)
		s.driveToPause(l)
		slot, position, later = lastPause, 0, -s.driven[l.step]
	}
	if a.isListed {
		start := s.Breaks[l.nextBreak].Start
		l.between(now, slot, Window{Opens: start.Opens - later, Closes: start.Closes - later})
		l.nextBreak++
	}
	for k, limit := range s.Limits[:s.LimitCount] {
		if l.atMost(lastBreak+k, slot, limit.Driving+position); limit.Break <= a.duration {
			l.set(lastBreak+k, slot, position)
		}
	}
	l.pass(now, a.duration)
}

// driveToPause lets the lastPause be any position within the leg that is not before the one so far.
func (s *search) driveToPause(l *label) {
	l.recede(lastPause)
	l.between(lastPause, zero, Window{Opens: 1 - s.driven[l.step+1], Closes: -1 - s.driven[l.step]})
	l.stance = onRoad
}

func (s *search) sleep(l *label) {
	if s.TimeCounts {
		days := s.openDays(l)
		if s.isRiding[l.step] && l.unsettled < s.mayUnsettle {
			l.set(s.firstDaySlot+2*int(l.unsettled), dayStart, 0)
			l.set(s.firstDaySlot+2*int(l.unsettled)+1, now, 0)
			l.unsettled++
		} else {
			s.settle(l, days)
		}
	}
	for slot := now; slot < lastBreak+int(s.LimitCount); slot++ {
		l.renew(slot)
	}
	if l.step%2 == 1 && s.Calls[l.step/2].IsReload { // which takes no time overnight
		l.step++
	}
	l.stance, l.nextBreak, l.length, l.stops, l.reloads = asleep, 0, 0, 0, 0
}

// day has the slots of a day's start and end.
type day struct{ start, end int }

// openDays lists the unsettled days, and this one unless the vehicle sleeps.
func (s *search) openDays(l *label) []day {
	days := s.days[:0]
	for k := range int(l.unsettled) {
		days = append(days, day{start: s.firstDaySlot + 2*k, end: s.firstDaySlot + 2*k + 1})
	}
	if l.stance != asleep {
		days = append(days, day{start: dayStart, end: now})
	}
	return days
}

// settle keeps the timetables in which some days take the least time together. By duality, that is the most that their
// starts have to lie before their ends, however these are paired.
func (s *search) settle(l *label, days []day) {
	if l.isEmpty {
		return
	}
	var best [mostUnsettled + 1]day
	most := Time(math.MinInt64)
	var pair func(k int, sum Time)
	pair = func(k int, sum Time) {
		if k == len(days) && sum > most {
			most = sum
			copy(best[:], days)
		}
		for other := k; other < len(days); other++ {
			days[k].end, days[other].end = days[other].end, days[k].end
			pair(k+1, sum+l.least(days[k].end, days[k].start))
			days[k].end, days[other].end = days[other].end, days[k].end
		}
	}
	pair(0, 0)
	for _, d := range best[:len(days)] {
		l.atMost(d.end, d.start, l.least(d.end, d.start))
	}
	for slot := range 2 * int(l.unsettled) {
		l.renew(s.firstDaySlot + slot)
	}
	l.duty, l.unsettled = l.duty+most, 0
}

// outdoes reports whether a label can do all that another in its situation can, and as well. That goes by how high the
// variables can be that are better high, above those that are better low.
func (s *search) outdoes(a, b *label) bool {
	if a.length > b.length || a.stops > b.stops || a.reloads > b.reloads {
		return false
	}
	isAbove := func(high int, handicap Time) bool {
		isBelow := func(low int) bool { return a.most(high, low)-handicap < b.most(high, low) }
		return !slices.ContainsFunc(s.lowSlots, isBelow)
	}
	switch {
	case s.TimeCounts && a.stance == asleep && a.duty > b.duty:
		return false
	case s.TimeCounts && a.stance != asleep && !isAbove(dayStart, a.duty-b.duty):
		return false
	}
	return !slices.ContainsFunc(s.highSlots, func(high int) bool { return !isAbove(high, 0) })
}
