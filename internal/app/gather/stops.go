// Package gather collects what the readers of any format find: stops, areas, plans and costs.
package gather

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/paulmach/orb"

	"geotour/geo"
	"geotour/internal/app/source"
	"geotour/internal/fault"
	"geotour/vrp/column"
	"geotour/vrp/input"
	"geotour/vrp/solve"
)

// Stops gathers what a reader finds into a solve.Input.
type Stops struct {
	Options solve.Options
	KeepAll bool
	// IsFleet says that the rows need no positions. They are vehicles, unless they AreShipments.
	IsFleet, AreShipments bool
	Numbers               source.Numbers // the file's habits, once it is read

	In       solve.Input
	Origins  []int // by row: the line or feature that it came from
	Filtered int   // rows that the options' conditions left out
	texts    strings.Builder
	Memory   source.MemoryGuard
}

// Add appends a row for a feature with one point, or with none.
func (b *Stops) Add(points []orb.Point, origin int) error {
	if len(points) > 1 {
		return fmt.Errorf("a stop is one point, and this has %d; the tool Multipart to singleparts of QGIS splits it",
			len(points))
	}
	if len(b.Origins) == geo.MaxPlaces {
		return fault.TooLarge("there are over %d stops, which is the limit; option where reads a part", geo.MaxPlaces)
	}
	var position orb.Point
	if len(points) == 1 {
		position = points[0]
	}
	b.Origins = source.Push(b.Origins, origin)
	b.In.Points = source.Push(b.In.Points, position)
	b.In.Missing = source.Push(b.In.Missing, len(points) == 0)
	b.Memory.Used += bytesForRow
	return b.Memory.Check()
}

// bytesForRow is a position, its origin and its mark, in slices that may be half empty.
const bytesForRow = 50

// Keep copies text out of a parser's buffer, into blocks that many texts share.
func (b *Stops) Keep(text string) string {
	const blockBytes = 32 << 10
	b.Memory.Used += uint64(len(text)) + source.BytesForText
	if b.texts.Cap()-b.texts.Len() < len(text) {
		b.texts.Reset()
		b.texts.Grow(max(len(text), blockBytes))
	}
	b.texts.WriteString(text)
	return b.texts.String()[b.texts.Len()-len(text):]
}

// DemandField returns the name of the column with the demands.
func (b *Stops) DemandField() string { return cmp.Or(b.Options.DemandField, "demand") }

// CheckDemandField refuses a header that lacks the column which the option names, unless shipments may have it.
func (b *Stops) CheckDemandField(h source.Header) (err error) {
	if b.Options.Shipments == "" {
		_, err = h.Pick("demand-field", b.Options.DemandField)
	}
	return err
}

// Keeps reports whether a column goes into the input. Windows do even without travel times, so that the job can
// say that it ignores them.
func (b *Stops) Keeps(header string) bool {
	return b.KeepAll || strings.EqualFold(header, b.DemandField()) || column.IsWindow(header) ||
		column.AlwaysBinds(header)
}

// Take books a column, unless it is -1, for the report of a result.
func (b *Stops) Take(h source.Header, at int, role string) {
	if at >= 0 {
		b.In.Taken = append(b.In.Taken, input.ColumnUse{Table: "stops", Column: h[at], Role: role})
	}
}

// Finish returns the stops; origin says what their origins count, such as "line".
func (b *Stops) Finish(origin string) (*solve.Input, error) {
	switch {
	case len(b.Origins) == 0 && b.Filtered > 0:
		return nil, fmt.Errorf("option where: none of the %d stops has %s",
			b.Filtered, spellConditions(b.Options.Where))
	case len(b.Origins) == 0 && b.AreShipments:
		return nil, errors.New("there are no shipments")
	case len(b.Origins) == 0 && b.IsFleet:
		return nil, errors.New("there are no vehicles")
	case len(b.Origins) == 0:
		return nil, errors.New("there are no stops")
	}
	in, origins := b.In, b.Origins
	if !slices.Contains(in.Missing, true) {
		in.Missing = nil
	}
	in.RowName = func(row int) string { return fmt.Sprintf("%s %d", origin, origins[row]) }
	return &in, nil
}

func spellConditions(conditions []solve.Condition) string {
	words := make([]string, len(conditions))
	for k, condition := range conditions {
		words[k] = condition.String()
	}
	return strings.Join(words, " and ")
}

// Passes applies the options' conditions; value gives the row's text for the k-th of them.
func (b *Stops) Passes(value func(k int) string) bool {
	for k, condition := range b.Options.Where {
		text := strings.TrimSpace(value(k))
		found := slices.ContainsFunc(condition.Values, func(wanted string) bool {
			return strings.EqualFold(strings.TrimSpace(wanted), text)
		})
		if found == condition.Not {
			b.Filtered++
			return false
		}
	}
	return true
}

// ErrPlanForStops refuses a plan that is given in place of the stops.
var ErrPlanForStops = errors.New("this is a plan, not a file of stops")

// RowsPerLook is how many rows may pass between two looks at a context.
const RowsPerLook = 4096
