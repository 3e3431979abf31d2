// Package render has what the writers of all formats share.
package render

import (
	"encoding/json"
	"encoding/xml"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"geotour/vrp/column"

	"github.com/paulmach/orb"

	"geotour/internal/app/source"
	"geotour/vrp/result"
	"geotour/vrp/solve"
)

// The fields that plans have in every format. They come as name and value in turn, and a value is a whole
// number, a json.Number or text.

func figure(value float64) json.Number { return json.Number(LengthText(value)) }

// timeField spells a time in the style of the input's.
func timeField(clock *solve.Clock, minutes float64) any {
	if clock.Style == result.Minutes {
		return figure(minutes)
	}
	return clock.Format(minutes)
}

func HasVehicleNames(r *solve.Result) bool {
	return slices.ContainsFunc(r.Routes, func(route solve.Route) bool { return route.Name != "" })
}

// appendLoads adds a field for each kind of load.
func appendLoads(fields []any, kinds []string, loads []float64) []any {
	for k, kind := range kinds {
		name := "load"
		if len(kinds) > 1 {
			name += "_" + kind
		}
		fields = append(fields, name, figure(loads[k]))
	}
	return fields
}

// RouteDetails returns what a route has beside its vehicle, length and unit.
func RouteDetails(r *solve.Result, route solve.Route) (fields []any) {
	if route.Name != "" {
		fields = append(fields, "vehicle_name", route.Name)
	}
	if r.Detailed {
		fields = append(fields, "cost", figure(route.Cost))
	}
	if r.Fields != nil {
		fields = append(fields, "landings", route.Landings)
	}
	if r.TravelTime != nil {
		fields = append(fields, "travel_time", figure(route.TravelTime))
	}
	if fields = appendLoads(fields, r.Kinds, route.Loads); r.Clock != nil {
		fields = append(fields, "duration", figure(route.Duration), "departure", timeField(r.Clock, route.Departure), "return", timeField(r.Clock, route.Return))
	}
	return fields
}

// VisitDetails returns what a visit has beside its vehicle, order, leg and distance.
func VisitDetails(r *solve.Result, v solve.Visit) (fields []any) {
	if r.Clock != nil {
		fields = append(fields, "arrival", timeField(r.Clock, v.Arrival), "wait", figure(v.Wait), "departure", timeField(r.Clock, v.Departure))
	}
	fields = appendLoads(fields, r.Kinds, v.Loads)
	if v.IsLanding {
		fields = append(fields, "refuel", 1)
	} else if r.Fields != nil {
		fields = append(fields, "refuel", 0)
	}
	if snap, _ := r.SnapOf(v.Row); r.Snaps != nil {
		fields = append(fields, "snap", figure(snap))
	}
	return fields
}

func VisitFields(r *solve.Result, route solve.Route, v solve.Visit) []any {
	fields := []any{"vehicle", route.Vehicle, "order", v.Order, "leg", figure(v.Leg), "distance", figure(v.Distance)}
	if v.IsLanding { // without an order it is no stop to whoever reads the plan
		fields = slices.Delete(fields, 2, 4)
	}
	if route.Name != "" {
		fields = append(fields, "vehicle_name", route.Name)
	}
	return append(fields, VisitDetails(r, v)...)
}

// DetailNames returns the names of visitDetails.
func DetailNames(r *solve.Result) (names source.Header) {
	for field := range slices.Chunk(VisitDetails(r, solve.Visit{Loads: make([]float64, len(r.Kinds))}), 2) {
		name, _ := field[0].(string)
		names = append(names, name)
	}
	return names
}

// IsReturn reports whether a visit is the end of a round trip, where a map has a point already.
func IsReturn(route solve.Route, v solve.Visit) bool {
	return v.Order > 0 && v.IsDepot && route.End == route.Depot
}

// attributes are the stops' own columns, without one that only repeats the ids.
type attributes []solve.Column

// AttributesOf names them so that none takes the name of another field.
func AttributesOf(in *solve.Input, others source.Header, spell func(name string) string) (own attributes) {
	n, taken := in.OwnRows(), namer{}
	for _, name := range others {
		taken[caseless(name)] = 1
	}
	for _, c := range in.Columns {
		if column.Bare(c.Name) != "id" || min(len(c.Text), len(in.IDs)) < n || !slices.Equal(c.Text[:n], in.IDs[:n]) {
			c.Name = taken.unused(spell(c.Name))
			own = append(own, c)
		}
	}
	return own
}

func AsItIs(name string) string { return name }

// Of returns a row's attributes that are not blank, as fields.
func (a attributes) Of(row int) (fields []any) {
	for _, column := range a {
		if text := source.CellText(&column, row); text != "" {
			fields = append(fields, column.Name, text)
		}
	}
	return fields
}

// At is of for a visit, which may be a landing at a field from another table.
func (a attributes) At(r *solve.Result, v solve.Visit) []any {
	if r.Source(v) != r.Input {
		return nil
	}
	return a.Of(v.Row)
}

// namer hands out names that differ from all before, whatever their case. It holds the last number put after each.
type namer map[string]int

func caseless(name string) string { return strings.ToLower(strings.ToUpper(name)) }

// unused returns the name, with a number after it if it is taken.
func (taken namer) unused(name string) string {
	free, key := name, caseless(name)
	for taken[caseless(free)] > 0 {
		taken[key]++
		free = name + "_" + strconv.Itoa(taken[key])
	}
	taken[caseless(free)] = 1
	return free
}

// WriterFunc is a function as an io.Writer.
type WriterFunc func([]byte) (int, error)

func (f WriterFunc) Write(p []byte) (int, error) { return f(p) }

// MatrixSize is how large a matrix will be. Pairs is exact for a full matrix, and Bytes for a .npy file;
// the rest is estimated from a sample of rows.
type MatrixSize struct {
	Pairs, Bytes float64
}

// IsChosen reports whether a matrix keeps only some of its pairs.
func IsChosen(m *solve.Matrix) bool { return m.Options.Nearest > 0 || m.Options.Within > 0 }

// HasPosition reports whether a row has a point.
func HasPosition(in *solve.Input, row int) bool {
	return in.Points != nil && (in.Missing == nil || !in.Missing[row])
}

// LonLat returns a position with its longitude from -180 to 180.
func LonLat(p orb.Point) (lon, lat float64) { return math.Remainder(p.Lon(), 360), p.Lat() }

// Coordinate spells degrees to a tenth of a millimetre.
func Coordinate(degrees float64) string { return source.FormatNumber(math.Round(degrees*1e9) / 1e9) }

// LengthText spells a length without the noise that sums of floats gather.
func LengthText(length float64) string { return source.FormatNumber(math.Round(length*1e6) / 1e6) }

// XMLEscaped returns text that is safe in an element and in an attribute.
func XMLEscaped(text string) string {
	var escaped strings.Builder
	_ = xml.EscapeText(&escaped, []byte(text)) // a Builder takes anything
	return escaped.String()
}

// SpellPairs fills a piece of XML with each name and its escaped value, given in turn.
func SpellPairs(format string, fields []any) string {
	var text []byte
	for k := 0; k < len(fields); k += 2 {
		text = fmt.Appendf(text, format, XMLEscaped(fmt.Sprint(fields[k])), XMLEscaped(fmt.Sprint(fields[k+1])))
	}
	return string(text)
}
