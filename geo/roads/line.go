package roads

import "github.com/paulmach/orb"

// Line is a road. Lines meet at vertices that they share, and where one ends on another.
type Line struct {
	Points []orb.Point
	// Joints, if the lines have them, alone say which vertices are shared, whatever their positions: those with one
	// number, which is below the count of all vertices. A negative number is shared with none.
	Joints []int32
	// Forward and Backward are the speeds in km/h along the points and against them; 0 closes a direction.
	Forward, Backward float64
	// Seconds, if not 0, is what the whole line takes in a direction that is open.
	Seconds float64
	// Feature is the number by which messages name the line.
	Feature int64
	Marks   []Mark

	Access Access
	// Rank says which road has the way at a junction: the higher one.
	Rank uint8
	// IsFerry keeps stops off the line, unless no other is within their reach.
	IsFerry bool
}

// Access says who may use a road. A leg enters as few stretches of a higher level as it can, however far that takes
// it. So it uses them only at its ends, or where there is no other way.
type Access uint8

// The levels.
const (
	Public      Access = iota
	Destination        // no through traffic
	Private            // also tracks
	Closed
)

// entries returns what it counts to go on from one level to another.
func entries(from, to Access) int32 { return int32(max(from, to) - from) }

// Mark is a gate or a signal at a vertex of a line.
type Mark struct {
	At int32 // among the points
	// Forward and Backward are the seconds that are lost there, along the points and against them.
	Forward, Backward float32
	Access            Access
}

// Restriction bans a turn, or all but some, among lines with Joints. Its points are those of vertices.
type Restriction struct {
	// It binds those who come to the Joint from the next vertex at From.
	Joint int32
	From  orb.Point
	// Via, if not empty, has each vertex on from there to the junction of the turn.
	Via []orb.Point
	// To has the first vertices beyond that junction.
	To []orb.Point
	// Only bans any other way on from the Joint.
	Only bool
}
