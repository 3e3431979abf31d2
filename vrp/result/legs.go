package result

import (
	"slices"

	"github.com/paulmach/orb"
)

// legColumns are about the way from an entry's From to its Visit.
var legColumns = []Column{
	{Name: "vehicle", Type: Integer, Number: func(e *Entry) float64 { return float64(e.Route.Vehicle) }},
	{Name: "label", Type: Text, Text: labelOf},
	{Name: "day", Type: Integer, Number: func(e *Entry) float64 { return given(float64(e.Day), e.Day > 0) }},
	{Name: "order", Type: Integer, Number: func(e *Entry) float64 { return float64(e.Order) }},
	{Name: "from_id", Type: Text, Text: func(e *Entry) string { return e.Result.Source(*e.From).ID(e.From.Row) }},
	{Name: "to_id", Type: Text, Text: (*Entry).ID},
	{Name: "length", Type: Number, Number: func(e *Entry) float64 { return e.Leg }},
	{Name: "unit", Type: Text, Text: unitOf},
	{Name: "departure", Type: Time, Number: func(e *Entry) float64 { return e.From.Departure }},
	{Name: "arrival", Type: Time, Number: func(e *Entry) float64 { return e.Arrival }},
	{Name: "minutes", Type: Number, Number: func(e *Entry) float64 {
		return e.ifTimed(denoised(e.Arrival - e.From.Departure))
	}},
	{Name: "aboard", Type: Loads, Loads: func(e *Entry) []float64 { return e.From.Aboard }},
}

// LegTable has a row for each way from one place to another, so none between two visits at one place. A landing to
// refuel ends a leg, and a break on the road does not. An entry's Order counts the legs of its route from 1.
func (r *Result) LegTable(o Output) *Table {
	const ways, times = " order from_id to_id length ", " departure arrival minutes "
	layout := "vehicle day" + ways + times + "aboard"
	if o != Library {
		layout = "route=vehicle vehicle=label" + only(r.HasDays, "day") + ways + "unit" +
			only(r.Clock != nil, times) + "aboard"
	}
	length := 0
	for k := range r.Routes {
		length += r.Routes[k].countLegs()
	}
	return r.table(o, layOut(layout, legColumns, nil), length, func(yield func(*Entry) bool) {
		for k := range r.Routes {
			if !r.eachLeg(&r.Routes[k], yield) {
				return
			}
		}
	})
}

func (r *Route) countLegs() int {
	legs, walk := r.Landings, r.Walk()
	for k := 1; k < len(walk); k++ {
		if walk[k] != walk[k-1] {
			legs++
		}
	}
	return legs
}

func (r *Result) eachLeg(route *Route, yield func(*Entry) bool) (goesOn bool) {
	e, legs := &Entry{Result: r, Route: route}, 0
	var last Visit
	var aboard []float64
	for v := range r.Path(*route) {
		if v.OnRoad != nil {
			continue
		}
		if e.From != nil && (v.Row != last.Row || r.Source(v) != r.Source(last)) {
			legs++
			e.Visit = v
			e.Order = legs
			if !yield(e) {
				return false
			}
		}
		aboard = append(aboard[:0], v.Aboard...)
		last, e.From = v, &last
		last.Aboard = aboard
	}
	return true
}

// LegLine returns a leg as it is drawn; nil if one of its ends has no position.
func (r *Result) LegLine(from, to Visit) orb.MultiLineString {
	isPlaced := func(v Visit) bool { return r.Source(v).Points != nil && !r.Source(v).IsMissing(v.Row) }
	if !isPlaced(from) || !isPlaced(to) {
		return nil
	}
	return r.Metric.Line(r.pointsOf(from, to))
}

// pointsOf returns those of a leg, with both its ends. One that cannot be travelled is drawn straight.
func (r *Result) pointsOf(from, to Visit) []orb.Point {
	if r.Way != nil {
		if way := r.Way(from, to); len(way) > 0 {
			return slices.Clip(way)
		}
	}
	return []orb.Point{r.Source(from).Points[from.Row], r.Source(to).Points[to.Row]}
}
