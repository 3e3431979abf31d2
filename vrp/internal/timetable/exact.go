package timetable

import (
	"cmp"
	"container/heap"
	"slices"
)

// The search for a better timetable gives up after so much work, in comparisons of labels, and does not begin with
// more rides on board.
const (
	workForStep, mostWork = 20_000, 2_000_000
	workOfAct             = 10
	mostRidesAboard       = 16
)

// goal ranks timetables. The duty is 0 unless it counts.
type goal struct{ duty, end Time }

func (a goal) compare(b goal) int {
	return cmp.Or(cmp.Compare(a.duty, b.duty), cmp.Compare(a.end, b.end))
}

// search tries all choices of windows, breaks and nights, from the most promising on. It leaves the times open, as
// zones, and so its work does not depend on how fine they are.
type search struct {
	*Planner
	toBeat   goal
	lastStep int32 // at which the route is over

	// By step: the time driven before it, the work from it on, the last moment to begin it, and whether a shipment with
	// a longest ride is on board.
	driven, work, latest []Time
	isRiding             []bool
	// By break: a day that begins then is spared those before it, and one that ends then this one and those after.
	spares, dueBy []Time

	rideSlot            []int // by call, for both ends of a ride; or zero
	firstDaySlot, slots int
	highSlots, lowSlots []int // of the variables that are better high, and low
	mayUnsettle         int8  // so many days
	days                [mostUnsettled + 1]day

	workLeft int
	queue    queue
	rivals   map[situation][]*label
}

// mayMissBest reports whether the rules are such that Plan can miss the best timetable.
func (p *Planner) mayMissBest() bool {
	return p.HasRivalBreaks() || p.rides > 0 || p.TimeCounts && p.ShiftCount > 1
}

// HasRivalBreaks reports whether the place of one break can bear on that of another.
func (r *Rota) HasRivalBreaks() bool {
	for k := int32(1); k < r.BreakCount; k++ {
		shift := r.Shifts[FirstOpen(r.Shifts, r.ShiftCount, r.Breaks[k-1].Start.Closes)]
		if r.Breaks[k].Start.Closes <= shift.Closes {
			return true
		}
	}
	return r.LimitCount > 0
}

// seekBetter returns the best timetable, unless that of Plan is as good. It is told whether that holds.
func (p *Planner) seekBetter(holds bool) *Table {
	s := &search{Planner: p, toBeat: goal{duty: unbounded}, lastStep: 2*p.Count - 1}
	deadline := p.Shifts[p.ShiftCount-1].Closes
	if holds && p.TimeCounts {
		s.toBeat = goal{duty: p.Duty, end: p.End}
	} else if holds {
		s.toBeat, deadline = goal{end: p.End}, p.End-1
	}
	if !s.measureSteps(deadline) || !s.shareOutSlots() {
		return nil
	}
	s.measureBreaks()
	best := s.run()
	if best == nil && s.workLeft <= 0 && s.mayUnsettle > 0 { // settling each day at once is far less work
		s.mayUnsettle = 0
		best = s.run()
	}
	if best == nil {
		return nil
	}
	return s.timesOf(best)
}

// measureSteps reports whether the route could be over by a deadline, if it had only windows and shifts.
func (s *search) measureSteps(deadline Time) bool {
	steps := int(s.lastStep) + 1
	times := make([]Time, 3*steps)
	s.driven, s.work, s.latest = times[:steps], times[steps:2*steps], times[2*steps:]
	s.latest[s.lastStep] = deadline
	shift := s.ShiftCount - 1
	for step := s.lastStep - 1; step >= 0; step-- {
		c := &s.Calls[step/2]
		takes := c.Drive
		if step%2 == 1 {
			takes = c.Service
			if c.IsReload && s.ShiftCount > 1 {
				takes = 0
			}
		}
		if takes > s.MaxDuration || step%2 == 0 && !s.mayDrive(c) {
			return false
		}
		for ; ; shift-- {
			if shift < 0 {
				return false
			}
			begin := min(s.latest[step+1], s.Shifts[shift].Closes) - takes
			if step%2 == 1 {
				begin = c.lastBegin(begin)
			} else if begin < c.Release {
				return false
			}
			if s.latest[step] = begin; begin >= s.Shifts[shift].Opens {
				break
			}
		}
		s.work[step] = s.work[step+1] + takes
	}
	for step := range s.lastStep {
		s.driven[step+1] = s.driven[step] + s.Calls[step/2].Drive*Time(1-step%2)
	}
	return true
}

