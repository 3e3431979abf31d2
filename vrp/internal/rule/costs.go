package rule

import (
	"geotour/backend"
	"geotour/geo"
	"geotour/internal/geodesy"
	"geotour/vrp"
)

const (
	// TabledUpTo is the most places whose costs are kept in rows.
	TabledUpTo = 1500
	// mostDepotLegs bounds the true legs to depots that are kept beside estimates.
	mostDepotLegs = 1 << 24
)

// Costs gives the legs between the search's places and vrp.Nowhere.
type Costs struct {
	Stops, firstReload int32
	Places             []int32 // the problem's number of each

	// Whether there are rows, a Table, a TimeTable and a LengthTable.
	HasRows, hasTable, hasTimes, hasLengths bool //kernel:settled

	// Few places have their costs from and to each other in rows, in which vrp.Nowhere comes first.
	outOf, into []geo.Cost
	stride      int32

	Table, TimeTable, LengthTable []geo.Cost // the problem's, if it has them
	columns                       int64

	Estimate  geodesy.Estimate // without a Table
	depotLegs []geo.Cost       // by depot, then by stop; on the Earth these long legs are worth having exact
}

func newCosts(run *backend.Run, p *vrp.Problem, places []int32, stops int32) Costs {
	c := Costs{Stops: stops, Places: places, columns: int64(p.Costs.Len())}
	if p.Fleet.Times != nil {
		c.TimeTable, c.hasTimes = p.Fleet.Times.Cells(), true
	}
	if p.Fleet.Lengths != nil {
		c.LengthTable, c.hasLengths = p.Fleet.Lengths.Cells(), true
	}
	switch all := p.Costs.(type) {
	case *geo.Table:
		c.Table, c.hasTable = all.Cells(), true
		c.keepRows(run, all.Symmetric(), func(from int, row []geo.Cost) {
			for to, place := range places {
				row[to] = all.Cost(int(places[from]), int(place))
			}
		})
	case *geodesy.Formula:
		formula, depots := all.Select(places, run.Loop), len(places)-int(stops)
		c.Estimate = *formula.Estimate(run.Loop)
		c.keepRows(run, true, func(from int, row []geo.Cost) { formula.Row(from, 0, row) })
		if !c.HasRows && formula.Curvature() != 0 && depots*int(stops) <= mostDepotLegs {
			c.depotLegs = make([]geo.Cost, depots*int(stops))
			run.For(depots, 1, func(_, depot, _ int) {
				formula.Row(int(stops)+depot, 0, c.depotLegs[depot*int(stops):][:stops])
			})
		}
	}
	return c
}

func (c *Costs) keepRows(run *backend.Run, symmetric bool, fill func(from int, row []geo.Cost)) {
	const rowsInTask = 16
	n := len(c.Places)
	if n > TabledUpTo {
		return
	}
	c.HasRows, c.stride = true, int32(n+1)
	c.outOf = make([]geo.Cost, (n+1)*(n+1))
	run.For(n, rowsInTask, func(_, lo, hi int) {
		for place := lo; place < hi; place++ {
			fill(place, c.OutOf(int32(place))[1:n+1])
		}
	})
	c.into = c.outOf
	if !symmetric {
		c.into = make([]geo.Cost, len(c.outOf))
		for cell, cost := range c.outOf {
			c.into[cell%(n+1)*(n+1)+cell/(n+1)] = cost
		}
	}
}

// OutOf returns the costs from a place to vrp.Nowhere and then to each place, or nil if there are no rows.
func (c *Costs) OutOf(place int32) []geo.Cost { return c.outOf[(place+1)*c.stride:] }

// Into is OutOf for the way back.
func (c *Costs) Into(place int32) []geo.Cost { return c.into[(place+1)*c.stride:] }

// IsStop reports whether a place is neither a depot nor vrp.Nowhere.
func (c *Costs) IsStop(place int32) bool { return uint32(place) < uint32(c.Stops) }

// Leg returns the cost between two places, or an estimate that is not below it.
func (c *Costs) Leg(from, to int32) geo.Cost {
	if c.HasRows {
		return c.outOf[(from+1)*c.stride+to+1]
	}
	return c.legWithoutRows(from, to)
}

//kernel:bulky
func (c *Costs) legWithoutRows(from, to int32) geo.Cost {
	switch lo, hi := min(from, to), max(from, to); {
	case lo < 0:
		return 0
	case c.hasTable:
		return c.inTable(c.Table, from, to)
	case c.depotLegs != nil && lo < c.Stops && hi >= c.Stops:
		return c.depotLegs[(hi-c.Stops)*c.Stops+lo]
	default:
		return c.Estimate.Between(&c.Estimate.Places[from], &c.Estimate.Places[to])
	}
}

// Length returns that of a leg with the given cost.
func (c *Costs) Length(from, to int32, cost geo.Cost) geo.Cost {
	if !c.hasLengths || from|to < 0 {
		return cost
	}
	return c.inTable(c.LengthTable, from, to)
}

// driven returns the steps that a leg with the given cost takes to drive.
func (c *Costs) driven(from, to int32, cost geo.Cost) geo.Cost {
	if !c.hasTimes || from|to < 0 {
		return cost
	}
	return c.inTable(c.TimeTable, from, to)
}

func (c *Costs) inTable(table []geo.Cost, from, to int32) geo.Cost {
	return table[int64(c.Places[from])*c.columns+int64(c.Places[to])]
}
