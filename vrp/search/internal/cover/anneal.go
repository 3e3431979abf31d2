package cover

import (
	"math/bits"
	"slices"

	"geotour/vrp"
)

// picky are the features under which one move can put many stops out of place. Covers then differ too much for a fixed
// loss, so they are annealed.
const picky = ordered | vrp.Skills | vrp.Locks | vrp.Groups | vrp.Prizes | vrp.Pickups | vrp.Reloads | vrp.Timetabled

// mostShed bounds the stops that closing the path may leave alone, in an annealing.
const mostShed = 8

// Fitting cools down. Dropping makes an excess ever dearer, since a stop that is out of place may only be able to go
// with many others.
var (
	fitting = []rates{
		{served: 2, excess: 1, heat: 20}, {served: 2, excess: 1, heat: 12}, {served: 2, excess: 1, heat: 7},
	}
	dropping = []rates{
		{served: 1, excess: 1, heat: 7}, {served: 1, excess: 3, heat: 7}, {served: 1, excess: 9, heat: 7},
		{served: 1, excess: 27, heat: 7},
	}
)

// annealAll is fitAll and serveMost under picky features.
func (s *search) annealAll(from []int32, cooling []rates, unpruned *graph, limit clock) {
	s.current = from
	for _, s.rates = range cooling {
		s.begin(s.current)
		s.improve(s.moreWorth, keenness*s.patience(), s.isDone)
	}
	s.graph = unpruned
	for _, s.rates = range dropping {
		s.clock = limit.early()
		s.begin(s.current)
		s.improve(s.moreWorth, s.patience(), s.isDone)
		if _, excess := s.judge.weigh(s.current); excess == (worth{}) && !s.Has(vrp.Timetabled) {
			break
		}
	}
	s.rates, s.clock = dropping[1], limit
	s.begin(s.best)
	s.improve(s.moreWorth, s.patience(), s.isDone)
}

// isAnnealedIn reports whether the trial is taken: half as often for each heat that it loses.
func (s *search) isAnnealedIn(value worth) bool {
	halvings := int64(bits.TrailingZeros32(s.random.Next()))
	loss := s.rates.heat*halvings + int64(s.random.Below(int32(s.rates.heat)))
	if s.lowered(s.value, loss).beats(value) {
		return false
	}
	s.misplaced = append(s.misplaced[:0], s.judge.misplaced...)
	return true
}

// nearMisplaced returns a node at which an excursion may mend what is out of place, or else another.
func (s *search) nearMisplaced(other int32) int32 {
	if s.rates.heat == 0 || len(s.misplaced) == 0 || s.oneIn(2) {
		return other
	}
	stop := s.misplaced[s.random.Below(int32(len(s.misplaced)))]
	if s.oneIn(2) {
		return s.current[stop]
	}
	return stop
}

func (s *search) keepIfBetter(cover []int32) {
	s.work += costWork * int64(len(cover))
	if s.Has(vrp.Prizes) {
		cover = s.withoutLosses(cover)
	}
	if score := s.judge.scoreOf(cover); score.Beats(s.keptScore) {
		s.work += testWork * int64(len(cover))
		if s.judge.breaches(cover) == 0 {
			s.kept, s.keptScore = slices.Clone(cover), score
		}
	}
}

// withoutLosses returns a cover less the trips that have only optional stops, and cost more than those are worth. It is
// only good for reading its routes.
func (g *graph) withoutLosses(cover []int32) []int32 {
	cover = slices.Clone(cover)
	for node := range int32(len(g.trips)) {
		var loss vrp.Score
		cost := g.cost(node, cover[node])
		for stop := cover[node]; !g.isVehicle(stop); stop = cover[stop] {
			loss, cost = loss.Plus(g.rules[stop].loss), cost+g.cost(stop, cover[stop])
		}
		if loss.Unserved == 0 && loss.Cost < g.vehicle(node).Price(cost, 0) {
			cover[node] = node
		}
	}
	return cover
}

// lacksOnlyPrizes reports whether the cover that is kept has all stops but optional ones and dead ends.
func (s *search) lacksOnlyPrizes() bool {
	required := map[int]bool{} // by group
	for stop := len(s.trips); stop < len(s.places); stop++ {
		if !s.dead[stop] && s.rules[stop].loss.Unserved > 0 {
			required[s.problem.Fleet.GroupOf(int(s.places[stop]))] = true
		}
	}
	return s.Has(vrp.Prizes) && int(-s.keptScore.Unserved) >= len(required)
}
