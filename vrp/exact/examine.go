package exact

import "geotour/geo"

// finding is what examining a subset comes to.
type finding int32

//kernel:share
const (
	open   finding = iota
	empty          // it has no tour within the cutoff
	toured         // its forced edges are now its shortest tour
)

// verdict is the outcome for one subset.
//
//kernel:share
type verdict struct {
	weight  geo.Cost // no wanted tour of it is shorter
	work    int64    // edges in all its trees
	finding finding
	edge    int32 // to split on
}

// goal says which tours are wanted, in the graph's steps.
//
//kernel:share
type goal struct {
	cutoff geo.Cost // the most that one weighs
	pitch  geo.Cost // the least by which two differ
}

//kernel:share
const (
	stepsInPass = 40
	mostPasses  = 32
	// Another pass follows if so many more like the last would reach the cutoff.
	patience = 16
	// A stride is a share of that which would reach the cutoff. The share starts anew in each pass.
	firstShare, shareDecay = 0.7, 0.9
	// A node's pull is its subgradient in pullUnits, of which one part in so many is fresh in each step.
	pullUnit, pullParts = 256, 4
	// The way left to the cutoff counts as these parts of the best weight and of the cutoff at most.
	partOfBest, partOfCutoff = 16, 1024
	doubtShift               = 4 // keeps a cost times a count of trees within a key
)

// link is an edge that the subset does not bar.
type link struct {
	edge
	index int32 // into the shortlist
	uses  uint8 // by the trees of this pass
	state state
}

// examiner bounds subsets, one at a time. Nothing that it works out depends on the order of links or nodes,
// so that a block of threads can do the same. Kernel twin: Examiner.
type examiner struct {
	*shortlist
	goal
	run    clock
	links  []link
	spokes int // the first of the hub's links
	work   int64

	// By node; the hub's penalty stays 0.
	penalty, bestPenalty []geo.Cost
	pull, degree         []int32
	treeScratch
	eliminationScratch
}

func newExaminer(run clock, l *shortlist) *examiner {
	n := l.hub + 1
	return &examiner{
		shortlist: l, run: run, penalty: make([]geo.Cost, n), bestPenalty: make([]geo.Cost, n),
		pull: make([]int32, n), degree: make([]int32, n),
		treeScratch: newTreeScratch(n), eliminationScratch: newEliminationScratch(n),
	}
}

// examine narrows a subset, in place, and bounds it. A pass is so many steps of ascent and then elimination.
// Passes go on while they gain much, which is what proves that a subset with a tie for the best tour has no better one.
func (x *examiner) examine(words []uint32, wanted goal, steps int) verdict {
	x.load(words)
	x.goal, x.work = wanted, int64(len(x.links))
	v := verdict{edge: none}
	if !x.settle() {
		v.finding = empty
	}
	gains := true
	for pass := 0; v.finding == open && (v.edge == none || gains && pass < mostPasses && !x.run.Halted()); pass++ {
		var first, best geo.Cost
		if first, best, v.finding = x.ascend(steps); v.finding == open {
			x.eliminate()
			if !x.settle() {
				v.finding = empty
			}
			v.edge = x.choose(steps + 1)
		}
		v.weight, gains = max(v.weight, best), patience*(best-first) >= x.cutoff+x.pitch-best
	}
	if v.finding != empty {
		x.store(words, v.finding)
	}
	v.work = x.work
	return v
}

func (x *examiner) load(words []uint32) {
	for node := range x.hub {
		x.penalty[node] = geo.Cost(int32(words[node])) << penaltyShift
	}
	x.links = x.links[:0]
	for k, e := range x.edges {
		if state := x.stateOf(words, int32(k)); state != barred {
			x.links = append(x.links, link{edge: e, index: int32(k), state: state})
		}
	}
}

func (x *examiner) store(words []uint32, f finding) {
	for node := range x.hub {
		words[node] = uint32(x.penalty[node] >> penaltyShift)
	}
	clear(words[x.hub:])
	if f == toured {
		for _, position := range x.tree {
			x.setState(words, x.links[position].index, forced)
		}
		return
	}
	for _, l := range x.links {
		x.setState(words, l.index, l.state)
	}
}

// ascend moves the penalties by Polyak's rule, and leaves the best. It returns the weights of the first and the best
// tree.
func (x *examiner) ascend(steps int) (first, best geo.Cost, _ finding) {
	for k := range x.links {
		x.links[k].uses = 0
	}
	share := firstShare
	for step := 0; step < steps && (step == 0 || !x.run.Halted()); step++ {
		weight, connected := x.oneTree()
		if !connected || weight > x.cutoff {
			return 0, 0, empty
		}
		var strays, norm int64
		for node, degree := range x.degree {
			pull := (degree - 2) * pullUnit
			strays |= int64(pull)
			if step > 0 {
				pull = ((pullParts-1)*x.pull[node] + pull) / pullParts
			}
			x.pull[node], norm = pull, norm+int64(pull)*int64(pull)
		}
		if strays == 0 {
			return weight, weight, toured
		}
		if step == 0 {
			first = weight
		}
		if step == 0 || weight > best {
			best = weight
			copy(x.bestPenalty, x.penalty)
		}
		// A cutoff that is far off, as it is while no tour is known, says nothing of the way left.
		lack := min(x.cutoff-best, max(best, 0)/partOfBest+x.cutoff/partOfCutoff) + x.pitch
		stride := share * float64(lack) * pullUnit / float64(norm+pullUnit*pullUnit)
		for node, pull := range x.pull {
			x.penalty[node] = max(-mostPenalty, min(x.penalty[node]+geo.Cost(stride*float64(pull)), mostPenalty))
		}
		share *= shareDecay
	}
	copy(x.penalty, x.bestPenalty)
	return first, best, open
}

// choose returns a free edge that is dear and that so many trees disagreed on, or none.
func (x *examiner) choose(trees int) int32 {
	best := key(noKey)
	for _, l := range x.links {
		if l.state == free {
			doubt := geo.Cost(min(int(l.uses), trees-int(l.uses))) * (l.cost>>doubtShift + 1)
			best = min(best, key(keyOffset-doubt)<<positionBits|key(l.index))
		}
	}
	if best == noKey {
		return none
	}
	return positionOf(best)
}
