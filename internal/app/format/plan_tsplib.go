package format

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"geotour/vrp/solve"
)

var (
	solRoute = regexp.MustCompile(`(?i)^Route\s*#?\s*(\d+)\s*:`)
	solCost  = regexp.MustCompile(`(?i)^Cost\s*:?\s*(\S+)$`)
	solOther = regexp.MustCompile(`^[#A-Za-z]`) // such as the time that a solver took
)

// readSol reads VRPLIB's solution, which numbers the rows from 0. Route k is that of vehicle k.
func (b *planBuilder) readSol(s *source) error {
	return s.eachLine(func(line string, _ int) error {
		if label := solRoute.FindStringSubmatch(line); label != nil {
			return b.addSolRoute(vehicleOf(label[1]), line[len(label[0]):])
		}
		if match := solCost.FindStringSubmatch(line); match != nil {
			cost, err := new(numbers).parse(match[1], false)
			b.plan.Cost = &cost
			return err
		}
		if !solOther.MatchString(line) {
			return fmt.Errorf("%s is not written like Route #1: 3 1 2", quote(line))
		}
		return nil
	})
}

func (b *planBuilder) addSolRoute(vehicle int, stops string) error {
	var rows []int
	for word := range strings.FieldsSeq(stops) {
		row, err := strconv.Atoi(word)
		if err != nil || row < 0 || row >= b.in.Len() {
			return fmt.Errorf("%s is none of the stops, which a .sol file numbers from 0 to %d", quote(word), b.in.Len()-1)
		}
		if err := b.count(); err != nil {
			return err
		}
		rows = append(rows, row)
	}
	b.addRoute(vehicle, rows, false)
	return b.count()
}

// readTour reads TSPLIB's tours, which number the rows from 1. Each is a walk, except a single one for round
// trips from one depot. That is a ring: it may start anywhere, and each visit to the depot starts a route.
func (b *planBuilder) readTour(s *source, options solve.Options) error {
	f, err := parseTSPLIB(s)
	if err != nil {
		return err
	}
	tours, err := b.toursOf(f)
	if err != nil {
		return err
	}
	b.plan.OneWay = f.isOneWay
	if len(tours) == 1 && !f.isOneWay && !namesOtherEnds(b.in, options) {
		ring := tours[0]
		depot := b.in.Stated.Depot
		if options.Depot != "" {
			depot = b.index.row(options.Depot)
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
		vehicle := unnumbered
		if k < len(f.tourVehicles) {
			vehicle = vehicleOf(f.tourVehicles[k])
		}
		b.addRoute(vehicle, tour, true)
	}
	return nil
}

// namesOtherEnds reports whether routes may start or end elsewhere than at a depot among the stops.
func namesOtherEnds(in *solve.Input, options solve.Options) bool {
	return options.Open || options.Start+options.End != "" || len(in.Stated.Depots) > 1 || cmp.Or(in.Fleet, in.Depots, in.Start, in.End) != nil
}

func (b *planBuilder) toursOf(f *tsplibFile) (tours [][]int, err error) {
	section := f.sections[tourSection]
	if section == nil {
		return nil, errNoPlan
	}
	var tour []int
	for _, node := range append(section.values, -1) {
		switch {
		case node == -1 && tour != nil:
			tours, tour = append(tours, tour), nil
		case node == -1:
		case !isNode(node, b.in.Len()):
			return nil, fmt.Errorf("node %s is none of the stops, which a .tour file numbers from 1 to %d", formatNumber(node), b.in.Len())
		default:
			if err := b.count(); err != nil {
				return nil, err
			}
			tour = append(tour, int(node)-1)
		}
	}
	if !f.ended && !slices.Equal(section.values[max(len(section.values)-1, 0):], []float64{-1}) {
		return nil, atLine(section.line, "%s ends with neither -1 nor EOF; is the file cut short?", tourSection)
	}
	return tours, nil
}
