package exact

import (
	"slices"

	"geotour/backend"
	"geotour/branch"
	"geotour/geo"
)

// part is a subset whose solutions are cycles of nodes.
type part = branch.Part[subset, []int32]

// tours is the problem that the engine solves.
type tours struct {
	*shortlist
	graph     *graph
	run       clock
	examiners []*examiner // by worker
	device    *examinerOnDevice
	verdicts  []verdict

	subsets, work int64
}

// newTours returns the problem, and the subset of the tours shorter than the graph's with its verdict. That
// subset is narrowed twice, at first under the given penalties alone, as all edges are too many to step on.
func newTours(run clock, g *graph, penalty []geo.Cost) (t *tours, root subset, v verdict) {
	t = &tours{graph: g, run: run, examiners: make([]*examiner, run.Threads())}
	t.shortlist, root = listAll(g, penalty)
	for _, steps := range [...]int{1, stepsInPass} {
		if run.Stopped() {
			break
		}
		v = newExaminer(run, t.shortlist).examine(root.words, g.goalOf(g.length-1), steps)
		t.shortlist, root = t.narrowTo(root)
		t.work += v.work
		if v.finding != open {
			break
		}
	}
	return t, root, v
}

// goalOf takes the longest length that is wanted.
func (g *graph) goalOf(cutoff geo.Cost) goal {
	return goal{cutoff: min(cutoff, g.length-1) / g.grain * g.pitch(), pitch: g.pitch()}
}

// Split implements branch.Problem.
func (t *tours) Split(s subset) []subset {
	other := subset{words: slices.Clone(s.words)}
	t.setState(s.words, s.edge, forced)
	t.setState(other.words, s.edge, barred)
	return []subset{other, s}
}

// Bytes implements branch.Problem.
func (t *tours) Bytes(subset) int { return 4 * t.words() }

// Bound implements branch.Problem.
func (t *tours) Bound(parts []part, below int64) error {
	cutoff := geo.Cost(below)
	t.verdicts = slices.Grow(t.verdicts[:0], len(parts))[:len(parts)]
	clear(t.verdicts)
	if wanted := t.graph.goalOf(cutoff); t.device != nil {
		t.run.Stage(branchStage, backend.GPU)
		if err := t.device.examineAll(parts, wanted, t.verdicts); err != nil {
			return err
		}
	} else {
		t.examineAll(parts, wanted)
	}
	for k, v := range t.verdicts {
		if v.work == 0 { // the run has stopped
			continue
		}
		t.subsets, t.work = t.subsets+1, t.work+v.work
		p := &parts[k]
		p.Bound = int64(t.graph.coarsen(v.weight))
		p.Subset.edge, p.Leaf = v.edge, v.finding != open
		if v.finding == toured {
			p.Sample = &branch.Solution[[]int32]{Choice: t.cycleOf(p.Subset), Value: p.Bound}
		}
	}
	return nil
}

func (t *tours) examineAll(parts []part, wanted goal) {
	t.run.For(len(parts), 1, func(worker, k, _ int) {
		if t.examiners[worker] == nil {
			t.examiners[worker] = newExaminer(t.run, t.shortlist)
		}
		if !t.run.Late() {
			t.verdicts[k] = t.examiners[worker].examine(parts[k].Subset.words, wanted, stepsInPass)
		}
	})
}
