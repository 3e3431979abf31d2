package geo

// Unit is a unit of length.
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

// Metres returns the length of one unit.
func (u Unit) Metres() float64 {
	switch u {
	case Kilometres:
		return 1000
	case NauticalMiles:
		return 1852
	case Miles:
		return 1609.344
	default:
		return 1
	}
}
