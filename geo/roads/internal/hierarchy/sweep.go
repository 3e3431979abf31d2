package hierarchy

import (
	"cmp"
	"slices"

	"geotour/backend"
	"geotour/internal/memory"
)

// Lanes is how many origins share a sweep.
const Lanes = 8

// Bundle holds a weight for each lane.
type Bundle struct{ First, Second [Lanes]int64 }

// Lower gives a lane a weight, if that is less.
func (b *Bundle) Lower(lane int, w Weight) {
	if w.Less(Weight{First: b.First[lane], Second: b.Second[lane]}) {
		b.First[lane], b.Second[lane] = w.First, w.Second
	}
}

// Sweep is the part of a hierarchy that descends to some targets, laid out from the top down, so that one pass
// over it gives the weights to all of them (RPHAST, after Delling, Goldberg and Werneck).
type Sweep struct {
	hierarchy *Hierarchy
	slots     []int32 // by node: its place in the pass, or 0
	size      int     // of all slots; the last ones are those of the targets
	targets   int
	steps     []step
	threads   []sweeper
}

// step is an arc between two slots.
type step struct {
	from, to int32
	Weight
}

// NewSweep prepares the way to so many targets.
func (h *Hierarchy) NewSweep(r *backend.Run, targets int, endsOf Ends) (*Sweep, error) {
	s := &Sweep{hierarchy: h, slots: make([]int32, len(h.round)), targets: targets}
	var nodes []int32
	meet := func(node int32) {
		if s.slots[node] == 0 {
			s.slots[node] = 1
			nodes = append(nodes, node)
		}
	}
	var ends []End
	steps := 0
	for target := 0; target < targets && (target%(1<<14) != 0 || r.Err() == nil); target++ {
		ends = endsOf(ends[:0], target)
		steps += len(ends)
		for _, e := range ends {
			meet(e.Node)
		}
	}
	for k := 0; k < len(nodes) && (k%(1<<14) != 0 || r.Err() == nil); k++ {
		steps += len(h.in.of(nodes[k]))
		for _, a := range h.in.of(nodes[k]) {
			meet(a.other)
		}
	}
	if err := cmp.Or(r.Err(), memory.Check("searching the roads", uint64(24*steps+8*len(nodes)))); err != nil {
		return nil, err
	}
	order := make([]int64, len(nodes)) // the latest round first
	for k, node := range nodes {
		order[k] = int64(inCore-h.round[node])<<32 | int64(node)
	}
	slices.Sort(order)
	s.size, s.steps = len(nodes)+1+targets, make([]step, 0, steps)
	for k := 0; k < len(order) && (k%(1<<14) != 0 || r.Err() == nil); k++ {
		node := int32(order[k])
		s.slots[node] = int32(k + 1)
		for _, a := range h.in.of(node) {
			s.steps = append(s.steps, step{from: s.slots[a.other], to: int32(k + 1), Weight: a.Weight})
		}
	}
	for target := 0; target < targets && (target%(1<<14) != 0 || r.Err() == nil); target++ {
		ends = endsOf(ends[:0], target)
		for _, e := range ends {
			s.steps = append(s.steps, step{from: s.slots[e.Node], to: int32(len(nodes) + 1 + target), Weight: e.Weight})
		}
	}
	return s, r.Err()
}

// Run hands use the weights from up to Lanes origins at a time, from the first on, by target, on all the run's
// threads. One Run at a time.
func (s *Sweep) Run(r *backend.Run, origins int, endsOf Ends, use func(worker, first, lanes int, to []Bundle)) error {
	if more := r.Threads() - len(s.threads); more > 0 {
		bytes := more * (len(s.slots)*SearchBytesPerNode + s.size*16*Lanes)
		if err := memory.Check("searching the roads", uint64(bytes)); err != nil {
			return err
		}
		s.threads = append(s.threads, make([]sweeper, more)...)
	}
	r.For(origins, Lanes, func(id, lo, hi int) {
		t := &s.threads[id]
		t.climb(s, lo, hi, endsOf)
		for lane := 0; lane < hi-lo && len(t.entrances) > 0; lane++ {
			t.crossCore(s, lane, r)
		}
		t.relaxAll(s.steps)
		use(id, lo, hi-lo, t.bundles[s.size-s.targets:s.size])
	})
	return r.Err()
}

