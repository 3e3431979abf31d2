package tsplib

import (
	"cmp"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"geotour/internal/app/gather"
	"geotour/internal/app/source"
	"geotour/vrp/input"
	"geotour/vrp/solve"
)

var (
	solRoute = regexp.MustCompile(`(?i)^Route\s*#?\s*(\d+)\s*:`)
	solCost  = regexp.MustCompile(`(?i)^Cost\s*:?\s*(\S+)$`)
	solOther = regexp.MustCompile(`^[#A-Za-z]`) // such as the time that a solver took
)

// ReadSol reads VRPLIB's solution, which numbers the rows from 0. Route k is that of vehicle k.
func ReadSol(b *gather.Plan, s *source.File) error {
	return s.EachLine(func(line string, _ int) error {
		if label := solRoute.FindStringSubmatch(line); label != nil {
			return addSolRoute(b, gather.VehicleOf(label[1]), line[len(label[0]):])
		}
		if match := solCost.FindStringSubmatch(line); match != nil {
			cost, err := new(source.Numbers).Parse(match[1], false)
			b.Plan.Cost = &cost
			return err
		}
		if !solOther.MatchString(line) {
			return fmt.Errorf("%s is not written like Route #1: 3 1 2", source.Quote(line))
		}
		return nil
	})
}

func addSolRoute(b *gather.Plan, vehicle int, stops string) error {
	var rows []int
	for word := range strings.FieldsSeq(stops) {
		row, err := strconv.Atoi(word)
		if err != nil || row < 0 || row >= b.In.Nodes() {
			return fmt.Errorf("%s is none of the stops, which a .sol file numbers from 0 to %d",
				source.Quote(word), b.In.Nodes()-1)
		}
		if err := b.Count(); err != nil {
			return err
		}
		rows = append(rows, row)
	}
	b.AddRoute(vehicle, rows, false)
	return b.Count()
}

// ReadTour reads TSPLIB's tours, which number the rows from 1. Each is a walk, except a single one for round
// trips from one depot. That is a ring: it may start anywhere, and each visit to the depot starts a route.
func ReadTour(b *gather.Plan, s *source.File, options solve.Options) error {
	f, err := parseTSPLIB(s)
	if err != nil {
		return err
	}
	tours, err := toursOf(b, f)
	if err != nil {
		return err
	}
	b.Plan.OneWay = f.isOneWay
	if len(tours) == 1 && !f.isOneWay && f.tourVehicles == nil && !namesOtherEnds(b.In, options) {
		ring := tours[0]
		depot := b.In.Stated.Depot
		if options.Depot != "" {
			depot = b.Index.Row(options.Depot)
		}
		at := max(slices.Index(ring, depot), 0)
		tours = nil
		for _, row := range slices.Concat(ring[at:], ring[:at]) {
			if row == ring[at] {
				tours = append(tours, nil)
			}
			tours[len(tours)-1] = append(tours[len(tours)-1], row)
		}
	}
	for k, tour := range tours {
		vehicle := gather.Unnumbered
		if k < len(f.tourVehicles) {
			vehicle = gather.VehicleOf(f.tourVehicles[k])
		}
		b.AddRoute(vehicle, tour, true)
	}
	return nil
}

// namesOtherEnds reports whether routes may start or end elsewhere than at a depot among the stops.
func namesOtherEnds(in *solve.Input, options solve.Options) bool {
	return options.Open || options.Start+options.End != "" || len(in.Stated.Depots) > 1 ||
		cmp.Or(in.Fleet, in.Depots, in.Start, in.End) != nil
}

