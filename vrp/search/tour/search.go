package tour

import (
	"cmp"
	"math"
	"slices"
	"time"

	"geotour/backend"
	"geotour/geo"
	"geotour/vrp/search/internal/work"
)

// search improves a tour in rounds. The proposals of a round are each a function of the same ring, and are
// merged in a fixed order, so it does not matter which thread makes which.
type search struct {
	*graph
	run    *backend.Run
	budget work.Budget
	late   func() bool

	ring, best *ring
	rings      [3]*ring
	chainers   []*chainer // by worker
	proposals  []proposal
	merger     merger
}

func newSearch(run *backend.Run, g *graph, budget work.Budget, late func() bool, length geo.Cost) *search {
	s := &search{graph: g, run: run, budget: budget, late: late, chainers: make([]*chainer, run.Threads())}
	s.ring = firstRing(g, run.Loop)
	s.ring.length = length
	s.best, s.rings[0] = s.ring, s.ring
	return s
}

// round makes so many proposals and merges them. Propose changes a fresh draft, and returns the gain and
// whether to offer it.
func (s *search) round(count int, propose func(c *chainer, index int) (geo.Cost, bool)) {
	s.proposals = slices.Grow(s.proposals[:0], count)[:count]
	s.run.For(count, 1, func(worker, index, _ int) {
		p := &s.proposals[index]
		*p = proposal{joins: p.joins[:0]}
		if s.late() {
			return
		}
		c := s.chainer(worker)
		c.begin(s.ring)
		if gain, offered := propose(c, index); offered {
			p.gain, p.joins = gain, c.joins(p.joins)
		}
	})
	if s.run.Err() != nil {
		return
	}
	gain, changed := s.merger.merge(s.ring, s.proposals)
	for _, p := range s.proposals {
		stat[0] += int(flag(len(p.joins) > 0))
		stat[1] += int(flag(p.refused))
	}
	if !changed {
		return
	}
	next := s.spareRing()
	if s.merger.write(s.run, next); s.run.Err() != nil {
		return
	}
	next.length = s.ring.length - gain
	if s.ring = next; next.length <= s.best.length {
		s.best = next
		s.run.Reached(next.length / s.fineness)
	}
}

func (s *search) chainer(worker int) *chainer {
	if s.chainers[worker] == nil {
		s.chainers[worker] = &chainer{draft: draft{graph: s.graph, labels: newLabels(s.nodes)}, patterns: patternsUpTo(kCuts)}
	}
	return s.chainers[worker]
}

func (s *search) spareRing() *ring {
	at := slices.IndexFunc(s.rings[:], func(r *ring) bool { return r != s.ring && r != s.best })
	if s.rings[at] == nil {
		s.rings[at] = newRing(s.nodes)
	}
	return s.rings[at]
}

func (s *search) stopped() bool { return s.late() || s.run.Err() != nil }

// descend starts chains from every node, and again from the ends of each new leg.
func (s *search) descend() {
	s.run.Stage("first descent", s.run.Host())
	batch := defaultBatch(s.nodes)
	waiting, queued := make([]int32, 0, s.nodes), make([]bool, s.nodes)
	wake := func(node int32) {
		if !queued[node] {
			waiting, queued[node] = append(waiting, node), true
		}
	}
	stride := (s.nodes + batch - 1) / batch
	for first := range stride {
		for node := first; node < s.nodes; node += stride {
			wake(int32(node))
		}
	}
	for len(waiting) > 0 && !s.stopped() {
		anchors, before := waiting[:min(batch, len(waiting))], s.ring
		waiting = waiting[len(anchors):]
		s.round(len(anchors), func(c *chainer, index int) (geo.Cost, bool) {
			position := c.ring.position[anchors[index]]
			gain := c.tryChain(endAt(position, 0))
			if gain == 0 {
				gain = c.tryChain(endAt(position, 1))
			}
			return gain, gain > 0
		})
		for k, p := range s.proposals {
			if queued[anchors[k]] = false; p.refused {
				wake(anchors[k])
				continue
			}
			for _, j := range p.joins {
				wake(before.nodeAt(j.a))
				wake(before.nodeAt(j.b))
			}
		}
		s.run.Report(0)
	}
}

func defaultBatch(nodes int) int { return max(1, min(nodes/kBatch, 4*int(math.Sqrt(float64(nodes))))) }

func defaultKicks(nodes int) int64 { return int64(min(20*nodes, 200_000)) }

// kickAll spends the budget on kicks.
func (s *search) kickAll() work.Done {
	s.run.Stage("kicks", s.run.Host())
	done, kicks := work.Done{Batch: cmp.Or(s.budget.Batch, defaultBatch(s.nodes))}, s.budget.Iterations
	if kicks == 0 && s.budget.Deadline.IsZero() {
		kicks = defaultKicks(s.nodes)
	}
	kicks = cmp.Or(kicks, math.MaxInt64)
	began := time.Now()
	for round := int64(0); done.Iterations < kicks && !s.stopped(); round++ {
		spent := float64(done.Iterations) / float64(kicks)
		if !s.budget.Deadline.IsZero() {
			spent = max(spent, float64(time.Since(began))/float64(s.budget.Deadline.Sub(began)))
		}
		if kCPU > 0 {
			if spent = cpuSpent(); spent >= 1 {
				break
			}
		}
		s.run.Report(spent)
		count := min(int64(done.Batch), kicks-done.Iterations)
		heat := float64(kHeat) / 100 * (1 - spent)
		s.round(int(count), func(c *chainer, index int) (geo.Cost, bool) {
			random := work.Stream(s.budget.Seed, round, int64(index))
			node := int32((int64(index)*int64(s.nodes) + int64(random.Below(int32(s.nodes)))) / count)
			gain := c.kick(node, &random)
			gain += c.descend(-gain)
			return gain, gain >= -geo.Cost(heat*float64(s.spacing(node))*float64(random.Next())/(1<<32))
		})
		done.Iterations += count
	}
	return done
}
