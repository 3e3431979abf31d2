package fleet

import (
	"geotour/backend"
	"geotour/geo"
	"geotour/vrp"
)

const (
	// tabledUpTo is the most places whose costs by a formula are put into a table.
	tabledUpTo = 1500
	// mostDepotLegs bounds the true legs to depots that are kept beside estimates.
	mostDepotLegs = 1 << 24
)

// costs gives the legs between the model's places: the stops, then the depots, and vrp.Nowhere.
// Kernel twin: Costs.
type costs struct {
	stops int32

	table          []geo.Cost // by rows; if there is one, it gives the costs
	times, lengths []geo.Cost // the fleet's tables, if it has them
	rows           []int32    // of these tables, by place
	columns        int

	estimate  *geo.Estimate
	depotLegs []geo.Cost // by depot, then by stop; on the Earth these long legs are worth having exact
}

// newCosts takes the problem's number of each place.
func newCosts(run *backend.Run, p *vrp.Problem, places []int32, stops int32) costs {
	c := costs{stops: stops, rows: places, columns: p.Costs.Len()}
	if p.Fleet.Times != nil {
		c.times = p.Fleet.Times.Cells()
	}
	if p.Fleet.Lengths != nil {
		c.lengths = p.Fleet.Lengths.Cells()
	}
	switch all := p.Costs.(type) {
	case *geo.Table:
		c.table = all.Cells()
	case *geo.Formula:
		formula, depots := all.Select(places, run.Loop), len(places)-int(stops)
		if c.estimate = formula.Estimate(run.Loop); c.columns <= tabledUpTo {
			c.table = rowsOf(run, all, 0, c.columns, c.columns)
		} else if formula.Curvature() != 0 && depots*int(stops) <= mostDepotLegs {
			c.depotLegs = rowsOf(run, formula, int(stops), depots, int(stops))
		}
	}
	return c
}

func rowsOf(run *backend.Run, formula *geo.Formula, first, rows, width int) []geo.Cost {
	cells := make([]geo.Cost, rows*width)
	run.For(rows, max(4096/max(width, 1), 1), func(_, lo, hi int) {
		for row := lo; row < hi; row++ {
			formula.Row(first+row, 0, cells[row*width:][:width])
		}
	})
	return cells
}

func (c *costs) isStop(place int32) bool { return uint32(place) < uint32(c.stops) }

func (c *costs) leg(from, to int32) geo.Cost {
	if from|to >= 0 && c.table != nil {
		return c.table[int(c.rows[from])*c.columns+int(c.rows[to])]
	}
	return c.estimated(from, to)
}

func (c *costs) estimated(from, to int32) geo.Cost {
	switch lo, hi := min(from, to), max(from, to); {
	case lo < 0:
		return 0
	case c.depotLegs != nil && lo < c.stops && hi >= c.stops:
		return c.depotLegs[int(hi-c.stops)*int(c.stops)+int(lo)]
	default:
		return c.estimate.Between(&c.estimate.Places[from], &c.estimate.Places[to])
	}
}

// inTable looks a leg up in a table of times or lengths; without one it is the leg's cost.
func (c *costs) inTable(table []geo.Cost, from, to int32, cost geo.Cost) geo.Cost {
	if table == nil || from|to < 0 {
		return cost
	}
	return table[int(c.rows[from])*c.columns+int(c.rows[to])]
}
