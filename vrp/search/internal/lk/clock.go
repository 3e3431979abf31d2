package lk

import (
	"geotour/geo"
	"geotour/vrp/internal/mst"
)

// clock is that of a search, which may keep its progress to itself.
type clock struct {
	mst.Clock
	quiet bool
	price func(length geo.Cost) geo.Cost // or nil
}

// Reached tells the run the price of a length, unless the search is quiet.
func (c clock) Reached(length geo.Cost) {
	switch {
	case c.quiet:
	case c.price != nil:
		c.Run.Reached(c.price(length))
	default:
		c.Run.Reached(length)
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
