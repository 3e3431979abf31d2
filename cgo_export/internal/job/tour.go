package job

import (
	"cmp"
	"context"

	"github.com/paulmach/orb"

	"geotour/geo"
	"geotour/internal/fault"
	"geotour/vrp/solve"
)

// Tour plans one round trip, fills order with its rows from the depot on, and returns its length.
func Tour(points []orb.Point, flags string, order []int32) (float64, error) {
	var options solve.Options
	if err := options.SetFlags(flags); err != nil {
		return 0, err
	}
	options.Unit = cmp.Or(options.Unit, geo.Metres)
	result, err := solve.Solve(context.Background(), &solve.Input{Points: points}, options, nil)
	if err != nil {
		return 0, err
	}
	if len(result.Routes) > 1 || len(result.Unserved) > 0 {
		return 0, fault.Input("the limits allow no single round trip (routes: %d, unserved stops: %d); a job can return such a plan",
			len(result.Routes), len(result.Unserved))
	}
	order[0] = int32(result.Depot)
	for _, route := range result.Routes {
		for k, row := range route.Stops {
			order[k+1] = int32(row)
		}
	}
	return result.Cost, nil
}
