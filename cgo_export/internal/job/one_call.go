package job

import (
	"cmp"
	"context"

	"github.com/paulmach/orb"

	"geotour/geo"
	"geotour/geo/matrix"
	"geotour/internal/app/format"
	"geotour/internal/fault"
	"geotour/vrp/input"
	"geotour/vrp/solve"
)

// oneCallInput reads the flags of a call that needs no job, and the files that they name.
func oneCallInput(points []orb.Point, flags string) (in *solve.Input, o solve.Options, err error) {
	if err := o.SetFlags(flags); err != nil {
		return nil, o, err
	}
	if o.Costs+o.Targets+o.Initial+o.Fleet+o.Shipments != "" || o.Where != nil {
		return nil, o, fault.Input("the options costs, targets, initial, fleet, shipments and where " +
			"do not apply here; a job takes them")
	}
	o.Unit = cmp.Or(o.Unit, geo.Metres)
	in = &solve.Input{Points: points}
	return in, o, format.Reader{Options: o}.ReadTravel(context.Background(), in)
}

// Matrix fills out with the distances among the points, row by row.
func Matrix(points []orb.Point, flags string, out []float64) error {
	in, options, err := oneCallInput(points, flags)
	if err != nil {
		return err
	}
	m, err := solve.NewMatrix(in, nil, options)
	if err == nil {
		_, err = solve.FillMatrix(context.Background(), m, matrix.Block{Rows: len(points)}, out, nil)
	}
	return err
}

// Tour plans one route, fills order with its rows from the start on, and returns its length.
func Tour(points []orb.Point, flags string, order []int32) (float64, error) {
	in, options, err := oneCallInput(points, flags)
	if err != nil {
		return 0, err
	}
	result, err := solve.Solve(context.Background(), in, options, nil)
	if err != nil {
		return 0, err
	}
	if len(result.Routes) > 1 || len(result.Unserved) > 0 {
		return 0, fault.Input("the options allow no single route through all stops (routes: %d, unserved stops: %d); "+
			"a job can return such a plan",
			len(result.Routes), len(result.Unserved))
	}
	walk := result.Depots[:min(len(result.Depots), 1)]
	for _, route := range result.Routes {
		if route.HasReloads() {
			return 0, fault.Input("the route returns to its depot on the way; a job can return such a plan")
		}
		walk = route.Walk()
		if route.End == route.Depot && route.End != input.NoRow {
			walk = walk[:len(walk)-1]
		}
	}
	if len(walk) != len(points) {
		return 0, fault.Input("the route passes only %d of the %d points, "+
			"as the others are depots or ends that it does not use; a job can return such a plan",
			len(walk), len(points))
	}
	for k, row := range walk {
		order[k] = int32(row)
	}
	return result.Length, nil
}
