package result

import (
	"encoding/json"
	"math"
	"slices"
	"strconv"

	"geotour/internal/stored"
)

// Format returns the lowest plan_format that holds the plan.
func (r *Result) Format() int {
	if r.hasShipments() || slices.ContainsFunc(r.Routes, func(route Route) bool { return route.HasReloads() }) {
		return stored.PlanFormat
	}
	return stored.FirstPlanFormat
}

// absent is the value of a key that a row does without.
type absent struct{}

// MarshalJSON implements json.Marshaler.
func (r *Result) MarshalJSON() ([]byte, error) {
	type (
		fields Result
		clock  struct {
			Style  TimeStyle `json:"style"`
			Origin string    `json:"origin"`
		}
	)
	head := struct {
		Format int `json:"plan_format"`
		*fields
		Metric string `json:"metric"`
		Clock  *clock `json:"clock"`
	}{Format: r.Format(), fields: (*fields)(r), Metric: r.Measure()}
	if r.Clock != nil {
		head.Clock = &clock{Style: r.Clock.Style, Origin: r.Clock.Format(0)}
	}
	text, err := json.Marshal(head)
	if err != nil {
		return nil, err
	}
	routes, visits := r.RouteTable(JSON), r.StopTable(JSON)
	walk := r.Visits
	if r.Itemised {
		walk = r.Path
	}
	if r.Detailed {
		routes.Columns = append(routes.Columns, Column{Name: "visits", JSON: func(e *Entry) any {
			visits.Rows = r.entriesOf(e.Route, walk)
			return visits
		}})
	}
	text = routes.AppendList(append(text[:len(text)-len("}")], `,"routes":`...))
	text = r.UnservedTable(JSON).AppendList(append(text, `,"unserved":`...))
	return append(text, '}'), nil
}

// AppendList appends all rows as a JSON list of objects.
func (t *Table) AppendList(text []byte) []byte {
	text = append(text, '[')
	for e := range t.Rows {
		text = t.AppendObject(withComma(text), e)
	}
	return append(text, ']')
}

// AppendObject appends a row as a JSON object, without its blank cells.
func (t *Table) AppendObject(text []byte, e *Entry) []byte {
	text = append(text, '{')
	for k := range t.Columns {
		c, before := &t.Columns[k], len(text)
		text = append(appendString(withComma(text), c.Name), ':')
		start := len(text)
		if text = t.appendCell(text, c, e); len(text) == start {
			text = text[:before]
		}
	}
	return append(text, '}')
}

// appendCell appends nothing for a blank.
func (t *Table) appendCell(text []byte, c *Column, e *Entry) []byte {
	switch {
	case c.JSON != nil:
		return appendValue(text, c.JSON(e))
	case c.Text != nil:
		if cell := c.Text(e); cell != "" {
			return appendString(text, cell)
		}
		return text
	case t.output != JSON:
		return append(text, c.Spell(e)...)
	}
	const leastPlain, mostPlain = 1e-6, 1e21 // between which encoding/json writes no exponent
	switch number := c.Number(e); {
	case math.IsNaN(number):
		return text
	case number == 0 || number >= leastPlain && number < mostPlain:
		return strconv.AppendFloat(text, number, 'f', -1, 64)
	default:
		return appendValue(text, number)
	}
}

// appendString leaves to encoding/json only a text that may need escapes, as it takes several times as long.
func appendString(text []byte, value string) []byte {
	for _, c := range []byte(value) {
		if c < ' ' || c > '~' || c == '"' || c == '\\' || c == '<' || c == '>' || c == '&' {
			spelled, _ := json.Marshal(value) // no text fails
			return append(text, spelled...)
		}
	}
	return append(append(append(text, '"'), value...), '"')
}

func appendValue(text []byte, value any) []byte {
	switch value := value.(type) {
	case absent:
		return text
	case *Table:
		return value.AppendList(text)
	case string:
		return appendString(text, value)
	}
	spelled, _ := json.Marshal(value) // a checked plan has finite numbers
	return append(text, spelled...)
}

func withComma(text []byte) []byte {
	if last := text[len(text)-1]; last == '[' || last == '{' {
		return text
	}
	return append(text, ',')
}
