package job

import (
	"math"
	"strings"
	"sync"

	"geotour/vrp/solve"
)

// matrixField is one of a layer, and the column of pairs, statistics or places that fills it.
type matrixField struct{ Table, Name, Type, Column string }

// fieldsTable lists the fields of the layers matrix, lines and places.
func (m *matrixJob) fieldsTable() *Table {
	var fields []matrixField
	add := func(table string, form solve.Form) {
		ids, numbers := m.Headings(form)
		for k, name := range ids {
			side := []string{"origin", "target"}[k]
			fields = append(fields, matrixField{Table: table, Name: name, Type: side, Column: side + "_row"})
		}
		for k, name := range numbers {
			column := strings.ToLower(name)
			if form == solve.Long && k == 0 {
				column = "distance"
			}
			fields = append(fields, matrixField{Table: table, Name: name, Type: "number", Column: column})
		}
	}
	add("matrix", m.Options.Form)
	add("lines", solve.Long)
	for _, f := range [][3]string{
		{"lines", "rank", "integer"}, {"lines", "unit", "text"},
		{"places", "id", "text"}, {"places", "layer", "text"}, {"places", "snap", "number"}, {"places", "reason", "text"},
	} {
		fields = append(fields, matrixField{Table: f[0], Name: f[1], Type: f[2], Column: f[1]})
	}
	return tableOf(fields, "table name type column", nil)
}

// placesTable has a row for each place that has a snap distance or is cut off.
func placesTable(run *solve.MatrixRun) *Table {
	type key struct {
		row      int
		isTarget bool
	}
	type place struct {
		ID, Layer, Reason string
		Snap              float64
	}
	var places []*place
	known := map[key]*place{}
	at := func(k key, id string) *place {
		if known[k] == nil {
			known[k] = &place{ID: id, Layer: []string{"INPUT", "TARGET"}[oneIf(k.isTarget)], Snap: math.NaN()}
			places = append(places, known[k])
		}
		return known[k]
	}
	for _, snap := range run.Snaps {
		at(key{row: snap.Row, isTarget: snap.IsTarget}, snap.ID).Snap = snap.Distance
	}
	for _, lost := range run.Unreachable {
		at(key{row: lost.Row, isTarget: lost.IsTarget}, lost.ID).Reason = lost.Reason
	}
	return tableOf(places, "id layer snap reason", nil)
}

// lineColumns are those of pairs that only a map needs.
func (g *gathered) lineColumns() columns {
	ranks := sync.OnceValue(func() (ranks []int) {
		for first := 0; first < len(g.pairs); first = len(ranks) {
			var distances, minutes []float64
			for k := first; k < len(g.pairs) && g.pairs[k].origin == g.pairs[first].origin; k++ {
				distances = append(distances, g.pairs[k].distance)
			}
			if g.minutes != nil {
				minutes = g.minutes[first:][:len(distances)]
			}
			ranks = append(ranks, g.matrix.Ranks(distances, minutes)...)
		}
		return ranks
	})
	return columns{
		"unit": g.matrix.Unit(),
		"rank": func(k int) float64 {
			if ranks()[k] == 0 {
				return math.NaN()
			}
			return float64(ranks()[k])
		},
		"line": func(k int) ([]byte, error) {
			if math.IsNaN(g.pairs[k].distance) {
				return nil, nil
			}
			g.matrix.inUse.Lock()
			defer g.matrix.inUse.Unlock()
			return asWKB(g.matrix.Line(int(g.pairs[k].origin), int(g.pairs[k].target)))
		},
	}
}
