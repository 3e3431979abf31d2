package solve

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"geotour/internal/fault"
	"geotour/vrp"
	"geotour/vrp/column"
	"geotour/vrp/internal/calendar"
)

var (
	depotWords = strings.Fields("depot warehouse base hub home yard garage office start lager")
	unitCell   = regexp.MustCompile(`^[(\[]?\pL[\pL:³3]{0,7}[)\]]?$`)
)

// isGuessedDepot reports whether a place is the depot for no other reason than that it comes first.
func (t *task) isGuessedDepot(place int) bool {
	if !t.startsAtFirstRow || t.in.HasDepotFromPlan() || place != t.depot {
		return false
	}
	return !slices.ContainsFunc(column.Words(t.in.ID(t.row(place))), func(word string) bool { return slices.Contains(depotWords, word) })
}

func (t *task) errGuessedDepot(has string) error {
	return fault.Input("the first row would be the depot, but %s has %s, like a stop; name the depot with the option depot, or add a row for it at the top",
		t.in.Describe(t.row(t.depot)), has)
}

// checkDepotCells speaks up where a depot, start or end has a demand or a service time, which do not count.
func (t *task) checkDepotCells(column *Column, what string) error {
	hasWarned := false
	for _, place := range t.depots {
		text := column.Value(t.row(place))
		if !hasFigure(text) {
			continue
		}
		has := fmt.Sprintf("a %s of %s in column %q", what, text, column.Name)
		if t.isGuessedDepot(place) {
			return t.errGuessedDepot(has)
		}
		if !hasWarned {
			t.warn("%s has %s, which does not count at a depot, start or end", t.in.Describe(t.row(place)), has)
		}
		hasWarned = true
	}
	return nil
}

// checkEndDemands refuses a demand at an end where no route starts, as it would have to be carried there.
func (t *task) checkEndDemands(column *Column) error {
	starts := map[int]bool{}
	for _, v := range t.vehicles {
		starts[v.start] = true
	}
	for _, v := range t.vehicles {
		if v.start == vrp.Nowhere || v.end == vrp.Nowhere || starts[v.end] {
			continue
		}
		if text := column.Value(t.row(v.end)); hasFigure(text) {
			return fault.Input("%s is the end of a route and no stop, so its demand of %s in column %q would not be carried; "+
				"empty the cell, or keep the row as a stop and add another for the end", t.in.Describe(t.row(v.end)), text, column.Name)
		}
	}
	return nil
}

// checkUnitsRow refuses a second line of the header, whose units would be lost with a stop that has no position.
func (t *task) checkUnitsRow() error {
	if !t.in.IsMissing(0) {
		return nil
	}
	stops := t.stopColumns()
	for _, c := range stops.all {
		if text := c.Value(0); stops.taken[c] && unitCell.MatchString(text) {
			return fault.Input("%s is a row of units, such as %q in column %q; delete it, and end the column's name in the unit", t.in.Describe(0), text, c.Name)
		}
	}
	return nil
}

// checkGuessedHours refuses to take an order's window for the opening hours of the depot, where that shuts a stop out.
func (t *task) checkGuessedHours(times *calendar.Axis, written []writtenWindow) error {
	at := slices.IndexFunc(written, func(w writtenWindow) bool { return t.isGuessedDepot(w.place) })
	if at < 0 {
		return nil
	}
	depot := occurrencesOf(times, written[at].Span, t.allHours())
	hours := depot.best(t.allHours())
	for _, w := range written {
		its := occurrencesOf(times, w.Span, hours)
		if window := its.best(hours); !t.isDepot(w.place) && (window.Opens >= hours.Closes || window.Closes <= hours.Opens) {
			return t.errGuessedDepot("a window outside which " + t.name(w.place) + " is to be served")
		}
	}
	return nil
}
