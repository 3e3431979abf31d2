// Package breeding has the limits and defaults of the method genetic.
package breeding

import (
	"cmp"

	"geotour/brkga"
	"geotour/internal/fault"
)

// MostStops bounds a problem: the decoders read a table of all costs.
const MostStops = 10_000

// Check refuses a number of stops, or settings, that cannot work.
func Check(stops int, s brkga.Settings) error {
	if stops > MostStops {
		return fault.TooLarge("the method genetic takes %d stops at most, and there are %d; use the method search",
			MostStops, stops)
	}
	return WithDefaults(stops, s).Check(max(stops, 1))
}

// WithDefaults fills in the settings that suit routes through so many stops.
func WithDefaults(stops int, s brkga.Settings) brkga.Settings {
	const population, perStop, most, fewest, stopsInAll = 50, 10, 200, 10, 20_000
	s.Population, s.Distinct = cmp.Or(s.Population, population), true
	if s.Generations == 0 && s.Stall == 0 && s.Deadline.IsZero() {
		s.Generations = int64(min(perStop*stops+1, most, max(stopsInAll/(stops+1), fewest)))
	}
	return s
}
