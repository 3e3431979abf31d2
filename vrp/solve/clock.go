package solve

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"time"

	"geotour/vrp"
)

// timeSteps in a minute hold whole milliseconds, and whole millionths of a benchmark's unit.
const timeSteps = 3e6

func inTimeSteps(minutes float64) vrp.Time { return vrp.Time(math.Round(minutes * timeSteps)) }
func inMinutes(steps vrp.Time) float64     { return float64(steps) / timeSteps }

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
	switch days := int64(math.Round(minutes*60)) / (day * 60); {
	case c.Style == Minutes:
		return figure(minutes)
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

// phrase writes a time for a message.
func (c *Clock) phrase(at vrp.Time) string {
	if c.Style == Minutes {
		return "minute " + figure(inMinutes(at))
	}
	return c.Format(inMinutes(at))
}

// figure writes a number to the thousandth.
func figure(value float64) string { return formatNumber(math.Round(value*1000) / 1000) }

// calendar puts written times on one axis. It has to note all of them before it places any.
type calendar struct {
	numbers, clocks, dates bool // which styles occur
	zoned, local           bool // whether date-times occur with a zone, and without
	offset                 int  // of the first zone, in which all times count
	firstDay               int
}

func (c *calendar) note(m moment) error {
	c.numbers, c.clocks = c.numbers || m.style == Minutes, c.clocks || m.style == ClockTimes
	if m.style == DateTimes {
		if m.zoned && !c.zoned {
			c.zoned, c.offset = true, m.offset
		}
		c.local = c.local || !m.zoned && !m.dateOnly
		if date := m.date + int(math.Floor(c.inZone(m)/day)); !c.dates || date < c.firstDay {
			c.dates, c.firstDay = true, date
		}
	}
	switch {
	case c.numbers && (c.clocks || c.dates):
		return errors.New("mixes plain numbers with clock times or dates; write all windows and shifts in one way")
	case c.zoned && c.local:
		return errors.New("mixes times with and without a zone; write all windows and shifts in one way")
	}
	return nil
}

func (c *calendar) noteSpan(s span) error { return cmp.Or(c.note(s.opens), c.note(s.closes)) }

func (c *calendar) inZone(m moment) float64 {
	if m.zoned {
		return m.minutes + float64(c.offset-m.offset)
	}
	return m.minutes
}

func (c *calendar) minutes(m moment) float64 {
	if m.style == DateTimes {
		return float64(m.date-c.firstDay)*day + c.inZone(m)
	}
	return m.minutes
}

// place returns a span's window. An end that is a clock time lies on the day of the start, or on the next
// if it would come before it. A date alone lasts all day.
func (c *calendar) place(s span) (vrp.Window, error) {
	w, opens, closes := always, c.minutes(s.opens), c.minutes(s.closes)
	if s.closes.dateOnly {
		closes += day
	}
	if s.closes.style == ClockTimes {
		closes += opens - s.opens.minutes
	}
	if s.wraps() {
		closes += day
	}
	switch {
	case s.closes.style != "" && closes < opens, s.closes.dateOnly && closes == opens:
		return w, errors.New("ends before it starts")
	case opens > maxMinutes:
		return w, errors.New("starts over 170 years after the first time")
	}
	if s.opens.style != "" {
		w.Opens = inTimeSteps(opens)
	}
	if s.closes.style != "" && closes <= maxMinutes {
		w.Closes = inTimeSteps(closes)
	}
	return w, nil
}

// always is the window of a stop that has none, and the shift of such a vehicle.
var always = vrp.Window{Opens: 0, Closes: vrp.Forever}

// wraps reports whether only its order says that a span passes midnight.
func (s span) wraps() bool {
	return s.closes.style == ClockTimes && s.closes.minutes < min(s.opens.minutes, day)
}

func (c *calendar) clock() *Clock {
	zone := time.UTC
	if c.offset != 0 {
		zone = time.FixedZone("", c.offset*60)
	}
	clock := &Clock{Style: Minutes, Origin: time.Date(1970, 1, 1+c.firstDay, 0, 0, 0, 0, zone), Zoned: c.zoned}
	if c.dates {
		clock.Style = DateTimes
	} else if c.clocks {
		clock.Style = ClockTimes
	}
	return clock
}
