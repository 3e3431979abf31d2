package result

import (
	"fmt"
	"math"
	"time"

	"geotour/vrp/internal/calendar"
	"geotour/vrp/internal/say"
)

// TimeStyle is a way to write times.
type TimeStyle string

// The styles.
const (
	Minutes    TimeStyle = "minutes"
	ClockTimes TimeStyle = "clock"
	DateTimes  TimeStyle = "date-time"
)

// Clock writes a result's times, which are minutes from its Origin, in the style of the input's.
type Clock struct {
	Style TimeStyle
	// Origin is the midnight that begins the first day. Its date counts for DateTimes only, and its zone
	// only if Zoned.
	Origin time.Time
	Zoned  bool
}

// Time returns a time to the second.
func (c *Clock) Time(minutes float64) time.Time {
	return time.Unix(c.Origin.Unix()+int64(math.Round(minutes*60)), 0).In(c.Origin.Location())
}

// Format writes a time like 510.25, like 08:30:15 (with +1 on the next day), or as ISO 8601 does.
func (c *Clock) Format(minutes float64) string {
	switch days := int64(math.Round(minutes*60)) / (calendar.Day * 60); {
	case c.Style == Minutes:
		return say.Rounded(minutes)
	case c.Style == DateTimes && c.Zoned:
		return c.Time(minutes).Format(time.RFC3339)
	case c.Style == DateTimes:
		return c.Time(minutes).Format("2006-01-02T15:04:05")
	case days > 0:
		return fmt.Sprintf("%s+%d", c.Time(minutes).Format(time.TimeOnly), days)
	default:
		return c.Time(minutes).Format(time.TimeOnly)
	}
}