// descendPlainly relaxes the steps in order. Vector twin: descendAVX2.
func descendPlainly(steps []step, bundles []Bundle) {
	for _, s := range steps {
		from, to := &bundles[s.from], &bundles[s.to]
		for lane := range Lanes {
			best := Weight{First: to.First[lane], Second: to.Second[lane]}
			if w := (Weight{First: from.First[lane], Second: from.Second[lane]}).Plus(s.Weight); w.Less(best) {
				best = w
			}
			to.First[lane], to.Second[lane] = best.First, best.Second
		}
	}
}

// sweeper is what one thread of a Sweep keeps to itself.
type sweeper struct {
	search
	bundles   []Bundle // by slot; those after the Sweep's own are for nodes that only the climb meets
	ends      []End
	climbs    []step
	entrances []entrance
	_         [64]byte
}

// entrance is a node of the core that a climb has met.
type entrance struct{ node, slot int32 }

var unreached = Bundle{First: [Lanes]int64(slices.Repeat([]int64{Never.First}, Lanes))}

// climb starts the bundles afresh, with the weights of the paths that go up from the origins. Their lanes share
// one pass over all the arcs above any of them.
func (t *sweeper) climb(s *Sweep, lo, hi int, endsOf Ends) {
	t.reset(len(s.slots))
	t.bundles = slices.Grow(t.bundles[:0], s.size)[:s.size]
	t.climbs, t.entrances = t.climbs[:0], t.entrances[:0]
	for slot := range t.bundles {
		t.bundles[slot] = unreached
	}
	for lane := range hi - lo {
		t.ends = endsOf(t.ends[:0], lo+lane)
		for _, e := range t.ends {
			if t.labels[e.Node].stamp != t.stamp {
				t.listAbove(s, e.Node)
			}
			t.bundles[t.labels[e.Node].note].Lower(lane, e.Weight)
		}
	}
	slices.Reverse(t.climbs)
	t.relaxAll(t.climbs)
}

// listAbove notes a node's slot in its label, and lists its arcs after those of all the nodes above it.
func (t *sweeper) listAbove(s *Sweep, node int32) {
	slot := s.slots[node]
	if slot == 0 {
		slot = int32(len(t.bundles))
		t.bundles = append(t.bundles, unreached)
	}
	labels, arcs := t.labels, s.hierarchy.out.of(node)
	labels[node].stamp, labels[node].note = t.stamp, slot
	if s.hierarchy.round[node] == inCore {
		t.entrances = append(t.entrances, entrance{node: node, slot: slot})
		return
	}
	for k := range arcs {
		if labels[arcs[k].other].stamp != t.stamp {
			t.listAbove(s, arcs[k].other)
		}
	}
	climbs := t.climbs
	for k := range arcs {
		climbs = append(climbs, step{from: slot, to: labels[arcs[k].other].note, Weight: arcs[k].Weight})
	}
	t.climbs = climbs
}

// crossCore runs Dijkstra's algorithm for one lane, from the entrances through all of the core.
func (t *sweeper) crossCore(s *Sweep, lane int, r *backend.Run) {
	t.reset(len(s.slots))
	for _, e := range t.entrances {
		if w := (Weight{First: t.bundles[e.slot].First[lane], Second: t.bundles[e.slot].Second[lane]}); w != Never {
			t.labels[e.node] = label{Weight: w, stamp: t.stamp, note: -1}
			t.push(e.node, w)
		}
	}
	for node, count := t.pop(), 0; node >= 0 && (count%4096 != 0 || r.Err() == nil); node, count = t.pop(), count+1 {
		if slot := s.slots[node]; slot != 0 {
			t.bundles[slot].First[lane], t.bundles[slot].Second[lane] = t.labels[node].First, t.labels[node].Second
		}
		t.relax(node, s.hierarchy.out.of(node))
	}
}

// relaxAll goes in parts, as the runtime cannot interrupt vector code.
func (t *sweeper) relaxAll(steps []step) {
	for part := range slices.Chunk(steps, 1<<16) {
		descend(part, t.bundles)
	}
}
