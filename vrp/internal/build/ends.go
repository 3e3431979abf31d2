package build

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"geotour/geo"
	"geotour/internal/fault"
	"geotour/vrp"
	"geotour/vrp/column"
	"geotour/vrp/input"
	"geotour/vrp/internal/ledger"
	"geotour/vrp/internal/say"
	"geotour/vrp/internal/site"
	"geotour/vrp/option"
)

// ends are the places that the options and the added points give all routes.
type ends struct {
	site.Ends              // each may be vrp.Nowhere
	given     []site.Place // depots
	isOpen    bool
	named     []site.Place // by rows of the fleet, even if their count is 0

	places *site.Places
	ids    site.IDs // that the options and the fleet name
}

// findEnds also looks up the ids in a fleet, which may be nil.
func findEnds(places *site.Places, o *option.Options, fleet *ledger.Table, warnings *say.Warnings) (*ends, error) {
	listed, _ := option.SplitList(o.Depot) // what is no list is taken for one id
	ids := append([]string{o.Depot, o.Start, o.End}, listed...)
	for _, h := range []column.Heading{column.Depot, column.Start, column.End} {
		if fleet != nil {
			c, _ := fleet.Find(h)
			for row := range fleet.Len() {
				ids = append(ids, c.Cell(row))
			}
		}
	}
	e := &ends{isOpen: o.Open, places: places, ids: places.LookUp(ids...)}
	if e.ids.Has(o.Depot) || len(listed) < 2 {
		listed = []string{o.Depot}
	}
	startRow, endRow := places.In.AddedEnds()
	var errStart, errEnd error
	e.Start, errStart = e.findOne("start", o.Start, startRow)
	e.End, errEnd = e.findOne("end", o.End, endRow)
	if err := cmp.Or(e.findDepots(o.Depot != "", listed), errStart, errEnd); err != nil {
		return nil, err
	}
	if o.Open && e.End != vrp.Nowhere && (e.Start != vrp.Nowhere || e.given != nil) {
		warnings.Add("option open is ignored, as the routes have a start and an end")
	}
	return e, nil
}

func (e *ends) findOne(option, id string, pointRow int) (site.Place, error) {
	switch {
	case id != "" && pointRow != input.NoRow:
		return 0, fault.Input("option %s: the %[1]s is also given as a point; give one of the two", option)
	case id != "":
		return e.ids.Find("option "+option, id)
	case pointRow != input.NoRow:
		place, _ := e.places.PlaceOf(pointRow)
		return place, nil
	}
	return vrp.Nowhere, nil
}

func (e *ends) findDepots(isListed bool, ids []string) error {
	var rows []int
	in := e.places.In
	switch {
	case isListed && in.Depots != nil:
		return fault.Input("option depot: the depot is also given as a point; give one of the two")
	case isListed:
		return e.findListed(ids)
	case in.Depots != nil:
		for k := range in.Depots.Len() {
			rows = append(rows, in.OwnRows()+k)
		}
	case len(in.Stated.Depots) > 0:
		rows = in.Stated.Depots
	case in.Stated.FixesDepot():
		e.given = []site.Place{e.firstRow()}
	}
	for _, row := range rows {
		place, isPlace := e.places.PlaceOf(row)
		if !isPlace {
			return fault.Input("the depot in %s has no position", in.Describe(row))
		}
		e.given = append(e.given, place)
	}
	return nil
}

