//go:build linux

package docs

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"geotour/internal/app/calibrate"
	"geotour/vrp/solve"
)

const codeSpan = "`([^`]+)`"

// inCode returns what a pattern finds in the code spans of some prose.
func inCode(pattern, prose string) []string {
	return found(pattern, strings.Join(found(codeSpan, prose), "\n"))
}

// checkNames wants every name of the product in its reference, and no page to use a name that is neither among those
// nor among others.
func checkNames(t *testing.T, pattern, reference string, names []string, others ...string) {
	if len(names) < 10 {
		t.Fatalf("the product has only %v", names)
	}
	if missing := without(names, inCode(pattern, reference)); len(missing) > 0 {
		t.Errorf("the reference lacks %v", missing)
	}
	for _, p := range pages(t) {
		if unknown := without(inCode(pattern, p.prose), slices.Concat(names, others)); len(unknown) > 0 {
			t.Errorf("%s names %v, which the product lacks", p.name, unknown)
		}
	}
}

func TestFlags(t *testing.T) {
	s := newShell(t)
	commands := found(`(?m)^  geotour ([a-z]+) `, s.run("bash", "-c", "geotour --help"))
	help := s.run("bash", "-ec", "for command in "+strings.Join(commands, " ")+"; do geotour $command --help; done")
	flags := append(found(`(?m)^ +(?:-\w, )?(--[a-z-]+)`, help), "--help", "--version")
	const ofMPI, ofMpirun = "--rounds", "--bind-to"
	reference := readPage(t, "docs/command-line.md").prose + readPage(t, "docs/calibrate.md").prose + readPage(t, "docs/vroom.md").prose
	checkNames(t, `(--[a-z][a-z-]*)`, reference, flags, ofMPI, ofMpirun)
}

func TestFunctionsOfC(t *testing.T) {
	const name = `\b(geotour_\w+)`
	var elsewhere []string
	for _, file := range files(t, "cgo_export/geotour.h", "cgo_export/*.cuh", "cgo_export/fortran/*") {
		elsewhere = append(elsewhere, found(name, read(t, file))...)
	}
	reference := readPage(t, "docs/c-and-fortran.md").prose + readPage(t, "docs/calibrate.md").prose
	checkNames(t, name, reference, found(name+`\(`, read(t, "cgo_export/geotour.h")), elsewhere...)
}

func TestProceduresOfFortran(t *testing.T) {
	bindings := found(`(?m)^ *(?:procedure|generic) :: ([\w, ]+)`, read(t, "cgo_export/fortran/geotour.f90"))
	procedures := found(`(\w+)`, strings.Join(bindings, " "))
	checkKeys(t, readPage(t, "docs/c-and-fortran.md").section(t, "Fortran"), procedures, nil)
}

func TestTargetsOfMake(t *testing.T) {
	targets := without(strings.Fields(found(`\.PHONY:(.*)`, read(t, "Makefile"))[0]), []string{"all", "toolchain"})
	checkNames(t, `\bmake ([a-z0-9-]+)`, readPage(t, "docs/building.md").prose, targets)
}

// checkKeys wants the first cells of a section's tables to name only real keys, and the section to name all, but for
// those that it leaves to another.
func checkKeys(t *testing.T, section string, keys, describedElsewhere []string) {
	const word = `(?m)^(\w+)$`
	if missing := without(keys, append(inCode(word, section), describedElsewhere...)); len(missing) > 0 {
		t.Errorf("the reference lacks %v", missing)
	}
	firstCells := strings.Join(found(`(?m)^\|([^|]*)\|`, section), "\n")
	if unknown := without(inCode(word, firstCells), keys); len(unknown) > 0 {
		t.Errorf("the reference names %v, which the product lacks", unknown)
	}
}

func TestKeysOfJSON(t *testing.T) {
	const fleet, town = " testdata/orders.csv --fleet testdata/fleet.csv", " testdata/shops.csv --roads testdata/town.osm"
	const stops = `id,x,y\na,0,0\nb,1,0\nc,1,1\n`
	const editedLayer = `id,route,order,role,reason,oldroute,oldorder\n` +
		`a,1,0,depot,,1,0\nb,1,1,stop,,1,1\nc,1,1,stop,,1,2\na,1,3,depot,,1,3\n`
	reference := readPage(t, "docs/json.md")
	ofSolve := inCode(`(?m)^(\w+)$`, reference.section(t, "solve"))
	for command, lines := range map[string][]string{
		"solve": {
			fleet + " --leg-range 300", town, fleet + " --initial plan.json --prize-field priority",
			" testdata/islands.csv --shipments testdata/shipments.csv --speed 200 --days 2 --max-stops 8 --vehicles 1 --overnight depot",
		},
		"matrix":  {town + " --targets testdata/orders.csv -o m.csv"},
		"compare": {fleet + " --pair EDDH,EDDB"},
		"check":   {fleet + " plan.json", " stops.csv layer.csv --metric plane"},
	} {
		t.Run(command, func(t *testing.T) {
			s := newShell(t)
			s.run("bash", "-c", "geotour solve"+fleet+" -o plan.json")
			s.run("bash", "-c", "printf '"+stops+"' >stops.csv; printf '"+editedLayer+"' >layer.csv")
			var keys []string
			for _, line := range lines {
				keys = append(keys, found(`"(\w+)":`, s.run("bash", "-c", "geotour "+command+line+" --json 2>/dev/null"))...)
			}
			checkKeys(t, reference.section(t, command), keys, ofSolve)
		})
	}
	// Some keys of these need a card, and a whole calibration takes long.
	ofDevices := keysOf(reflect.TypeFor[solve.Machine]())
	t.Run("devices", func(t *testing.T) { checkKeys(t, reference.section(t, "devices"), ofDevices, nil) })
	t.Run("calibrate", func(t *testing.T) {
		checkKeys(t, reference.section(t, "calibrate"), keysOf(reflect.TypeFor[calibrate.Report]()), ofDevices)
	})
}

func keysOf(kind reflect.Type) (keys []string) {
	switch kind.Kind() {
	case reflect.Slice:
		return keysOf(kind.Elem())
	case reflect.Struct:
		for field := range kind.Fields() {
			if key, _, _ := strings.Cut(field.Tag.Get("json"), ","); key != "" && key != "-" {
				keys = append(append(keys, key), keysOf(field.Type)...)
			}
		}
	}
	return keys
}
