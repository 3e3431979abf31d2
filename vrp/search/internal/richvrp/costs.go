package richvrp

import (
	"geotour/backend"
	"geotour/geo"
	"geotour/internal/geodesy"
	"geotour/vrp"
)

const (
	// tabledUpTo is the most places whose costs are kept in rows.
	tabledUpTo = 1500
	// mostDepotLegs bounds the true legs to depots that are kept beside estimates.
	mostDepotLegs = 1 << 24
)

// costs gives the legs between the model's places: the stops, then the depots, and vrp.Nowhere.
// Kernel twin: Costs.
type costs struct {
	stops int32

	// Few places have their costs from and to each other in rows, in which vrp.Nowhere comes first.
	outOf, into []geo.Cost
	stride      int

	table, times, lengths []geo.Cost // the problem's, if it has them
	rows                  []int32    // of these, by place
	columns               int

	estimate  *geodesy.Estimate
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
		if c.table = all.Cells(); len(places) <= tabledUpTo {
			rows := make([]int, len(places))
			for k, place := range places {
				rows[k] = int(place)
			}
			c.keepRows(run, all.Select(rows))
		}
	case *geodesy.Formula:
		formula, depots := all.Select(places, run.Loop), len(places)-int(stops)
		if c.estimate = formula.Estimate(run.Loop); len(places) <= tabledUpTo {
			c.keepRows(run, formula)
		} else if formula.Curvature() != 0 && depots*int(stops) <= mostDepotLegs {
			c.depotLegs = make([]geo.Cost, depots*int(stops))
			run.For(depots, 1, func(_, depot, _ int) { formula.Row(int(stops)+depot, 0, c.depotLegs[depot*int(stops):][:stops]) })
		}
	}
	return c
}

func (c *costs) keepRows(run *backend.Run, between geo.Costs) {
	n := between.Len()
	c.stride, c.outOf = n+1, make([]geo.Cost, (n+1)*(n+1))
	run.For(n, 16, func(_, lo, hi int) {
		for place := lo; place < hi; place++ {
			between.Row(place, 0, c.row(c.outOf, int32(place))[1:])
		}
	})
	if c.into = c.outOf; !between.Symmetric() {
		c.into = make([]geo.Cost, len(c.outOf))
		for cell, cost := range c.outOf {
			c.into[cell%c.stride*c.stride+cell/c.stride] = cost
		}
	}
}

func (c *costs) row(rows []geo.Cost, place int32) []geo.Cost {
	return rows[int(place+1)*c.stride:][:c.stride]
}

func (c *costs) isStop(place int32) bool { return uint32(place) < uint32(c.stops) }

func (c *costs) leg(from, to int32) geo.Cost {
	if c.outOf != nil {
		return c.outOf[int(from+1)*c.stride+int(to+1)]
	}
	switch lo, hi := min(from, to), max(from, to); {
	case lo < 0 || c.table != nil:
		return c.inTable(c.table, from, to, 0)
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
