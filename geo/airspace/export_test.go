package airspace

import (
	"github.com/paulmach/orb"

	"geotour/backend"
)

func (s *Space) Corners() (points []orb.Point) {
	for _, c := range s.corners {
		points = append(points, c.point)
	}
	return points
}

// Unpruned links the space anew, as if every line were a tangent.
func (s *Space) Unpruned(run *backend.Run) *Space {
	for k := range s.corners {
		s.corners[k].opening = 1e12
	}
	if err := s.connect(run); err != nil {
		panic(err)
	}
	return s
}
