package vroom

import (
	"errors"
	"math"
	"slices"

	"geotour/backend"
)

// timedStep is a step with its leg and its times, in ticks.
type timedStep struct {
	step
	place          *place // nil for a break
	windows        []numbers
	setup, service int64
	// travel and distance are those of the leg that ends here, or for a break of the leg that it lies on.
	travel, distance, cost int64
	// begin is the sum of a lag and of the work and the whole legs before the step. The lag never falls from one
	// place to the next; that of a break is ahead by what has been driven of its leg.
	before, begin int64
}

// layOut adds the legs and the work to a route's steps.
func (v *vehicle) layOut(steps []step) []timedStep {
	route, from, previous, sum := make([]timedStep, len(steps)), &v.start, 0, int64(0)
	for k, given := range steps {
		s := &route[k]
		s.step = given
		switch {
		case s.rest != nil:
			s.windows, s.service = s.rest.Windows, int64(s.rest.Service)
		case s.task != nil:
			s.place, s.windows = &s.task.place, s.task.Windows
			s.setup, s.service = s.task.work(v.Type, from.site == s.place.site)
		case k == 0:
			s.place = &v.start
		default:
			s.place = &v.end
		}
		if v.Window != nil && s.rest == nil && s.task == nil {
			s.windows = []numbers{v.Window}
		}
		if s.place != nil && k > 0 {
			s.distance, s.cost = between(v.legs.distances, from, s.place), between(v.legs.costs, from, s.place)
			for on := previous + 1; on <= k; on++ {
				route[on].travel, route[on].distance = v.pace()*between(v.legs.durations, from, s.place), s.distance
			}
			from, previous, sum = s.place, k, sum+s.travel
		}
		s.setup, s.service, s.before = s.setup*ticks, s.service*ticks, sum
		sum += s.setup + s.service
	}
	return route
}

// offBy returns how far a moment lies from the step's nearest window: below 0 before it, and above 0 after it. A
// vehicle's window holds only on the one side of its start and of its end.
func (s *timedStep) offBy(moment int64) (least int64) {
	for k, w := range s.windows {
		off := moment - min(max(moment, int64(w[0])*ticks), int64(w[1])*ticks)
		if k == 0 || max(off, -off) < max(least, -least) {
			least = off
		}
	}
	if s.Type == startStep && least > 0 || s.Type == endStep && least < 0 {
		return 0
	}
	return least
}

// bounds returns the first and the last moment that the step's service_at, service_after and service_before allow.
func (s *timedStep) bounds() (first, last int64) {
	last = math.MaxInt64
	for _, after := range []*uint32{s.At, s.After} {
		if after != nil {
			first = max(first, int64(*after)*ticks)
		}
	}
	for _, before := range []*uint32{s.At, s.Before} {
		if before != nil {
			last = min(last, int64(*before)*ticks)
		}
	}
	return first, last
}

// rank compares timetables, field by field; less is better.
type rank [4]int64

const (
	byBounds = iota // the steps that are outside them
	byWindows
	byEnd  // if that counts
	bySpan // from the start to the end
)

// clock finds a route's best times. In these every lag is one that puts some step on a bound, so it tries all such
// lags for each step in turn. Of equal ones it takes the earliest.
type clock struct {
	route     []timedStep
	lags      []int64 // rising
	endsEarly bool
}

// chooseTimes sets each step's begin: with the least time outside the windows, then if asked with the earliest end, and
// then with the shortest duration.
func chooseTimes(run *backend.Run, route []timedStep, endsEarly bool) error {
	c := clock{route: route, lags: lagsOf(route), endsEarly: endsEarly}
	const bytesForChoice = 4
	if err := run.ClaimMemory("the route's times", uint64(bytesForChoice*len(route)*len(c.lags))); err != nil {
		return err
	}
	ranks, choices, atBreaks := make([]rank, len(c.lags)), make([][]int32, len(route)), map[int][]rank{}
	for k := 0; k < len(route); k++ {
		if breaks := c.breaksFrom(k); len(breaks) > 0 {
			leg := c.newLeg(breaks, slices.Clone(ranks))
			for at := range ranks {
				ranks[at] = leg.arriveWith(at)
			}
			k += len(breaks)
			atBreaks[k] = leg.left
		}
		choices[k] = c.add(&route[k], c.lags, ranks)
	}
	at := len(c.lags) - 1
	if ranks[at][byBounds] > 0 {
		return errors.New("no times keep the service_at, service_after and service_before of its steps")
	}
	for k := len(route) - 1; k >= 0; k-- {
		at = int(choices[k][at])
		route[k].begin = route[k].before + c.lags[at]
		if left := atBreaks[k]; left != nil {
			for route[k-1].rest != nil {
				k--
			}
			at = c.newLeg(c.breaksFrom(k), left).setBegins(at)
		}
	}
	return nil
}

