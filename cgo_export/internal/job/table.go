package job

import "sync/atomic"

// Table is a part of a result. Each column is a function from a row to its cell.
type Table struct {
	Rows     int
	integers map[string]func(row int) int
	numbers  map[string]func(row int) float64
	texts    map[string]func(row int) string
	bytes    map[string]func(row int) ([]byte, error)
	// latest spares a caller who first asks for the size of a cell of bytes from having it made twice.
	latest atomic.Pointer[cell]
}

type cell struct {
	column string
	row    int
	value  string
}

// Integers returns a column of integers.
func (t *Table) Integers(column string) (func(row int) int, error) {
	return find(t.integers, "integers", column)
}

// Numbers returns a column of numbers or integers.
func (t *Table) Numbers(column string) (func(row int) float64, error) {
	if integer := t.integers[column]; integer != nil {
		return func(row int) float64 { return float64(integer(row)) }, nil
	}
	return find(t.numbers, "numbers", column)
}

// Text returns a cell of text.
func (t *Table) Text(column string, row int) (string, error) {
	text, err := find(t.texts, "text", column)
	if err != nil {
		return "", err
	}
	if err := t.checkRow(row); err != nil {
		return "", err
	}
	return text(row), nil
}

// Bytes returns a cell of bytes.
func (t *Table) Bytes(column string, row int) (string, error) {
	if c := t.latest.Load(); c != nil && c.column == column && c.row == row {
		return c.value, nil
	}
	encode, err := find(t.bytes, "bytes", column)
	if err != nil {
		return "", err
	}
	if err := t.checkRow(row); err != nil {
		return "", err
	}
	value, err := encode(row)
	if err != nil {
		return "", err
	}
	c := &cell{column, row, string(value)}
	t.latest.Store(c)
	return c.value, nil
}

func (t *Table) checkRow(row int) error {
	if row < 0 || row >= t.Rows {
		return BadCall("the row is not among the table's %d", t.Rows)
	}
	return nil
}

func find[T any](columns map[string]T, kind, name string) (T, error) {
	column, found := columns[name]
	if !found {
		return column, BadCall("the table has no column %q of %s; those of %[2]s are [%s]", name, kind, names(columns))
	}
	return column, nil
}
