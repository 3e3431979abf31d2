package column

import (
	"slices"
	"strings"

	"geotour/vrp/internal/calendar"
)

// The columns of stops.
var (
	Service = named(`service servicetime serviceduration dwell dwelltime stoptime stopduration visittime visitduration
		unloadtime unloadingtime timeonsite onsitetime serviceti servicedu`, calendar.Units)
	Window = namedTime(`window timewindow tw windows timewindows window1 timewindow1 tw1 deliverywindow
		deliverytimewindow servicewindow visitwindow timeslot deliveryslot openinghours openhours openingtimes
		businesshours deliveryhours zeitfenster`)
	Opens = namedTime(`windowstart timewindowstart timewindowstart1 windowstart1 twstart twstart1 twearly twopen twfrom
		windowopen windowfrom windowbegin timewindowfrom deliverywindowstart opens open opentime openingtime openfrom
		earliest earliesttime earlieststart earliestarrival ready readytime starttime timestart timefrom fromtime
		notbefore windowsta`)
	Closes = namedTime(`windowend timewindowend timewindowend1 windowend1 twend twend1 twlate twclose twto windowclose
		windowto timewindowto deliverywindowend closes close closetime closingtime openuntil latest latesttime
		lateststart latestarrival due duetime duedate deadline endtime timeend timeto totime notafter`)
	Priority = named("priority prio", nil)
	Pickup   = named("pickup pickups pickupquantity pickupquantities", nil)
	Release  = namedTime("release releasetime releasedate inboundarrivetime")
	Prize    = named("prize prizes", nil)
	Group    = named("group", nil)
	// LockedTo and Position are read only on request.
	LockedTo = named("vehicle vehiclename vehicleid routename route", nil)
	Position = named("position sequence", nil)
	// Skills is also a column of a fleet.
	Skills = named("skills skill requiredskills specialtynames specialties", nil)
	// Landing is the time on the ground at a refuelling field.
	Landing = named("refueltime refuellingtime refuelingtime turnaround turnaroundtime groundtime service servicetime",
		calendar.Units)
)

// Demand returns the heading of the demands for a kind of load.
func Demand(kind string) Heading {
	kind = Fold(kind)
	return Heading{names: []string{"demand" + kind, kind + "demand", kind}, takesRemarks: true}
}

// PickupOf returns the heading of what is taken on of a kind of load.
func PickupOf(kind string) Heading {
	kind = strings.Join(slices.DeleteFunc(Words(kind), func(word string) bool { return word == "demand" }), "")
	return Heading{names: []string{"pickup" + kind, kind + "pickup", "pickupquantity" + kind}, takesRemarks: true}
}

// AlwaysBinds reports whether a column of the stops states a rule whatever the options.
func AlwaysBinds(column string) bool { return fitsAny(column, Skills, Prize, Group) }

// IsWindow reports whether a column of that name would hold the stops' time windows.
func IsWindow(column string) bool { return fitsAny(column, Window, Opens, Closes) }

var (
	timeWords = wordsOf(`window windows timewindow tw slot timeslot earliest latest deadline due ready eta appointment
		release time times duration dwell minutes mins hours hrs seconds secs open opens opening close closes closing
		arrive arrival shift break breaks zeit uhrzeit dauer termin`)
	// timeNames speak of time only where they stand alone.
	timeNames  = wordsOf("from to start end begin von bis wait waiting setup loading unloading handling stay")
	dateWords  = wordsOf("date day")
	visitWords = wordsOf("delivery deliver visit service serve pickup planned requested lieferung")
	// boundWords end a name like deliver_by or service_min.
	boundWords = wordsOf("by before after until till bis ab min")
	// recordWords mark what only describes a row, whatever else the name says.
	recordWords = wordsOf(`id fid no nr ref code name type class category status zone timezone tz utc offset created
		updated modified edited timestamp note notes comment comments cmt remark remarks description desc address street
		house housenumber hausnummer zip postcode phone url price cost fee value eur usd gbp ele elevation altitude
		age`)
	secondWords = wordsOf("2 3 4 5 6 7 8 9 second third")
)

// IsRecord reports whether a column only describes its rows, as an address or the time of the last edit does.
func IsRecord(column string) bool { return recordWords.hasAny(Words(column)) }

// SpeaksOfTime reports whether a column's name says that its numbers are times or durations.
func SpeaksOfTime(column string) bool {
	words := Words(column)
	timesVisit := visitWords.hasAny(words) && (dateWords.hasAny(words) || boundWords[words[len(words)-1]])
	return timeNames[Fold(column)] || timeWords.hasAny(words) || timesVisit || IsWindow(column) ||
		Service.Fits(column) || fitsAny(column, shipmentTimes...)
}

// LaterWindow splits the name of a window with a number from 2 on, like window_start_2, into that and the rest. For
// other columns the number is empty.
func LaterWindow(column string) (number, rest string) {
	words := Words(column)
	at := slices.IndexFunc(words, func(word string) bool { return secondWords[word] })
	if at < 0 {
		return "", column
	}
	if rest = strings.Join(slices.Concat(words[:at], words[at+1:]), "_"); !IsWindow(rest) {
		return "", column
	}
	return words[at], rest
}

// IsLaterWindow reports whether a column has such a name.
func IsLaterWindow(column string) bool {
	number, _ := LaterWindow(column)
	return number != ""
}