func (s *search) mayDrive(c *Call) bool {
	isPassed := func(limit DrivingLimit) bool { return c.Drive > limit.Driving }
	return c.Length <= s.MaxLength && (s.BreaksEnRoute || !slices.ContainsFunc(s.Limits[:s.LimitCount], isPassed))
}

// lastBegin returns the last moment up to some at which the service can begin.
func (c *Call) lastBegin(latest Time) Time {
	at := FirstOpen(c.Windows, c.WindowCount, latest)
	if c.Windows[at].Opens > latest {
		at--
	}
	if at < 0 {
		return -unbounded
	}
	return min(latest, c.Windows[at].Closes)
}

func (s *search) measureBreaks() {
	s.spares, s.dueBy = make([]Time, s.BreakCount+1), make([]Time, s.BreakCount+1)
	s.spares[0], s.dueBy[s.BreakCount] = -unbounded, unbounded
	for k, b := range s.Breaks[:s.BreakCount] {
		s.spares[k+1] = max(s.spares[k], b.Start.Opens+b.Duration)
	}
	for k, b := range slices.Backward(s.Breaks[:s.BreakCount]) {
		s.dueBy[k] = min(s.dueBy[k+1], b.Start.Closes)
	}
}

// shareOutSlots lets rides that follow each other have one. It reports whether they are few enough.
func (s *search) shareOutSlots() bool {
	s.rideSlot, s.isRiding = make([]int, s.Count), make([]bool, s.lastStep+1)
	s.slots = lastBreak + int(s.LimitCount)
	s.lowSlots, s.highSlots = []int{zero, now}, []int{zero, lastPause}
	for slot := lastBreak; slot < s.slots; slot++ {
		s.lowSlots = append(s.lowSlots, slot)
	}
	if s.MaxDuration < Forever {
		s.highSlots = append(s.highSlots, dayStart)
	}
	var free []int
	aboard := 0
	for k, c := range slices.Backward(s.Calls[:s.Count]) {
		if c.Pickup != None {
			if len(free) == 0 {
				free, s.highSlots = append(free, s.slots), append(s.highSlots, s.slots)
				s.slots++
			}
			s.rideSlot[k], s.rideSlot[c.Pickup], free = free[0], free[0], free[1:]
			aboard++
		} else if s.rideSlot[k] != zero {
			free = append(free, s.rideSlot[k])
			aboard--
		}
		if s.isRiding[2*k], s.isRiding[2*k+1] = aboard > 0, aboard > 0; aboard > mostRidesAboard {
			return false
		}
	}
	s.firstDaySlot = s.slots
	if s.rides > 0 && s.TimeCounts {
		s.mayUnsettle = int8(min(mostUnsettled, s.ShiftCount-1))
	}
	for range s.mayUnsettle {
		s.highSlots, s.lowSlots = append(s.highSlots, s.slots), append(s.lowSlots, s.slots+1)
		s.slots += 2
	}
	return true
}

func (s *search) firstLabel() *label {
	return &label{situation: situation{stance: asleep}, zone: newZone(s.slots)}
}

// run returns the label of the best timetables, or nil if it finds none that beat the goal.
func (s *search) run() *label {
	s.queue, s.rivals = nil, map[situation][]*label{}
	s.offer(s.firstLabel())
	next, bounds := label{}, make([]Time, s.slots*s.slots)
	for s.workLeft = min(workForStep*int(s.lastStep), mostWork); s.workLeft > 0 && len(s.queue) > 0; {
		l := heap.Pop(&s.queue).(*label)
		if l.isOutdone {
			continue
		}
		if l.step == s.lastStep {
			return l
		}
		s.eachAct(l, func(a act) {
			next = *l
			next.bounds, next.before, next.act = bounds, l, a
			copy(bounds, l.bounds)
			if s.workLeft -= workOfAct; s.do(&next, a) {
				s.offer(&next)
			}
		})
	}
	return nil
}

// offer queues a copy of a label, unless it is of no use.
func (s *search) offer(l *label) {
	if l.goal = s.goalOf(l); l.goal.compare(s.toBeat) >= 0 || l.goal.end > s.latest[s.lastStep] {
		return
	}
	rivals := s.rivals[l.situation]
	s.workLeft -= len(rivals)
	if l.step < s.lastStep && slices.ContainsFunc(rivals, func(rival *label) bool { return s.outdoes(rival, l) }) {
		return
	}
	kept := new(*l)
	kept.bounds = slices.Clone(l.bounds)
	if l.step < s.lastStep {
		s.rivals[l.situation] = append(slices.DeleteFunc(rivals, func(rival *label) bool {
			rival.isOutdone = s.outdoes(kept, rival)
			return rival.isOutdone
		}), kept)
	}
	heap.Push(&s.queue, kept)
}

