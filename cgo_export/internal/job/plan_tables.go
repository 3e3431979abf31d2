package job

import (
	"fmt"
	"iter"
	"math"

	"github.com/paulmach/orb/encoding/wkb"

	"geotour/vrp/input"
	"geotour/vrp/result"
	"geotour/vrp/solve"
)

func routesTable(r *solve.Result) *Table {
	t := &Table{
		Rows: len(r.Routes),
		integers: integers{
			"vehicle":   func(k int) int { return r.Routes[k].Vehicle },
			"depot_row": func(k int) int { return r.Routes[k].Depot },
			"end_row":   func(k int) int { return r.Routes[k].End },
			"landings":  func(k int) int { return r.Routes[k].Landings },
			"stops":     func(k int) int { return len(r.Routes[k].Stops) },
		},
		numbers: numbers{
			"length":      func(k int) float64 { return r.Routes[k].Length },
			"cost":        func(k int) float64 { return r.Routes[k].Cost },
			"load":        func(k int) float64 { return r.Routes[k].Load },
			"travel_time": ifTimed(r.Clock, func(k int) float64 { return r.Routes[k].TravelTime }),
			"duration":    ifTimed(r.Clock, func(k int) float64 { return r.Routes[k].Duration }),
		},
		texts: words{
			"name":  func(k int) string { return r.Routes[k].Name },
			"depot": func(k int) string { return idOrBlank(r.Input, r.Routes[k].Depot) },
			"end":   func(k int) string { return idOrBlank(r.Input, r.Routes[k].End) },
		},
		bytes: map[string]func(int) ([]byte, error){
			"line": func(k int) ([]byte, error) {
				if line := r.Line(r.Routes[k]); line != nil {
					return wkb.Marshal(line)
				}
				return nil, nil
			},
		},
	}
	t.addTime("departure", r.Clock, func(k int) float64 { return r.Routes[k].Departure })
	t.addTime("return", r.Clock, func(k int) float64 { return r.Routes[k].Return })
	t.addLoads(len(r.Kinds), func(k, kind int) float64 { return r.Routes[k].Loads[kind] })
	return t
}

func stopsTable(r *solve.Result) *Table { return visitsTable(r, r.Visits) }
func pathTable(r *solve.Result) *Table  { return visitsTable(r, r.Path) }

func visitsTable(r *solve.Result, visitsOf func(solve.Route) iter.Seq[solve.Visit]) *Table {
	type visit struct {
		vehicle, order, row                           int32
		isDepot, isLanding                            bool
		leg, distance, arrival, wait, departure, load float64
	}
	most := r.Input.Len() + 2*len(r.Routes)
	visits, loads := make([]visit, 0, most), make([]float64, 0, most*len(r.Kinds))
	for _, route := range r.Routes {
		for v := range visitsOf(route) {
			loads = append(loads, v.Loads...)
			visits = append(visits, visit{
				int32(route.Vehicle), int32(v.Order), int32(v.Row), v.IsDepot, v.IsLanding, v.Leg, v.Distance, v.Arrival, v.Wait, v.Departure, v.Load,
			})
		}
	}
	source := func(k int) *solve.Input { return r.Source(solve.Visit{IsLanding: visits[k].isLanding}) }
	rowIf := func(isStop bool) func(int) int {
		return func(k int) int {
			if (source(k) == r.Input) != isStop {
				return input.NoRow
			}
			return int(visits[k].row)
		}
	}
	along := func(axis int) func(int) float64 {
		return func(k int) float64 { return coordinate(source(k), int(visits[k].row), axis) }
	}
	t := &Table{
		Rows: len(visits),
		integers: integers{
			"vehicle":    func(k int) int { return int(visits[k].vehicle) },
			"order":      func(k int) int { return int(visits[k].order) },
			"row":        rowIf(true),
			"field_row":  rowIf(false),
			"is_landing": func(k int) int { return oneIf(visits[k].isLanding) },
			"is_depot":   func(k int) int { return oneIf(visits[k].isDepot) },
		},
		numbers: numbers{
			"leg":      func(k int) float64 { return visits[k].leg },
			"distance": func(k int) float64 { return visits[k].distance },
			"load":     func(k int) float64 { return visits[k].load },
			"wait":     ifTimed(r.Clock, func(k int) float64 { return visits[k].wait }),
			"x":        along(0),
			"y":        along(1),
			"snap": func(k int) float64 {
				if distance, known := r.SnapOf(int(visits[k].row)); known {
					return distance
				}
				return math.NaN()
			},
		},
		texts: words{"id": func(k int) string { return source(k).ID(int(visits[k].row)) }},
	}
	t.addTime("arrival", r.Clock, func(k int) float64 { return visits[k].arrival })
	t.addTime("departure", r.Clock, func(k int) float64 { return visits[k].departure })
	t.addLoads(len(r.Kinds), func(k, kind int) float64 { return loads[k*len(r.Kinds)+kind] })
	return t
}

