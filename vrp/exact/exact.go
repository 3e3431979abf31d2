// Package exact says how far one tour can be from the shortest, and finds that where it is in reach.
//
// Both rest on the 1-trees of Held and Karp. Bound raises them on a few edges (ascent.go) and then checks against
// all (complete.go). Prove goes on with package branch, whose subsets force some edges and bar others (examine.go).
// Every bound is worked out in integers from the problem's own costs.
package exact

import (
	"cmp"
	"time"

	"geotour/backend"
	"geotour/branch"
	"geotour/geo"
	"geotour/gpu"
	"geotour/internal/geodesy"
	"geotour/internal/memory"
	"geotour/vrp"
	"geotour/vrp/internal/mst"
)

const (
	boundStage  = "bound: ascent"
	denseStage  = "bound: all legs"
	branchStage = "branch and bound"
)

// NoTour is the length of an order that takes a leg which cannot be travelled.
const NoTour geo.Cost = branch.Infinite

// defaultMemory is that of a Budget, in bytes.
const defaultMemory = 2e9

type clock = mst.Clock

// Tour is a way through some of the places, each once.
type Tour struct {
	Costs geo.Costs
	Order []int32
	// Open leaves out the leg back to the first place. Other open tours may then start and end anywhere, unless that is
	// fixed.
	Open, FixedStart, FixedEnd bool
}

// Budget bounds the work. The zero value asks for all that can be had.
type Budget struct {
	Deadline time.Time
	// Gap is the share by which the tour may stay above the bound.
	Gap float64
	// Memory is the most bytes for open subsets; 0 is 2 GB. Less is taken if less is free.
	Memory int64
	// Work is the most edges that the trees of the branching look at, give or take an eighth; 0 is no limit.
	Work int64
}

// Proof is a tour and what is known of the shortest.
type Proof struct {
	// Order is the given one, or a shorter. That of a round trip starts at the same place.
	Order  []int32
	Length geo.Cost
	// Bound is a length that no tour is below. If it is NoTour, there is none.
	Bound   geo.Cost
	Subsets int64 // that were bounded
	// MemoryFull says that the branching ended for lack of memory.
	MemoryFull bool
}

// Optimal reports whether the tour is proven to be a shortest one.
func (p Proof) Optimal() bool { return p.Bound == p.Length && p.Length != NoTour }

// MostPlaces returns the most places of such a tour that Prove branches on.
func (t Tour) MostPlaces() int {
	nodes := mostNodes
	if t.Open {
		nodes--
	}
	if !t.Costs.Symmetric() {
		nodes /= 2
	}
	return nodes
}

// nodes returns those of the tour's graph.
func (t Tour) nodes() int {
	nodes := len(t.Order)
	if !t.Costs.Symmetric() {
		nodes *= 2
	}
	if t.Open {
		nodes++
	}
	return nodes
}

func (t Tour) length() (length geo.Cost) {
	n := len(t.Order)
	if n < 2 {
		return 0
	}
	legs := make([]geo.Cost, n)
	t.Costs.Legs(t.Order, t.Order[1:], legs[:n-1])
	if !t.Open {
		legs[n-1] = t.Costs.Cost(int(t.Order[n-1]), int(t.Order[0]))
	}
	for _, leg := range legs {
		if leg == geo.Unreachable {
			return NoTour
		}
		length += leg
	}
	return length
}

// Supports are the features of the problems that a Tour can stand for.
const Supports = vrp.OneTour

// Bound returns the Held-Karp bound, or nearly, for a tour of any size. If the run is cancelled or late, it returns
// the best so far, which may be 0. An error means that memory is short or the card failed.
func Bound(run *backend.Run, t Tour, budget Budget) (Proof, error) {
	defer run.Require("the bound", "exact")()
	proof, _, _, err := relax(clock{Run: run, Deadline: budget.Deadline}, t, budget, 1)
	return proof, err
}

// Prove is Bound, and then for up to MostPlaces a search for the shortest tour by branch and bound. The given
// order may take legs that cannot be travelled.
func Prove(run *backend.Run, t Tour, budget Budget) (Proof, error) {
	defer run.Require("the proof", "exact")()
	timed := clock{Run: run, Deadline: budget.Deadline}
	share := 1.0
	if t.nodes() <= mostNodes {
		share = 0
	}
	proof, g, penalty, err := relax(timed, t, budget, share)
	if err != nil || t.nodes() > mostNodes || budget.settles(proof.Length, proof.Bound) || timed.Stopped() {
		return proof, err
	}
	run.Stage(branchStage, run.Host())
	problem, root, verdict := newTours(timed, g, penalty)
	if verdict.finding == empty {
		proof.Bound = proof.Length
		return proof, nil
	}
	proof.Bound = max(proof.Bound, g.coarsen(verdict.weight))
	if run.Card() != nil {
		defer run.Card().Scope()()
		problem.device = &examinerOnDevice{
			shortlist: problem.shortlist, run: timed, list: gpu.Copy(run.Card(), problem.edges),
		}
	}
	return branchOn(problem, root, proof, budget)
}

