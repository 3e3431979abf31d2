package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/pflag"

	"geotour/internal/app/calibrate"
	"geotour/internal/testkit"
	"geotour/vrp/option"
	"geotour/vrp/result"
	"geotour/vrp/solve"
)

func TestPromiseOfOptions(t *testing.T) {
	lines := []string{fmt.Sprint("exit codes: ", exitOK, exitFailure, exitBadInput)}
	for _, option := range option.Table() {
		if lines = append(lines, "option "+option.Name+": type "+option.Type); option.Default != "" {
			lines = append(lines, "option "+option.Name+": default "+option.Default)
		}
		for k, choice := range option.Choices { // QGIS stores the number
			lines = append(lines, fmt.Sprintf("option %s: choice %d is %s", option.Name, k, choice))
		}
	}
	for _, cmd := range commands {
		lines = append(lines, strings.Join(append([]string{"geotour", cmd.name}, cmd.operands...), " "))
		flags := new(call).flags(cmd)
		if cmd == &vroomCommand {
			flags = new(vroomCall).flags()
		}
		flags.VisitAll(func(flag *pflag.Flag) {
			if lines = append(lines, "geotour "+cmd.name+" --"+flag.Name); flag.Shorthand != "" {
				lines = append(lines, "geotour "+cmd.name+" -"+flag.Shorthand)
			}
		})
	}
	testkit.Promise(t, "options.txt", lines)
}

// keysOf lists the paths to the keys of a JSON value.
func keysOf(at string, value any) (paths []string) {
	switch value := value.(type) {
	case map[string]any:
		for key, member := range value {
			paths = append(append(paths, at+"."+key), keysOf(at+"."+key, member)...)
		}
	case []any:
		for _, element := range value {
			paths = append(paths, keysOf(at+"[]", element)...)
		}
	}
	return paths
}

// keysOfType is keysOf for results whose keys need a card, or a long run.
func keysOfType(at string, kind reflect.Type) (paths []string) {
	switch kind.Kind() {
	case reflect.Pointer:
		return keysOfType(at, kind.Elem())
	case reflect.Slice:
		return keysOfType(at+"[]", kind.Elem())
	case reflect.Struct:
		for field := range kind.Fields() {
			if key, _, _ := strings.Cut(field.Tag.Get("json"), ","); key != "" && key != "-" {
				paths = append(append(paths, at+"."+key), keysOfType(at+"."+key, field.Type)...)
			} else if field.Anonymous {
				paths = append(paths, keysOfType(at, field.Type)...)
			}
		}
	}
	return paths
}

var (
	samples     = filepath.Join(testkit.Root, "testdata", "promises")
	sampleStops = filepath.Join(samples, "stops.csv")
	// sampleFleet uses every rule that shows in a plan, and sampleByRoad the rest.
	sampleFleet  = []string{sampleStops, "--fleet", filepath.Join(samples, "fleet.csv"), "--leg-range", "2.5"}
	sampleByRoad = []string{sampleStops, "--roads", filepath.Join(samples, "road.geojson"), "--capacities", "kg=900"}

	planExtensions = []string{"json", "geojson", "csv", "gpx", "kml", "osm", "tour", "sol"}
	matrixForms    = map[string]string{"long.csv": "long", "square.csv": "square", "matrix.npy": "square"}
)

// writeSamples writes a plan in each format, and a matrix in each form that can be read back.
func writeSamples(t *testing.T, folder string) {
	args := append([]string{"solve"}, sampleFleet...)
	for _, format := range planExtensions {
		args = append(args, "-o", filepath.Join(folder, "plan."+format))
	}
	asJSON[any](t, args...)
	for name, form := range matrixForms {
		asJSON[any](t, "matrix", sampleStops, "--form", form, "-o", filepath.Join(folder, name))
	}
}

