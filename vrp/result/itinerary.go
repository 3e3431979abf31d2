package result

import (
	"iter"
	"math"
	"slices"

	"geotour/vrp/column"
	"geotour/vrp/input"
)

// itineraryColumns are those that only the entries of an itinerary can fill.
var itineraryColumns = []Column{
	{Name: "name", Type: Text, Text: func(e *Entry) string { return e.Name }},
	{Name: "off", Type: Loads, Loads: func(e *Entry) []float64 { return e.Off }},
	{Name: "on", Type: Loads, Loads: func(e *Entry) []float64 { return e.On }},
}

// ItineraryTable is VisitTable for the crew, with the stops' names and the loads that go on and off. A night has two
// rows: one that ends its day and has no departure, and one that begins the next and has no arrival. The unserved stops
// come last.
func (r *Result) ItineraryTable() *Table {
	isNamed := slices.ContainsFunc(r.Routes, func(route Route) bool { return route.Name != "" })
	names := map[*input.Input]*input.Column{r.Input: namesOf(r.Input), r.Fields: namesOf(r.Fields)}
	layout := "vehicle" + only(isNamed, "vehicle_name") + only(r.HasDays, "day") + "order=stop_order role id" +
		only(names[r.Input] != nil || names[r.Fields] != nil, "name") + only(r.hasShipments(), "shipment") +
		"leg distance unit" + only(r.Clock != nil, "arrival wait departure") + "off on aboard broken" +
		only(len(r.Unserved) > 0, "unserved=reason")
	columns := onRoutesOr(slices.Concat(visitColumns, FurtherOfVisits, itineraryColumns), "",
		"id name role shipment reason broken")
	length := r.VisitTable(CSV).Len
	for _, route := range r.Routes {
		length += max(route.Days-1, 0)
	}
	return r.table(Itinerary, layOut(layout, columns, nil), length, func(yield func(*Entry) bool) {
		goesOn := true
		named := func(e *Entry) bool {
			if e.Name = ""; e.OnRoad == nil {
				e.Name = names[r.Source(e.Visit)].Cell(e.Row)
			}
			goesOn = yield(e)
			return goesOn
		}
		for k := 0; k < len(r.Routes) && goesOn; k++ {
			byDays(r.withLoads(&r.Routes[k]))(named)
		}
		if goesOn {
			r.unserved(named)
		}
	})
}

// namesOf returns the column with the names of a table's places, unless those are its ids. The table may be nil.
func namesOf(in *input.Input) *input.Column {
	if in == nil {
		return nil
	}
	names := in.ColumnUnder(column.PlaceName)
	for row := range in.OwnRows() {
		if name := names.Cell(row); name != "" && name != in.ID(row) {
			return names
		}
	}
	return nil
}

// withLoads yields a route's Path with what goes Off and On.
func (r *Result) withLoads(route *Route) iter.Seq[*Entry] {
	return func(yield func(*Entry) bool) {
		kinds := len(r.Kinds)
		off, on := make([]float64, kinds), make([]float64, kinds)
		aboard, served, collected := r.loadAtOpenStart(route), make([]float64, kinds), make([]float64, kinds)
		for e := range r.entriesOf(route, r.Path) {
			for k := range kinds {
				switch off[k] = e.Loads[k] - served[k]; {
				case e.IsDepot:
					off[k] = aboard[k]
				case e.Role == Reload:
					off[k], collected[k] = collected[k], 0
				}
				on[k], off[k] = max(denoised(e.Aboard[k]-aboard[k]+off[k]), 0), denoised(off[k])
				if e.Role == Stop {
					collected[k] += on[k]
				}
				aboard[k], served[k] = e.Aboard[k], e.Loads[k]
			}
			if e.Off, e.On = off, on; !yield(e) {
				return
			}
		}
	}
}

// loadAtOpenStart returns what a vehicle brings to its first stop, if it has no start at which to take that on.
func (r *Result) loadAtOpenStart(route *Route) []float64 {
	aboard, served := make([]float64, len(r.Kinds)), make([]float64, len(r.Kinds))
	for v := range r.Visits(*route) {
		if v.IsDepot || v.Role == Reload {
			break
		}
		for k, sum := range v.Loads {
			if v.Role == Stop {
				aboard[k] += sum - served[k]
			}
			served[k] = sum
		}
	}
	return aboard
}

// byDays splits each night, and leaves out the arrival at a route's start and the departure from its end.
func byDays(path iter.Seq[*Entry]) iter.Seq[*Entry] {
	return func(yield func(*Entry) bool) {
		var morning *Entry
		for e := range path {
			if morning != nil {
				if morning.Day = e.Day; !yield(morning) {
					return
				}
				morning = nil
			}
			switch {
			case e.Role == Rest:
				morning = new(*e)
				morning.Leg, morning.Arrival, morning.Wait, morning.Off, morning.On = 0, blank, blank, nil, nil
				e.Wait, e.Departure = blank, blank
			case e.IsDepot && e.Order == 0:
				e.Arrival, e.Wait = blank, blank
			case e.IsDepot:
				e.Wait, e.Departure = blank, blank
			}
			if !yield(e) {
				return
			}
		}
	}
}

// Day sums up a page of the itinerary: a route, or in a result that HasDays one day of it.
type Day struct {
	Route  *Route
	Number int // as a Visit's Day
	Stops  int
	Length float64
	// Start and End are minutes on the Clock.
	Start, End float64
}

// Days returns them in the order of the ItineraryTable.
func (r *Result) Days() (days []Day) {
	for k := range r.Routes {
		route, first := &r.Routes[k], len(days)
		for e := range byDays(r.entriesOf(route, r.Path)) {
			if len(days) == first || days[len(days)-1].Number != e.Day {
				days = append(days, Day{Route: route, Number: e.Day, Start: either(e.Arrival, e.Departure)})
			}
			day := &days[len(days)-1]
			day.Length, day.End = day.Length+e.Leg, either(e.Departure, e.Arrival)
			if e.IsServed() {
				day.Stops++
			}
		}
	}
	return days
}

// either returns the first number, unless that is blank.
func either(first, second float64) float64 {
	if math.IsNaN(first) {
		return second
	}
	return first
}
