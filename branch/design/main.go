// Command design shows package branch on another problem than tours. It chooses one alternative for each component
// of a system, so that the value is greatest within limits on cost and weight, and lists all the best designs.
//
//	go run -tags cuda ./branch/design [-backend cpu|mcpu|gpu] [-cost N] [-weight N] [-tolerance N] [FILE.csv]
//
// The file is laid out as drone.csv, an invented survey drone, which is the default.
package main

import (
	"bytes"
	"cmp"
	"context"
	_ "embed"
	"encoding/csv"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"geotour/backend"
	"geotour/branch"
)

//go:embed drone.csv
var drone []byte

func main() {
	log.SetFlags(0)
	if err := command(os.Args[1:], os.Stdout); err != nil {
		log.Fatal(err)
	}
}

func command(args []string, out io.Writer) (err error) {
	flags := flag.NewFlagSet("design", flag.ExitOnError)
	kind := flags.String("backend", "cpu", "cpu, mcpu or gpu")
	cost := flags.Int64("cost", 3500, "the most that a design may cost")
	weight := flags.Int64("weight", 3800, "the most that it may weigh")
	tolerance := flags.Int64("tolerance", 0, "also list designs whose value is so much below the best")
	_ = flags.Parse(args) // which exits on an error
	kinds := []backend.Kind{backend.CPU, backend.MCPU, backend.GPU}
	if !slices.Contains(kinds, backend.Kind(*kind)) || min(*cost, *weight, *tolerance) < 0 {
		return errors.New("the back end has to be cpu, mcpu or gpu, and no number may be negative")
	}
	text := drone
	if flags.NArg() > 0 {
		if text, err = os.ReadFile(flags.Arg(0)); err != nil {
			return err
		}
	}
	components, names, err := readComponents(text)
	if err != nil {
		return err
	}
	run, err := backend.Start(context.Background(), backend.Kind(*kind), 0, nil)
	if err != nil {
		return err
	}
	defer run.Close()
	result, err := bestDesigns(run, system{components, *cost, *weight}, *tolerance)
	for _, found := range result.Listed {
		sum, parts := figures{}, []string(nil)
		for component, alternative := range found.Choice {
			sum, parts = sum.plus(components[component][alternative]), append(parts, names[component][alternative])
		}
		fmt.Fprintf(out, "value %d, cost %d, weight %d: %s\n",
			sum.value, sum.cost, sum.weight, strings.Join(parts, ", "))
	}
	switch {
	case err == nil && result.Ending != branch.Proven:
		return fmt.Errorf("memory ran out, so the list is not complete; no design is worth more than %d", result.Bound)
	case err == nil && result.Best == nil:
		fmt.Fprintln(out, "no design keeps the limits")
	}
	return err
}

// readComponents returns the figures and the names of each component's alternatives.
func readComponents(text []byte) (components [][]figures, names [][]string, err error) {
	reader := csv.NewReader(bytes.NewReader(text))
	reader.FieldsPerRecord = 5
	records, err := reader.ReadAll()
	if err != nil || len(records) < 2 {
		return nil, nil, cmp.Or(err, errors.New("the file has no alternatives"))
	}
	var known []string
	for row, record := range records[1:] {
		for k := range record {
			record[k] = strings.TrimSpace(record[k])
		}
		if record[0] == "" || record[1] == "" {
			return nil, nil, fmt.Errorf("row %d: the component or the alternative has no name", row+2)
		}
		var numbers [3]int64
		for k, field := range record[2:] {
			numbers[k], err = strconv.ParseInt(field, 10, 64)
			if err != nil || numbers[k] < 0 || numbers[k] > mostFigure {
				return nil, nil, fmt.Errorf("row %d: %q is not a whole number from 0 to %d", row+2, field, mostFigure)
			}
		}
		component := strings.ToLower(record[0])
		if !slices.Contains(known, component) {
			known, components, names = append(known, component), append(components, nil), append(names, nil)
		}
		k := slices.Index(known, component)
		components[k] = append(components[k], figures{value: numbers[0], cost: numbers[1], weight: numbers[2]})
		names[k] = append(names[k], record[0]+" "+record[1])
		if len(known) > mostComponents || len(components[k]) > mostAlternatives {
			return nil, nil, fmt.Errorf("row %d: the limit is %d components of %d alternatives",
				row+2, mostComponents, mostAlternatives)
		}
	}
	return components, names, checkSpelling(known, components)
}

// checkSpelling refuses a component with no choice whose name is one slip from that of a component with several.
func checkSpelling(known []string, components [][]figures) error {
	for lone, name := range known {
		for other, meant := range known {
			if len(components[lone]) == 1 && len(components[other]) > 1 && isOneSlipApart([]rune(name), []rune(meant)) {
				return fmt.Errorf("the component %q has one row, which may be meant for %q; "+
					"spell them alike, or give it a name that differs more", name, meant)
			}
		}
	}
	return nil
}

// isOneSlipApart reports whether a letter is added, left out, changed, or swapped with the next. Names like wing1 and
// wing2 differ on purpose.
func isOneSlipApart(a, b []rune) bool {
	const shortestWord = 4
	if max(len(a), len(b)) < shortestWord {
		return false
	}
	for len(a) > 0 && len(b) > 0 && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for len(a) > 0 && len(b) > 0 && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	isSwapped := len(a) == 2 && len(b) == 2 && a[0] == b[1] && a[1] == b[0]
	return (isSwapped || max(len(a), len(b)) == 1) && !slices.ContainsFunc(a, unicode.IsDigit)
}
