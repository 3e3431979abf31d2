package hierarchy

import "sort"

// shortcut stands for two arcs through a node that is taken out.
type shortcut struct {
	from, to int32
	Weight
}

// worker is what one thread of the contraction keeps to itself.
type worker struct {
	search
	id        int32
	goals     []goal
	arcs      []arc
	shortcuts []shortcut
	work      int64 // arcs looked at
	arcsLeft  int64
	_         [64]byte
}

// goal is a neighbour that the node to be taken out leads to.
type goal struct {
	lastArc int64 // the least First of its other arcs in; Never's if there is none
	reach   int64 // no witness for it passes a node further than this; negative once one is found
}

// witnessArcs bounds the arcs of a witness search, for each arc of the node. A search for what is Far away could cover
// all that is not, and gets only one in farShare of them.
const witnessArcs, farShare = 800, 80

// findShortcuts appends the shortcuts that taking a node out calls for: those for which a short search finds
// no witness, which is another path that is as good.
func (c *contraction) findShortcuts(w *worker, node int32) {
	ins, outs := c.in[node], c.out[node]
	if len(ins) == 0 || len(outs) == 0 || len(ins) == 1 && len(outs) == 1 && ins[0].other == outs[0].other {
		return
	}
	budget := witnessArcs * (len(ins) + len(outs))
	if len(ins) > 8 && c.run.Err() != nil {
		return
	}
	w.goals = w.goals[:0]
	for _, out := range outs {
		least := Never.First
		if others := c.in[out.other]; len(others) > budget {
			least = 0
		} else {
			for k := range others {
				if others[k].other != node {
					least = min(least, others[k].First)
				}
			}
		}
		w.goals = append(w.goals, goal{lastArc: least})
	}
	for _, in := range ins {
		w.begin(len(c.out), in.other)
		w.labels[node] = label{Weight: Weight{First: -1}, stamp: w.stamp, note: -1} // so no path passes it
		for k, out := range outs {
			w.goals[k].reach = -1
			if out.other != in.other {
				through := in.Plus(out.Weight)
				w.labels[out.other] = label{
					Weight: Weight{First: through.First, Second: through.Second<<1 | 1}, stamp: w.stamp, note: int32(k),
				}
				w.goals[k].reach = through.First - w.goals[k].lastArc
			}
		}
		c.seekWitnesses(w, budget)
		for _, out := range outs {
			if w.labels[out.other].note >= 0 && in.First+out.First < Never.First {
				w.shortcuts = append(w.shortcuts, shortcut{from: in.other, to: out.other, Weight: in.Plus(out.Weight)})
			}
		}
	}
}

// seekWitnesses clears the note of each goal whose label it improves on. Labels hold twice their Second,
// plus one if the path passes a node that leaves in this round: two such nodes must not rely on each other.
func (c *contraction) seekWitnesses(w *worker, budget int) {
	reach, beyond := w.reach()
	if reach >= Far/2 {
		budget /= farShare
	}
	labels, stamp, left := w.labels, w.stamp, budget
	for node := w.pop(); node >= 0 && labels[node].First <= reach && left > 0; node = w.pop() {
		here, arcs := labels[node].Weight, c.out[node]
		if c.round[node] != inCore {
			here.Second |= 1
		}
		if len(arcs) >= sortedFrom {
			arcs = arcs[:sort.Search(len(arcs), func(k int) bool { return here.First+arcs[k].First > beyond })]
		}
		arcs = arcs[:min(len(arcs), left)]
		left -= len(arcs)
		for k := range arcs {
			a := &arcs[k]
			there, l := Weight{First: here.First + a.First, Second: here.Second + a.Second<<1}, &labels[a.other]
			if l.stamp == stamp {
				if !there.Less(l.Weight) {
					continue
				}
				if l.note >= 0 {
					was := w.goals[l.note].reach
					if w.goals[l.note].reach = -1; was == reach {
						reach, beyond = w.reach()
					}
				}
			}
			*l = label{Weight: there, stamp: stamp, note: -1}
			if there.First <= reach {
				w.push(a.other, there)
			}
		}
	}
	w.work += int64(budget - left)
}

// reach returns how far the witnesses that are still sought can pass a node, and how far they can end.
func (w *worker) reach() (reach, beyond int64) {
	reach = -1
	for _, g := range w.goals {
		if g.reach >= 0 {
			reach, beyond = max(reach, g.reach), max(beyond, g.reach+g.lastArc)
		}
	}
	return reach, beyond
}
