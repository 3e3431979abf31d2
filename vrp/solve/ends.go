package solve

import (
	"cmp"
	"encoding/csv"
	"fmt"
	"iter"
	"slices"
	"strings"

	"geotour/geo"
	"geotour/internal/fault"
	"geotour/vrp"
	"geotour/vrp/column"
	"geotour/vrp/input"
)

// ends are the places that the options and the added points give all routes.
type ends struct {
	*task
	rowsByID   map[string][]int // of the ids that the options and the fleet name; two at most
	given      []int            // depots
	start, end int              // or vrp.Nowhere
}

func (t *task) findEnds(fleet *Input) (e *ends, err error) {
	e = &ends{task: t}
	e.lookUp(t.namedIDs(fleet))
	startRow, endRow := t.in.AddedEnds()
	var errStart, errEnd error
	e.start, errStart = e.findOne("start", t.Start, startRow)
	e.end, errEnd = e.findOne("end", t.End, endRow)
	if err := cmp.Or(e.findDepots(), errStart, errEnd); err != nil {
		return nil, err
	}
	if t.Open && e.end != vrp.Nowhere && (e.start != vrp.Nowhere || e.given != nil) {
		t.warn("option open is ignored, as the routes have a start and an end")
	}
	return e, nil
}

func splitIDs(text string) []string {
	reader := csv.NewReader(strings.NewReader(text))
	reader.TrimLeadingSpace = true
	ids, _ := reader.Read() // what is no list is taken for one id
	return ids
}

// namedIDs returns the ids that the options and a fleet, which may be nil, name.
func (t *task) namedIDs(fleet *Input) []string {
	ids := append(splitIDs(t.Depot), t.Depot, t.Start, t.End)
	if fleet == nil {
		return ids
	}
	for _, h := range []column.Heading{column.Depot, column.Start, column.End} {
		column, _ := t.columnsOf(ofFleet, fleet).find(h)
		for row := range fleet.Len() {
			ids = append(ids, column.Cell(row))
		}
	}
	return ids
}

// lookUp finds ids in one pass. Those of a layer of depots hide those of stops.
func (e *ends) lookUp(ids []string) {
	e.rowsByID = map[string][]int{}
	for _, id := range ids {
		e.rowsByID[id] = nil
	}
	if delete(e.rowsByID, ""); len(e.rowsByID) == 0 {
		return
	}
	own := e.in.OwnRows()
	for row := range e.in.Len() {
		id := e.in.ID(row)
		rows, wanted := e.rowsByID[id]
		if rows != nil && rows[0] < own && row >= own && row < own+e.in.Depots.Len() {
			rows = nil
		}
		if wanted && len(rows) < 2 && (rows == nil || row < own+e.in.Depots.Len()) {
			e.rowsByID[id] = append(rows, row)
		}
	}
}

// find returns the place with an id; where names whoever asks, for messages.
func (e *ends) find(where, id string) (int, error) {
	rows := e.rowsByID[id]
	switch len(rows) {
	case 0:
		for row := range e.in.Len() {
			if other := e.in.ID(row); other != id && strings.EqualFold(other, id) {
				return 0, fault.Input("%s: no stop has the id %q, but one has %q; letter case counts", where, id, other)
			}
		}
		if e.in.Depots.Len() > 0 {
			first := e.in.ID(e.in.OwnRows())
			return 0, fault.Input("%s: no depot or stop has the id %q; the first depot's is %q", where, id, first)
		}
		return 0, fault.Input("%s: no stop has the id %q", where, id)
	case 2:
		return 0, fault.Input("%s: %s and %s share that id", where, e.in.Describe(rows[0]), e.in.Describe(rows[1]))
	}
	place, placed := e.place(rows[0])
	if !placed {
		return 0, fault.Input("%s: %s has no position", where, e.in.Describe(rows[0]))
	}
	return place, nil
}

func (e *ends) findOne(option, id string, pointRow int) (int, error) {
	switch {
	case id != "" && pointRow != input.NoRow:
		return 0, fault.Input("option %s: the %[1]s is also given as a point; give one of the two", option)
	case id != "":
		return e.find("option "+option, id)
	case pointRow != input.NoRow:
		place, _ := e.place(pointRow)
		return place, nil
	}
	return vrp.Nowhere, nil
}

func (e *ends) findDepots() error {
	var rows []int
	switch stated := e.in.Stated; {
	case e.Depot != "" && e.in.Depots != nil:
		return fault.Input("option depot: the depot is also given as a point; give one of the two")
	case e.Depot != "":
		return e.findListed()
	case e.in.Depots != nil:
		for k := range e.in.Depots.Len() {
			rows = append(rows, e.in.OwnRows()+k)
		}
	case len(stated.Depots) > 0:
		rows = stated.Depots
	case stated.FixesDepot():
		e.given = []int{e.firstRow()}
	}
	for _, row := range rows {
		place, placed := e.place(row)
		if !placed {
			return fault.Input("the depot in %s has no position", e.in.Describe(row))
		}
		e.given = append(e.given, place)
	}
	return nil
}

