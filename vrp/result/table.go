package result

import (
	"cmp"
	"fmt"
	"iter"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"geotour/vrp/internal/say"
)

// Output is a place where tables are shown. Each has its own names and order for the columns that it has published.
type Output int

// The outputs.
const (
	JSON Output = iota
	CSV
	GeoJSON
	GPX // in descriptions
	KML
	OSM
	Library    // the tables of the C interface
	TourLayer  // in QGIS
	FleetLayer // likewise
	Itinerary  // whose times stay of the type Time
)

// Type is what a column holds.
type Type string

// The types. In a Table, a column of a Time or of Loads has become others, as its output needs them.
const (
	Integer    Type = "integer"
	Number     Type = "number"     // of which files show six decimals
	Coordinate Type = "coordinate" // of which they show all
	Text       Type = "text"
	DateTime   Type = "date-time" // as text
	Time       Type = "time"      // minutes on the Clock, which are shown in the style of the input
	Loads      Type = "loads"     // a number for each kind
)

// Column makes its cells on demand, by the one of Number, Text and Loads that suits its type. NaN and "" are blank.
type Column struct {
	Name string
	Type Type
	// When, if not nil, says whether a result has the column.
	When   func(*Result) bool
	Number func(*Entry) float64
	Text   func(*Entry) string
	Loads  func(*Entry) []float64
	// JSON, if not nil, takes their place in JSON and GeoJSON.
	JSON func(*Entry) any
}

// Entry is what a row of a table is about: a route, one of its visits, or a place that no route visits.
type Entry struct {
	Visit
	Result *Result
	Route  *Route // nil for a place that no route visits
	Reason string // why a stop is unserved
	broken string // by that

	From *Visit // where a leg begins
	// Name is the place's own, and Off and On are the loads that are moved there, by kind. Only an itinerary has them.
	Name    string
	Off, On []float64
}

// Table is a part of a result, as one output shows it.
type Table struct {
	Columns []Column
	Len     int
	// Rows yields entries that last until the next.
	Rows   iter.Seq[*Entry]
	output Output
}

// Spell returns a cell as files have it.
func (c *Column) Spell(e *Entry) string {
	if c.Text != nil {
		return c.Text(e)
	}
	switch value := c.Number(e); {
	case math.IsNaN(value):
		return ""
	case c.Type == Integer:
		return strconv.Itoa(int(value))
	case c.Type == Coordinate:
		return say.Number(value)
	default:
		return SpellNumber(value)
	}
}

// SpellNumber leaves out the noise that sums of floats gather.
func SpellNumber(value float64) string { return say.Number(denoised(value)) }

func denoised(value float64) float64 { return math.Round(value*1e6) / 1e6 }

// Cells yields the name and the spelling of each cell of a row that is not blank.
func (t *Table) Cells(e *Entry) iter.Seq2[string, string] {
	return func(yield func(name, text string) bool) {
		for k := range t.Columns {
			if text := t.Columns[k].Spell(e); text != "" && !yield(t.Columns[k].Name, text) {
				return
			}
		}
	}
}

// Names returns those of the columns.
func (t *Table) Names() (names []string) {
	for _, c := range t.Columns {
		names = append(names, c.Name)
	}
	return names
}

// only returns a part of a layout, if it applies.
func only(applies bool, part string) string {
	if !applies {
		return " "
	}
	return " " + part + " "
}

// layOut returns the columns that a layout names, in its order. It has names, an alias as in stop_count=stops, and
// a * for all of the further columns.
func layOut(layout string, published, further []Column) (columns []Column) {
	for word := range strings.FieldsSeq(layout) {
		if word == "*" {
			columns = append(columns, further...)
			continue
		}
		alias, name, _ := strings.Cut(word, "=")
		c := published[slices.IndexFunc(published, func(c Column) bool { return c.Name == cmp.Or(name, alias) })]
		c.Name = alias
		columns = append(columns, c)
	}
	return columns
}

