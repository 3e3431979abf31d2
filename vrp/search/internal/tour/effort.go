package tour

import (
	"math"

	"geotour/vrp/internal/work"
)

// The steps of the ascent. With too few, it is left out.
const fewestSteps, mostSteps = 12, 60

const (
	// The default kicks stay at usualKicks until a tour is so large that it has one for kickedNodes.
	usualKicks, kickedNodes = 60_000, 4
	// The moves of a descent's chain.
	populationDepth, loneDepth = 5, 30
	// mostSlots of a member bound a merge, whose time grows with the square of its proposals.
	mostSlots = 4096

	// By default, a population has cellsPerKick nodes in all for each kick. A member counts as memberToll more than it
	// has, which keeps small problems quick.
	cellsPerKick, memberToll = 21, 2500
	// With fewer than fewestMembers, kicks on one tour do better.
	fewestMembers, mostMembers = 8, 1024
	// mostCells bounds the nodes of all tours, and with that the memory.
	mostCells = 32 << 20
	// nodesPerMember keeps the population of a small problem small, as that has few good tours.
	nodesPerMember = 4
)

// effort is a budget with its defaults filled in.
type effort struct {
	steps   int   // of the ascent
	members int   // under a deadline, the most
	kicks   int64 // of all members
	batch   int   // kicks of a round; 0 for the default
}

func effortFor(budget work.Budget, nodes int) effort {
	e := effort{kicks: budget.Iterations, batch: budget.Batch}
	switch {
	case e.kicks > 0:
	case !budget.Deadline.IsZero():
		e.kicks = math.MaxInt64
	default:
		e.kicks = defaultKicks(nodes)
	}
	e.members = membersFor(nodes, e.kicks)
	if kMembers > 0 {
		e.members = kMembers
	}
	// A kick takes as long as a step over some hundreds of nodes, so this keeps the ascent the lesser part.
	e.steps = int(min(mostSteps, 100*min(max(e.kicks, usualKicks), math.MaxInt32)/int64(nodes)))
	if e.steps < fewestSteps {
		e.steps = 0
	}
	return e
}

func defaultKicks(nodes int) int64 {
	return int64(min(300+10*nodes, 8000+nodes, max(usualKicks, nodes/kickedNodes)))
}

// membersFor grows with the kicks up to their default, and from there with their root, as a larger population also
// takes more generations. So the time grows about as the kicks do.
func membersFor(nodes int, kicks int64) int {
	usual := float64(defaultKicks(nodes))
	cells := min(cellsPerKick*min(float64(kicks), math.Sqrt(float64(kicks)*usual)), mostCells)
	members := min(int(cells)/(nodes+memberToll), nodes/nodesPerMember, mostMembers)
	if members < fewestMembers {
		return 1
	}
	return members
}

// kickSlots returns the usual kicks of a member in a round. They spoil each other the more the closer they lie, but
// a round has to outweigh laying out its ring.
func kickSlots(nodes int) int { return max(1, min(nodes/32, 4*root(nodes), mostSlots)) }

// descentRound suits the descents to the size of the population. Short chains and many at a time are quick, and the
// crossing mends what they miss. A lone tour needs more care.
func descentRound(nodes, members int) *round {
	const nodesPerSlot, slotsInPopulation = 400, 512
	depth, slots := loneDepth, root(nodes)
	if members > 1 {
		depth, slots = populationDepth, slotsInPopulation
	}
	slots = min(max(slots, nodes/nodesPerSlot), wordsFor(nodes), mostSlots)
	return &round{kind: descents, members: members, slots: slots, depth: depth}
}

// crossingSlots each search a stretch of the tour for a child.
func crossingSlots(nodes int) int { return min(wordsFor(nodes), mostSlots) }

// cooling is how a crossing goes from caring for diversity to caring for length alone. A larger population has more
// diversity to keep, and needs longer to spread its good legs.
type cooling struct {
	firstHeat   float64
	generations int
}

func coolingFor(members int) cooling {
	const membersPerHeat, mostHeat = 100, 1.5
	c := cooling{firstHeat: min(float64(members)/membersPerHeat, mostHeat), generations: min(members*3/4, 10*root(members))}
	if kHeat > 0 {
		c.firstHeat = kHeat
	}
	if kGens > 0 {
		c.generations = kGens
	}
	return c
}

// heat takes the share of the cooling that is over.
func (c cooling) heat(over float64) float64 {
	left := max(0, 1-over)
	return c.firstHeat * left * left
}

// tailsWork bounds the chains of turnTails. In a directed graph it changes every leg of a tail.
func tailsWork(g *graph) int {
	if g.directed {
		return 12 * g.nodes
	}
	return min(4*g.nodes, 20_000+g.nodes/10)
}

func root(n int) int { return int(math.Sqrt(float64(n))) }
