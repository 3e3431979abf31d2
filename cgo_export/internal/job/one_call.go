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

// oneCallOptions reads the flags of a call that needs no job.
func oneCallOptions(flags string) (options solve.Options, err error) {
	if err := options.SetFlags(flags); err != nil {
		return options, err
	}
	if options.Costs != "" || options.Targets != "" || options.Initial != "" || options.Fleet != "" || options.Where != nil {
		return options, fault.Input("the options costs, targets, initial, fleet and where do not apply here; a job takes them")
	}
	options.Unit = cmp.Or(options.Unit, geo.Metres)
	return options, nil
}

// Matrix fills out with the distances among the points, row by row.
func Matrix(points []orb.Point, flags string, out []float64) error {
	options, err := oneCallOptions(flags)
	if err != nil {
		return err
	}
	in := &solve.Input{Points: points}
	if err := (format.Reader{Options: options}).ReadTravel(context.Background(), in); err != nil {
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
	options, err := oneCallOptions(flags)
	if err != nil {
		return 0, err
	}
	in := &solve.Input{Points: points}
	if err := (format.Reader{Options: options}).ReadTravel(context.Background(), in); err != nil {
		return 0, err
	}
	result, err := solve.Solve(context.Background(), in, options, nil)
	if err != nil {
		return 0, err
	}
	if len(result.Routes) > 1 || len(result.Unserved) > 0 {
		return 0, fault.Input("the options allow no single route through all stops (routes: %d, unserved stops: %d); a job can return such a plan",
			len(result.Routes), len(result.Unserved))
	}
	walk := result.Depots[:min(len(result.Depots), 1)]
	for _, route := range result.Routes {
		if walk = route.Walk(); route.End == route.Depot && route.End != input.NoRow {
			walk = walk[:len(walk)-1]
		}
	}
	if len(walk) != len(points) {
		return 0, fault.Input("the route passes only %d of the %d points, as the others are depots or ends that it does not use; a job can return such a plan",
			len(walk), len(points))
	}
	for k, row := range walk {
		order[k] = int32(row)
	}
	return result.Length, nil
}