// addTime adds a column of minutes, and one that writes them as the input does.
func (t *Table) addTime(name string, clock *solve.Clock, minutes func(row int) float64) {
	t.numbers[name] = ifTimed(clock, minutes)
	t.texts[name+"_time"] = func(row int) string { return spell(clock, minutes(row)) }
}

// addLoads numbers its columns, as a kind's name could be that of another column or end in "row".
func (t *Table) addLoads(kinds int, load func(row, kind int) float64) {
	for kind := range kinds {
		t.numbers[fmt.Sprint("load_", kind+1)] = func(row int) float64 { return load(row, kind) }
	}
}

func ifTimed(clock *solve.Clock, minutes func(row int) float64) func(row int) float64 {
	if clock == nil {
		return func(int) float64 { return math.NaN() }
	}
	return minutes
}

func spell(clock *solve.Clock, minutes float64) string {
	if clock == nil {
		return ""
	}
	return clock.Format(minutes)
}

func styleOf(clock *solve.Clock) string {
	if clock == nil {
		return ""
	}
	return string(clock.Style)
}

func idOrBlank(in *solve.Input, row int) string {
	if row == input.NoRow {
		return ""
	}
	return in.ID(row)
}

func unservedTable(r *solve.Result) *Table {
	return &Table{
		Rows:     len(r.Unserved),
		integers: integers{"row": func(k int) int { return r.Unserved[k].Row }},
		texts: words{
			"id":     func(k int) string { return r.Input.ID(r.Unserved[k].Row) },
			"reason": func(k int) string { return r.Unserved[k].Reason },
		},
	}
}

func coordinate(in *solve.Input, row, axis int) float64 {
	if in.Points == nil || in.Missing != nil && in.Missing[row] {
		return math.NaN()
	}
	return in.Points[row][axis]
}

func depotsTable(r *solve.Result) *Table {
	along := func(axis int) func(int) float64 {
		return func(k int) float64 { return coordinate(r.Input, r.Depots[k], axis) }
	}
	return &Table{
		Rows:     len(r.Depots),
		integers: integers{"row": func(k int) int { return r.Depots[k] }},
		numbers:  numbers{"x": along(0), "y": along(1)},
		texts:    words{"id": func(k int) string { return r.Input.ID(r.Depots[k]) }},
	}
}

func idleTable(idle []result.IdleVehicle) *Table {
	return &Table{
		Rows:     len(idle),
		integers: integers{"vehicle": func(k int) int { return idle[k].Vehicle }},
		texts:    words{"name": func(k int) string { return idle[k].Name }},
	}
}

func kindsTable(kinds []string) *Table {
	return &Table{Rows: len(kinds), texts: words{"name": func(k int) string { return kinds[k] }}}
}

func columnsTable(uses []input.ColumnUse) *Table {
	return &Table{
		Rows: len(uses),
		texts: words{
			"table":  func(k int) string { return uses[k].Table },
			"column": func(k int) string { return uses[k].Column },
			"role":   func(k int) string { return uses[k].Role },
		},
	}
}
