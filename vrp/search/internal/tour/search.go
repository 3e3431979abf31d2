package tour

import (
	"math"
	"slices"
	"time"

	"geotour/geo"
	"geotour/vrp/internal/work"
)

// search improves a tour in rounds. The proposals of a round are each a function of the same ring, and are
// merged in a fixed order, so it does not matter which thread makes which.
type search struct {
	*guide
	run clock

	ring, best *ring
	rings      [3]*ring   // those two, and one to write
	chainers   []*chainer // by worker
	proposals  []proposal
	merger     merger
}

// newSearch starts from the graph's first tour, of the given length. It returns nil if the run stops.
func newSearch(run clock, u *guide, length geo.Cost) *search {
	r := newRing(u.nodes)
	r.length = length * u.fineness
	if !run.Each(u.nodes, nodeGrain, func(lo, hi int32) {
		for node := lo; node < hi; node++ {
			r.cells[node], r.position[node] = cell{node, u.cost(node, (node+1)%r.size())}, node
		}
	}) {
		return nil
	}
	return &search{guide: u, run: run, ring: r, best: r, rings: [3]*ring{r}, chainers: make([]*chainer, run.Threads())}
}

// round makes so many proposals and merges them. Propose changes a fresh draft, and returns the gain and
// whether to offer it.
func (s *search) round(count int, propose func(c *chainer, index int) (geo.Cost, bool)) {
	s.proposals = slices.Grow(s.proposals[:0], count)[:count]
	for index, p := range s.proposals {
		s.proposals[index] = proposal{joins: p.joins[:0]}
	}
	s.run.For(count, 1, func(worker, index, _ int) {
		if s.run.Late() {
			return
		}
		if s.chainers[worker] == nil {
			s.chainers[worker] = newChainer(s.guide)
		}
		c, p := s.chainers[worker], &s.proposals[index]
		c.begin(s.ring)
		p.made = true
		if gain, offered := propose(c, index); offered {
			p.gain, p.joins = gain, c.joins(p.joins)
		}
	})
	if s.run.Err() != nil || !s.merger.merge(s.ring, s.proposals) {
		return
	}
	next := s.spareRing()
	if s.merger.write(s.run.Run, next); s.run.Err() != nil {
		return
	}
	s.adopt(next)
}

func (s *search) adopt(next *ring) {
	if s.ring = next; next.length <= s.best.length {
		s.best = next
		s.run.Reached(next.length / s.fineness)
	}
}

func (s *search) spareRing() *ring {
	at := slices.IndexFunc(s.rings[:], func(r *ring) bool { return r != s.ring && r != s.best })
	if s.rings[at] == nil {
		s.rings[at] = newRing(s.nodes)
	}
	return s.rings[at]
}

// descend starts chains from every node, and again from the ends of each new leg.
func (s *search) descend() {
	s.run.Stage("first descent", s.run.Host())
	s.descendFrom(spreadQueue(s.nodes, descentBatch(s.nodes)), math.MaxInt)
	if s.hasFreeEnd() {
		s.run.Stage("free ends", s.run.Host())
		s.turnTails()
	}
}

// descendFrom ends early after about so much work, and returns the work done. That counts in chains.
func (s *search) descendFrom(waiting *queue, most int) (done int) {
	const nodesPerChain = 2000 // laid out in the same time
	batch := descentBatch(s.nodes)
	for len(waiting.nodes) > 0 && done < most && !s.run.Stopped() {
		s.run.Report(0)
		anchors, before := waiting.take(batch), s.ring
		done += len(anchors) + s.nodes/nodesPerChain
		s.round(len(anchors), func(c *chainer, index int) (geo.Cost, bool) {
			position := c.ring.position[anchors[index]]
			gain := c.tryChain(endAt(position, 0))
			if gain == 0 {
				gain = c.tryChain(endAt(position, 1))
			}
			return gain, gain > 0
		})
		for k, p := range s.proposals {
			if p.refused {
				waiting.add(anchors[k])
				continue
			}
			for _, j := range p.joins {
				waiting.add(before.nodeAt(j.a))
				waiting.add(before.nodeAt(j.b))
			}
		}
	}
	return done
}

// kickAll makes so many kicks, or fewer by the deadline, and returns their number. It keeps those that lose
// less than a random allowance, which shrinks to nothing.
func (s *search) kickAll(seed uint64, kicks int64, batch int) (done int64) {
	s.run.Stage("kicks", s.run.Host())
	var aim aim
	began, weighAt := time.Now(), int64(0)
	for round := int64(0); done < kicks && !s.run.Stopped(); round++ {
		if done >= weighAt {
			if !aim.weigh(s.run, s.guide, s.ring) {
				break
			}
			weighAt = done + int64(s.nodes/8)
		}
		spent := max(float64(done)/float64(kicks), s.run.SpentSince(began))
		s.run.Report(spent)
		count, heat := int(min(int64(batch), kicks-done)), heatAt(spent, float64(done)/float64(s.nodes))
		s.round(count, func(c *chainer, index int) (geo.Cost, bool) {
			random := work.Stream(seed, round, int64(index))
			node := aim.pick(index, count, &random)
			gain := c.kick(node, &random)
			return gain, float64(-gain) <= heat*fraction(&random)*float64(s.ascent.spacing[node])
		})
		for _, p := range s.proposals {
			done += int64(flag(p.made))
		}
	}
	return done
}

// heatAt returns the most that a kick may lose, against the spacing where it is made. The more kicks a node
// gets in all, the more loss there is time to make good.
func heatAt(spent, kicksPerNode float64) float64 {
	const perKick, most = 0.3, 3
	if spent == 0 {
		return 0
	}
	left := 1 - spent
	return min(perKick*kicksPerNode/spent, most) * left * left * left
}
