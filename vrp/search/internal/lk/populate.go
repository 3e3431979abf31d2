package lk

import (
	"math"

	"geotour/geo"
	"geotour/internal/integers"
	"geotour/vrp/internal/work"
)

const (
	// A low and a high guess of the nodes that a core takes through a descent in a second.
	slowDescent, fastDescent = 40_000, 400_000
	// The descents take a share of the time to a deadline, or a larger one to reach soundMembers.
	descentsShare, largestShare, soundMembers = 0.08, 0.18, 24
	// mostGrowth bounds a wave against those before it, whose time is all that tells its own.
	mostGrowth = 8
)

// populate admits the members and lets them descend. Under a deadline they come in waves, for as long as the time
// of the last shows that there is enough for another.
func (s *search) populate() {
	if s.run.Deadline.IsZero() {
		s.admit(s.members)
		return
	}
	for wave := s.firstWave(); wave > 0 && !s.run.Stopped(); {
		before := s.spent()
		s.admit(wave)
		wave = s.nextWave((s.spent() - before) / float64(wave))
	}
}

func (s *search) firstWave() int {
	seconds, rate := s.run.Deadline.Sub(s.began).Seconds(), slowDescent*s.rounds.width()
	usual := s.descendingIn(descentsShare*seconds, rate, s.members)
	sound := s.descendingIn(largestShare*seconds, rate, min(soundMembers, s.members))
	if wave := max(usual, sound); wave >= work.FewestMembers {
		return wave
	}
	return 1
}

// nextWave takes the share of the time that a member took. It returns 0 for no more.
func (s *search) nextWave(each float64) int {
	admitted := len(s.standings)
	fit := func(share float64, most int) int {
		members := (share - s.spent()) / max(each, math.SmallestNonzeroFloat32)
		return int(max(0, min(members, float64(most-admitted))))
	}
	wave := max(fit(descentsShare, s.members), fit(largestShare, min(soundMembers, s.members)))
	wave = min(wave, mostGrowth*admitted)
	// A wave of a few would keep the card or the threads for almost as long as a full one.
	if admitted+wave < work.FewestMembers || wave < admitted/mostGrowth {
		return 0
	}
	return wave
}

// descendingIn returns how many members descend in some seconds at a rate of nodes, from 1 to the given most.
func (g *graph) descendingIn(seconds float64, rate, most int) int {
	return max(1, int(min(seconds*float64(rate)/float64(g.nodes), float64(most))))
}

// admit adds so many members, unless the run stops first. The first of all starts from the graph's first tour.
func (s *search) admit(count int) {
	s.run.Stage("first tours", s.run.Host())
	first, starts := len(s.standings), make([]start, count)
	s.run.For(count, 1, func(_, k, _ int) {
		var order []int32
		if first+k > 0 {
			random := work.Stream(s.seed, greedyStream, int64(first+k))
			order = s.greedyTour(&random, s.run.Halted)
		}
		if !s.run.Halted() {
			starts[k] = s.startAlong(order)
		}
	})
	if s.run.Stopped() {
		return
	}
	if first == 0 && s.hasFreeEnd() {
		s.run.Stage("free ends", s.run.Host())
		starts[0] = turnTails(s.run, s.guide, starts[0])
	}
	s.rounds.admit(starts)
	if s.run.Err() != nil {
		return
	}
	for _, st := range starts {
		s.standings = append(s.standings, standing{length: st.length})
	}
	s.descend(first)
}

// startAlong measures a tour. Nil stands for the graph's first.
func (g *graph) startAlong(order []int32) start {
	if order == nil {
		order = integers.Below[int32](g.nodes)
	}
	var length geo.Cost
	before := order[g.nodes-1]
	for _, node := range order {
		if max(before, node) != g.dummy {
			if leg := g.plainCost(before, node); leg != bond {
				length += leg
			}
		}
		before = node
	}
	return start{order: order, length: length}
}