func (e *ends) findListed() error {
	ids := splitIDs(e.Depot)
	if e.rowsByID[e.Depot] != nil || len(ids) < 2 {
		ids = []string{e.Depot}
	}
	if len(ids) > input.MaxDepots {
		return fault.TooLarge("option depot: there are %d depots; the limit is %d", len(ids), input.MaxDepots)
	}
	for _, id := range ids {
		place, err := e.find("option depot", id)
		if err != nil {
			return err
		}
		if !slices.Contains(e.given, place) {
			e.given = append(e.given, place)
		}
	}
	return nil
}

// firstRow returns the place that is the depot where none is named.
func (e *ends) firstRow() int {
	place, _ := e.place(e.in.Stated.Depot)
	for place < e.places()-1 && e.isNowhere(place) {
		place++
	}
	return min(place, e.places()-1)
}

// isNowhere reports whether a place has neither a position nor a leg in the cost table.
func (t *task) isNowhere(place int) bool {
	if t.in.Table == nil || !t.in.IsMissing(t.row(place)) {
		return false
	}
	for other := range t.in.Table.Len() {
		if other != t.row(place) && t.in.Table.Cost(t.row(place), other) < geo.Unreachable {
			return false
		}
	}
	return true
}

func (e *ends) namesNone() bool {
	return e.given == nil && e.start == vrp.Nowhere && e.end == vrp.Nowhere && !e.Open
}

// shapes returns the start and the end of the routes that the options ask for, once for each depot.
func (e *ends) shapes() (all [][2]int) {
	const nowhere = vrp.Nowhere
	if e.namesNone() {
		return [][2]int{{e.firstRow(), e.firstRow()}}
	}
	if e.given == nil || e.start != nowhere && (e.end != nowhere || e.Open) {
		return [][2]int{{e.start, e.end}}
	}
	for _, depot := range e.given {
		shape := [2]int{depot, e.endFor(depot)}
		if e.start != nowhere {
			shape[0] = e.start
		}
		all = append(all, shape)
	}
	return all
}

// endFor returns where the routes from a depot end.
func (e *ends) endFor(depot int) int {
	if e.end != vrp.Nowhere || e.Open {
		return e.end
	}
	return depot
}

// listDepots notes all places that are no stops, and warns of those that were given in vain.
func (e *ends) listDepots() error {
	used := map[int]bool{}
	for _, v := range e.vehicles {
		used[v.start], used[v.end] = true, true
	}
	for k, place := range []int{e.start, e.end} {
		if place != vrp.Nowhere && !used[place] {
			e.warn("no vehicle uses the %s, %s, which is no stop either", []string{"start", "end"}[k], e.name(place))
		}
	}
	var unused []string
	for _, place := range e.given {
		if !used[place] {
			unused = append(unused, e.name(place))
		}
	}
	if unused != nil {
		e.warn("no vehicle uses these depots, which are no stops either: %s", someOf(unused))
	}
	depots := append(slices.Clone(e.given), e.start, e.end)
	for place := range used {
		depots = append(depots, place)
	}
	for place := e.places() - (e.in.Len() - e.in.OwnRows()); place < e.places(); place++ {
		depots = append(depots, place)
	}
	depots = slices.DeleteFunc(append(depots, e.depots...), func(place int) bool { return place == vrp.Nowhere })
	slices.Sort(depots)
	if e.depots = slices.Compact(depots); len(e.depots) > input.MaxDepots {
		return fault.TooLarge("there are %d depots, starts and ends; the limit is %d", len(e.depots), input.MaxDepots)
	}
	if e.depot = e.vehicles[0].start; e.depot == vrp.Nowhere {
		e.depot = e.vehicles[0].end
	}
	return nil
}

func (t *task) isDepot(place int) bool {
	_, found := slices.BinarySearch(t.depots, place)
	return found
}

// stops yields the place and the row of each stop.
func (t *task) stops() iter.Seq2[int, int] {
	return func(yield func(place, row int) bool) {
		depots := t.depots
		for place := range t.places() {
			if len(depots) > 0 && depots[0] == place {
				depots = depots[1:]
			} else if !yield(place, t.row(place)) {
				return
			}
		}
	}
}

// name names a place in a message.
func (t *task) name(place int) string { return fmt.Sprintf("%q", t.in.ID(t.row(place))) }
