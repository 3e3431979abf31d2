// Package tsplib reads the benchmarks of TSPLIB, VRPLIB, Solomon, and Li and Lim, and reads and writes their solutions.
package tsplib

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"geotour/geo"
	"geotour/internal/app/gather"
	"geotour/internal/app/source"
	"geotour/internal/fault"
	"geotour/vrp/solve"
)

// The sections of a TSPLIB or VRPLIB file.
const (
	coordSection   = "NODE_COORD_SECTION"
	displaySection = "DISPLAY_DATA_SECTION"
	demandSection  = "DEMAND_SECTION"
	depotSection   = "DEPOT_SECTION"
	weightSection  = "EDGE_WEIGHT_SECTION"
	tourSection    = "TOUR_SECTION"
)

var (
	plainKeywords = []string{"TYPE", "EDGE_WEIGHT_TYPE", "EDGE_WEIGHT_FORMAT", "DISTANCE", "SERVICE_TIME", "VEHICLES"}
	// remarks are the keywords that state no rule.
	remarks = strings.Fields(`NAME COMMENT DISPLAY_DATA_TYPE NODE_COORD_TYPE EDGE_DATA_FORMAT AUTHOR DATE SOURCE
		BEST_KNOWN BEST_KNOWN_SOLUTION BKS OPTIMUM OPTIMAL OPTIMAL_VALUE`)
	// neutralAtOne are the keywords of other solvers that change nothing where they are 1.
	neutralAtOne = []string{"SALESMEN", "SCALE", "DEMAND_DIMENSION", "DEPOTS", "NUM_DEPOTS"}
	// anyNumber is what VEHICLES says for as many as needed.
	anyNumber    = []string{"ANY", "UNLIMITED", "INF"}
	problemTypes = strings.Fields(`TSP ATSP CVRP ACVRP DCVRP VRPTW CVRPTW MDVRP MDVRPTW HFVRP VRPB VRPSPD VRPSPDTW
		PCVRPTW MTVRPTWR SDVRPTW GVRP PDPTW`)
)

// tsplibFile is a file as it is written. Its DIMENSION is only compared with what is there, and never
// decides an allocation.
type tsplibFile struct {
	ctx      context.Context
	keywords map[string]string
	sections map[string]*tsplibSection
	current  *tsplibSection
	size     int  // DIMENSION; 0 if absent
	ended    bool // by EOF
	memory   source.MemoryGuard

	tourVehicles []string // from the vehiclesComment
	isOneWay     bool     // by the oneWayComment
	unknown      error    // for the first keyword that may state a rule
}

// tsplibSection is a run of numbers.
type tsplibSection struct {
	name     string
	values   []float64
	numbered bool  // each line is the number of a node or a vehicle, and its values
	last     int   // the greatest such number; 0 if not known
	width    int   // numbers on such a line
	line     int   // the last with numbers
	ends     []int // of each line among the values, if those are lists of any length
}

func parseTSPLIB(s *source.File) (*tsplibFile, error) {
	f := &tsplibFile{ctx: s.Context, keywords: map[string]string{}, sections: map[string]*tsplibSection{}}
	s.LongRecords = true
	s.Earned = func() (bytes int) {
		for _, section := range f.sections {
			bytes += source.EarnedByNumber * len(section.values)
		}
		return bytes
	}
	return f, s.EachLine(func(line string, number int) error {
		switch first := rune(line[0]); {
		case first == '#':
			return nil
		case unicode.IsLetter(first):
			return f.readKeyword(line, number)
		}
		return f.readNumbers(line, number)
	})
}

