package vrp

// timeline follows a route's times, leg by leg.
type timeline struct {
	*RouteEval
	vehicle    *Vehicle
	leg        int
	now        Time
	ahead      []Pause
	sinceBreak []Time // the driving, for each limit
}

// checkTimeline makes sure that the times leave room for each drive, service and pause, and that the vehicle never
// drives for too long.
func (e *RouteEval) checkTimeline(r walk) {
	v := r.vehicle
	t := timeline{RouteEval: e, vehicle: v, now: e.Leave, ahead: e.Pauses}
	t.sinceBreak = make([]Time, len(v.DrivingLimits))
	for ; ; t.leg++ {
		t.travel(e.travelTime(&r, t.leg))
		if t.leg == len(r.stops) {
			t.goOnAt(e.Return)
			e.violateIf(len(t.ahead) > 0, TooEarly, t.leg) // they are out of order
			return
		}
		t.goOnAt(e.Arrive[t.leg])
		isReload, hasSlept := r.stops[t.leg] == Reload, false
		for t.pausesAt(2*t.leg+1, 0) {
			hasSlept = t.pause() || hasSlept
		}
		e.violateIf(hasSlept && v.NightsAtDepot && !isReload, PastShift, t.leg)
		if !isReload || !hasSlept { // overnight, a reload takes no time
			t.goOnAt(e.Begin[t.leg])
			t.now += r.serviceAt(t.leg)
		}
	}
}

// travel goes along a leg that takes so long with its landings, but without its pauses.
func (t *timeline) travel(takes Time) {
	step := 2 * t.leg
	for t.pausesAt(step, 0) && t.ahead[0].Driven == 0 {
		t.pauseAway()
	}
	t.goOnAt(t.Depart[t.leg])
	var driven Time
	for k, landing := range t.LandingsOn(t.leg) {
		t.drive(t.vehicle.Drive(landing.Way) - driven)
		t.goOnAt(landing.Arrive)
		for t.pausesAt(step, k+1) && t.ahead[0].End <= landing.Begin {
			t.pauseAway()
		}
		t.goOnAt(landing.Begin)
		t.now, driven, takes = t.now+landing.Halt, t.vehicle.Drive(landing.Way), takes-landing.Halt
		for t.pausesAt(step, k+1) {
			t.pauseAway()
		}
	}
	for t.pausesAt(step, 0) {
		t.drive(t.ahead[0].Driven - driven)
		driven = t.ahead[0].Driven
		t.violateIf(t.pause() || !t.vehicle.BreaksEnRoute, NoBreak, t.leg)
	}
	t.drive(takes - driven)
}

func (t *timeline) goOnAt(moment Time) {
	t.violateIf(moment < t.now, TooEarly, t.leg)
	t.now = moment
}

func (t *timeline) drive(time Time) {
	t.now = min(t.now+time, endOfTime)
	for k, limit := range t.vehicle.DrivingLimits {
		t.violateIf(t.sinceBreak[k] <= limit.Driving && t.sinceBreak[k]+time > limit.Driving, NoBreak, t.leg)
		t.sinceBreak[k] += time
	}
}

// pausesAt reports whether the next pause has some step and landing.
func (t *timeline) pausesAt(step, landing int) bool {
	return len(t.ahead) > 0 && int(t.ahead[0].Step) == step && int(t.ahead[0].Landing) == landing
}

func (t *timeline) pause() (isNight bool) {
	p := t.ahead[0]
	t.goOnAt(p.Begin)
	t.goOnAt(p.End)
	for k, limit := range t.vehicle.DrivingLimits {
		if p.IsNight || p.End-p.Begin >= limit.Break {
			t.sinceBreak[k] = 0
		}
	}
	t.ahead = t.ahead[1:]
	return p.IsNight
}

// pauseAway takes a pause that is not at the depot.
func (t *timeline) pauseAway() { t.violateIf(t.pause() && t.vehicle.NightsAtDepot, PastShift, t.leg) }