// goalOf counts the work that is left, and the breaks if no night can take their place.
func (s *search) goalOf(l *label) goal {
	left := s.work[l.step]
	if l.stance != asleep && l.shift == s.ShiftCount-1 {
		left += s.leastPauses(l)
	}
	g := goal{duty: l.duty, end: max(l.least(now, zero), s.Shifts[l.shift].Opens) + left}
	if s.TimeCounts && l.step < s.lastStep {
		g.duty += left
		for _, d := range s.openDays(l) {
			g.duty += l.least(d.end, d.start)
		}
	}
	return g
}

// leastPauses returns the time that the DrivingLimits ask for up to the end. A longer break does for a shorter one.
func (s *search) leastPauses(l *label) (least Time) {
	var taken Time
	for k, limit := range s.Limits[:s.LimitCount] {
		needed := (s.driven[s.lastStep] + l.least(lastBreak+k, zero) - 1) / limit.Driving
		least += min(max(needed-taken, 0), Forever/max(limit.Break, 1)) * limit.Break
		taken = max(taken, needed)
	}
	return least
}

// queue has the label with the best goal first, and of equals that which is furthest.
type queue []*label

func (q queue) Len() int      { return len(q) }
func (q queue) Swap(i, j int) { q[i], q[j] = q[j], q[i] }
func (q *queue) Push(l any)   { *q = append(*q, l.(*label)) }

func (q queue) Less(i, j int) bool {
	return cmp.Or(q[i].goal.compare(q[j].goal), cmp.Compare(q[j].step, q[i].step)) < 0
}

func (q *queue) Pop() any {
	last := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	return last
}

// done is an act, with the variables of when it begins and of where it pauses.
type done struct {
	act
	situation       // before it
	begin, position int
}

// timesOf does a label's acts again, with a log. Each day then ends as early as it can, and begins as late.
func (s *search) timesOf(last *label) *Table {
	var acts []done
	for l := last; l.before != nil; l = l.before {
		acts = append(acts, done{act: l.act, situation: l.before.situation})
	}
	slices.Reverse(acts)
	l := s.firstLabel()
	log := &constraints{inSlot: make([]int, s.slots)}
	for slot := now; slot < s.slots; slot++ {
		log.renew(slot)
	}
	l.log = log
	var starts, ends []int
	for k := range acts {
		a := &acts[k]
		a.begin = log.inSlot[now]
		s.do(l, a.act)
		if a.position = log.inSlot[lastPause]; a.kind == wake {
			starts = append(starts, a.begin)
		} else if a.kind == sleep {
			ends = append(ends, a.begin)
		}
	}
	values := log.solve(false)
	for _, end := range append(ends, log.inSlot[now]) {
		log.fix(end, values[end])
	}
	values = log.solve(true)
	for _, start := range starts {
		log.fix(start, values[start])
	}
	return s.tableOf(acts, log.solve(false))
}

func (s *search) tableOf(acts []done, values []Time) *Table {
	t := s.newTable()
	for _, a := range acts {
		k, begin := a.step/2, values[a.begin]
		if a.stance != onRoad && (a.kind == drive || a.kind == pauseOnRoad) {
			t.Depart[k] = begin
		}
		switch a.kind {
		case drive:
			t.Arrive[k] = begin + s.Calls[k].Drive
		case serve:
			t.Begin[k] = begin
		case pause:
			t.Pauses = append(t.Pauses, Pause{Step: a.step, Begin: begin, End: begin + a.duration})
		case pauseOnRoad:
			driven := -values[a.position] - s.driven[a.step]
			t.Pauses = append(t.Pauses,
				Pause{Step: a.step, Driven: driven, Begin: begin + driven, End: begin + driven + a.duration})
		case sleep:
			t.Pauses = append(t.Pauses, Pause{Step: a.step, IsNight: true, Begin: begin})
			if a.step%2 == 1 {
				t.Begin[k] = begin
			}
		case wake:
			if a.step > 0 {
				t.Pauses[len(t.Pauses)-1].End = begin
			}
		case sleepOn:
		}
	}
	return t
}
