package gather

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/paulmach/orb"
	"github.com/paulmach/osm"

	"geotour/internal/app/source"
	"geotour/internal/memory"
	"geotour/vrp/column"
	"geotour/vrp/solve"
)

// Tagged gathers stops that each bring their own attributes, so that the columns are known only at
// the end.
type Tagged struct {
	*Stops
	idNames []string // the usual names of the id in this format

	names   source.Header
	columns map[string]*sparseColumn // nil for one that is not kept
}

type sparseColumn struct {
	rows   []int32
	values []string
}

// NewTagged starts stops whose ids have one of those usual names.
func NewTagged(into *Stops, idNames ...string) *Tagged {
	return &Tagged{Stops: into, idNames: idNames, columns: map[string]*sparseColumn{}}
}

// AddFeature adds a stop, if it passes the filter.
func (b *Tagged) AddFeature(points []orb.Point, tags osm.Tags, origin int) error {
	for _, tag := range tags {
		b.meet(tag.Key)
	}
	if !b.Passes(func(k int) string { return tagValue(tags, b.Options.Where[k].Column) }) {
		return b.Memory.Check()
	}
	for _, tag := range tags {
		if column := b.columns[tag.Key]; column != nil {
			column.rows = source.Push(column.rows, int32(len(b.Origins)))
			column.values = source.Push(column.values, b.Keep(tag.Value))
		}
	}
	return b.Add(points, origin)
}

func (b *Tagged) meet(name string) {
	if _, met := b.columns[name]; met {
		return
	}
	name = b.Keep(name)
	b.names = append(b.names, name)
	b.columns[name] = nil
	mayBeID := strings.EqualFold(name, b.Options.IDField) ||
		b.Options.IDField == "" && slices.Contains(b.idNames, column.Bare(name))
	if mayBeID || b.Keeps(name) {
		b.columns[name] = &sparseColumn{}
	}
}

// tagValue looks a tag up, in any letter case if there is no exact match.
func tagValue(tags osm.Tags, key string) (value string) {
	for _, tag := range tags {
		if tag.Key == key {
			return tag.Value
		}
		if strings.EqualFold(tag.Key, key) {
			value = tag.Value
		}
	}
	return value
}

// Finish returns the stops; origin says what their origins count, such as "line".
func (b *Tagged) Finish(origin string) (*solve.Input, error) {
	id, errID := b.names.Pick("id-field", b.Options.IDField, b.idNames...)
	err := cmp.Or(errID, b.CheckDemandField(b.names))
	for _, condition := range b.Options.Where {
		_, errWhere := b.names.Pick("where", condition.Column)
		err = cmp.Or(err, errWhere)
	}
	if err != nil && len(b.Origins)+b.Filtered > 0 {
		return nil, err
	}
	if id >= 0 {
		b.In.IDs = b.filled(b.names[id])
	}
	b.Take(b.names, id, "id")
	for _, condition := range b.Options.Where {
		b.Take(b.names, b.names.Named(condition.Column), "filter")
	}
	kept := slices.DeleteFunc(slices.Clone(b.names), func(name string) bool { return !b.Keeps(name) })
	what := fmt.Sprintf("a table of %d stops with %d attributes", len(b.Origins), len(kept))
	if err := memory.Check(what, 16*uint64(len(kept))*uint64(len(b.Origins))); err != nil {
		return nil, err
	}
	for _, name := range kept {
		b.In.Columns = append(b.In.Columns, solve.Column{Name: name, Text: b.filled(name)})
	}
	return b.Stops.Finish(origin)
}

func (b *Tagged) filled(name string) []string {
	column, values := b.columns[name], make([]string, len(b.Origins))
	for k, row := range column.rows {
		values[row] = column.values[k]
	}
	return values
}
