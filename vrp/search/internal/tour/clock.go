package tour

import "geotour/vrp/internal/span"

// clock is that of a search, which may keep its progress to itself.
type clock struct {
	span.Clock
	quiet bool
}

// Reached is the run's, unless the search is quiet.
func (c clock) Reached(cost int64) {
	if !c.quiet {
		c.Run.Reached(cost)
	}
}

// Report is the run's, unless the search is quiet.
func (c clock) Report(fraction float64) {
	if !c.quiet {
		c.Run.Report(fraction)
	}
}

// nodeGrain suits loops that spend tens of nanoseconds on an item.
const nodeGrain = 1024
