package work

import "math"

const (
	// UsualKicks is the default for one tour from about 50,000 nodes on, until that has one for kickedNodes.
	UsualKicks, kickedNodes = 60_000, 3

	// By default, a population has cellsPerKick nodes in all for each kick. A member counts as memberToll more than it
	// has, which keeps small problems quick.
	cellsPerKick, memberToll = 21, 2500
	// With fewer than FewestMembers, kicks on one tour do better.
	FewestMembers, mostMembers = 8, 1024
	// mostCells bounds the nodes of all tours, and with that the memory.
	mostCells = 32 << 20
	// nodesPerMember keeps the population of a small problem small, as that has few good tours.
	nodesPerMember = 4

	// FewestCellsOnCard is the nodes of all tours from which the search goes to a card.
	FewestCellsOnCard = 2000
)

// KicksFor returns the default work of the search for one tour.
func KicksFor(nodes int) int64 {
	return int64(min(300+10*nodes, 8000+nodes, max(UsualKicks, nodes/kickedNodes)))
}

// MembersFor returns the tours of its population. They grow with the kicks up to their default, and from there with
// their root, as a larger population also takes more generations. So the time grows about as the kicks do.
func MembersFor(nodes int, kicks int64) int {
	counted := min(float64(kicks), math.Sqrt(float64(kicks)*float64(KicksFor(nodes))))
	cells := int(min(cellsPerKick*counted, mostCells))
	members := min(cells/(nodes+memberToll), nodes/nodesPerMember, mostMembers)
	if members < FewestMembers {
		return 1
	}
	return members
}

// KickSlots returns the usual kicks of one tour in a round. They spoil each other the more the closer they lie, but a
// round has to outweigh laying the tour out anew.
func KickSlots(nodes int) int { return max(1, min(nodes/16, int(4*math.Sqrt(float64(nodes))), 4096)) }
