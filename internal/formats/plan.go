package formats

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"geotour/internal/fault"
	"geotour/vrp/solve"
)

// ReadPlan reads a plan for the stops from any format that WritePlan writes. A .tour or .sol names the
// stops by their place in the input, and the others by id. Of the options it uses Depot.
func ReadPlan(ctx context.Context, path string, in *solve.Input, options solve.Options) (solve.GivenPlan, error) {
	return withSource(ctx, path, func(s *source) (solve.GivenPlan, error) {
		b := &planBuilder{in: in, index: newIDIndex(in)}
		head, err := s.asText()
		if err != nil {
			return b.plan, err
		}
		kind := s.syntax(head)
		s.longRecords = kind != delimited
		switch kind {
		case jsonText:
			err = b.readJSON(s)
		case xmlText:
			err = b.readXML(s, rootOf(head))
		case tsplibText:
			err = b.readTour(s, options.Depot)
		case solText:
			err = b.readSol(s)
		default:
			err = b.readCSV(s, head)
		}
		return b.plan, err
	})
}

var errNoPlan = errors.New("this is no plan: geotour checks what it writes itself, and .sol and .tour files; the stops' file comes first")

// planBuilder gathers a plan.
type planBuilder struct {
	in    *solve.Input
	index idIndex
	plan  solve.GivenPlan
	named int // places, so far
}

// count refuses a plan that is longer than any that geotour can make.
func (b *planBuilder) count() error {
	if b.named++; b.named > 4*b.in.Len()+100_000 {
		return fault.TooLarge("the plan has far more visits than the %d stops allow", b.in.Len())
	}
	return nil
}

func (b *planBuilder) rowOf(id string) (int, error) {
	switch row := b.index.row(id); row {
	case noRow:
		return 0, fmt.Errorf("no stop has the id %s", quote(id))
	case manyRows:
		return 0, fmt.Errorf("several stops have the id %s; use another id-field, or a .sol or .tour plan, which goes by row", quote(id))
	default:
		return row, b.count()
	}
}

// addWalk adds a route given as rows from the depot on, perhaps with the depot at its end again.
func (b *planBuilder) addWalk(rows []int) error {
	if len(rows) == 0 {
		return nil
	}
	depot, stops := rows[0], rows[1:]
	if b.plan.Depot != nil && *b.plan.Depot != depot {
		return fmt.Errorf("routes start at both %s and %s; geotour plans from one depot", quote(b.in.ID(*b.plan.Depot)), quote(b.in.ID(depot)))
	}
	if len(stops) > 0 && stops[len(stops)-1] == depot {
		stops = stops[:len(stops)-1]
	}
	b.plan.Depot, b.plan.Routes = &depot, append(b.plan.Routes, stops)
	return nil
}

// visit is a row's turn on a route, in formats that may list the visits in any order.
type visit struct{ vehicle, order, row int }

func (b *planBuilder) visitOf(vehicle, order, id string) (v visit, err error) {
	if v.vehicle, err = wholeNumber("vehicle", vehicle); err != nil {
		return v, err
	}
	if v.order, err = wholeNumber("order", order); err != nil {
		return v, err
	}
	v.row, err = b.rowOf(id)
	return v, err
}

func wholeNumber(what, text string) (int, error) {
	value, err := new(numbers).parse(text, true)
	if err != nil || value != float64(int32(value)) {
		return 0, fmt.Errorf("the %s %s is not a whole number", what, quote(text))
	}
	return int(value), nil
}

// addVisits adds each vehicle's visits as a route. Order 0 is the depot; without it, all are stops.
func (b *planBuilder) addVisits(visits []visit) error {
	slices.SortStableFunc(visits, func(a, b visit) int { return slices.Compare([]int{a.vehicle, a.order}, []int{b.vehicle, b.order}) })
	for len(visits) > 0 {
		first := visits[0]
		var rows []int
		for ; len(visits) > 0 && visits[0].vehicle == first.vehicle; visits = visits[1:] {
			rows = append(rows, visits[0].row)
		}
		if first.order != 0 {
			b.plan.Routes = append(b.plan.Routes, rows)
		} else if err := b.addWalk(rows); err != nil {
			return err
		}
	}
	return nil
}

func (b *planBuilder) readCSV(s *source, head []byte) error {
	columns := func(h header) []int { return []int{h.usual("vehicle", "route"), h.usual("order"), h.usual("id")} }
	isHeader := func(h header) bool { return slices.Min(columns(h)) >= 0 }
	table, err := openSheet(s, head, isHeader)
	if err != nil {
		return err
	}
	if !isHeader(table.header) {
		return fmt.Errorf("%w; a CSV plan has the columns vehicle, order and id", errNoPlan)
	}
	at := columns(table.header)
	var visits []visit
	for row, err := range table.rows(1 + slices.Max(at)) {
		if err != nil {
			return err
		}
		if isNull(row[at[0]]) { // unserved
			continue
		}
		v, err := b.visitOf(row[at[0]], row[at[1]], row[at[2]])
		if err != nil {
			return table.errorf("%w", err)
		}
		visits = append(visits, v)
	}
	return b.addVisits(visits)
}
