package formats

import (
	"fmt"
	"io"

	"geotour/vrp/solve"
)

// writeTour writes TSPLIB's list of tours, each from the depot. It numbers the rows from 1.
func writeTour(w io.Writer, r *solve.Result) error {
	fmt.Fprintf(w, "NAME : geotour\nCOMMENT : Length = %s\nTYPE : TOUR\nDIMENSION : %d\n%s\n", formatNumber(r.Cost), r.Input.Len(), tourSection)
	routes := r.Routes
	if len(routes) == 0 {
		routes = []solve.Route{{Depot: r.Depot}}
	}
	for _, route := range routes {
		for _, row := range visits(route)[:len(route.Stops)+1] {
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

// writeSol writes CVRPLIB's solution, which numbers the rows from 0 and leaves out the depot.
func writeSol(w io.Writer, r *solve.Result) error {
	for _, route := range r.Routes {
		fmt.Fprintf(w, "Route #%d:", route.Vehicle)
		for _, row := range route.Stops {
			fmt.Fprintf(w, " %d", row)
		}
		fmt.Fprintln(w)
	}
	_, err := fmt.Fprintf(w, "Cost %s\n", formatNumber(r.Cost))
	return err
}
