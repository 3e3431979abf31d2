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
	// deviceShare of its free memory leaves some to other programs.
	deviceShare = 0.75
)

// house claims the population's memory, and reports whether that is the card's. A population that only a deadline
// bounds shrinks until it fits. Any other is part of the answer, so it stays on the host if the card is too small.
func (e *effort) house(run clock, g *graph) (onDevice bool, err error) {
	shrinks := e.kicks == math.MaxInt64
	if !run.Deadline.IsZero() {
		width := run.Threads()
		if run.Card() != nil {
			width = deviceWidth()
		}
		e.members = g.descendingIn(largestShare*time.Until(run.Deadline).Seconds(), fastDescent*width, e.members)
	}
	if device := run.Card(); device != nil && e.members*g.nodes >= work.FewestCellsOnDevice {
		batch := cmp.Or(e.batch, min(e.members*work.KickSlots(g.nodes), work.MaxBatch))
		shared := g.bytesOnDevice() + deviceBytesPerNode*g.nodes + deviceBytesPerKick*batch
		spare := int(deviceShare*float64(device.FreeMemory())) - shared
		fit := spare / (deviceBytesPerCell * g.nodes)
		if onDevice = fit >= e.members || shrinks && fit > 0; onDevice {
			e.members = min(e.members, fit)
		}
	}
	bytesPerCell := hostBytesPerCell
	if onDevice {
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
	return onDevice, nil
}
