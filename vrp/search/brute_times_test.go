package search_test

import (
	"maps"
	"slices"

	"geotour/geo"
	"geotour/vrp"
)

// situation is all that the rest of a route can depend on. What no rule asks about stays 0, so that more are alike.
type situation struct {
	length         int32    // today
	now, worked    int16    // the time, and how much of it has passed today
	left           int16    // when the trip left the depot
	arriveBy       [3]int16 // for each shipment on board
	driven         [2]int8  // for each driving limit
	stops, reloads int8     // today
	shift          int8
	nextBreak      int8
	isAsleep       bool
}

// situations has the least time on duty that leads to each.
type situations map[situation]vrp.Time

func (all situations) add(s situation, duty vrp.Time) (isBetter bool) {
	if known, isKnown := all[s]; isKnown && known <= duty {
		return false
	}
	all[s] = duty
	return true
}

// driver tries every timetable of a vehicle, one step of time after the other.
type driver struct {
	*vrp.Vehicle
	fleet       *vrp.Fleet
	costs       geo.Costs
	shifts      []vrp.Window
	rides       []int32  // the pickups of the shipments that have a longest ride
	lastOpening vrp.Time // of anything; to wait beyond it gains nothing
}

func newDriver(p *vrp.Problem, vehicle int) *driver {
	f, v := p.Fleet, &p.Fleet.Vehicles[vehicle]
	d := &driver{Vehicle: v, fleet: f, costs: p.Costs, shifts: append([]vrp.Window{v.Shift}, v.LaterShifts...)}
	openings := slices.Clone(f.Release)
	for _, w := range slices.Concat(d.shifts, f.Windows, slices.Concat(f.LaterWindows...)) {
		openings = append(openings, w.Opens)
	}
	for _, b := range v.Breaks {
		openings = append(openings, b.Start.Opens+b.Duration)
	}
	d.lastOpening = slices.Max(openings)
	for place, r := range f.Requests {
		if r.MaxRide > 0 && int(r.First) == place {
			d.rides = append(d.rides, r.First)
		}
	}
	return d
}

// setOut returns all the ways to begin a route.
func (d *driver) setOut() situations {
	all := situations{}
	d.wake(situation{shift: -1}, func(s situation) { all[s] = 0 })
	return all
}

// wake begins a day at each moment of each later shift.
func (d *driver) wake(s situation, then func(situation)) {
	s.isAsleep = false
	for s.shift++; int(s.shift) < len(d.shifts); s.shift++ {
		shift := d.shifts[s.shift]
		for now := shift.Opens; now <= min(shift.Closes, d.lastOpening); now++ {
			s.now, s.nextBreak = int16(now), 0
			for _, b := range d.Breaks {
				if b.Start.Opens+b.Duration <= now {
					s.nextBreak++
				}
			}
			then(s)
		}
	}
}

// pass lets time go by on duty, and reports whether the day may last so long.
func (d *driver) pass(s *situation, time vrp.Time) bool {
	s.now += int16(time)
	if d.MaxDuration > 0 {
		s.worked += int16(time)
	}
	missesBreak := int(s.nextBreak) < len(d.Breaks) && vrp.Time(s.now) > d.Breaks[s.nextBreak].Start.Closes
	return !missesBreak && vrp.Time(s.now) <= d.shifts[s.shift].Closes && vrp.Time(s.worked) <= d.MaxDuration
}

// linger adds all that waits, breaks and perhaps nights lead to.
func (d *driver) linger(from situations, maySleep bool) situations {
	all := make(situations, 2*len(from))
	var queue []situation
	add := func(s situation, duty vrp.Time) {
		if all.add(s, duty) {
			queue = append(queue, s)
		}
	}
	for s, duty := range from {
		add(s, duty)
	}
	for ; len(queue) > 0; queue = queue[1:] {
		s, duty := queue[0], all[queue[0]]
		if s.isAsleep {
			d.wake(s, func(awake situation) { add(awake, duty) })
			continue
		}
		if maySleep {
			add(s.asleep(), duty)
		}
		d.eachPause(s, func(after situation, time vrp.Time) { add(after, duty+time) })
	}
	maps.DeleteFunc(all, func(s situation, _ vrp.Time) bool { return s.isAsleep })
	return all
}