func (e *ends) findListed(ids []string) error {
	if len(ids) > input.MaxDepots {
		return fault.TooLarge("option depot: there are %d depots; the limit is %d", len(ids), input.MaxDepots)
	}
	for _, id := range ids {
		place, err := e.ids.Find("option depot", id)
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
func (e *ends) firstRow() site.Place {
	place, _ := e.places.PlaceOf(e.places.In.Stated.Depot)
	last := site.Place(e.places.Len() - 1)
	for place < last && isNowhere(e.places.In, e.places.Row(place)) {
		place++
	}
	return min(place, last)
}

// isNowhere reports whether a row has neither a position nor a leg in the cost table.
func isNowhere(in *input.Input, row int) bool {
	if in.Table == nil || !in.IsMissing(row) {
		return false
	}
	for other := range in.Table.Len() {
		if other != row && in.Table.Cost(row, other) < geo.Unreachable {
			return false
		}
	}
	return true
}

func (e *ends) namesNone() bool {
	return e.given == nil && e.Start == vrp.Nowhere && e.End == vrp.Nowhere && !e.isOpen
}

// shapes returns the start and the end of the routes that the options ask for, once for each depot.
func (e *ends) shapes() (all []site.Ends) {
	if e.namesNone() {
		return []site.Ends{e.from(e.firstRow())}
	}
	if e.given == nil || e.Start != vrp.Nowhere && (e.End != vrp.Nowhere || e.isOpen) {
		return []site.Ends{e.Ends}
	}
	for _, depot := range e.given {
		shape := e.from(depot)
		if e.Start != vrp.Nowhere {
			shape.Start = e.Start
		}
		all = append(all, shape)
	}
	return all
}

// from returns the ends of the routes that start at a depot.
func (e *ends) from(depot site.Place) site.Ends {
	if e.End != vrp.Nowhere || e.isOpen {
		return site.Ends{Start: depot, End: e.End}
	}
	return site.Ends{Start: depot, End: depot}
}

// listDepots returns all places that are no stops, and warns of those that were given in vain.
func (e *ends) listDepots(vehicles []vehicle, warnings *say.Warnings) (site.Depots, error) {
	used := map[site.Place]bool{vrp.Nowhere: true}
	for _, v := range vehicles {
		used[v.Start], used[v.End] = true, true
	}
	for k, place := range []site.Place{e.Start, e.End} {
		if role := []string{"start", "end"}[k]; !used[place] {
			warnings.Add("no vehicle uses the %s, %s, which is no stop either", role, e.places.Name(place))
		}
	}
	var unused []string
	for _, place := range e.given {
		if !used[place] {
			unused = append(unused, e.places.Name(place))
		}
	}
	if unused != nil {
		warnings.Add("no vehicle uses these depots, which are no stops either: %s", say.Some(unused))
	}
	depots := slices.AppendSeq(slices.Concat(e.given, e.named, []site.Place{e.Start, e.End}), maps.Keys(used))
	for added := range e.places.In.Len() - e.places.In.OwnRows() {
		depots = append(depots, site.Place(e.places.Len()-1-added))
	}
	slices.Sort(depots)
	depots = slices.Compact(depots)[1:] // after vrp.Nowhere
	if n := len(depots); n > input.MaxDepots {
		return nil, fault.TooLarge("there are %d depots, starts and ends; the limit is %d", n, input.MaxDepots)
	}
	return depots, nil
}

var (
	depotWords = strings.Fields("depot warehouse base hub home yard garage office start lager")
	unitCell   = regexp.MustCompile(`^[(\[]?\pL[\pL:³3]{0,7}[)\]]?$`)
)

// isGuessedDepot reports whether a place is the depot for no other reason than that it comes first.
func (r *reader) isGuessedDepot(place site.Place) bool {
	isDepotWord := func(word string) bool { return slices.Contains(depotWords, word) }
	return r.StartsAtFirstRow && !r.places.In.HasDepotFromPlan() && place == r.Depot &&
		!slices.ContainsFunc(column.Words(r.places.ID(place)), isDepotWord)
}

func (r *reader) errGuessedDepot(has string) error {
	return fault.Input("the first row would be the depot, but %s has %s, like a stop; "+
		"name the depot with the option depot, or add a row for it at the top", r.places.Describe(r.Depot), has)
}

// checkDepotCells speaks up where a depot, start or end has a demand or a service time, which do not count.
func (r *reader) checkDepotCells(c *input.Column, what string) error {
	hasWarned := false
	for _, place := range r.Depots {
		text := c.Value(r.places.Row(place))
		if !ledger.HasFigure(text) {
			continue
		}
		has := fmt.Sprintf("a %s of %s in column %q", what, text, c.Name)
		if r.isGuessedDepot(place) {
			return r.errGuessedDepot(has)
		}
		if !hasWarned {
			r.warnings.Add("%s has %s, which does not count at a depot, start or end", r.places.Describe(place), has)
		}
		hasWarned = true
	}
	return nil
}

// checkUnitsRow refuses a second line of the header, whose units would be lost with a stop that has no position.
func (r *reader) checkUnitsRow() error {
	stops := r.columns.Stops
	for _, c := range stops.Those(stops.IsTaken) {
		if text := c.Value(0); stops.IsMissing(0) && unitCell.MatchString(text) {
			return fault.Input("%s is a row of units, such as %q in column %q; "+
				"delete it, and end the column's name in the unit", stops.Describe(0), text, c.Name)
		}
	}
	return nil
}
