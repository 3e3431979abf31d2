package build

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"geotour/internal/fault"
	"geotour/vrp"
	"geotour/vrp/column"
	"geotour/vrp/internal/ledger"
	"geotour/vrp/internal/site"
)

// condition is what a vehicle requires of a place. A stop that fails it needs a skill, which the other vehicles have.
type condition struct {
	column, operator string
	values           string // between |
}

var conditionPattern = regexp.MustCompile(`^([^<>=!]+?) *(<=|>=|!=|<>|==|<|>|=) *([^<>=]+)$`)

func (c condition) String() string { return c.column + c.operator + c.values }

func (c condition) isNumeric() bool { return c.operator != "=" && c.operator != "!=" }

func requiresRule() rule {
	return rule{
		steps: steps{onOptions: readRequiresOption, onStops: readConditions},
		fleetColumns: []fleetColumn{{heading: column.Requires, role: "requires", option: "requires",
			read: func(v *vehicle, c cell) (err error) {
				v.requires, err = parseConditions(c.text)
				return err
			}}},
	}
}

// parseConditions takes an item without an operator for one more value, as in surface=asphalt,concrete.
func parseConditions(list string) (all []condition, err error) {
	for _, item := range column.Items(strings.NewReplacer("≥", ">=", "≤", "<=").Replace(list)) {
		m, last := conditionPattern.FindStringSubmatch(item), len(all)-1
		if m == nil && last >= 0 && !all[last].isNumeric() && !strings.ContainsAny(item, "<>=") {
			all[last].values += "|" + unquoted(item)
			continue
		}
		if m == nil {
			return nil, errors.New("is not written like runway_m>=900; surface=paved")
		}
		operator := strings.NewReplacer("==", "=", "<>", "!=").Replace(m[2])
		c := condition{column: unquoted(m[1]), operator: operator, values: unquoted(m[3])}
		if number, err := strconv.ParseFloat(c.values, 64); (err != nil || math.IsNaN(number)) && c.isNumeric() {
			return nil, fmt.Errorf("compares with %q, which is no number", c.values)
		}
		all = append(all, c)
	}
	return all, nil
}

// unquoted drops the quotes of an expression in QGIS or SQL, as in "surface" = 'paved'.
func unquoted(text string) string { return strings.Trim(text, `"'`) }

func readRequiresOption(r *reader) (err error) {
	if r.usual.requires, err = parseConditions(r.options.Requires); err != nil {
		return fault.Input("option requires: %q %w", r.options.Requires, err)
	}
	return nil
}

// holdsAt fails a blank.
func (c condition) holdsAt(table *ledger.Table, row int) (bool, error) {
	its := table.Named(c.column)
	if its.Value(row) == "" && (c.isNumeric() || its.Cell(row) == "") {
		return false, nil
	}
	number, err := strconv.ParseFloat(its.Cell(row), 64)
	if err != nil && c.isNumeric() {
		return false, table.Blame(table.BadCell(its, row, fmt.Errorf("is no number, as %s needs", c)))
	}
	for value := range strings.SplitSeq(c.values, "|") {
		wanted, errWanted := strconv.ParseFloat(value, 64)
		order := cmp.Compare(strings.ToLower(its.Cell(row)), strings.ToLower(value))
		if err == nil && errWanted == nil {
			order = cmp.Compare(number, wanted)
		}
		if c.isNumeric() {
			return strings.ContainsRune(c.operator, rune("<=>"[order+1])), nil
		}
		if order == 0 {
			return c.operator == "=", nil
		}
	}
	return c.operator == "!=", nil
}

// failure says what a row has in place of what is required.
func (c condition) failure(table *ledger.Table, row int) string {
	return fmt.Sprintf("%s, and it has %s", c, cmp.Or(table.Named(c.column).Cell(row), "a blank"))
}

// take books the condition's column in a table, which has to have it.
func (c condition) take(table *ledger.Table, of string, v *vehicle) error {
	if table.Named(c.column) == nil {
		return fault.Input("%s requires %s, but the %s have no column %q", v.label(), c, of, c.column)
	}
	table.Take(table.Named(c.column), "required")
	return nil
}

func readConditions(r *reader) error {
	known := map[condition]bool{}
	for k := range r.vehicles {
		v := &r.vehicles[k]
		for _, c := range v.requires {
			if !known[c] {
				known[c] = true
				take := func() error { return c.take(r.columns.Stops, "stops", v) }
				if err := inTurn(take, c.asSkill(r)); err != nil {
					return err
				}
			}
			if err := c.checkDepot(r, v); err != nil {
				return err
			}
		}
	}
	return nil
}

func (c condition) asSkill(r *reader) func() error {
	return func() error {
		stops := r.columns.Stops
		skill, err := r.skills.add(func(place site.Place) string {
			return "the vehicle requires " + c.failure(stops, r.places.Row(place))
		})
		if err != nil {
			return fault.Input("the condition %s %w", c, err)
		}
		for place, row := range r.places.Stops(r.Depots) {
			if holds, err := c.holdsAt(stops, row); err != nil {
				return err
			} else if !holds && row < stops.OwnRows() {
				need(&r.byPlace, r.places, place, skill)
			}
		}
		for k := range r.vehicles {
			if v := &r.vehicles[k]; !slices.Contains(v.requires, c) {
				v.spec.Skills = slices.Clone(v.spec.Skills).With(skill)
			}
		}
		return nil
	}
}

// checkDepot refuses a vehicle that may not land where it ends or reloads. A point without such a column passes.
func (c condition) checkDepot(r *reader, v *vehicle) error {
	landsAt := []site.Place{v.End}
	if v.spec.Reloads > 0 || v.spec.NightsAtDepot {
		landsAt = append(landsAt, v.Start)
	}
	for _, place := range landsAt {
		table, row := r.columns.Stops, r.places.Row(place)
		if row >= table.OwnRows() {
			table, row = r.columns.Depots, row-table.OwnRows()
		}
		if place == vrp.Nowhere || table == nil || row >= table.Len() || table.Named(c.column) == nil {
			continue
		}
		if holds, err := c.holdsAt(table, row); !holds {
			return cmp.Or(err, fault.Input("%s cannot land at its depot, %s: it requires %s",
				v.label(), r.places.Name(place), c.failure(table, row)))
		}
	}
	return nil
}