// table gives times and loads the form that an output has for them.
func (r *Result) table(o Output, columns []Column, length int, rows iter.Seq[*Entry]) *Table {
	t := &Table{Len: length, Rows: rows, output: o}
	var (
		spelled    []Column // times as text, which follow the last of them in minutes
		afterTimes int
	)
	for _, c := range columns {
		switch {
		case c.When != nil && !c.When(r):
		case c.Type == Loads:
			t.Columns = append(t.Columns, r.byKind(o, c)...)
		case c.Type != Time || o == Itinerary:
			t.Columns = append(t.Columns, c)
		case o == JSON || o == Library:
			t.Columns = append(t.Columns, inMinutes(c))
			c.Name += "_time"
			spelled = append(spelled, r.onClock(c))
			afterTimes = len(t.Columns)
		case r.Clock == nil || r.Clock.Style == Minutes:
			t.Columns = append(t.Columns, inMinutes(c))
		default:
			t.Columns = append(t.Columns, r.onClock(c))
		}
	}
	t.Columns = slices.Insert(t.Columns, afterTimes, spelled...)
	return t
}

func inMinutes(time Column) Column {
	return Column{Name: time.Name, Type: Number, Number: func(e *Entry) float64 { return e.ifTimed(time.Number(e)) }}
}

func (r *Result) onClock(time Column) Column {
	c := Column{Name: time.Name, Type: Text, Text: func(e *Entry) string {
		if minutes := e.ifTimed(time.Number(e)); !math.IsNaN(minutes) {
			return r.Clock.Format(minutes)
		}
		return ""
	}}
	if r.Clock != nil && r.Clock.Style == DateTimes {
		c.Type = DateTime
	}
	return c
}

// byKind returns a list in JSON, and elsewhere a column for each kind of load.
func (r *Result) byKind(o Output, loads Column) (columns []Column) {
	if o == JSON && len(r.Kinds) > 0 {
		return []Column{{Name: loads.Name, Type: Loads, JSON: func(e *Entry) any { return loads.Loads(e) }}}
	}
	for k, kind := range r.Kinds {
		name := loads.Name
		switch {
		case o == Library: // a kind's name could be that of another column, or end in "row"
			name += fmt.Sprint("_", k+1)
		case len(r.Kinds) == 1:
		case o == TourLayer || o == FleetLayer:
			name += "_" + cmp.Or(plainWords(kind), strconv.Itoa(k+1))
		default:
			name += "_" + kind
		}
		columns = append(columns, Column{Name: name, Type: Number, Number: func(e *Entry) float64 {
			if all := loads.Loads(e); all != nil {
				return all[k]
			}
			return blank
		}})
	}
	return columns
}

// plainWords shortens the name of a kind, such as "Demand (kg)", for a field that a Shapefile may have to hold.
func plainWords(kind string) string {
	isGap := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) }
	words := strings.FieldsFunc(strings.ToLower(kind), isGap)
	return strings.Join(slices.DeleteFunc(words, func(word string) bool { return word == "demand" }), "_")
}

// blankUnless returns a column that has cells only in some rows.
func (c Column) blankUnless(has func(*Entry) bool) Column {
	c.Number = orElse(has, c.Number, blank)
	c.Text = orElse(has, c.Text, "")
	c.Loads = orElse(has, c.Loads, nil)
	return c
}

func orElse[T any](has func(*Entry) bool, cell func(*Entry) T, none T) func(*Entry) T {
	if cell == nil {
		return nil
	}
	return func(e *Entry) T {
		if !has(e) {
			return none
		}
		return cell(e)
	}
}

var blank = math.NaN()

// given returns a number, or a blank unless it is known.
func given(value float64, known bool) float64 {
	if !known {
		return blank
	}
	return value
}

func oneIf(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}

func (e *Entry) ifTimed(minutes float64) float64 { return given(minutes, e.Result.Clock != nil) }
