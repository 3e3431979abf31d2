package sisr

import (
	"math"
	"time"

	"geotour/geo"
	"geotour/vrp"
	"geotour/vrp/internal/work"
	"geotour/vrp/search/internal/anneal"
)

// ejectingTemperature is in 65,536ths of a stop's spacing.
const ejectingTemperature = 2 << 16

// aim is what a stage before the annealing wants of the proposals.
type aim struct {
	ejecting   bool // requests that have waited long push others out, at any price
	barsRoutes bool // no route is opened
}

// spent returns the share of the budget that is used up.
func (s *search) spent() (share float64) {
	if s.budget.Iterations > 0 {
		share = float64(s.done) / float64(s.budget.Iterations)
	}
	if !s.budget.Deadline.IsZero() {
		share = max(share, float64(time.Since(s.began))/float64(max(s.budget.Deadline.Sub(s.began), 1)))
	}
	return share
}

// eject plays rounds from some routes for as long as it is to go on, and leaves the annealing a proposal at least.
func (s *search) eject(routes []vrp.Route, lenient bool, goesOn func() bool) {
	const seedShift = 20 // keeps these seeds away from the small ones of the annealings
	r := anneal.Round{Seed: s.budget.Seed + uint64(s.done+1)<<seedShift, Temperature: ejectingTemperature}
	s.Begin(routes, lenient)
	for goesOn() && s.run.Err() == nil {
		most := int64(vrp.Unlimited)
		if s.budget.Iterations > 0 {
			most = s.budget.Iterations - s.done - 1
		}
		if most == 0 {
			return
		}
		s.done += s.Press(&r, most, s.budget.Deadline)
		s.run.Report(s.spent())
	}
}

// serveAll seeks a plan for all requests that have no prize, if the first lacks some and the fleet has the room. They
// push others out until none waits, and the overloads that this takes are then pressed out. That comes on top of the
// default work, and else takes a share of the budget.
func (s *search) serveAll(isDefault bool) {
	const (
		// The proposals on top: so many for a stop up to a limit, or so many times the default.
		perStop, mostByStops, timesDefault = 15_000, 600_000, 2
		mostTimesUsual                     = 25 // the default is smaller where proposals are slow
		// Of another budget it takes one in servingShare, and for each chain so many times those at most.
		servingShare, timesOnTop = 3, 20
		// It gives up when no fewer wait for one in patience of its work, and sooner the more are waiting.
		patience = 4
	)
	m, usual := s.strict, s.budget.Iterations
	routes, score := s.Best()
	if score.Unserved == 0 || !m.mayServeAll() {
		return
	}
	beyond := s.lay(routes, false).waitingWithoutAWay()
	if score.Unserved == beyond {
		return
	}
	onTop := max(min(perStop*int64(m.Stops), mostByStops), timesDefault*work.ForFleet(int(m.Stops), 0).Iterations)
	most := float64(timesOnTop * onTop * int64(len(s.Chains)))
	if isDefault {
		most = float64(min(onTop, mostTimesUsual*usual))
		s.budget.Iterations = servingShare * int64(most)
	}
	s.run.Stage("search", s.On())
	s.aim = aim{ejecting: true}
	if m.mayOverload() { // but no overtime, as no sum tells whether the fleet has the time for all
		s.lenient = m.withGive()
	}
	fewest, since := score.Unserved, 0.0
	s.eject(routes, m.mayOverload(), func() bool {
		spent := max(servingShare*s.spent(), float64(s.done)/most)
		if waiting := s.fewestWaiting(); waiting < fewest {
			fewest, since = waiting, spent
		}
		return spent < 1 && (spent-since)*float64(patience*(fewest-beyond)) < 1 && s.Lowest().Unserved > beyond
	})
	if isDefault {
		s.budget.Iterations = s.done + usual
	}
}

// waitingWithoutAWay counts the unserved requests that no vehicle could serve alone.
func (p *Plan) waitingWithoutAWay() (count int64) {
	for stop := range p.Stops {
		if p.waiting[stop] && p.Data[stop].Alone >= geo.Unreachable {
			count += int64(p.Data[stop].count)
		}
	}
	return count
}

// fewestWaiting returns the unserved requests of the chain that has the fewest now.
func (s *search) fewestWaiting() int64 {
	fewest := int64(math.MaxInt64)
	for _, chain := range s.Chains {
		now, _ := chain.Scores()
		fewest = min(fewest, now.Unserved)
	}
	return fewest
}

// mayServeAll reports whether the fleet's room is enough for the sums of what has to be served.
func (m *Model) mayServeAll() bool {
	var stops, room float64
	var loads, capacities [vrp.MaxKinds]float64
	for stop := range m.Stops {
		if m.Data[stop].IsOptional() || m.Requests[stop].NextMember != stop { // a group may do with its lightest
			continue
		}
		stops++
		for kind := range m.Kinds {
			loads[kind] += float64(m.Demand(stop, kind))
		}
	}
	for k := range m.Vehicles {
		v := &m.Vehicles[k]
		room += float64(float64(v.Count) * float64(v.MaxStops))
		for kind := range m.Kinds {
			capacities[kind] += float64(float64(v.Count) * float64(v.Capacity[kind]) * (float64(v.MaxReloads) + 1))
		}
	}
	for kind := range m.Kinds {
		if loads[kind] > capacities[kind] {
			return false
		}
	}
	return stops <= room
}
