package format

import (
	"fmt"
	"io"
	"slices"

	"geotour/vrp/solve"
)

// vehiclesComment begins the COMMENT that names each tour's vehicle, as the format has no empty tours.
const vehiclesComment = "Vehicles ="

// oneWayComment marks tours that do not return to their start, which the format cannot say.
const oneWayComment = "One way"

// writeTour writes TSPLIB's list of tours, each from its start, and with its end if that is another place.
// It numbers the rows from 1.
func writeTour(w io.Writer, r *solve.Result) error {
	what, routes := "Length", r.Routes
	if r.Priced || r.CostUnit != string(r.Unit) {
		what = "Cost"
	}
	fmt.Fprintf(w, "NAME : geotour\nCOMMENT : %s = %s\n", what, formatNumber(r.Cost))
	if n := len(routes); n > 0 && routes[n-1].Vehicle != n {
		fmt.Fprint(w, "COMMENT : ", vehiclesComment)
		for _, route := range routes {
			fmt.Fprint(w, " ", route.Vehicle)
		}
		fmt.Fprintln(w)
	}
	if slices.ContainsFunc(routes, func(route solve.Route) bool { return route.End != route.Depot || route.End == solve.NoRow }) {
		fmt.Fprintln(w, "COMMENT :", oneWayComment)
	}
	fmt.Fprintf(w, "TYPE : TOUR\nDIMENSION : %d\n%s\n", r.Input.Len(), tourSection)
	if len(routes) == 0 {
		routes = []solve.Route{{Depot: r.Depot, End: r.Depot}}
	}
	for _, route := range routes {
		if route.End == route.Depot {
			route.End = solve.NoRow
		}
		for _, row := range route.Walk() {
			fmt.Fprintln(w, row+1)
		}
		fmt.Fprintln(w, -1)
	}
	if len(routes) > 1 { // the format ends the list so, but the published single tours do not
		fmt.Fprintln(w, -1)
	}
	_, err := fmt.Fprintln(w, "EOF")
	return err
}

// writeSol writes VRPLIB's solution, which numbers the rows from 0 and leaves out the depots. Route k is
// that of vehicle k, and empty if the vehicle is idle.
func writeSol(w io.Writer, r *solve.Result) error {
	routes := r.Routes
	for vehicle := 1; vehicle <= len(r.Routes)+len(r.Idle); vehicle++ {
		fmt.Fprintf(w, "Route #%d:", vehicle)
		if len(routes) > 0 && routes[0].Vehicle == vehicle {
			for _, row := range routes[0].Stops {
				fmt.Fprintf(w, " %d", row)
			}
			routes = routes[1:]
		}
		fmt.Fprintln(w)
	}
	_, err := fmt.Fprintf(w, "Cost %s\n", formatNumber(r.Cost))
	return err
}
