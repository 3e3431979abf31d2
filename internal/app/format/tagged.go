package format

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/paulmach/orb"
	"github.com/paulmach/osm"

	"geotour/internal/memory"
	"geotour/vrp/solve"
)

// taggedStops gathers stops that each bring their own attributes, so that the columns are known only at
// the end.
type taggedStops struct {
	*stops
	idNames []string // the usual names of the id in this format

	names   header
	columns map[string]*sparseColumn // nil for one that is not kept
}

type sparseColumn struct {
	rows   []int32
	values []string
}

func newTaggedStops(into *stops, idNames ...string) *taggedStops {
	return &taggedStops{stops: into, idNames: idNames, columns: map[string]*sparseColumn{}}
}

// addFeature adds a stop, if it passes the filter.
func (b *taggedStops) addFeature(points []orb.Point, tags osm.Tags, origin int) error {
	for _, tag := range tags {
		b.meet(tag.Key)
	}
	if !b.passes(func(k int) string { return tagValue(tags, b.options.Where[k].Column) }) {
		return b.memory.check()
	}
	for _, tag := range tags {
		if column := b.columns[tag.Key]; column != nil {
			column.rows, column.values = push(column.rows, int32(len(b.origins))), push(column.values, b.keep(tag.Value))
		}
	}
	return b.add(points, origin)
}

func (b *taggedStops) meet(name string) {
	if _, met := b.columns[name]; met {
		return
	}
	name = b.keep(name)
	b.names, b.columns[name] = append(b.names, name), nil
	mayBeID := strings.EqualFold(name, b.options.IDField) || b.options.IDField == "" && slices.Contains(b.idNames, fold(name))
	if mayBeID || b.keeps(name) {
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

func (b *taggedStops) finish(origin string) (*solve.Input, error) {
	id, errID := b.names.pick("id-field", b.options.IDField, b.idNames...)
	_, errDemand := b.names.pick("demand-field", b.options.DemandField)
	err := cmp.Or(errID, errDemand)
	for _, condition := range b.options.Where {
		_, errWhere := b.names.pick("where", condition.Column)
		err = cmp.Or(err, errWhere)
	}
	if err != nil && len(b.origins)+b.filtered > 0 {
		return nil, err
	}
	if id >= 0 {
		b.in.IDs = b.filled(b.names[id])
	}
	b.take(b.names, id, "id")
	for _, condition := range b.options.Where {
		b.take(b.names, b.names.named(condition.Column), "filter")
	}
	kept := slices.DeleteFunc(slices.Clone(b.names), func(name string) bool { return !b.keeps(name) })
	what := fmt.Sprintf("a table of %d stops with %d attributes", len(b.origins), len(kept))
	if err := memory.Check(what, 16*uint64(len(kept))*uint64(len(b.origins))); err != nil {
		return nil, err
	}
	for _, name := range kept {
		b.in.Columns = append(b.in.Columns, solve.Column{Name: name, Text: b.filled(name)})
	}
	return b.stops.finish(origin)
}

func (b *taggedStops) filled(name string) []string {
	column, values := b.columns[name], make([]string, len(b.origins))
	for k, row := range column.rows {
		values[row] = column.values[k]
	}
	return values
}
