package tour

import (
	"fmt"
	"math"
	"time"

	"geotour/vrp/internal/work"
)

// hostBytesPerCell is what a member takes for each node, rounded up.
const hostBytesPerCell = 56

// house claims the population's memory, and reports whether that is the card's. A population that only a deadline
// bounds shrinks until it fits. Any other is part of the answer, so it stays on the host if the card is too small.
func (e *effort) house(run clock, g *graph) (onCard bool, err error) {
	shrinks := e.kicks == math.MaxInt64
	if !run.Deadline.IsZero() {
		width := run.Threads()
		if run.Card() != nil {
			width = cardWidth
		}
		e.members = g.descendingIn(largestShare*time.Until(run.Deadline).Seconds(), fastDescent*width, e.members)
	}
	if card := run.Card(); card != nil && e.members*g.nodes >= work.FewestCellsOnCard {
		// Other programs may want some of the card too.
		spare := int(card.FreeMemory()/4*3) - g.bytesOnCard() - cardBytesPerNode*g.nodes - e.batch*cardBytesPerKick
		fit := spare / (cardBytesPerCell * g.nodes)
		if onCard = fit >= e.members || shrinks && fit > 0; onCard {
			e.members = min(e.members, fit)
		}
	}
	bytesPerCell := hostBytesPerCell
	if onCard {
		bytesPerCell = 4 // of a first tour
	}
	for ; e.members > 1; e.members /= 2 {
		what := fmt.Sprintf("a population of %d tours", e.members)
		if err = run.ClaimMemory(what, uint64(e.members*g.nodes*bytesPerCell)); err == nil {
			break
		}
		if !shrinks {
			return false, fmt.Errorf("%w; fewer iterations need fewer tours", err)
		}
	}
	return onCard, nil
}
