package tour

import (
	"math"

	"geotour/vrp/search/internal/work"
)

// An ascent of fewer steps does more harm than good.
const fewestSteps = 12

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
		e.kicks = int64(min(300+10*nodes, 10_000+2*nodes, 60_000))
	}
	// Kicks of one round spoil each other the more the closer they lie. But a round has to outweigh laying
	// out its ring, and to keep all threads busy.
	if e.batch == 0 {
		e.batch = max(1, min(nodes/32, 4*root(nodes)))
		if timed {
			e.batch = min(e.batch, max(root(nodes), 48*threads))
		}
	}
	// A kick takes as long as a step of the ascent over some hundreds of nodes.
	e.steps = int(min(int64(kAsc), 100*min(max(e.kicks, 60_000), math.MaxInt32)/int64(nodes)))
	if e.steps < fewestSteps {
		e.steps = 0
	}
	return e
}

// descentBatch is smaller than that of kicks, as many more of its proposals have to be merged.
func descentBatch(nodes int) int { return max(1, min(nodes/64, root(nodes))) }

func root(n int) int { return int(math.Sqrt(float64(n))) }
