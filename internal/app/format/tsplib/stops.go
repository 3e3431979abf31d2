package tsplib

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"geotour/internal/app/source"
	"geotour/vrp"
	"geotour/vrp/solve"
)

// What VRPLIB and LKH add to TSPLIB's nodes.
const (
	backhaulSection = "BACKHAUL_SECTION"
	prizeSection    = "PRIZE_SECTION"
	releaseSection  = "RELEASE_TIME_SECTION"
	groupSection    = "MUTUALLY_EXCLUSIVE_GROUP_SECTION"
	exchangeSection = "PICKUP_AND_DELIVERY_SECTION"
)

// The values of a node in the exchangeSection. The last two are amounts, or in a PDPTW the partner's number or 0.
const (
	demandAt = iota
	earliestAt
	latestAt
	serviceAt
	pickupAt
	deliveryAt
	exchangeValues
)

// addStopValues adds the sections that are a column as they stand. A prize of 0 is none: its node has to be served.
func (f *tsplibFile) addStopValues(in *solve.Input) error {
	for _, c := range [][2]string{{backhaulSection, "pickup"}, {releaseSection, "release"}, {prizeSection, "prize"}} {
		rows, err := f.byNode(c[0], 1, 1)
		if err != nil {
			return err
		}
		if rows == nil {
			continue
		}
		column := numberColumn(c[1], rows, 0)
		for row, value := range column.Numbers {
			if value == 0 && c[0] == prizeSection {
				column.Numbers[row] = math.NaN()
			}
		}
		in.Columns = append(in.Columns, column)
	}
	if f.keywords["TYPE"] == "VRPB" {
		in.Stated.Backhauls = vrp.NeverAlone
	}
	needs := map[string]string{
		"VRPB": backhaulSection, "PCVRPTW": prizeSection, "MTVRPTWR": reloadSection, "SDVRPTW": allowedSection,
		"GVRP": groupSection, "PDPTW": exchangeSection, "VRPSPD": backhaulSection, "VRPSPDTW": backhaulSection,
	}
	if name := needs[f.keywords["TYPE"]]; name != "" && f.sections[name] == nil {
		return errMissingSection(name)
	}
	return nil
}

// addExchanges splits LKH's section into those that the file lacks. Its windows count only for a TYPE that has some.
func (f *tsplibFile) addExchanges(in *solve.Input) error {
	rows, err := f.byNode(exchangeSection, exchangeValues, exchangeValues)
	if rows == nil {
		return err
	}
	split := func(name string, first, last int) {
		if f.sections[name] != nil {
			return
		}
		section := &tsplibSection{name: name, width: 2 + last - first}
		for row, values := range rows {
			section.values = append(append(section.values, float64(row+1)), values[first:last+1]...)
		}
		f.sections[name] = section
	}
	if slices.ContainsFunc(rows, func(values []float64) bool { return values[serviceAt] != 0 }) {
		split(serviceSection, serviceAt, serviceAt)
	}
	switch f.keywords["TYPE"] {
	case "PDPTW":
		split(windowSection, earliestAt, latestAt)
		return addShipments(in, rows, 1)
	case "VRPSPDTW":
		split(windowSection, earliestAt, latestAt)
	case "VRPSPD":
	default:
		return fmt.Errorf("%s needs the TYPE PDPTW, VRPSPD or VRPSPDTW", exchangeSection)
	}
	split(backhaulSection, pickupAt, pickupAt)
	split(demandSection, deliveryAt, deliveryAt)
	return nil
}

// addShipments pairs the nodes after the depot, whose number is given. As in Li and Lim's benchmark, the fewest
// vehicles come first.
func addShipments(in *solve.Input, rows [][]float64, depot int) error {
	from, to, demand := solve.Column{Name: "from"}, solve.Column{Name: "to"}, solve.Column{Name: "demand"}
	for row := 1; row < len(rows); row++ {
		own, number := rows[row], row+depot
		partner := own[pickupAt] + own[deliveryAt] - float64(depot)
		if !isNode(partner, len(rows)-1) || own[pickupAt]*own[deliveryAt] != 0 {
			return fmt.Errorf("node %d has to name either its pickup or its delivery", number)
		}
		other, back := rows[int(partner)], deliveryAt
		if own[deliveryAt] != 0 {
			back = pickupAt
		}
		if other[back] != float64(number) || other[demandAt] != -own[demandAt] {
			return fmt.Errorf("node %d names node %d, which does not name it back with the opposite demand",
				number, int(partner)+depot)
		}
		if own[deliveryAt] != 0 {
			from.Text = append(from.Text, strconv.Itoa(number))
			to.Text = append(to.Text, source.FormatNumber(own[deliveryAt]))
			demand.Numbers = append(demand.Numbers, own[demandAt])
		}
	}
	in.Stated.FewestVehicles = true
	in.Stated.Shipments = &solve.Input{
		Columns: []solve.Column{from, to, demand}, RowName: func(row int) string { return "node " + from.Text[row] },
	}
	return nil
}

func (f *tsplibFile) addGroups(in *solve.Input) error {
	section := f.sections[groupSection]
	if section == nil {
		return nil
	}
	groups, err := f.listsOfNodes(groupSection, "group", len(section.ends))
	if err != nil {
		return err
	}
	column := solve.Column{Name: "group", Text: make([]string, f.size)}
	for group, rows := range groups {
		for _, row := range rows {
			if column.Text[row] != "" {
				return fmt.Errorf("%s names node %d twice", groupSection, row+1)
			}
			column.Text[row] = strconv.Itoa(group + 1)
		}
	}
	in.Columns = append(in.Columns, column)
	return nil
}

// listsOfNodes returns the rows that a section lists for each of so many items; nil if there is no such section.
func (f *tsplibFile) listsOfNodes(name, item string, count int) ([][]int, error) {
	section := f.sections[name]
	if section == nil {
		return nil, nil
	}
	if len(section.ends) != count || count == 0 {
		return nil, source.AtLine(section.line, "%s ends after %d of %d %ss", name, len(section.ends), count, item)
	}
	lists, first := make([][]int, count), 0
	for _, end := range section.ends {
		number, nodes := section.values[first], section.values[first+1:end]
		if !isNode(number, count) || lists[int(number)-1] != nil {
			return nil, fmt.Errorf("%s does not name each %s once; see %[2]s %s",
				name, item, source.FormatNumber(number))
		}
		rows := make([]int, len(nodes))
		for k, node := range nodes {
			if rows[k] = int(node) - 1; !isNode(node, f.size) {
				return nil, fmt.Errorf("%s: %s %d has the node %s, which is not among 1 to %d",
					name, item, int(number), source.FormatNumber(node), f.size)
			}
		}
		lists[int(number)-1], first = rows, end
	}
	return lists, nil
}
