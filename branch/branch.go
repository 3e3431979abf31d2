// Package branch is a branch-and-bound engine that knows no problem. It splits the most promising subsets of
// the solutions, has their parts bounded in one batch, and drops the parts that cannot win.
//
// What it does next depends on the values alone, never on a clock or on threads. So a problem that bounds
// alike on every back end gets one result on all of them.
package branch

import "math"

// Problem is a finite set of solutions of type X with whole values, whose subsets are of type S.
type Problem[S, X any] interface {
	// Split returns subsets that share no solution, and have between them all that are still wanted of the given one.
	// The search follows the last of them down to a leaf now and then.
	Split(subset S) []S
	// Bound works on a batch of parts. Solutions worse than cutoff are not wanted, so it may take them out of
	// a subset. If it runs out of time, it may leave parts as they are.
	Bound(parts []Part[S, X], cutoff int64) error
	// Bytes returns the memory that a subset holds, beside its own size.
	Bytes(subset S) int
}

// Part is a subset and what is known of it.
type Part[S, X any] struct {
	Subset S
	// Bound is a value that no wanted solution of the subset is better than. At first it is that of the parent.
	Bound int64
	// Sample is any solution of the subset, or nil.
	Sample *Solution[X]
	// Leaf says that the subset has no wanted solution but the Sample, if any.
	Leaf bool
}

// Solution is one of a problem's solutions.
type Solution[X any] struct {
	Choice X
	Value  int64
}

// Options steer a search. The zero value minimises until it has a proof.
type Options struct {
	Maximise bool
	// List asks for every solution whose value is within Tolerance of the best.
	List      bool
	Tolerance int64
	// Gap ends the search once best value and bound differ by no more than this share of the one nearer to zero.
	Gap float64
	// Memory is the most bytes for open subsets and listed solutions, give or take a batch; 0 is no limit.
	Memory int64
	// Batch is the most subsets to split in a round; 0 is 4,096.
	Batch int
	// Stop, if not nil, is asked before each round, and ends the search with Stopped.
	Stop func(Progress) bool
}

// defaultBatch fills a large card.
const defaultBatch = 4096

// Infinite is beyond any value. It is the bound, with its sign, while nothing is known or where no solution exists.
const Infinite = math.MaxInt64 / 2

// Ending says why a search ended.
type Ending int

// The endings. Only the first makes the best solution optimal and the list complete.
const (
	Proven Ending = iota
	GapReached
	Stopped
	MemoryFull
)

// Progress is the state of a search.
type Progress struct {
	Value   int64 // of the best solution; Infinite, on the bad side, without one
	Bound   int64 // no solution is better
	Subsets int64 // handed to Bound
}

// Result is what a search found.
type Result[X any] struct {
	Progress
	Ending Ending
	Best   *Solution[X]  // nil if none was found
	Listed []Solution[X] // under List, the best first
}

// Search looks for the best solution in root. Known is a solution to start from, or nil. After an error of
// Bound, the result is still valid.
func Search[S, X any](p Problem[S, X], root S, known *Solution[X], o Options) (Result[X], error) {
	s := &search[S, X]{Problem: p, Options: o, sign: 1, best: known}
	s.rootBytes = s.bytesOf(root)
	if o.Maximise {
		s.sign = -1
	}
	s.keep(&s.open, Part[S, X]{Subset: root, Bound: -Infinite * s.sign})
	for {
		if ending, ends := s.ending(); ends {
			return s.result(ending), nil
		}
		if err := s.round(); err != nil {
			return s.result(Stopped), err
		}
	}
}
