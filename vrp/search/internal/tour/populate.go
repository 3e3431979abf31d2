package tour

import (
	"time"

	"geotour/geo"
	"geotour/vrp/internal/work"
)

const (
	// slowDescent is a low guess of the nodes that a core takes through a descent in a second.
	slowDescent = 40_000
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
	allowed := kShare * s.run.Deadline.Sub(s.began).Seconds()
	wave := int(min(allowed/2*slowDescent*float64(s.rounds.width())/float64(s.nodes), float64(s.members)))
	if wave < fewestMembers {
		wave = 1
	}
	for wave > 0 && !s.run.Stopped() {
		began := time.Now()
		s.admit(wave)
		admitted, left := len(s.standings), allowed-time.Since(s.began).Seconds()
		fit := float64(wave) * left / max(time.Since(began), time.Microsecond).Seconds()
		wave = int(min(fit, float64(mostGrowth*admitted), float64(s.members-admitted)))
		// A wave of a few would keep the card or the threads for almost as long as a full one.
		if admitted+wave < fewestMembers || wave < admitted/mostGrowth {
			return
		}
	}
}

// admit adds so many members, unless the run stops first. The first of all starts from the graph's first tour.
func (s *search) admit(count int) {
	s.run.Stage("first tours", s.run.Host())
	first, starts := len(s.standings), make([]start, count)
	s.run.For(count, 1, func(_, k, _ int) {
		var order []int32
		if first+k > 0 && !s.run.Late() {
			random := work.Stream(s.seed, greedyStream, int64(first+k))
			order = s.greedyTour(&random)
		}
		starts[k] = s.startAlong(order)
	})
	if s.run.Stopped() {
		return
	}
	if first == 0 && s.hasFreeEnd() {
		s.run.Stage("free ends", s.run.Host())
		starts[0] = turnTails(s.run, s.guide, starts[0])
	}
	s.rounds.admit(starts)
	for _, st := range starts {
		s.standings = append(s.standings, standing{length: st.length})
	}
	s.descend(first)
}

// startAlong measures a tour. Nil stands for the graph's first.
func (g *graph) startAlong(order []int32) start {
	if order == nil {
		order = make([]int32, g.nodes)
		for node := range order {
			order[node] = int32(node)
		}
	}
	var length geo.Cost
	before := order[g.nodes-1]
	for _, node := range order {
		if max(before, node) != g.closer {
			if leg := g.plainCost(before, node); leg != bond {
				length += leg
			}
		}
		before = node
	}
	return start{order: order, length: length}
}
