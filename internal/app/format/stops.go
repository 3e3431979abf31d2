package format

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/paulmach/orb"

	"geotour/geo"
	"geotour/internal/fault"
	"geotour/internal/memory"
	"geotour/vrp/column"
	"geotour/vrp/solve"
)

// stops gathers what a reader finds into a solve.Input.
type stops struct {
	options solve.Options
	keepAll bool
	isFleet bool    // the rows are vehicles
	numbers numbers // the file's habits, once it is read

	in       solve.Input
	origins  []int // by row: the line or feature that it came from
	filtered int   // rows that the options' conditions left out
	texts    strings.Builder
	memory   memoryGuard
}

// add appends a row for a feature with one point, or with none.
func (b *stops) add(points []orb.Point, origin int) error {
	if len(points) > 1 {
		return fmt.Errorf("a stop is one point, and this has %d; the tool Multipart to singleparts of QGIS splits it", len(points))
	}
	if len(b.origins) == geo.MaxPlaces {
		return fault.TooLarge("there are over %d stops, which is the limit; option where reads a part", geo.MaxPlaces)
	}
	var position orb.Point
	if len(points) == 1 {
		position = points[0]
	}
	b.origins, b.in.Points, b.in.Missing = push(b.origins, origin), push(b.in.Points, position), push(b.in.Missing, len(points) == 0)
	b.memory.used += bytesForRow
	return b.memory.check()
}

// bytesForRow is a position, its origin and its mark, in slices that may be half empty.
const bytesForRow = 50

// push is append with room that doubles, where append's grows by a quarter and so copies far more.
func push[T any](items []T, item T) []T {
	if len(items) == cap(items) {
		items = slices.Grow(items, len(items))
	}
	return append(items, item)
}

// keep copies text out of a parser's buffer, into blocks that many texts share.
func (b *stops) keep(text string) string {
	b.memory.used += uint64(len(text)) + 32
	if b.texts.Cap()-b.texts.Len() < len(text) {
		b.texts.Reset()
		b.texts.Grow(max(len(text), 32<<10))
	}
	b.texts.WriteString(text)
	return b.texts.String()[b.texts.Len()-len(text):]
}

func (b *stops) demandField() string { return cmp.Or(b.options.DemandField, "demand") }

// keeps reports whether a column goes into the input. Windows do even without travel times, so that the job can
// say that it ignores them.
func (b *stops) keeps(header string) bool {
	return b.keepAll || strings.EqualFold(header, b.demandField()) || column.IsWindow(header)
}

// take books a column, unless it is -1, for the report of a result.
func (b *stops) take(h header, at int, role string) {
	if at >= 0 {
		b.in.Taken = append(b.in.Taken, solve.ColumnUse{Table: "stops", Column: h[at], Role: role})
	}
}

// finish returns the stops; origin says what their origins count, such as "line".
func (b *stops) finish(origin string) (*solve.Input, error) {
	switch {
	case len(b.origins) == 0 && b.filtered > 0:
		return nil, fmt.Errorf("option where: none of the %d stops has %s", b.filtered, spellConditions(b.options.Where))
	case len(b.origins) == 0 && b.isFleet:
		return nil, errors.New("there are no vehicles")
	case len(b.origins) == 0:
		return nil, errors.New("there are no stops")
	}
	in, origins := b.in, b.origins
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

// passes applies the options' conditions; value gives the row's text for the k-th of them.
func (b *stops) passes(value func(k int) string) bool {
	for k, condition := range b.options.Where {
		text := strings.TrimSpace(value(k))
		found := slices.ContainsFunc(condition.Values, func(wanted string) bool { return strings.EqualFold(strings.TrimSpace(wanted), text) })
		if found == condition.Not {
			b.filtered++
			return false
		}
	}
	return true
}

// memoryGuard stops a reader whose data outgrows the machine, such as from a small file that unpacks hugely.
type memoryGuard struct{ used, granted uint64 }

// check asks, each time that the use has grown by an eighth, whether it could double.
func (g *memoryGuard) check() error {
	if g.used <= g.granted {
		return nil
	}
	g.granted = g.used + g.used/8
	return memory.Check("reading on", g.used)
}