func toursOf(b *gather.Plan, f *tsplibFile) (tours [][]int, err error) {
	section := f.sections[tourSection]
	if section == nil {
		return nil, gather.ErrNoPlan
	}
	var tour []int
	for _, node := range append(section.values, -1) {
		if copies := min(f.size-b.In.Len(), b.In.Stated.Vehicles-1); isNode(node-float64(b.In.Len()), copies) {
			node = float64(b.In.Stated.Depot + 1) // LKH has a copy of it for each further vehicle
		}
		switch {
		case node == -1 && tour != nil:
			tours = append(tours, tour)
			tour = nil
		case node == -1:
		case !isNode(node, b.In.Nodes()):
			return nil, fmt.Errorf("node %s is none of the stops, which a .tour file numbers from 1 to %d",
				source.FormatNumber(node), b.In.Nodes())
		default:
			if err := b.Count(); err != nil {
				return nil, err
			}
			tour = append(tour, int(node)-1)
		}
	}
	if !f.ended && !slices.Equal(section.values[max(len(section.values)-1, 0):], []float64{-1}) {
		return nil, source.AtLine(section.line, "%s ends with neither -1 nor EOF; is the file cut short?", tourSection)
	}
	return tours, nil
}

// vehiclesComment begins the COMMENT that names each tour's vehicle, as the format has no empty tours.
const vehiclesComment = "Vehicles ="

// oneWayComment marks tours that do not return to their start, which the format cannot say.
const oneWayComment = "One way"

// WriteTour writes TSPLIB's list of tours, each from its start, and with its end if that is another place.
// It numbers the rows from 1.
func WriteTour(w io.Writer, r *solve.Result) error {
	what, routes := "Length", r.Routes
	if r.Priced || r.CostUnit != string(r.Unit) {
		what = "Cost"
	}
	fmt.Fprintf(w, "NAME : geotour\nCOMMENT : %s = %s\n", what, source.FormatNumber(r.Cost))
	if n := len(routes); n > 0 && (routes[n-1].Vehicle != n || routes[0].HasReloads()) { // which would pass for a ring
		fmt.Fprint(w, "COMMENT : ", vehiclesComment)
		for _, route := range routes {
			fmt.Fprint(w, " ", route.Vehicle)
		}
		fmt.Fprintln(w)
	}
	isOneWay := func(route solve.Route) bool { return route.End != route.Depot || route.End == input.NoRow }
	if slices.ContainsFunc(routes, isOneWay) {
		fmt.Fprintln(w, "COMMENT :", oneWayComment)
	}
	fmt.Fprintf(w, "TYPE : TOUR\nDIMENSION : %d\n%s\n", r.Input.Len(), tourSection)
	if len(routes) == 0 {
		routes = []solve.Route{{Depot: r.Depot, End: r.Depot}}
	}
	for _, route := range routes {
		if route.End == route.Depot {
			route.End = input.NoRow
		}
		for _, node := range slices.Concat([]int{route.Depot}, route.Nodes(), []int{route.End}) {
			if node != input.NoRow {
				fmt.Fprintln(w, node+1)
			}
		}
		fmt.Fprintln(w, -1)
	}
	if len(routes) > 1 { // the format ends the list so, but the published single tours do not
		fmt.Fprintln(w, -1)
	}
	_, err := fmt.Fprintln(w, "EOF")
	return err
}

// WriteSol writes VRPLIB's solution, which numbers the rows from 0 and leaves out the depots. Route k is
// that of vehicle k, and empty if the vehicle is idle.
func WriteSol(w io.Writer, r *solve.Result) error {
	routes := r.Routes
	for vehicle := 1; vehicle <= len(r.Routes)+len(r.Idle) || len(routes) > 0; vehicle++ {
		fmt.Fprintf(w, "Route #%d:", vehicle)
		if len(routes) > 0 && routes[0].Vehicle == vehicle {
			for _, row := range routes[0].Nodes() {
				fmt.Fprintf(w, " %d", row)
			}
			routes = routes[1:]
		}
		fmt.Fprintln(w)
	}
	_, err := fmt.Fprintf(w, "Cost %s\n", source.FormatNumber(r.Cost))
	return err
}
