package geo

// Unit is a unit of length, or for a cost table one of time.
type Unit string

// The units.
const (
	Kilometres    Unit = "km"
	Metres        Unit = "m"
	NauticalMiles Unit = "nm"
	Miles         Unit = "mi"
	// Unscaled leaves the lengths of planar coordinates and of tables as they are.
	Unscaled Unit = "units"
)

// The further units that a cost table may be in.
const (
	Feet         Unit = "ft"
	Yards        Unit = "yd"
	Hours        Unit = "h"
	Minutes      Unit = "min"
	Seconds      Unit = "s"
	Milliseconds Unit = "ms"
)

var minutesIn = map[Unit]float64{Hours: 60, Minutes: 1, Seconds: 1.0 / 60, Milliseconds: 1.0 / 60_000}

// Minutes returns how long a unit of time lasts, and 0 for any other.
func (u Unit) Minutes() float64 { return minutesIn[u] }

// Metres returns the length of one unit, and 1 if it is no length.
func (u Unit) Metres() float64 {
	switch u {
	case Kilometres:
		return 1000
	case NauticalMiles:
		return 1852
	case Miles:
		return 1609.344
	case Feet:
		return 0.3048
	case Yards:
		return 0.9144
	default:
		return 1
	}
}