func TestPromiseOfJSON(t *testing.T) {
	inFolderWith(t)
	lines := slices.Concat(
		keysOfType("devices: ", reflect.TypeFor[solve.Machine]()), keysOfType("calibrate: ", reflect.TypeFor[calibrate.Report]()),
		keysOfType("options: ", reflect.TypeFor[[]option.Option]()), keysOfType("compare: .skipped", reflect.TypeFor[[]result.Skipped]()),
	)
	for _, args := range [][]string{
		slices.Concat([]string{"solve", "-o", "plan.json"}, sampleFleet), append([]string{"solve"}, sampleByRoad...),
		slices.Concat([]string{"check"}, sampleFleet, []string{"plan.json"}),
		{"compare", sampleStops, "--backends", "cpu", "--pair", "a,b"},
		{"matrix", sampleStops, "--targets", sampleStops, "--roads", sampleByRoad[2], "-o", "matrix.csv"},
	} {
		lines = append(lines, keysOf(args[0]+": ", asJSON[any](t, args...))...)
	}
	// A run of compare is a result of solve.
	testkit.Promise(t, "json.txt", slices.DeleteFunc(lines, func(line string) bool { return strings.HasPrefix(line, "compare: .runs[]") }))
}

func TestPromiseOfFields(t *testing.T) {
	inFolderWith(t)
	writeSamples(t, ".")
	asJSON[any](t, "matrix", sampleStops, "--form", "summary", "-o", "summary.csv")
	var collection any
	if err := json.Unmarshal([]byte(contentOf(t, "plan.geojson")), &collection); err != nil {
		t.Fatal(err)
	}
	lines := keysOf("plan.geojson: ", collection)
	for name, pattern := range map[string]string{"plan.kml": `<Data name="(.*?)"`, "plan.osm": `<tag k="(.*?)"`} {
		for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(contentOf(t, name), -1) {
			lines = append(lines, name+": "+match[1])
		}
	}
	header := func(name string) string {
		line, _, _ := strings.Cut(contentOf(t, name), "\n")
		return strings.TrimSpace(line)
	}
	for column := range strings.SplitSeq(header("plan.csv"), ",") {
		lines = append(lines, "plan.csv: "+column)
	}
	for _, name := range []string{"long.csv", "square.csv", "summary.csv"} {
		lines = append(lines, name+": "+header(name))
	}
	testkit.Promise(t, "fields.txt", lines)
}

// TestPromiseOfFiles reads what each release has written.
func TestPromiseOfFiles(t *testing.T) {
	own := filepath.Join(samples, solve.Version)
	if os.Getenv("GEOTOUR_PROMISE") != "" && os.Mkdir(own, 0o755) == nil {
		writeSamples(t, own)
	}
	releases := testkit.Must(filepath.Glob(filepath.Join(samples, "*.*.*")))
	if !slices.Contains(releases, own) {
		t.Errorf("there are no samples of version %s; run make promise", solve.Version)
	}
	tour := asJSON[plan](t, "solve", sampleStops)
	for _, folder := range releases {
		var stored plan
		if err := json.Unmarshal([]byte(contentOf(t, filepath.Join(folder, "plan.json"))), &stored); err != nil {
			t.Fatal(err)
		}
		for _, format := range planExtensions {
			path := filepath.Join(folder, "plan."+format)
			if got := asJSON[plan](t, slices.Concat([]string{"check"}, sampleFleet, []string{path})...); got.Cost != stored.Cost || !reflect.DeepEqual(got.Routes, stored.Routes) {
				t.Errorf("%s is read as %+v, want %+v", path, got, stored)
			}
		}
		for name := range matrixForms {
			if got := asJSON[plan](t, "solve", sampleStops, "--costs", filepath.Join(folder, name)); float32(got.Cost) != float32(tour.Cost) {
				t.Errorf("%s in %s gives a tour of %v, want %v", name, folder, got.Cost, tour.Cost)
			}
		}
	}
}

func TestAPlanOfALaterFormatIsRefused(t *testing.T) {
	inFolderWith(t, "later.json", `{"plan_format":3,"routes":[]}`)
	got := geotour(t.Context(), "check", sampleStops, "later.json")
	if expectIn(t, got.stderr, "format 3", "needs a later geotour"); got.code != exitBadInput {
		t.Errorf("got %+v", got)
	}
}
