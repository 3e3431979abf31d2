package airspace

import (
	"sync/atomic"
	"time"

	"github.com/paulmach/orb"

	"geotour/backend"
	"geotour/geo"
)

const longestDegree = 111_694 // metres, along a meridian at the pole

// merged is what GEOS makes of the areas.
type merged struct {
	tolerance float64 // by which the union may be simplified

	valid    []orb.MultiPolygon // by area
	union    orb.MultiPolygon
	repaired int
}

// merge repairs the areas and joins them. GEOS can be interrupted only for the whole process, which would
// hit the host program's own work. So it runs aside, and after a cancel is left to end its current call.
func merge(run *backend.Run, areas []orb.MultiPolygon, metric geo.Metric) (*merged, error) {
	var (
		m         merged
		abandoned atomic.Bool
	)
	if metric != geo.Plane {
		m.tolerance = thinningError / longestDegree
	}
	done, poll := make(chan error, 1), time.NewTicker(20*time.Millisecond)
	defer poll.Stop()
	defer abandoned.Store(true)
	go func() { done <- m.fill(areas, &abandoned) }()
	for run.Err() == nil {
		select {
		case err := <-done:
			return &m, err
		case <-poll.C:
			run.Report(0)
		}
	}
	return nil, run.Err()
}
