package job

import (
	"math"
	"strings"
	"sync"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/encoding/wkb"

	"geotour/vrp/result"
)

// addRenderedTables adds the tables that all outputs share: as C has them, and as the layers of a GIS.
func addRenderedTables(all tables, r *result.Result) {
	all["routes"] = render(r.RouteTable(result.Library), false)
	all["routes"].columns["line"] = func(k int) ([]byte, error) {
		return asWKB(r.Line(r.Routes[k]))
	}
	all["legs"] = legsTable(r)
	all["stops"] = render(r.StopTable(result.Library), false)
	all["path"] = render(r.VisitTable(result.Library), false)
	all["unserved"] = render(r.UnservedTable(result.Library), false)
	all["depots"] = render(r.DepotTable(result.Library), false)

	type field struct{ Table, Name, Type string }
	var fields []field
	addLayer := func(name string, t *result.Table) {
		all[name] = render(t, true)
		for _, c := range t.Columns {
			if !strings.HasPrefix(c.Name, "$") {
				fields = append(fields, field{Table: name, Name: c.Name, Type: string(c.Type)})
			}
		}
	}
	addLayer("tour_routes", r.RouteTable(result.TourLayer))
	addLayer("tour_stops", r.VisitTable(result.TourLayer))
	addLayer("fleet_routes", r.RouteTable(result.FleetLayer))
	addLayer("fleet_stops", r.VisitTable(result.FleetLayer))
	addLayer("fleet_unserved", r.UnservedTable(result.FleetLayer))
	addLayer("fleet_legs", r.LegTable(result.FleetLayer))
	all["fields"] = tableOf(fields, "table name type", nil)
}

func legsTable(r *result.Result) *Table {
	type end struct {
		row       int
		isLanding bool
		network   int
	}
	legs := r.LegTable(result.Library)
	ends := onDemand(legs, func(e *result.Entry) [2]end {
		from := end{row: e.From.Row, isLanding: e.From.IsAtField(), network: e.From.Network}
		return [2]end{from, {row: e.Row, isLanding: e.IsAtField()}}
	})
	visit := func(at end) result.Visit {
		return result.Visit{Row: at.row, IsLanding: at.isLanding, Network: at.network}
	}
	t := render(legs, false)
	t.columns["line"] = func(k int) ([]byte, error) { return asWKB(r.LegLine(visit(ends(k)[0]), visit(ends(k)[1]))) }
	return t
}

// asWKB returns no bytes for no line.
func asWKB(line orb.MultiLineString) ([]byte, error) {
	if line == nil {
		return nil, nil
	}
	return wkb.Marshal(line)
}

// render makes each column when it is first read. In a layer, integers are numbers, so that they can be blank.
// Elsewhere a blank integer is -1.
func render(from *result.Table, isLayer bool) *Table {
	t := &Table{Rows: from.Len, columns: columns{}}
	for _, c := range from.Columns {
		switch {
		case c.Text != nil:
			t.columns[c.Name] = onDemand(from, c.Text)
		case c.Type != result.Integer || isLayer:
			t.columns[c.Name] = onDemand(from, c.Number)
		default:
			t.columns[c.Name] = onDemand(from, func(e *result.Entry) int {
				if number := c.Number(e); !math.IsNaN(number) {
					return int(number)
				}
				return -1
			})
		}
	}
	return t
}

func onDemand[T any](from *result.Table, cell func(*result.Entry) T) func(row int) T {
	cells := sync.OnceValue(func() []T {
		cells := make([]T, 0, from.Len)
		for e := range from.Rows {
			cells = append(cells, cell(e))
		}
		return cells
	})
	return func(row int) T { return cells()[row] }
}
