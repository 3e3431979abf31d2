package roads

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/paulmach/osm"

	"geotour/internal/fault"
)

// Profile is a way to travel on OpenStreetMap's roads. The zero value travels as Car.
type Profile string

// The profiles.
const (
	Car     Profile = "car"
	Bicycle Profile = "bicycle"
	Foot    Profile = "foot"
	Truck   Profile = "truck"
)

// profileNames also has those of OSRM, Valhalla and openrouteservice.
var profileNames = map[string]Profile{
	"car": Car, "auto": Car, "driving-car": Car, "truck": Truck, "hgv": Truck, "lorry": Truck, "driving-hgv": Truck,
	"bicycle": Bicycle, "bike": Bicycle, "cycling-regular": Bicycle, "foot": Foot, "pedestrian": Foot,
	"foot-walking": Foot,
}

// ProfileNamed returns the profile with one of its usual names, in any letter case, or else the empty one.
func ProfileNamed(name string) Profile { return profileNames[strings.ToLower(name)] }

// Vehicle says whose rules apply to OpenStreetMap's tags. The zero value is a usual car.
type Vehicle struct {
	Profile Profile
	// Height, Width and Length are in metres and Weight is in tonnes. Each is the profile's usual one if 0. They
	// count for cars and trucks.
	Height, Width, Length, Weight float64
}

// heavyFrom is the tonnes above which a truck is a heavy goods vehicle.
const heavyFrom = 3.5

var usualSizes = map[Profile]Vehicle{
	Car:   {Height: 1.8, Width: 1.8, Length: 4.8, Weight: 2},
	Truck: {Height: 4, Width: 2.55, Length: 16.5, Weight: 40},
}

// Complete fills in what is left to the profile, so that vehicles which follow the same rules are equal.
func (v Vehicle) Complete() Vehicle {
	v.Profile = cmp.Or(v.Profile, Car)
	if !v.HasMotor() {
		return Vehicle{Profile: v.Profile}
	}
	usual := usualSizes[v.Profile]
	v.Height, v.Width = cmp.Or(v.Height, usual.Height), cmp.Or(v.Width, usual.Width)
	v.Length, v.Weight = cmp.Or(v.Length, usual.Length), cmp.Or(v.Weight, usual.Weight)
	return v
}

// Check refuses measures that can only be in another unit.
func (v Vehicle) Check() error {
	const mostAcross, mostAlong, mostTonnes = 20, 200, 500
	const least = 0.1
	isTiny := func(measure float64) bool { return measure != 0 && !(measure >= least) }
	if max(v.Height, v.Width) > mostAcross || v.Length > mostAlong || v.Weight > mostTonnes ||
		slices.ContainsFunc([]float64{v.Height, v.Width, v.Length, v.Weight}, isTiny) {
		return fault.Input("there is no %s; its measures are in metres and tonnes", v)
	}
	return nil
}

// HasMotor reports whether limits on size and weight apply.
func (v Vehicle) HasMotor() bool { return v.Profile != Bicycle && v.Profile != Foot }

// String names the profile, with the measures that are not its usual ones.
func (v Vehicle) String() string {
	v = v.Complete()
	var own []string
	add := func(value, usual float64, format string) {
		if value != usual {
			own = append(own, fmt.Sprintf(format, value))
		}
	}
	usual := usualSizes[v.Profile]
	add(v.Height, usual.Height, "%.4g m high")
	add(v.Width, usual.Width, "%.4g m wide")
	add(v.Length, usual.Length, "%.4g m long")
	add(v.Weight, usual.Weight, "%.4g t")
	if own == nil {
		return string(v.Profile)
	}
	return fmt.Sprintf("%s (%s)", v.Profile, strings.Join(own, ", "))
}

// Driver reads OpenStreetMap's tags for a vehicle.
type Driver struct {
	Vehicle
	modes []string // the access keys that apply, the most specific first; the last is access
}

// NewDriver returns a vehicle's.
func NewDriver(v Vehicle) *Driver {
	d := &Driver{Vehicle: v.Complete(), modes: []string{"motorcar", "motor_vehicle", "vehicle", "access"}}
	switch {
	case d.Profile == Bicycle:
		d.modes = []string{"bicycle", "vehicle", "access"}
	case d.Profile == Foot:
		d.modes = []string{"foot", "access"}
	case d.Profile == Truck && d.Weight > heavyFrom:
		d.modes = append([]string{"hgv"}, d.modes...)
	case d.Profile == Truck:
		d.modes = append([]string{"goods"}, d.modes...)
	}
	return d
}

// fit says how far the limits on size and weight let the vehicle in, in a direction such as ":forward".
func (d *Driver) fit(tags osm.Tags, direction string) (access Access) {
	for k := 0; k < len(tags) && d.HasMotor(); k++ {
		key, isLimit := strings.CutPrefix(tags[k].Key, "max")
		if !isLimit {
			continue
		}
		measure, scope, _ := strings.Cut(strings.TrimSuffix(key, direction), ":")
		if scope != "" && scope != "physical" && scope != d.modes[0] || !d.exceeds(measure, tags[k].Value) {
			continue
		}
		if !d.exemptsVisitors(tags, tags[k].Key, measure) {
			return Closed
		}
		access = Destination
	}
	return access
}

// exceeds reports whether a measure of the vehicle passes a limit, or any of a list such as "3.5;4".
func (d *Driver) exceeds(measure, limits string) bool {
	for limit := range strings.SplitSeq(limits, ";") {
		if order, isKnown := d.compare(measure, limit); isKnown && order > 0 {
			return true
		}
	}
	return false
}

// compare holds a measure of the vehicle against a limit, as cmp.Compare does.
func (d *Driver) compare(measure, limit string) (order int, isKnown bool) {
	var own, most float64
	switch measure {
	case "height":
		own, most = d.Height, Metres(limit)
	case "width":
		own, most = d.Width, Metres(limit)
	case "length":
		own, most = d.Length, Metres(limit)
	case "weight", "weightrating":
		own, most = d.Weight, Tonnes(limit)
	}
	const rounding = 1e-9
	if math.Abs(own-most) > rounding {
		order = cmp.Compare(own, most)
	}
	return order, most > 0
}
