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

// Sweep is the part of a hierarchy that descends to some targets, laid out from the top down, so that one pass
// over it gives the weights to all of them (RPHAST, after Delling, Goldberg and Werneck).
type Sweep struct {
	hierarchy *Hierarchy
	slots     []int32 // by node: its place in the pass, or 0, which stays at Never
	size      int
	steps     []step
	threads   []sweeper
}

// step is an arc between two slots.
type step struct {
	from, to int32
	Weight
}

// NewSweep prepares the way to the targets. Negative ones are never reached.
func (h *Hierarchy) NewSweep(r *backend.Run, targets []int32) (*Sweep, error) {
	s := &Sweep{hierarchy: h, slots: make([]int32, len(h.out))}
	var nodes []int32
	meet := func(node int32) {
		if node >= 0 && s.slots[node] == 0 {
			s.slots[node], nodes = 1, append(nodes, node)
		}
	}
	for _, node := range targets {
		meet(node)
	}
	steps := 0
	for k := 0; k < len(nodes) && (k%(1<<14) != 0 || r.Err() == nil); k++ {
		steps += len(h.in[nodes[k]])
		for _, a := range h.in[nodes[k]] {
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
	s.size, s.steps = len(nodes)+1, make([]step, 0, steps)
	for k := 0; k < len(order) && (k%(1<<14) != 0 || r.Err() == nil); k++ {
		node := int32(order[k])
		s.slots[node] = int32(k + 1)
		for _, a := range h.in[node] {
			s.steps = append(s.steps, step{s.slots[a.other], int32(k + 1), a.Weight})
		}
	}
	return s, r.Err()
}

// Slot returns where Run puts the weights to a target.
func (s *Sweep) Slot(target int32) int32 {
	if target < 0 {
		return 0
	}
	return s.slots[target]
}

// Run hands use the weights from up to Lanes origins at a time, from the first on, by slot, on all the run's
// threads. Negative origins reach nothing. One Run at a time.
func (s *Sweep) Run(r *backend.Run, origins []int32, use func(worker, first, lanes int, weights []Bundle)) error {
	if more := r.Threads() - len(s.threads); more > 0 {
		bytes := more * (len(s.slots)*SearchBytesPerNode + s.size*16*Lanes)
		if err := memory.Check("searching the roads", uint64(bytes)); err != nil {
			return err
		}
		s.threads = append(s.threads, make([]sweeper, more)...)
	}
	r.For(len(origins), Lanes, func(id, lo, hi int) {
		t := &s.threads[id]
		t.climb(s, origins[lo:hi])
		for lane := 0; lane < hi-lo && len(t.entrances) > 0; lane++ {
			t.crossCore(s, lane, r)
		}
		t.relaxAll(s.steps)
		use(id, lo, hi-lo, t.bundles)
	})
	return r.Err()
}

// descendPlainly relaxes the steps in order. Vector twin: descendAVX2.
func descendPlainly(steps []step, bundles []Bundle) {
	for _, s := range steps {
		from, to := &bundles[s.from], &bundles[s.to]
		for lane := range Lanes {
			best := Weight{to.First[lane], to.Second[lane]}
			if w := (Weight{from.First[lane], from.Second[lane]}).plus(s.Weight); w.less(best) {
				best = w
			}
			to.First[lane], to.Second[lane] = best.First, best.Second
		}
	}
}
