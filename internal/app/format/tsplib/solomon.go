package tsplib

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/paulmach/orb"

	"geotour/geo"
	"geotour/internal/app/gather"
	"geotour/internal/app/source"
	"geotour/vrp/input"
	"geotour/vrp/solve"
)

// solomonColumns follow a customer's number, x and y.
var solomonColumns = []string{"demand", "window_start", "window_end", "service"}

type solomonFile struct {
	stops *gather.Stops
	// part is the heading that the numbers stand under.
	part  string
	fleet []float64 // the number of vehicles, and their capacity
}

// ReadSolomon reads a problem in Solomon's text.
func ReadSolomon(s *source.File, into *gather.Stops) (*solve.Input, error) {
	if into.Options.Where != nil || into.Options.IDField != "" {
		return nil, errors.New("a Solomon file has no columns for the options where and id-field")
	}
	for _, name := range solomonColumns {
		into.In.Columns = append(into.In.Columns, solve.Column{Name: name})
	}
	f := &solomonFile{stops: into}
	if err := s.EachLine(f.readLine); err != nil {
		return nil, err
	}
	if len(f.fleet) != 2 || slices.Min(f.fleet) <= 0 || !isNode(f.fleet[0], input.MaxVehicles) {
		return nil, fmt.Errorf("VEHICLE needs a whole NUMBER from 1 to %d, and a CAPACITY above 0", input.MaxVehicles)
	}
	into.In.Stated = input.Stated{
		Rounding: geo.RoundNone, Vehicles: int(f.fleet[0]), Capacity: f.fleet[1], Speed: benchmarkSpeed,
	}
	return into.Finish("line")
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
	case f.stops.Origins == nil && isWord(line):
		return nil
	}
	values := make([]float64, len(words))
	for k, word := range words {
		var err error
		if values[k], err = new(source.Numbers).Parse(word, false); err != nil {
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
	in, width := &f.stops.In, 3+len(solomonColumns)
	switch {
	case len(values) != width:
		return fmt.Errorf("a customer has %d numbers, and this line has %d", width, len(values))
	case in.IDs == nil && values[width-1] > 0:
		return errors.New("geotour cannot plan with a depot's own SERVICE TIME")
	}
	in.IDs = source.Push(in.IDs, f.stops.Keep(source.FormatNumber(values[0])))
	for k, value := range values[3:] {
		in.Columns[k].Numbers = source.Push(in.Columns[k].Numbers, value)
	}
	return f.stops.Add([]orb.Point{{values[1], values[2]}}, line)
}
