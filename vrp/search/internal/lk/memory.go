package lk

import (
	"cmp"
	"fmt"
	"math"
	"time"

	"geotour/vrp/internal/work"
)

const (
	// What a member takes on the host for each node, rounded up, and what its first tour alone does.
	hostBytesPerCell, startBytesPerCell = 56, 4
	// cardShare of its free memory leaves some to other programs.
	cardShare = 0.75
)

// house claims the population's memory, and reports whether that is the card's. A population that only a deadline
// bounds shrinks until it fits. Any other is part of the answer, so it stays on the host if the card is too small.
func (e *effort) house(run clock, g *graph) (onCard bool, err error) {
	shrinks := e.kicks == math.MaxInt64
	if !run.Deadline.IsZero() {
		width := run.Threads()
		if run.Card() != nil {
			width = cardWidth()
		}
		e.members = g.descendingIn(largestShare*time.Until(run.Deadline).Seconds(), fastDescent*width, e.members)
	}
	if card := run.Card(); card != nil && e.members*g.nodes >= work.FewestCellsOnCard {
		batch := cmp.Or(e.batch, min(e.members*work.KickSlots(g.nodes), work.MaxBatch))
		shared := g.bytesOnCard() + cardBytesPerNode*g.nodes + cardBytesPerKick*batch
		spare := int(cardShare*float64(card.FreeMemory())) - shared
		fit := spare / (cardBytesPerCell * g.nodes)
		if onCard = fit >= e.members || shrinks && fit > 0; onCard {
			e.members = min(e.members, fit)
		}
	}
	bytesPerCell := hostBytesPerCell
	if onCard {
		bytesPerCell = startBytesPerCell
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
