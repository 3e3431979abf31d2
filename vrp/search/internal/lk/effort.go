package lk

import (
	"cmp"
	"fmt"
	"math"
	"time"

	"geotour/vrp/internal/work"
)

const (
	// The steps of the ascent. With too few, it is left out.
	fewestSteps, usualSteps, mostSteps = 12, 30, 60
	// A kick takes as long as a step over some hundreds of nodes, so nodesPerKick keeps the ascent the lesser part.
	nodesPerKick = 100
	// A large budget pays for more than usualSteps: one step for so many kicks.
	kicksPerStep = 1000

	// mostSlots of a member bound a merge, whose time grows with the square of its proposals.
	mostSlots = 4096
	// The most moves of a descent's chain. Short chains are quick, and a crossover mends what they miss. The kernels
	// have room for 31.
	quickDepth, thoroughDepth, loneDepth = 5, 12, 30
)

// effort is a budget with its defaults filled in.
type effort struct {
	steps    int   // of the ascent
	members  int   // under a deadline, the most
	kicks    int64 // of all members
	batch    int   // kicks of a round; 0 for the default
	thorough bool  // whether there is more than the default work
}

func effortFor(budget work.Budget, nodes int) effort {
	e := effort{kicks: budget.Iterations, batch: budget.Batch}
	switch {
	case e.kicks > 0:
	case !budget.Deadline.IsZero():
		e.kicks = math.MaxInt64
	default:
		e.kicks = work.KicksFor(nodes)
	}
	e.members = work.MembersFor(nodes, e.kicks)
	e.thorough = e.kicks > work.KicksFor(nodes)
	counted := min(e.kicks, math.MaxInt32)
	affordable := nodesPerKick * max(counted, work.UsualKicks) / int64(nodes)
	if steps := min(affordable, max(usualSteps, counted/kicksPerStep), mostSteps); steps >= fewestSteps {
		e.steps = int(steps)
	}
	return e
}

// descentRound suits the descents to the size of the population. Chains spoil each other the more there are at a time,
// which only a population can afford.
func (e effort) descentRound(nodes, members int) *round {
	const nodesPerSlot, slotsInPopulation = 400, 512
	r := &round{kind: descents, members: members, slots: slotsInPopulation, depth: quickDepth}
	switch {
	case members == 1:
		r.slots, r.depth = root(nodes/4), loneDepth
	case e.thorough:
		r.depth = thoroughDepth
	}
	r.slots = min(max(r.slots, nodes/nodesPerSlot), wordsFor(nodes), mostSlots)
	return r
}

// crossoverRound gives each slot a stretch of the tour to search for a child.
func (e effort) crossoverRound(nodes, members int) *round {
	r := &round{kind: crossovers, members: members, partners: make([]int32, members)}
	r.slots = min(wordsFor(nodes), mostSlots)
	r.bounds = quickBounds
	if e.thorough {
		r.bounds = widestBounds
	}
	return r
}

// cooling is how a crossover goes from caring for diversity to caring for length alone. A larger population has more
// diversity to keep, and needs longer to spread its good legs.
type cooling struct {
	firstHeat   float64
	generations int
	patience    int // the generations without a gain that it then waits
}

func (e effort) coolingFor(members int) cooling {
	const (
		membersPerHeat, mostHeat                     = 100, 1.5
		generationsPerMember, generationsPerRoot     = 0.75, 10
		leastPatience, mostPatience, membersPerDelay = 4, 30, 4
	)
	c := cooling{
		firstHeat:   min(float64(members)/membersPerHeat, mostHeat),
		generations: min(int(generationsPerMember*float64(members)), generationsPerRoot*root(members)),
		patience:    leastPatience,
	}
	if e.thorough {
		c.patience = min(max(members/membersPerDelay, leastPatience), mostPatience)
	}
	return c
}

// heat takes the share of the cooling that is over.
func (c cooling) heat(over float64) float64 {
	left := max(0, 1-over)
	return c.firstHeat * left * left
}

func root(n int) int { return int(math.Sqrt(float64(n))) }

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
			width = deviceWidth(run.Run)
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
