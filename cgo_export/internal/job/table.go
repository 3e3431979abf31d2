package job

import (
	"cmp"
	"go/token"
	"maps"
	"math"
	"reflect"
	"strings"
	"sync/atomic"

	"geotour/vrp/column"
)

// Table is a part of a result.
type Table struct {
	Rows    int
	columns columns
	// latest spares a caller who first asks for the size of a cell of bytes from having it made twice.
	latest atomic.Pointer[cell]
}

// columns are functions from a row to its cell, of the four types below.
type (
	columns  = map[string]any
	integers = func(row int) int
	numbers  = func(row int) float64
	texts    = func(row int) string
	blobs    = func(row int) ([]byte, error)
)

type cell struct {
	column string
	row    int
	value  string
}

// tableOf has a row for each item, and a column for each field that is named, as is_target names IsTarget. One of
// the further columns may be a plain value, which holds for all rows.
func tableOf[T any](items []T, fields string, further columns) *Table {
	t := &Table{Rows: len(items), columns: columns{}}
	item := reflect.TypeFor[T]()
	if item.Kind() == reflect.Pointer {
		item = item.Elem()
	}
	all := reflect.ValueOf(items)
	for name := range strings.FieldsSeq(fields) {
		field, _ := item.FieldByNameFunc(func(field string) bool {
			return token.IsExported(field) && column.Fold(field) == column.Fold(name)
		})
		t.columns[name] = columnOf(field.Type, func(row int) reflect.Value {
			return reflect.Indirect(all.Index(row)).FieldByIndex(field.Index)
		})
	}
	for name, c := range further {
		if value := reflect.ValueOf(c); value.Kind() != reflect.Func {
			c = columnOf(value.Type(), func(int) reflect.Value { return value })
		}
		t.columns[name] = c
	}
	return t
}

// oneRow is tableOf for a single item.
func oneRow[T any](item T, fields string, further columns) *Table {
	return tableOf([]T{item}, fields, further)
}

// columnOf makes 1 and 0 of true and false, and NaN of a pointer to no number.
func columnOf(of reflect.Type, cell func(row int) reflect.Value) any {
	switch of.Kind() {
	case reflect.String:
		return func(row int) string { return cell(row).String() }
	case reflect.Bool:
		return func(row int) int { return oneIf(cell(row).Bool()) }
	case reflect.Float64:
		return func(row int) float64 { return cell(row).Float() }
	case reflect.Pointer:
		return func(row int) float64 {
			if value := cell(row); !value.IsNil() {
				return value.Elem().Float()
			}
			return math.NaN()
		}
	}
	return func(row int) int { return int(cell(row).Int()) }
}

func oneIf(holds bool) int {
	if holds {
		return 1
	}
	return 0
}

// Integers returns a column of integers.
func (t *Table) Integers(name string) (func(row int) int, error) {
	return find[integers](t, "integers", name)
}

// Numbers returns a column of numbers or integers.
func (t *Table) Numbers(name string) (func(row int) float64, error) {
	if integer, found := t.columns[name].(integers); found {
		return func(row int) float64 { return float64(integer(row)) }, nil
	}
	return find[numbers](t, "numbers", name)
}

// Text returns a cell of text.
func (t *Table) Text(name string, row int) (string, error) {
	text, err := find[texts](t, "text", name)
	if err := cmp.Or(err, t.checkRow(row)); err != nil {
		return "", err
	}
	return text(row), nil
}

// Texts returns a column of text, with a zero byte after each cell and none within one.
func (t *Table) Texts(name string) (string, error) {
	text, err := find[texts](t, "text", name)
	var all strings.Builder
	for row := 0; row < t.Rows && err == nil; row++ {
		all.WriteString(strings.ReplaceAll(text(row), "\x00", "\ufffd"))
		all.WriteByte(0)
	}
	return all.String(), err
}

// Bytes returns a cell of bytes.
func (t *Table) Bytes(name string, row int) (string, error) {
	if c := t.latest.Load(); c != nil && c.column == name && c.row == row {
		return c.value, nil
	}
	encode, err := find[blobs](t, "bytes", name)
	if err := cmp.Or(err, t.checkRow(row)); err != nil {
		return "", err
	}
	value, err := encode(row)
	if err != nil {
		return "", err
	}
	c := &cell{column: name, row: row, value: string(value)}
	t.latest.Store(c)
	return c.value, nil
}

func (t *Table) checkRow(row int) error {
	if row < 0 || row >= t.Rows {
		return BadCall("the row is not among the table's %d", t.Rows)
	}
	return nil
}

func find[T any](t *Table, kind, name string) (T, error) {
	c, found := t.columns[name].(T)
	if found {
		return c, nil
	}
	alike := maps.Clone(t.columns)
	maps.DeleteFunc(alike, func(_ string, other any) bool { return reflect.TypeOf(other) != reflect.TypeFor[T]() })
	return c, BadCall("the table has no column %q of %s; those of %[2]s are [%s]", name, kind, names(alike))
}
