package hierarchy

import (
	"slices"

	"geotour/backend"
)

// sweeper is what one thread of a Sweep keeps to itself.
type sweeper struct {
	search
	bundles   []Bundle // by slot; those after the Sweep's own are for nodes that only the climb meets
	climbs    []step
	entrances []entrance
	_         [64]byte
}

// entrance is a node of the core that a climb has met.
type entrance struct{ node, slot int32 }

var unreached = Bundle{First: [Lanes]int64(slices.Repeat([]int64{Never.First}, Lanes))}

// climb starts the bundles afresh, with the weights of the paths that go up from the origins. Their lanes share
// one pass over all the arcs above any of them.
func (t *sweeper) climb(s *Sweep, origins []int32) {
	t.reset(len(s.slots))
	t.bundles, t.climbs, t.entrances = slices.Grow(t.bundles[:0], s.size)[:s.size], t.climbs[:0], t.entrances[:0]
	for slot := range t.bundles {
		t.bundles[slot] = unreached
	}
	for lane, origin := range origins {
		if origin < 0 {
			continue
		}
		if t.labels[origin].stamp != t.stamp {
			t.listAbove(s, origin)
		}
		t.bundles[t.labels[origin].note].First[lane] = 0
	}
	slices.Reverse(t.climbs)
	t.relaxAll(t.climbs)
}

// listAbove notes a node's slot in its label, and lists its arcs after those of all the nodes above it.
func (t *sweeper) listAbove(s *Sweep, node int32) {
	slot := s.slots[node]
	if slot == 0 {
		slot, t.bundles = int32(len(t.bundles)), append(t.bundles, unreached)
	}
	labels, arcs := t.labels, s.hierarchy.out[node]
	if labels[node].stamp, labels[node].note = t.stamp, slot; s.hierarchy.round[node] == inCore {
		t.entrances = append(t.entrances, entrance{node, slot})
		return
	}
	for k := range arcs {
		if labels[arcs[k].other].stamp != t.stamp {
			t.listAbove(s, arcs[k].other)
		}
	}
	climbs := t.climbs
	for k := range arcs {
		climbs = append(climbs, step{slot, labels[arcs[k].other].note, arcs[k].Weight})
	}
	t.climbs = climbs
}

// crossCore runs Dijkstra's algorithm for one lane, from the entrances through all of the core.
func (t *sweeper) crossCore(s *Sweep, lane int, r *backend.Run) {
	t.reset(len(s.slots))
	for _, e := range t.entrances {
		if w := (Weight{t.bundles[e.slot].First[lane], t.bundles[e.slot].Second[lane]}); w != Never {
			t.labels[e.node] = label{w, t.stamp, -1}
			t.push(e.node, w)
		}
	}
	for node, count := t.pop(), 0; node >= 0 && (count%4096 != 0 || r.Err() == nil); node, count = t.pop(), count+1 {
		if slot := s.slots[node]; slot != 0 {
			t.bundles[slot].First[lane], t.bundles[slot].Second[lane] = t.labels[node].First, t.labels[node].Second
		}
		t.relax(node, s.hierarchy.out[node])
	}
}

// relaxAll goes in parts, as the runtime cannot interrupt vector code.
func (t *sweeper) relaxAll(steps []step) {
	for part := range slices.Chunk(steps, 1<<16) {
		descend(part, t.bundles)
	}
}
