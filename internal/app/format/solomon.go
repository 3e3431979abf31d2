package format

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/paulmach/orb"

	"geotour/geo"
	"geotour/vrp/solve"
)

// solomonStart matches the text in which the sets of Solomon and of Gehring and Homberger are published: a name,
// the vehicles' number and capacity, and a table of customers that starts with the depot.
var solomonStart = regexp.MustCompile(strings.ReplaceAll(
	`(?is)\bVEHICLES?\s+NUMBER\b.*\bCAPACITY\b.*\bXCOORD\.?\s+YCOORD\.?\s+DEMAND\s+READY\s+TIME\s+DUE\s+DATE\s+SERVICE`, `\s`, `[\s\pZ]`))

// solomonColumns follow a customer's number, x and y.
var solomonColumns = []string{"demand", "window_start", "window_end", "service"}

type solomonFile struct {
	stops *stops
	// part is the heading that the numbers stand under.
	part  string
	fleet []float64 // the number of vehicles, and their capacity
}

func readSolomon(s *source, into *stops) (*solve.Input, error) {
	if into.options.Where != nil || into.options.IDField != "" {
		return nil, errors.New("a Solomon file has no columns for the options where and id-field")
	}
	for _, name := range solomonColumns {
		into.in.Columns = append(into.in.Columns, solve.Column{Name: name})
	}
	f := &solomonFile{stops: into}
	if err := s.eachLine(f.readLine); err != nil {
		return nil, err
	}
	if len(f.fleet) != 2 || slices.Min(f.fleet) <= 0 || f.fleet[0] != math.Trunc(f.fleet[0]) || f.fleet[0] > solve.MaxVehicles {
		return nil, fmt.Errorf("VEHICLE needs a whole NUMBER from 1 to %d, and a CAPACITY above 0", solve.MaxVehicles)
	}
	into.in.Stated = solve.Stated{Rounding: geo.RoundNone, Vehicles: int(f.fleet[0]), Capacity: f.fleet[1], Speed: benchmarkSpeed}
	return into.finish("line")
}

func (f *solomonFile) readLine(line string, number int) error {
	words := strings.Fields(line)
	for _, heading := range []string{"VEHICLE", "XCOORD"} {
		if strings.Contains(strings.ToUpper(line), heading) {
			f.part = heading
		}
	}
	switch {
	case f.part == "" || line[0] == '#':
		return nil
	case f.part == "VEHICLE":
		words = slices.DeleteFunc(words, isWord)
	case f.stops.origins == nil && isWord(line):
		return nil
	}
	values := make([]float64, len(words))
	for k, word := range words {
		var err error
		if values[k], err = new(numbers).parse(word, false); err != nil {
			return err
		}
	}
	if f.part == "VEHICLE" {
		f.fleet = append(f.fleet, values...)
		return nil
	}
	return f.addCustomer(values, number)
}

func isWord(text string) bool { return unicode.IsLetter(rune(text[0])) }

func (f *solomonFile) addCustomer(values []float64, line int) error {
	in, width := &f.stops.in, 3+len(solomonColumns)
	switch {
	case len(values) != width:
		return fmt.Errorf("a customer has %d numbers, and this line has %d", width, len(values))
	case in.IDs == nil && values[width-1] > 0:
		return errors.New("geotour cannot plan with a depot's own SERVICE TIME")
	}
	in.IDs = push(in.IDs, f.stops.keep(formatNumber(values[0])))
	for k, value := range values[3:] {
		in.Columns[k].Numbers = push(in.Columns[k].Numbers, value)
	}
	return f.stops.add([]orb.Point{{values[1], values[2]}}, line)
}
