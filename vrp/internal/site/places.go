// Package site turns the rows of an input into places, and settles how to measure between them.
package site

import (
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/paulmach/orb"

	"geotour/geo"
	"geotour/internal/fault"
	"geotour/internal/memory"
	"geotour/vrp"
	"geotour/vrp/input"
	"geotour/vrp/internal/say"
	"geotour/vrp/option"
)

// bytesToPrepare is what a place takes to be made ready for any job.
const bytesToPrepare = 160

// Place counts the rows that have a position or costs, in their order, and then any ends of shipments. It may be
// vrp.Nowhere.
type Place int

// Ends are where a route starts and ends.
type Ends struct{ Start, End Place }

// Depots are the places that are no stops, rising.
type Depots []Place

// Has reports whether a place is no stop.
func (d Depots) Has(place Place) bool {
	_, found := slices.BinarySearch(d, place)
	return found
}

// Places are those of an input.
type Places struct {
	In *input.Input
	Measure
	Points []orb.Point
	// Table, if not nil, has the legs: the input's, or those worked out for areas, a range or roads. Times are beside
	// it, and Halts is the time of each leg's landings; both may be nil.
	Table, Times, Halts *geo.Table
	// OfKinds, if not nil, has the hops of each kind of vehicle. The other tables then have the shortest of those.
	OfKinds []*Tables
	// CutOff says by row why it is no place though it has a position.
	CutOff map[int]string

	rows []int // by place; nil if every row is one
	ends int   // the last places, which repeat rows
}

// New checks an input, and finds its places.
func New(in *input.Input, o *option.Options, warnings *say.Warnings) (p *Places, err error) {
	if err := in.CheckShape(); err != nil {
		return nil, err
	}
	if err := memory.Check(fmt.Sprintf("a job with %d places", in.Len()), bytesToPrepare*uint64(in.Len())); err != nil {
		return nil, err
	}
	p = &Places{In: in, Points: in.Points, Table: in.Table}
	if p.Measure, err = newMeasure(in, o); err != nil {
		return nil, err
	}
	if in.Table != nil {
		p.Times = in.Legend.Times
	}
	if err := p.dropMissing(warnings); err != nil {
		return nil, err
	}
	for place, point := range p.Points {
		if err := p.Metric.Validate(point); err != nil && !in.IsMissing(p.Row(Place(place))) {
			return nil, fmt.Errorf("%s: %w", p.Describe(Place(place)), err)
		}
	}
	p.warnOfOutliers(warnings)
	return p, nil
}

func (p *Places) dropMissing(warnings *say.Warnings) error {
	in, first := p.In, slices.Index(p.In.Missing, true)
	if first < 0 {
		return nil
	}
	missing, fate := say.Count(in.Missing, func(is bool) bool { return is }), "left out"
	switch {
	case p.Table != nil:
		fate = "planned by the cost table, and are not drawn"
	case missing == in.OwnRows():
		return fault.Input("none of the %d stops has a position", missing)
	default:
		*p = *p.only(func(row int) bool { return !in.Missing[row] })
	}
	warnings.Add("stops without a position are %s: %d, the first in %s", fate, missing, in.Describe(first))
	return nil
}

// Without returns the places but for the rows that are cut off. It reuses the memory of the tables.
func (p *Places) Without(cutOff map[int]string) *Places {
	rest := p.only(func(row int) bool { return cutOff[row] == "" })
	rest.CutOff = cutOff
	return rest
}

func (p *Places) only(keeps func(row int) bool) *Places {
	rest := &Places{In: p.In, Measure: p.Measure, rows: []int{}}
	var kept []int
	for place := range p.Len() {
		if row := p.Row(Place(place)); keeps(row) {
			kept = append(kept, place)
			rest.rows = append(rest.rows, row)
			if p.Points != nil {
				rest.Points = append(rest.Points, p.Points[place])
			}
		}
	}
	rest.takeTables(p, func(table *geo.Table) *geo.Table { return shrunk(table, kept) })
	return rest
}

// WithEnds returns the places of some rows, and then one more for each end of a shipment. Their tables are still those
// of p, until WithLegsOf.
func (p *Places) WithEnds(keeps func(row int) bool, endRows []int) *Places {
	all := *p
	all.rows, all.Points, all.ends = []int{}, nil, len(endRows)
	for place := range Place(p.Len()) {
		if keeps(p.Row(place)) {
			all.rows = append(all.rows, p.Row(place))
		}
	}
	all.rows = append(all.rows, endRows...)
	for k := 0; k < len(all.rows) && p.Points != nil; k++ {
		all.Points = append(all.Points, p.In.Points[all.rows[k]])
	}
	return &all
}

// FirstEnd returns the first place that is the end of a shipment, or else the number of places.
func (p *Places) FirstEnd() Place { return Place(p.Len() - p.ends) }

// WithLegsOf returns the places with their part of the tables of those that they were made from.
func (p *Places) WithLegsOf(origins *Places) *Places {
	if p.ends == 0 && p.Len() == origins.Len() {
		return origins
	}
	chosen := make([]int, p.Len())
	for k, row := range p.rows {
		place, _ := origins.PlaceOf(row)
		chosen[k] = int(place)
	}
	all := *p
	all.takeTables(origins, func(table *geo.Table) *geo.Table { return table.Select(chosen) })
	return &all
}

