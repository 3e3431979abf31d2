package heading

import (
	"strings"

	"geotour/internal/calendar"
)

// The columns of a fleet. Odd names such as maxdurati are what a Shapefile leaves of max_duration.
var (
	Depot           = named("depot depotid depotname base home", nil)
	Start           = named("start startid startdepot startdepotname startlocation from origin", nil)
	End             = named("end endid enddepot enddepotname endlocation to destination", nil)
	Name            = named("name vehiclename vehicle vehicleid label id type", nil)
	Count           = named("count vehicles numavailable available quantity qty", nil)
	MaxStops        = named("maxstops stops maxorders maxordercount maxtasks", nil)
	MaxLength       = named("maxlength maxdistance maxdist maxtotaldistance maxdistan max", lengthUnits)
	MaxDuration     = named("maxduration maxtime maxtotaltime maxdurati max", calendar.Units)
	Speed           = named("speed averagespeed avgspeed", speedUnits)
	Shift           = named("shift workinghours timewindow window", nil)
	ShiftStart      = named("shiftstart shiftstar starttime earlieststarttime earliest twearly twstart windowstart opens", nil)
	ShiftEnd        = named("shiftend endtime latestendtime latest twlate twend windowend closes", nil)
	FixedCost       = named("fixedcost fixedcosts fixcost fixed", nil)
	CostPerDistance = named("costperdistance costperunitdistance unitdistancecost distancecost costperd costper variablecost unitcost", lengthUnits)
)

// FleetNumbers are those that may hold numbers, beside the capacities.
var FleetNumbers = []Heading{Count, MaxStops, MaxLength, MaxDuration, Speed, Shift, ShiftStart, ShiftEnd, FixedCost, CostPerDistance}

// CapacityKind returns the kind of load that a column's name gives a capacity for, which may be nameless.
func CapacityKind(column string) (kind string, found bool) {
	name := Fold(column)
	if kind, found = strings.CutPrefix(name, "capacity"); found {
		return kind, true
	}
	if kind, found = strings.CutSuffix(name, "capacity"); found {
		return kind, true
	}
	lower := strings.ToLower(column)
	return strings.TrimPrefix(name, "cap"), name == "cap" || strings.HasPrefix(lower, "cap_") || strings.HasPrefix(lower, "cap ")
}

// IsOfFleet reports whether a table of vehicles may have a column of that name.
func IsOfFleet(column string) bool {
	_, isCapacity := CapacityKind(column)
	return isCapacity || fitsAny(column, Depot, Start, End, Name) || fitsAny(column, FleetNumbers...)
}