// eachPause waits for a step, and takes each break for each time that could matter.
func (d *driver) eachPause(s situation, then func(after situation, time vrp.Time)) {
	pause := func(s situation, time vrp.Time) {
		for k, limit := range d.DrivingLimits {
			if time >= limit.Break {
				s.driven[k] = 0
			}
		}
		if d.pass(&s, time) {
			then(s, time)
		}
	}
	if vrp.Time(s.now) < d.lastOpening {
		pause(s, 1)
	}
	for k, limit := range d.DrivingLimits {
		if s.driven[k] > 0 {
			pause(s, limit.Break)
		}
	}
	if int(s.nextBreak) < len(d.Breaks) && vrp.Time(s.now) >= d.Breaks[s.nextBreak].Start.Opens {
		least := d.Breaks[s.nextBreak].Duration
		s.nextBreak++
		pause(s, least)
		for _, limit := range d.DrivingLimits {
			pause(s, max(least, limit.Break))
		}
	}
}

func (s situation) asleep() situation {
	return situation{isAsleep: true, shift: s.shift, left: s.left, arriveBy: s.arriveBy}
}

// stay is linger at a place where nights are spent as anywhere else.
func (d *driver) stay(from situations) situations {
	return d.linger(from, len(d.shifts) > 1 && !d.NightsAtDepot)
}

// after returns what becomes of the situations in which something that takes so long can be done.
func (d *driver) after(from situations, time vrp.Time, do func(*situation) bool) situations {
	all := make(situations, len(from))
	for s, duty := range from {
		if do(&s) && d.pass(&s, time) {
			all.add(s, duty+time)
		}
	}
	return all
}

func legOf(costs geo.Costs, from, to int) geo.Cost {
	if from == vrp.Nowhere || to == vrp.Nowhere {
		return 0
	}
	return costs.Cost(from, to)
}

// travel goes along a leg.
func (d *driver) travel(all situations, from, to int, beginsTrip bool) situations {
	way := legOf(d.costs, from, to)
	if way >= geo.Unreachable {
		return nil
	}
	all = d.after(all, 0, func(s *situation) bool {
		if d.MaxLength > 0 {
			s.length += int32(way)
		}
		if beginsTrip && d.fleet.Release != nil {
			s.left = min(s.now, int16(slices.Max(d.fleet.Release)))
		}
		return geo.Cost(s.length) <= d.MaxLength
	})
	time := vrp.Time(float64(way)*d.Pace + 0.5)
	for ; d.BreaksEnRoute && time > 1; time-- {
		all = d.linger(d.drive(all, 1), false)
	}
	return d.drive(all, time)
}

func (d *driver) drive(all situations, time vrp.Time) situations {
	return d.after(all, time, func(s *situation) bool {
		for k, limit := range d.DrivingLimits {
			if s.driven[k] += int8(time); vrp.Time(s.driven[k]) > limit.Driving {
				return false
			}
		}
		return true
	})
}

// serve goes from the arrival at a stop to each departure.
func (d *driver) serve(arrived situations, stop int32) situations {
	f, service := d.fleet, d.fleet.Service[stop]
	windows := []vrp.Window{{Closes: vrp.Forever}}
	if f.Windows != nil {
		windows[0] = f.Windows[stop]
	}
	if f.LaterWindows != nil {
		windows = append(windows, f.LaterWindows[stop]...)
	}
	return d.stay(d.after(d.stay(arrived), service, func(s *situation) bool {
		now := vrp.Time(s.now)
		for k, pickup := range d.rides {
			switch r := f.Requests[pickup]; {
			case stop == pickup:
				s.arriveBy[k] = int16(now + service + r.MaxRide)
			case s.arriveBy[k] > 0 && s.now > s.arriveBy[k]:
				return false
			case stop == r.Second:
				s.arriveBy[k] = 0
			}
		}
		if d.MaxStops > 0 {
			s.stops++
		}
		isOpen := slices.ContainsFunc(windows, func(w vrp.Window) bool { return w.Opens <= now && now <= w.Closes })
		return isOpen && int(s.stops) <= d.MaxStops && (f.Release == nil || vrp.Time(s.left) >= f.Release[stop])
	}))
}

// reload goes from the arrival at the depot to each departure. Overnight, it neither counts nor takes time.
func (d *driver) reload(arrived situations) situations {
	all := d.after(d.linger(arrived, false), d.ReloadTime, func(s *situation) bool {
		s.reloads++
		return int(s.reloads) <= d.Reloads
	})
	for s, duty := range arrived {
		all.add(s.asleep(), duty)
	}
	return d.stay(all)
}
