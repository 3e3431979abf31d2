package geojson

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"math"

	"geotour/geo"
	"geotour/geo/matrix"
	"geotour/internal/app/source"
	"geotour/vrp/result"
	"geotour/vrp/solve"
)

// Lines writes the pairs of a matrix in the long form, each as a feature with its way.
type Lines struct {
	matrix       *solve.Matrix
	ids, numbers []string
	written      int
}

// NewLines returns the writer of a matrix.
func NewLines(m *solve.Matrix) *Lines {
	l := &Lines{matrix: m}
	l.ids, l.numbers = m.Headings(solve.Long)
	return l
}

// Head begins the collection.
func (l *Lines) Head(w io.Writer) {
	l.written = 0
	beginCollection(w, l.matrix.Origins)
	fmt.Fprint(w, `,"features":[`)
}

// Tail ends it.
func (*Lines) Tail(w io.Writer) { fmt.Fprint(w, "\n]}\n") }

// Rows writes the features of some origins. A pair without a way has no geometry.
func (l *Lines) Rows(w io.Writer, batch []matrix.Row, _ geo.Loop) error {
	m := l.matrix
	for _, row := range batch {
		var targets []int
		var distances, minutes []float64
		for target, distance := range row.Pairs() {
			targets, distances = append(targets, target), append(distances, distance)
		}
		row.Distances = row.Minutes
		for _, time := range row.Pairs() {
			minutes = append(minutes, time)
		}
		for k, rank := range m.Ranks(distances, minutes) {
			fields := []any{l.ids[0], m.Origins.ID(row.Origin), l.ids[1], m.Targets.ID(targets[k])}
			if fields = append(fields, l.numbers[0], orNull(distances[k])); minutes != nil {
				fields = append(fields, l.numbers[1], orNull(minutes[k]))
			}
			fields = append(fields, "rank", orNull(given(rank)), "unit", m.Unit())
			fmt.Fprintf(w, "%s\n{\"type\":\"Feature\",\"properties\":{%s},\"geometry\":", commaBefore(l.written),
				bytes.TrimPrefix(members(fields...), []byte(",")))
			l.written++
			if err := l.writeGeometry(w, row.Origin, targets[k], rank > 0); err != nil {
				return err
			}
		}
	}
	return nil
}

func (l *Lines) writeGeometry(w io.Writer, origin, target int, hasWay bool) (err error) {
	if line := l.matrix.Line(origin, target); hasWay && line != nil {
		fmt.Fprint(w, `{"type":"MultiLineString","coordinates":[`)
		err = writeCoordinates(w, line, l.matrix.Options.Metric)
		fmt.Fprint(w, "]}}")
		return err
	}
	_, err = fmt.Fprint(w, "null}")
	return err
}

func given(rank int) float64 {
	if rank == 0 {
		return math.NaN()
	}
	return float64(rank)
}

func orNull(value float64) any {
	if math.IsNaN(value) {
		return nil
	}
	return json.Number(result.SpellNumber(value))
}

// beginCollection leaves the object open.
func beginCollection(w io.Writer, in *solve.Input) {
	fmt.Fprint(w, `{"type":"FeatureCollection"`)
	if crs := source.CRSOfPlan(in); crs != "" {
		fmt.Fprintf(w, `,"crs":{"type":"name"%s}`, members("properties", map[string]string{"name": crs}))
	}
}