func (f *tsplibFile) readKeyword(line string, number int) error {
	keyword, value := line, ""
	if at := strings.IndexAny(line, ": \t"); at >= 0 {
		keyword, value = line[:at], strings.Trim(line[at:], ": \t\"")
	}
	switch keyword = strings.ToUpper(keyword); keyword {
	case "EOF":
		f.ended = true
		return source.ErrDone
	case groupSection, allowedSection:
		return f.openSection(&tsplibSection{name: keyword, line: number, ends: []int{}}, value)
	case reloadSection:
		return f.openSection(&tsplibSection{name: keyword, line: number, numbered: true}, value)
	case coordSection, displaySection, demandSection, windowSection, serviceSection, backhaulSection, prizeSection,
		releaseSection, exchangeSection:
		return f.openSection(&tsplibSection{name: keyword, line: number, numbered: true, last: f.size}, value)
	case depotSection, weightSection, tourSection:
		return f.openSection(&tsplibSection{name: keyword, line: number}, value)
	case "COMMENT":
		if list, found := strings.CutPrefix(value, vehiclesComment); found {
			f.tourVehicles = strings.Fields(list)
		}
		f.isOneWay = f.isOneWay || value == oneWayComment
	case "DIMENSION":
		size, err := strconv.Atoi(value)
		if err != nil || size < 1 {
			return fmt.Errorf("DIMENSION %s is not a whole number above 0", source.Quote(value))
		}
		f.size = size
		if size > geo.MaxPlaces {
			return fault.TooLarge("DIMENSION is %d; the limit is %d", size, geo.MaxPlaces)
		}
	default:
		isSection := strings.HasSuffix(keyword, "_SECTION")
		if isSection && isVehicleValue(keyword) {
			return f.openSection(&tsplibSection{name: keyword, line: number, numbered: true}, value)
		}
		if isVehicleValue(keyword) || slices.Contains(plainKeywords, keyword) || keyword+value == "SCALE1000" {
			word, _, _ := strings.Cut(strings.Join(strings.Fields(value), " "), " ") // some add a remark
			word = strings.ToUpper(word)
			if keyword != "VEHICLES" || !slices.Contains(anyNumber, word) {
				f.keywords[keyword] = word
			}
			break
		}
		if isSection || strings.HasPrefix(keyword, "VEHICLES_") {
			return fmt.Errorf("geotour cannot plan with a %s", source.Quote(keyword))
		}
		if f.current != nil && !strings.Contains(line, ":") {
			return fmt.Errorf("%s is neither a number nor a keyword", source.Quote(line))
		}
		isNeutral := slices.Contains(neutralAtOne, keyword) && value == "1"
		if f.unknown == nil && !isNeutral && !slices.Contains(remarks, keyword) {
			f.unknown = source.AtLine(number, "geotour cannot plan with the keyword %s; "+
				"to plan without it, put a # before it", source.Quote(keyword))
		}
	}
	f.current = nil
	return nil
}

func (f *tsplibFile) openSection(section *tsplibSection, firstLine string) error {
	if f.sections[section.name] != nil {
		return fmt.Errorf("there is a second %s", section.name)
	}
	f.current, f.sections[section.name] = section, section
	return f.readNumbers(firstLine, section.line)
}

func (f *tsplibFile) readNumbers(line string, number int) error {
	section := f.current
	if section == nil {
		return fmt.Errorf("%s stands outside any section", source.Quote(line))
	}
	before := len(section.values)
	for word := range strings.FieldsSeq(line) {
		value, err := strconv.ParseFloat(word, 64)
		if err != nil || math.IsNaN(value) || math.IsInf(value, 0) {
			return fmt.Errorf("%s is not a number", source.Quote(word))
		}
		if value < 0 && section.name == demandSection {
			return fmt.Errorf("the demand %s is negative", word)
		}
		if len(section.values) == cap(section.values) {
			f.memory.Used = 10 * uint64(len(section.values)) // a copy that is a quarter longer
			if err := cmp.Or(f.ctx.Err(), f.memory.Check()); err != nil {
				return err
			}
		}
		section.values = append(section.values, value)
	}
	if len(section.values) == before {
		return nil
	}
	section.line = number
	if section.ends != nil {
		section.ends = append(section.ends, len(section.values))
	}
	if section.numbered {
		if f.keywords["TYPE"] == "PDPTW" && before == 0 && section.values[0] == 0 {
			section.values[0] = 1 // files made of Li and Lim's keep that number for the depot alone
		}
		return section.checkNodeLine(section.values[before:], section.last)
	}
	return nil
}

func (s *tsplibSection) checkNodeLine(values []float64, size int) error {
	if s.width == 0 {
		s.width = len(values)
	}
	if len(values) != s.width {
		return fmt.Errorf("there are %d numbers, but %d on the first line of %s", len(values), s.width, s.name)
	}
	if size > 0 && !isNode(values[0], size) {
		return fmt.Errorf("node %s is not among 1 to the DIMENSION, %d", source.FormatNumber(values[0]), size)
	}
	return nil
}

func isNode(number float64, size int) bool {
	return number >= 1 && number <= float64(size) && number == math.Trunc(number)
}

