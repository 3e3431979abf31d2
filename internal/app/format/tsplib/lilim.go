package tsplib

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"

	"github.com/paulmach/orb"

	"geotour/geo"
	"geotour/internal/app/source"
	"geotour/vrp/input"
	"geotour/vrp/solve"
)

// ReadLiLim reads a problem in Li and Lim's text: a line with the vehicles' number, capacity and speed, and then
// one for the depot and for each task, with its number from 0, its position and the values of the exchangeSection.
func ReadLiLim(s *source.File, options solve.Options) (*solve.Input, error) {
	if options.Where != nil || options.IDField != "" {
		return nil, errors.New("a file of Li and Lim has no columns for the options where and id-field")
	}
	const firstValue = 3
	fleet, nodes := &tsplibSection{}, &tsplibSection{name: "the tasks", numbered: true}
	f := &tsplibFile{ctx: s.Context, current: fleet}
	s.Earned = func() int { return source.EarnedByNumber * len(nodes.values) }
	err := s.EachLine(func(line string, number int) error {
		defer func() { f.current = nodes }()
		return f.readNumbers(line, number)
	})
	if err != nil {
		return nil, err
	}
	count, capacity, speed := fleet.values[0], fleet.values[1], fleet.values[2]
	if !isNode(count, input.MaxVehicles) || capacity <= 0 {
		return nil, fmt.Errorf("the first line needs from 1 to %d vehicles, and a capacity above 0", input.MaxVehicles)
	}
	in := &solve.Input{
		RowName: func(row int) string { return fmt.Sprintf("task %d", row) },
		Stated: input.Stated{ // some of the published files have a speed of 0
			Rounding: geo.RoundNone, Vehicles: int(count), Capacity: capacity, Speed: benchmarkSpeed * cmp.Or(speed, 1),
		},
	}
	var rows [][]float64
	for values := nodes.values; len(values) > 0; values = values[nodes.width:] {
		if values[0] != float64(len(rows)) {
			return nil, fmt.Errorf("task %s stands where task %d belongs", source.FormatNumber(values[0]), len(rows))
		}
		in.IDs, in.Points = append(in.IDs, strconv.Itoa(len(rows))), append(in.Points, orb.Point(values[1:]))
		rows = append(rows, values[firstValue:nodes.width])
	}
	if rows[0][serviceAt] > 0 {
		return nil, errors.New("geotour cannot plan with a depot's own service time")
	}
	in.Columns = []solve.Column{
		numberColumn("window_start", rows, earliestAt), numberColumn("window_end", rows, latestAt),
		numberColumn("service", rows, serviceAt),
	}
	return in, addShipments(in, rows, 0)
}