// shrunk moves the costs between some rising places to the front of a table.
func shrunk(table *geo.Table, places []int) *geo.Table {
	cells := table.Cells()[:0]
	for _, from := range places {
		for _, to := range places {
			cells = append(cells, table.Cost(from, to))
		}
	}
	return geo.FilledTable(len(places), cells, table.Scale(), table.Symmetric())
}

// Len returns the number of places.
func (p *Places) Len() int {
	if p.rows == nil {
		return p.In.Len()
	}
	return len(p.rows)
}

// Row returns a place's row, and input.NoRow for vrp.Nowhere.
func (p *Places) Row(place Place) int {
	if p.rows == nil || place == vrp.Nowhere {
		return int(place)
	}
	return p.rows[place]
}

// PlaceOf returns a row's place, or if it has none that of the next row.
func (p *Places) PlaceOf(row int) (place Place, isPlace bool) {
	if p.rows == nil {
		return Place(row), true
	}
	at, isPlace := slices.BinarySearch(p.rows[:p.FirstEnd()], row)
	return Place(at), isPlace
}

// Stops yields the place and the row of each stop.
func (p *Places) Stops(depots Depots) iter.Seq2[Place, int] {
	return func(yield func(Place, int) bool) {
		ahead := depots
		for place := range Place(p.Len()) {
			if len(ahead) > 0 && ahead[0] == place {
				ahead = ahead[1:]
			} else if !yield(place, p.Row(place)) {
				return
			}
		}
	}
}

// ID returns a place's id.
func (p *Places) ID(place Place) string { return p.In.ID(p.Row(place)) }

// Name returns it in quotes.
func (p *Places) Name(place Place) string { return strconv.Quote(p.ID(place)) }

// Describe names a place's row as messages do.
func (p *Places) Describe(place Place) string { return p.In.Describe(p.Row(place)) }

// Costs prepares the costs between all places, depots included.
func (p *Places) Costs(loop geo.Loop) (geo.Costs, error) {
	if p.Table != nil {
		return p.Table, nil
	}
	return geo.NewFormula(p.Points, p.Metric, p.Rounding, loop)
}

// MayLackLegs reports whether two stops that a depot reaches may have no leg between them.
// By road, that takes a turn restriction which a stop at the depot gets round.
func (p *Places) MayLackLegs() bool {
	return p.In.Table != nil || p.In.Refuel != nil || p.In.Roads != nil
}

// Reach marks the places that some way leads to from a place, or backwards; all for vrp.Nowhere.
func (p *Places) Reach(costs geo.Costs, start Place, backwards bool) []bool {
	reached := slices.Repeat([]bool{start == vrp.Nowhere}, p.Len())
	for waiting := []int{int(start)}; start != vrp.Nowhere && len(waiting) > 0; waiting = waiting[1:] {
		for other, known := range reached {
			from, to := waiting[0], other
			if backwards {
				from, to = to, from
			}
			if known || costs.Cost(from, to) >= geo.Unreachable {
				continue
			}
			reached[other] = true
			if p.MayLackLegs() { // otherwise two legs reach no further than one
				waiting = append(waiting, other)
			}
		}
	}
	return reached
}

// IDs finds the places with some ids.
type IDs struct {
	places *Places
	rows   map[string][]int // two at most
}

// LookUp finds ids in one pass. Those of a layer of depots hide those of stops.
func (p *Places) LookUp(ids ...string) IDs {
	found := IDs{places: p, rows: map[string][]int{}}
	for _, id := range ids {
		if id != "" {
			found.rows[id] = nil
		}
	}
	own := p.In.OwnRows()
	afterDepots := own + p.In.Depots.Len()
	for row := 0; row < p.In.Len() && len(found.rows) > 0; row++ {
		id := p.In.ID(row)
		rows, wanted := found.rows[id]
		if rows != nil && rows[0] < own && row >= own && row < afterDepots {
			rows = nil
		}
		if wanted && len(rows) < 2 && (rows == nil || row < afterDepots) {
			found.rows[id] = append(rows, row)
		}
	}
	return found
}

// Has reports whether some row has an id that was looked up.
func (ids IDs) Has(id string) bool { return ids.rows[id] != nil }

// Find returns the place with such an id; where names whoever asks, for messages.
func (ids IDs) Find(where, id string) (Place, error) {
	row, err := ids.Row(where, id)
	if err != nil {
		return 0, err
	}
	place, isPlace := ids.places.PlaceOf(row)
	if !isPlace {
		return 0, fault.Input("%s: %s has no position", where, ids.places.In.Describe(row))
	}
	return place, nil
}

// Row is Find for a row, which need not be a place.
func (ids IDs) Row(where, id string) (int, error) {
	in, rows := ids.places.In, ids.rows[id]
	switch len(rows) {
	case 0:
		for row := range in.Len() {
			if other := in.ID(row); other != id && strings.EqualFold(other, id) {
				return 0, fault.Input("%s: no stop has the id %q, but one has %q; letter case counts", where, id, other)
			}
		}
		if in.Depots.Len() > 0 {
			first := in.ID(in.OwnRows())
			return 0, fault.Input("%s: no depot or stop has the id %q; the first depot's is %q", where, id, first)
		}
		return 0, fault.Input("%s: no stop has the id %q", where, id)
	case 2:
		return 0, fault.Input("%s: %s and %s share that id", where, in.Describe(rows[0]), in.Describe(rows[1]))
	}
	return rows[0], nil
}
