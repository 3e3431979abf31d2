package solve

import (
	"math"

	"geotour/vrp"
	"geotour/vrp/internal/calendar"
	"geotour/vrp/internal/say"
	"geotour/vrp/result"
)

func newClock(times *calendar.Axis) *Clock {
	origin, zoned := times.Origin()
	return &Clock{Style: result.TimeStyle(times.Style()), Origin: origin, Zoned: zoned}
}

// phrase writes a time for a message.
func phrase(c *Clock, at vrp.Time) string {
	if c.Style == result.Minutes {
		return "minute " + figure(calendar.InMinutes(at))
	}
	return c.Format(calendar.InMinutes(at))
}

// figure writes a number to the thousandth.
func figure(value float64) string { return say.Number(math.Round(value*1000) / 1000) }
