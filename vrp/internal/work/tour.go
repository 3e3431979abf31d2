package work

import "math"

const (
	// UsualKicks is what the default kicks of one tour grow to with its nodes. A very large tour has one for
	// kickedNodes.
	UsualKicks, kickedNodes = 60_000, 3

	// By default, the tours of a population have cellsPerKick nodes in all for each kick. Each tour counts as
	// memberToll nodes larger than it is, so that a small problem does not get hundreds.
	cellsPerKick, memberToll = 21, 2500
	// FewestMembers is the smallest population that does better than kicks on one tour.
	FewestMembers, mostMembers = 8, 1024
	// mostCells bounds the nodes of all tours, and with that the memory.
	mostCells = 32 << 20
	// nodesPerMember keeps the population of a small problem small, as that has few good tours.
	nodesPerMember = 4

	// FewestCellsOnDevice is the nodes of all tours from which the search goes to a card.
	FewestCellsOnDevice = 2000
)

// KicksFor returns the default work of the search for one tour.
func KicksFor(nodes int) int64 {
	const tinyBase, tinyPerNode, base = 300, 10, 8000
	small := min(tinyBase+tinyPerNode*nodes, base+nodes)
	return int64(min(small, max(UsualKicks, nodes/kickedNodes)))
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
func KickSlots(nodes int) int {
	const nodesPerSlot, slotsPerRoot, most = 16, 4, 4096
	return max(1, min(nodes/nodesPerSlot, int(slotsPerRoot*math.Sqrt(float64(nodes))), most))
}
