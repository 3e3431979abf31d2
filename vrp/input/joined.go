package input

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/paulmach/orb"

	"geotour/internal/fault"
	"geotour/vrp/column"
)

// The limits of a fleet.
const (
	MaxVehicles  = 1_000_000
	MaxDepots    = 10_000 // with all starts and ends
	maxFleetRows = 10_000
)

// added are the rows that Joined has put after the stops, the depots first.
type added struct {
	first      int
	points     []orb.Point
	ids, names []string
	start, end int   // or NoRow
	bases      []int // by row of the fleet; NoRow where its position is not its start
}

// OwnRows returns the number of rows without those that Joined has added.
func (in *Input) OwnRows() int {
	if in.added == nil {
		return in.Len()
	}
	return in.added.first
}

// AddedEnds returns the rows that Joined has added for Start and End, or NoRow.
func (in *Input) AddedEnds() (start, end int) {
	if in.added == nil {
		return NoRow, NoRow
	}
	return in.added.start, in.added.end
}

// BaseOf returns the row that Joined has given to the position of a row of Fleet, or NoRow if that is not its start.
func (in *Input) BaseOf(vehicle int) int {
	if in.added == nil || in.added.bases == nil {
		return NoRow
	}
	return in.added.bases[vehicle]
}

// Joined returns the input with further rows for the points of Depots, in their order, and of Start, End
// and Fleet. Their columns are blank. Every job joins its input, and results count rows in the joined one;
// call it last before reading a plan that names such points. Joining twice changes nothing.
func (in *Input) Joined() (*Input, error) {
	if in.added != nil || cmp.Or(in.Depots, in.Start, in.End, in.Fleet) == nil {
		return in, nil
	}
	if err := cmp.Or(in.CheckShape(), in.Fleet.CheckFleet()); err != nil {
		return nil, err
	}
	a := &added{first: in.Len()}
	_, errDepots := a.addLayer(in.Depots, "depot", MaxDepots)
	var errStart, errEnd error
	a.start, errStart = a.addLayer(in.Start, "start", 1)
	a.end, errEnd = a.addLayer(in.End, "end", 1)
	if err := cmp.Or(errDepots, errStart, errEnd); err != nil {
		return nil, err
	}
	a.addBases(in.Fleet)
	joined := *in
	joined.added = a
	if a.points == nil {
		return &joined, nil
	}
	if in.Table != nil {
		return nil, fault.Input(
			"%s is given as a point, for which the cost table has no costs; name a stop by its id", a.names[0])
	}
	joined.extend(*in, a)
	return &joined, nil
}

func (in *Input) extend(own Input, a *added) {
	more := len(a.points)
	in.IDs = make([]string, a.first, a.first+more)
	for row := range in.IDs {
		in.IDs[row] = own.ID(row)
	}
	in.IDs = append(in.IDs, a.ids...)
	in.Points = slices.Concat(own.Points, a.points)
	if own.Missing != nil {
		in.Missing = slices.Concat(own.Missing, make([]bool, more))
	}
	in.Columns = slices.Clone(own.Columns)
	for k := range in.Columns {
		if c := &in.Columns[k]; len(c.Numbers) == a.first {
			*c = Column{Name: c.Name, Numbers: slices.Concat(c.Numbers, slices.Repeat([]float64{math.NaN()}, more))}
		} else {
			*c = Column{Name: c.Name, Text: slices.Concat(c.Text, make([]string, more))}
		}
	}
	in.RowName = func(row int) string {
		if row < a.first {
			return own.rowName(row)
		}
		return a.names[row-a.first]
	}
}

func (a *added) add(point orb.Point, id, name string) (row int) {
	a.points, a.ids, a.names = append(a.points, point), append(a.ids, id), append(a.names, name)
	return a.first + len(a.points) - 1
}

// addLayer returns the last row that it adds, or NoRow for a nil layer.
func (a *added) addLayer(layer *Input, what string, most int) (last int, err error) {
	if layer == nil {
		return NoRow, nil
	}
	n := len(layer.Points)
	switch {
	case n == 0:
		return 0, fault.Input("the layer for the %s has no points", what)
	case n > most && most == 1:
		return 0, fault.Input("there are %d points for the %s; give one", n, what)
	case n > most:
		return 0, fault.TooLarge("there are %d %ss; the limit is %d", n, what, most)
	}
	if err := layer.checkSizes(what + "s"); err != nil {
		return 0, err
	}
	for row, point := range layer.Points {
		id, name := what, "the "+what
		if n > 1 {
			id, name = fmt.Sprint(what, " ", row+1), name+" in "+layer.rowName(row)
		}
		if layer.IsMissing(row) {
			return 0, fault.Input("%s has no position", name)
		}
		if layer.IDs != nil {
			id = cmp.Or(layer.IDs[row], id)
		}
		last = a.add(point, id, name)
	}
	return last, nil
}

// addBases adds the positions of vehicles that name no start. Those at one position, or at that of a point
// added before, share a row.
func (a *added) addBases(fleet *Input) {
	if fleet == nil || fleet.Points == nil {
		return
	}
	rows := map[orb.Point]int{}
	for k, point := range slices.Backward(a.points) {
		rows[point] = a.first + k
	}
	start := fleet.ColumnUnder(column.Start)
	depot := fleet.ColumnUnder(column.Depot)
	a.bases = slices.Repeat([]int{NoRow}, fleet.Len())
	for row, point := range fleet.Points {
		if fleet.IsMissing(row) || start.Cell(row)+depot.Cell(row) != "" {
			continue
		}
		base, known := rows[point]
		if !known {
			base = a.add(point, fmt.Sprint("base ", row+1), "the vehicle in "+fleet.rowName(row)+" of the fleet")
			rows[point] = base
		}
		a.bases[row] = base
	}
}
