package column

import (
	"slices"
	"strings"

	"geotour/vrp/internal/calendar"
)

// The columns of a fleet.
var (
	Depot = named("depot depotid depotname base home", nil)
	Start = named("start startid startdepot startdepotname startlocation from origin", nil)
	End   = named("end endid enddepot enddepotname endlocation to destination", nil)
	Name  = named("name vehiclename vehicle vehicleid label id type", nil)
	Count = named(`count vehicles numavailable available quantity qty numvehicles numberofvehicles
		vehiclecount`, nil)
	MaxStops  = named("maxstops stops maxorders maxordercount maxtasks maxvisits maxjobs", nil)
	MaxLength = named(`maxlength maxdistance maxdist maxtotaldistance maxroutelength distancelimit maxdistan
		max`, lengthUnits)
	MaxDuration = named(`maxduration maxtime maxtotaltime maxroutetime maxworktime maxworkingtime timelimit
		maxdurati max`, calendar.Units)
	Speed      = named("speed averagespeed avgspeed cruisespeed", speedUnits)
	Shift      = namedTime("shift workinghours workhours shifthours timewindow window timewindows")
	ShiftStart = namedTime(`shiftstart shiftstar shiftfrom starttime earlieststarttime earliest twearly twstart
		windowstart opens availablefrom`)
	ShiftEnd = namedTime(`shiftend shiftto endtime latestendtime latest twlate twend windowend closes availableto
		availableuntil`)
	FixedCost       = named("fixedcost fixedcosts fixcost fixed", nil)
	CostPerDistance = named(`costperdistance costperunitdistance unitdistancecost distancecost costperd costper
		variablecost unitcost`, lengthUnits)
	CostPerHour = named("costperhour costperh costperhr perhour hourlycost hourlyrate", nil)
	// CostPerTime is for a minute, or for whatever plain durations are in.
	CostPerTime = named("costperunittime", nil)
	Requires    = named("requires", nil)
	Reloads     = named("reloads maxreloads", nil)
	ReloadTime  = named("reloadtime reloadduration", calendar.Units)
	Break       = named("break breaks", nil)
	Days        = named("days maxdays", nil)
	Overnight   = named("overnight", nil)

	// These count by road.
	Profile     = named("profile vehicleprofile travelmode", nil)
	Height      = named("vehicleheight height", sizeUnits)
	Width       = named("vehiclewidth width", sizeUnits)
	Length      = named("vehiclelength length", sizeUnits)
	GrossWeight = named("vehicleweight grossweight gvw", weightUnits)
	Weight      = named("vehicleweight grossweight gvw weight", weightUnits)
)

// The units of a vehicle's measures, in metres and tonnes.
var (
	sizeUnits   = map[string]float64{"m": 1, "cm": 0.01, "mm": 0.001, "ft": 0.3048}
	weightUnits = map[string]float64{"t": 1, "tonnes": 1, "kg": 0.001, "lb": 0.00045359237, "lbs": 0.00045359237}
)

// FleetNumbers are those that may hold numbers, beside the capacities.
var FleetNumbers = []Heading{
	Count, MaxStops, MaxLength, MaxDuration, Speed, Shift, ShiftStart, ShiftEnd, FixedCost, CostPerDistance,
	CostPerHour, CostPerTime, Reloads, ReloadTime, Days, Height, Width, Length, Weight,
}

var (
	// engineWords mark a capacity that is not for loads.
	engineWords = wordsOf("fuel tank battery engine kwh")
	ruleWords   = wordsOf(`max maximum min minimum limit range speed cost costs price rate capacity shift overtime
		reloads trips days`)
	needWords    = wordsOf("skill skills requires")
	stateWords   = wordsOf("active inactive enabled disabled status availability operational inservice inuse aktiv")
	vehicleWords = wordsOf(`year built age model make plate licence license registration reg tail vin number driver
		objectid baujahr`)
	totalNames = wordsOf(`total totals grandtotal subtotal sum sums summe gesamt insgesamt totaal totale somme average
		mean`)
)

// CapacityKind returns the kind of load that a column's name gives a capacity for, which may be nameless.
func CapacityKind(column string) (kind string, found bool) {
	words := Words(column)
	if len(words) == 0 || engineWords.hasAny(words) {
		return "", false
	}
	isLimit := words[0] == "max" || words[0] == "maximum"
	if isLimit {
		words = words[1:]
	}
	for k, word := range words {
		for _, name := range []string{"capacity", "capacities", "payload"} {
			before, after, isThere := strings.Cut(word, name)
			if isThere && (k == 0 || k == len(words)-1 || len(words) == 3) {
				return kindOf(slices.Concat(words[:k], []string{before, after}, words[k+1:])), true
			}
		}
	}
	switch {
	case len(words) > 0 && (words[0] == "cap" || isLimit && words[0] == "load"):
		return kindOf(words[1:]), true
	case isLimit && len(words) > 0 && !slices.ContainsFunc(words, func(word string) bool { return !MayBeLoad(word) }):
		return kindOf(words), !fitsAny(column, FleetNumbers...)
	}
	return "", false
}

// kindOf joins the words that name a kind of load.
func kindOf(words []string) string {
	isFiller := func(word string) bool { return word == "" || word == "vehicle" }
	return strings.Join(slices.DeleteFunc(slices.Clone(words), isFiller), "_")
}

// IsOfFleet reports whether a table of vehicles may have a column of that name.
func IsOfFleet(column string) bool {
	_, isCapacity := CapacityKind(column)
	return isCapacity || fitsAny(column, Depot, Start, End, Name, Skills, Requires, Break, Overnight, Profile) ||
		fitsAny(column, FleetNumbers...)
}

// SpeaksOfRule reports whether the name of a fleet's column says that its numbers limit or price a route.
func SpeaksOfRule(column string) bool {
	return ruleWords.hasAny(Words(column)) || MayBeLoad(column) || !IsRecord(column) && SpeaksOfTime(column) ||
		fitsAny(column, FleetNumbers...)
}

// DescribesVehicle reports whether a fleet's column only tells vehicles apart, even if it has numbers.
func DescribesVehicle(column string) bool {
	return IsRecord(column) || vehicleWords.hasAny(Words(column))
}

// SpeaksOfNeeds reports whether a column says which vehicles suit which stops.
func SpeaksOfNeeds(column string) bool { return needWords.hasAny(Words(column)) }

// SpeaksOfState reports whether a column may say which vehicles are out of use.
func SpeaksOfState(column string) bool {
	return stateWords[Fold(column)] || stateWords.hasAny(Words(column))
}

// IsTotal reports whether a cell labels a spreadsheet's row of sums.
func IsTotal(cell string) bool {
	words := Words(cell)
	return totalNames[Fold(cell)] || len(words) == 2 && totalNames.hasAny(words) &&
		wordsOf("fleet vehicles all capacity").hasAny(words)
}
