package tour

import (
	"math"

	"geotour/vrp/internal/work"
)

// The steps of the ascent. With too few, it is left out.
const fewestSteps, mostSteps = 12, 60

const (
	mostDefaultKicks = 60_000
	// mostBatch bounds a merge, whose time grows with the square of its proposals.
	mostBatch = 4096
)

// effort is a budget with its defaults filled in.
type effort struct {
	steps int // of the ascent
	kicks int64
	batch int
}

func effortFor(budget work.Budget, nodes, threads int) effort {
	e, timed := effort{kicks: budget.Iterations, batch: budget.Batch}, !budget.Deadline.IsZero()
	switch {
	case e.kicks > 0:
	case timed:
		e.kicks = math.MaxInt64
	default:
		e.kicks = int64(min(300+10*nodes, 10_000+2*nodes, mostDefaultKicks))
	}
	// Kicks of one round spoil each other the more the closer they lie. But a round has to outweigh laying
	// out its ring, and to keep all threads busy.
	if e.batch == 0 {
		e.batch = max(1, min(nodes/32, 4*root(nodes)))
		if timed {
			e.batch = min(e.batch, max(root(nodes), 48*threads))
		}
	}
	e.batch = min(e.batch, mostBatch)
	// A kick takes as long as a step over some hundreds of nodes, so this keeps the ascent the lesser part.
	e.steps = int(min(mostSteps, 100*min(max(e.kicks, mostDefaultKicks), math.MaxInt32)/int64(nodes)))
	if e.steps < fewestSteps {
		e.steps = 0
	}
	return e
}

// descentBatch is smaller than that of kicks, as many more of its proposals have to be merged.
func descentBatch(nodes int) int {
	return max(1, min(nodes/64, max(root(nodes), nodes/400), mostBatch))
}

// tailsWork bounds the chains of turnTails. In a directed graph it changes every leg of a tail.
func tailsWork(g *graph) int {
	if g.directed {
		return 12 * g.nodes
	}
	return min(4*g.nodes, 20_000+g.nodes/10)
}

func root(n int) int { return int(math.Sqrt(float64(n))) }