func lagsOf(route []timedStep) []int64 {
	lags := []int64{0}
	for _, s := range route {
		first, last := s.bounds()
		moments := []int64{first}
		if last < math.MaxInt64 {
			moments = append(moments, last)
		}
		for _, w := range s.windows {
			moments = append(moments, int64(w[0])*ticks, int64(w[1])*ticks)
		}
		for _, moment := range moments {
			lags = append(lags, max(moment-s.before, 0))
			if s.rest != nil {
				lags = append(lags, max(moment-s.before-s.travel, 0))
			}
		}
	}
	slices.Sort(lags)
	return slices.Compact(lags)
}

func (c *clock) breaksFrom(k int) []timedStep {
	return c.route[k:][:slices.IndexFunc(c.route[k:], func(s timedStep) bool { return s.rest == nil })]
}

// add turns the best rank up to each lag before a step into that after it, and returns which lags give them.
func (c *clock) add(s *timedStep, lags []int64, ranks []rank) []int32 {
	choices := make([]int32, len(lags))
	first, last := s.bounds()
	for at, lag := range lags {
		r, begin := &ranks[at], s.before+lag
		if begin < first || begin > last {
			r[byBounds]++
		}
		off := s.offBy(begin)
		r[byWindows] += max(off, -off)
		switch s.Type {
		case startStep:
			r[bySpan] -= lag
		case endStep:
			if r[bySpan] += lag; c.endsEarly {
				r[byEnd] = lag
			}
		}
		if choices[at] = int32(at); at > 0 && slices.Compare(ranks[at-1][:], r[:]) <= 0 {
			*r, choices[at] = ranks[at-1], choices[at-1]
		}
	}
	return choices
}

// brokenLeg is a leg with breaks.
type brokenLeg struct {
	*clock
	breaks []timedStep
	left   []rank // on leaving the place before it
	// own are the lags that its breaks may have, and behind has the last of the clock's that is not above each.
	own     []int64
	behind  []int
	choices [][]int32
	ranks   []rank
}

func (c *clock) newLeg(breaks []timedStep, left []rank) *brokenLeg {
	l := &brokenLeg{clock: c, breaks: breaks, left: left, own: slices.Clone(c.lags)}
	for _, lag := range c.lags {
		l.own = append(l.own, lag+breaks[0].travel)
	}
	slices.Sort(l.own)
	for _, lag := range l.own {
		above, _ := slices.BinarySearch(c.lags, lag+1)
		l.behind = append(l.behind, above-1)
	}
	return l
}

// arriveWith returns the best rank of reaching the next place by one of the clock's lags.
func (l *brokenLeg) arriveWith(at int) rank {
	within, _ := slices.BinarySearch(l.own, l.lags[at]+l.breaks[0].travel+1)
	l.ranks, l.choices = l.ranks[:0], l.choices[:0]
	for _, behind := range l.behind[:within] {
		l.ranks = append(l.ranks, l.left[min(behind, at)])
	}
	for k := range l.breaks {
		l.choices = append(l.choices, l.add(&l.breaks[k], l.own[:within], l.ranks))
	}
	return l.ranks[within-1]
}

// setBegins times the breaks for that arrival, and returns the last lag that the place before may have.
func (l *brokenLeg) setBegins(at int) int {
	l.arriveWith(at)
	own := len(l.ranks) - 1
	for k := range slices.Backward(l.breaks) {
		own = int(l.choices[k][own])
		l.breaks[k].begin = l.breaks[k].before + l.own[own]
	}
	return min(l.behind[own], at)
}
