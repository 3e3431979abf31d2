package gather

import (
	"fmt"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"geotour/internal/app/source"
	"geotour/vrp/solve"
)

// What an index gives in place of a row.
const (
	NoRow    = -1
	manyRows = -2
)

// Index finds a stop's row by its id.
type Index map[string]int

// NewIndex indexes all rows.
func NewIndex(in *solve.Input) Index {
	index := make(Index, in.Len())
	for row := range in.Len() {
		id := in.ID(row)
		if _, taken := index[id]; taken {
			row = manyRows
		}
		index[id] = row
	}
	index.addTrimmed()
	return index
}

// addTrimmed adds the ids without the spaces around them, as CSV files are read, unless that is ambiguous.
func (index Index) addTrimmed() {
	rows := map[string][]int{}
	for id, row := range index {
		trimmed := strings.TrimSpace(id)
		if _, taken := index[trimmed]; !taken && trimmed != "" {
			rows[trimmed] = append(rows[trimmed], row)
		}
	}
	for id, found := range rows {
		if len(found) == 1 {
			index[id] = found[0]
		}
	}
}

// Row returns the row with that id, noRow or manyRows. It also knows an id as a table's cell spells it:
// between spaces, with the apostrophe of spreadsheetText, as 7.0 from a column of real numbers, or with its accents
// composed in the other way.
func (index Index) Row(id string) int {
	if row, found := index[id]; found {
		return row
	}
	other := strings.TrimPrefix(strings.TrimSpace(id), "'")
	if whole, fraction, found := strings.Cut(other, "."); found && strings.Trim(fraction, "0") == "" {
		if _, err := strconv.ParseUint(whole, 10, 64); err == nil {
			other = whole
		}
	}
	for _, spelling := range [...]string{other, norm.NFC.String(other), norm.NFD.String(other)} {
		if spelling == id {
			continue
		}
		if row, found := index[spelling]; found {
			return row
		}
	}
	return NoRow
}

// RequireKeys refuses ids that are blank or repeat.
func (index Index) RequireKeys(in *solve.Input) error {
	for row := range in.Len() {
		if id := in.ID(row); id == "" || index[id] == manyRows {
			where := fmt.Sprintf("row %d", row+1)
			if in.RowName != nil {
				where = in.RowName(row)
			}
			return fmt.Errorf("costs are matched by id, but the stops' id %s, first in %s, is blank or repeats; "+
				"option id-field picks another column", source.Quote(id), where)
		}
	}
	return nil
}

// Respelled returns the index by another spelling of the ids.
func (index Index) Respelled(spell func(string) string) Index {
	other := make(Index, len(index))
	for id, row := range index {
		if earlier, taken := other[spell(id)]; taken && earlier != row {
			row = manyRows
		}
		other[spell(id)] = row
	}
	return other
}
