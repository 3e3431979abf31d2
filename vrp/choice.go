package vrp

import "geotour/geo"

// Required is the prize of a stop that is served whenever it can be.
const Required geo.Cost = -1

// GroupOf returns the stop that stands for a place's group, or else the place.
func (f *Fleet) GroupOf(place int) int { return int(valueAt(f.Groups, place, int32(place))) }

// IsOptional reports whether a stop is served only if that pays.
func (f *Fleet) IsOptional(stop int) bool {
	leader := f.GroupOf(stop)
	return valueAt(f.Prizes, leader, Required) != Required && f.LockOf(leader) == Lock{}
}

// LossOf returns what a Score counts for a stop that is left out, unless another of its group is served.
func (f *Fleet) LossOf(stop int) Score {
	switch {
	case f.GroupOf(stop) != stop:
		return Score{}
	case f.IsOptional(stop):
		return Score{Cost: f.Prizes[stop]}
	case f.LockOf(stop) != Lock{}:
		return Score{Locked: 1, Priority: f.PriorityOf(stop), Unserved: 1}
	default:
		return Score{Priority: f.PriorityOf(stop), Unserved: 1}
	}
}

// reasonFor returns the reason for leaving a stop out, given what Problem.Alone says.
func (f *Fleet) reasonFor(stop int, alone Reason) Reason {
	switch {
	case alone != None:
		return alone
	case f.IsOptional(stop):
		return NotWorth
	default:
		return NoRoom
	}
}

// visitsByGroup counts them by the stop that stands for the group. It is nil without groups.
func (f *Fleet) visitsByGroup(routes []Route) (visits []int) {
	if f.Groups == nil {
		return nil
	}
	visits = make([]int, len(f.Groups))
	for _, route := range routes {
		for _, leader := range valuesOn(walk{stops: route.Stops}, f.Groups) {
			visits[leader]++
		}
	}
	return visits
}

// Spared returns the test of whether some routes serve a stop's group.
func (f *Fleet) Spared(routes []Route) func(stop int) bool {
	visits := f.visitsByGroup(routes)
	return func(stop int) bool { return valueAt(visits, f.GroupOf(stop), 0) > 0 }
}

func (r *Report) checkGroups(f *Fleet, routes []Route) {
	for leader, visits := range f.visitsByGroup(routes) {
		if visits > 1 {
			r.violate("the group of stop %d is visited %d times", leader, visits)
		}
	}
}

// LeftOut returns the stops that some routes leave out, with their reasons.
func (p *Problem) LeftOut(routes []Route) (unserved []Unserved) {
	spared := p.Fleet.Spared(routes)
	for _, stop := range p.StopsOutside(routes) {
		left := Unserved{Stop: stop, Reason: NotChosen}
		if !spared(int(stop)) {
			left.Reason = p.UnservedReason(int(stop))
		}
		unserved = append(unserved, left)
	}
	return unserved
}