// byNode returns a section's values in the order of the nodes; nil if there is no such section.
func (f *tsplibFile) byNode(name string, least, most int) ([][]float64, error) {
	return f.byNumber(name, least, most, "node", "DIMENSION", f.size)
}

// byNumber is byNode for any items, of which a keyword gives the size.
func (f *tsplibFile) byNumber(name string, least, most int, item, keyword string, size int) ([][]float64, error) {
	section := f.sections[name]
	if section == nil {
		return nil, nil
	}
	if items := len(section.values) / max(section.width, 1); items != size {
		return nil, source.AtLine(section.line, "%s ends after %d %ss, but %s is %d", name, items, item, keyword, size)
	}
	if found := section.width - 1; found < least || found > most {
		return nil, source.AtLine(section.line, "%s has %d values for each %s, not %d", name, found, item, least)
	}
	rows := make([][]float64, size)
	for values := range slices.Chunk(section.values, section.width) {
		if !isNode(values[0], size) || rows[int(values[0])-1] != nil {
			return nil, source.AtLine(section.line, "%s, which ends here, does not name each %s once; see %[2]s %s",
				name, item, source.FormatNumber(values[0]))
		}
		rows[int(values[0])-1] = values[1:]
	}
	return rows, nil
}

// ReadStops reads a problem, with its costs and rules.
func ReadStops(s *source.File, options solve.Options) (*solve.Input, error) {
	if options.Where != nil || options.IDField != "" {
		return nil, errors.New("a TSPLIB file has no columns for the options where and id-field")
	}
	f, err := parseTSPLIB(s)
	if err != nil {
		return nil, err
	}
	switch kind := f.keywords["TYPE"]; {
	case kind == "TOUR" || f.sections[tourSection] != nil:
		return nil, gather.ErrPlanForStops
	case kind != "" && !slices.Contains(problemTypes, kind):
		return nil, fmt.Errorf("geotour cannot plan problems of the TYPE %s", source.Quote(kind))
	case f.size == 0:
		return nil, errors.New("DIMENSION is missing")
	case f.unknown != nil:
		return nil, f.unknown
	}
	in := &solve.Input{RowName: func(row int) string { return fmt.Sprintf("node %d", row+1) }}
	for _, step := range []func(*solve.Input) error{
		f.addLimits, f.addExchanges, f.addDemand, f.addStopValues, f.addGroups, f.addDepots, f.addTimes, f.addVehicles,
	} {
		if err := step(in); err != nil {
			return nil, err
		}
	}
	if err := f.addCosts(s.Context, in); err != nil {
		return nil, err
	}
	return in, f.adjustRounding(in)
}

func (f *tsplibFile) addLimits(in *solve.Input) error {
	var errCapacity, errLength error
	in.Stated.Capacity, errCapacity = f.amount("CAPACITY")
	in.Stated.MaxLength, errLength = f.amount("DISTANCE")
	if strings.Contains(f.keywords["TYPE"], "VRP") && !f.has("CAPACITY") {
		return errors.New("CAPACITY is missing")
	}
	return cmp.Or(errCapacity, errLength)
}

func (f *tsplibFile) addDemand(in *solve.Input) error {
	rows, err := f.byNode(demandSection, 1, 1)
	if rows != nil {
		in.Columns = append(in.Columns, numberColumn("demand", rows, 0))
	} else if err == nil && f.has("CAPACITY") && in.Stated.Shipments == nil {
		err = errors.New("there is a CAPACITY but no " + demandSection + "; is the file cut short?")
	}
	return err
}

func (f *tsplibFile) addDepots(in *solve.Input) error {
	section := f.sections[depotSection]
	if section == nil {
		if strings.HasPrefix(f.keywords["TYPE"], "MD") {
			return errMissingSection(depotSection)
		}
		return nil
	}
	nodes := slices.DeleteFunc(section.values, func(node float64) bool { return node == -1 })
	repeats := len(slices.Compact(slices.Sorted(slices.Values(nodes)))) < len(nodes)
	if len(nodes) == 0 || repeats || slices.ContainsFunc(nodes, func(n float64) bool { return !isNode(n, f.size) }) {
		return source.AtLine(section.line, "%s must name some of the nodes 1 to %d, each once", depotSection, f.size)
	}
	in.Stated.Depot = int(nodes[0]) - 1
	if len(nodes) > 1 {
		for _, node := range nodes {
			in.Stated.Depots = append(in.Stated.Depots, int(node)-1)
		}
	}
	return nil
}