func (b Budget) settles(length, bound geo.Cost) bool {
	return length == bound || length != NoTour && float64(length-bound) <= b.Gap*float64(bound)
}

// relax returns the bound, and for a tour that Prove can branch on also its graph and penalties. It
// counts as a share of the progress.
func relax(run clock, t Tour, budget Budget, share float64) (proof Proof, g *graph, penalty []geo.Cost, err error) {
	const bytesForNode = 700
	run.Stage(boundStage, run.Host())
	proof = Proof{Order: t.Order, Length: t.length()}
	if t.nodes() < 3 || proof.Length == 0 {
		proof.Bound = proof.Length
		return proof, nil, nil, nil
	}
	if run.Stopped() {
		return proof, nil, nil, run.Failure(run.Err())
	}
	if err := run.ClaimMemory("the bound", uint64(t.nodes())*bytesForNode); err != nil {
		return proof, nil, nil, err
	}
	length, loss := proof.Length, geo.Cost(0)
	if t.nodes() > mostNodes {
		t, loss = withoutDuplicates(t)
		length = t.length()
	}
	if g = newGraph(t, length, run.Loop); length == NoTour {
		return proof, g, nil, nil
	}
	if t.nodes() < 3 {
		proof.Bound = max(length-loss, 0)
		return proof, nil, nil, nil
	}
	if err := checkDevice(run, g); err != nil {
		return proof, nil, nil, err
	}
	report := func(done float64) { run.Report(share * done) }
	best := ascend(run, g, report, func(weight geo.Cost) bool {
		return budget.settles(proof.Length, g.coarsen(weight)-loss)
	})
	proof.Bound = max(g.coarsen(best.weight)-loss, 0)
	return proof, g, best.penalty, run.Failure(run.Err())
}

// withoutDuplicates keeps one place at each position, as no box can rule out the edges between duplicates. Skipping a
// place may lengthen a tour, by the rounding of three legs; loss is the most that this comes to.
func withoutDuplicates(t Tour) (_ Tour, loss geo.Cost) {
	formula, ok := t.Costs.(*geodesy.Formula)
	if !ok {
		return t, 0
	}
	sites, _ := formula.Recipe()
	all, seen := t.Order, make(map[geodesy.Site]bool, len(t.Order))
	t.Order = make([]int32, 0, len(all))
	for k, place := range all {
		if !seen[sites[place]] || k == len(all)-1 && t.FixedEnd {
			seen[sites[place]] = true
			t.Order = append(t.Order, place)
		}
	}
	return t, geo.Cost(len(all)-len(t.Order)) * geo.Cost(3*formula.Slack())
}

func branchOn(problem *tours, root subset, proof Proof, budget Budget) (Proof, error) {
	run, began, first := problem.run, time.Now(), proof
	var known *branch.Solution[[]int32]
	if proof.Length != NoTour {
		known = &branch.Solution[[]int32]{Value: int64(proof.Length)}
	}
	result, err := branch.Search(problem, root, known, branch.Options{
		Gap: budget.Gap, Memory: affordable(cmp.Or(budget.Memory, defaultMemory)),
		Stop: func(now branch.Progress) bool {
			if geo.Cost(now.Value) < proof.Length {
				proof.Length = geo.Cost(now.Value)
				run.Reached(geo.Cost(now.Value))
			}
			left := float64(now.Value-max(now.Bound, int64(first.Bound))) / float64(first.Length-first.Bound)
			run.Report(max(1-left, run.SpentSince(began)))
			return run.Stopped() || budget.Work > 0 && problem.work > budget.Work
		},
	})
	if result.Best != known {
		proof.Order = problem.graph.placesAlong(result.Best.Choice)
	}
	proof.Length, proof.Bound = geo.Cost(result.Value), max(proof.Bound, geo.Cost(result.Bound))
	proof.Subsets, proof.MemoryFull = problem.subsets, result.Ending == branch.MemoryFull
	return proof, err
}

// affordable halves a limit until it is free, with as much again for the garbage between two collections.
func affordable(bytes int64) int64 {
	for memory.Check("", 2*uint64(bytes)) != nil {
		bytes /= 2
	}
	return bytes
}
