package cover

import (
	"slices"

	"geotour/geo"
	"geotour/vrp/internal/work"
)

const (
	longestChain = 6  // of the steps that are taken or undone together
	stepWork     = 40 // what a step takes besides moving nodes, in nodes moved
	mostNoise    = 16 // the factor by which a cost may be misjudged
	// One in so many steps drops the head, and one in so many ignores the cycles that the path could take in.
	dropsOneIn, roamsOneIn = 8, 4
)

// walker moves the head of the path along legs that exist. Giving up a cycle and taking it in again elsewhere, or
// backwards, is a rotation (after Pósa).
type walker struct {
	*graph
	*cycles
	random work.Random
	taken  []step
	visits []int32 // by node: how often a random step has made it the head
}

type step struct {
	to       int32
	reversed bool // the node's cycle, beforehand
}

func (w *walker) oneIn(n int32) bool { return w.random.Below(n) == 0 }

// open makes a node's cycle the path, which has to be empty.
func (w *walker) open(node int32) { w.enter(node) }

// enter takes in a node's cycle, either way round.
func (w *walker) enter(node int32) step {
	cycle := w.listOf(node)
	s := step{to: node, reversed: len(cycle) > 1 && w.oneIn(2) && w.isTwoWay(cycle)}
	if s.reversed {
		w.reverse(node)
	}
	w.goTo(node)
	return s
}

// chain takes steps until there are no more strays than allowed. It reports whether that came about, and if not undoes
// them.
func (w *walker) chain(allowed int) bool {
	w.taken = w.taken[:0]
	for range longestChain {
		w.work += stepWork
		switch to := w.choose(); {
		case to == w.path()[0]:
			continue
		case w.positions[to].list == onPath:
			w.goTo(to)
			w.taken = append(w.taken, step{to: to})
		default:
			w.taken = append(w.taken, w.enter(to))
		}
		if w.strays() <= allowed {
			return true
		}
	}
	w.undo()
	return false
}

// undo takes the last chain back.
func (w *walker) undo() {
	for _, s := range slices.Backward(w.taken) {
		w.goTo(s.to)
		if s.reversed {
			w.reverse(s.to)
		}
	}
}

// choose returns where the head goes next: to itself, which drops it, or along a leg.
func (w *walker) choose() int32 {
	head := w.head()
	out := w.out[head]
	if len(out) == 0 || w.oneIn(dropsOneIn) {
		return head
	}
	if !w.oneIn(roamsOneIn) {
		if to := w.offPath(head); to >= 0 {
			return to
		}
	}
	// Of two legs, that to the head which is less well known. This keeps the walk from treading on the spot.
	to, other := out[w.random.Below(int32(len(out)))], out[w.random.Below(int32(len(out)))]
	if w.visits[w.before(other)] < w.visits[w.before(to)] {
		to = other
	}
	w.visits[w.before(to)]++
	return to
}

// offPath returns a neighbour in a cycle, more often a near one, or -1.
func (w *walker) offPath(from int32) int32 {
	undoing := int32(-1)
	if len(w.taken) > 0 && !w.symmetric {
		undoing = w.taken[len(w.taken)-1].to
	}
	chosen, least := int32(-1), geo.Cost(0)
	w.work += int64(len(w.out[from]))
	for _, to := range w.out[from] {
		if w.positions[to].list == onPath || to == undoing {
			continue
		}
		if cost := (w.cost(from, to) + 1) * geo.Cost(1+w.random.Below(mostNoise)); chosen < 0 || cost < least {
			chosen, least = to, cost
		}
	}
	return chosen
}

// closesAt returns the first place in the path that the head has a leg to, or the head's own.
func (w *walker) closesAt() int {
	first := w.positions[w.head()].at
	for _, to := range w.out[w.head()] {
		if s := w.positions[to]; s.list == onPath {
			first = min(first, s.at)
		}
	}
	w.work += int64(len(w.out[w.head()]))
	return int(first)
}
