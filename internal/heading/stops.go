package heading

import "geotour/internal/calendar"

// The columns of stops. Odd names such as windowsta are what a Shapefile leaves of window_start.
var (
	Service  = named("service servicetime serviceduration dwell dwelltime serviceti servicedu", calendar.Units)
	Window   = named("window timewindow tw", nil)
	Opens    = named("windowstart timewindowstart timewindowstart1 twstart twearly twopen windowopen windowfrom opens open earliest ready readytime windowsta", nil)
	Closes   = named("windowend timewindowend timewindowend1 twend twlate twclose windowclose windowto closes close latest due duetime duedate deadline", nil)
	Priority = named("priority prio", nil)
)

// Demand returns the heading of the demands for a kind of load.
func Demand(kind string) Heading {
	kind = Fold(kind)
	return Heading{names: []string{"demand" + kind, kind + "demand", kind}}
}

// IsWindow reports whether a column of that name would hold the stops' time windows.
func IsWindow(column string) bool { return fitsAny(column, Window, Opens, Closes) }
