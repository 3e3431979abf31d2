//go:build linux

package main

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"geotour/cgo_export/internal/ctest"
)

// errand is a job to do. Its line has the kind, the file of stops if that needs one, and flags.
type errand struct {
	name, line string
	// then is a second run: "fill", "rows", or the extension of a file to write.
	then string
}

const (
	windows = " --speed 900 --window-start-field opens --max-duration 2000"
	onRoads = " --snap-limit 2000 --roads "
)

// smallErrands take milliseconds, and between them use every method and kind of job.
var smallErrands = []errand{
	{"sweep", "solve @stops.csv:300 --method savings --capacity 50 --demand-field weight", ".geojson"},
	{"dense", "solve @stops.csv:60 --method savings --dense", ""},
	{"tour", "solve @stops.gpx:40 --iterations 20", ".gpx"},
	{"routes", "solve @stops.csv:80 --max-stops 8 --iterations 320 --batch 32", ""},
	{"fleet", "solve @stops.csv:50 --max-stops 6 --vehicles 9 --iterations 64 --batch 16" + windows, ""},
	{"table", "solve @stops.csv:20 --costs @costs.npy:20 --iterations 10", ""},
	{"proof", "solve @stops.tsp:20 --method exact --iterations 5", ""},
	{"bound", "solve @stops.csv:30 --method savings --bound", ""},
	{"genetic", "solve @stops.csv:16 --method genetic --max-stops 5 --population 10 --populations 2 --iterations 2", ""},
	{"airspace", "solve @stops.geojson:20 --method savings --avoid @areas.geojson:6", ".kml"},
	{"refuel", "solve @stops.csv:30 --method savings --leg-range 2500", ""},
	{"roads", "solve @stops.csv:12 --method savings" + onRoads + "@roads.geojson:6", ""},
	{"compare", "compare @stops.csv:20 --backends cpu,mcpu --max-stops 5 --iterations 32", ""},
	{"check", "check @stops.csv:4", ""},
	{"matrix", "matrix @stops.csv:200", "fill"},
	{"nearest", "matrix @stops.csv:200 --nearest 3", "rows"},
	{"matrix file", "matrix @stops.csv:40", ".csv"},
	{"evolve", "evolve --keys 10 --population 40 --iterations 5", ""},
}

// largeErrands take seconds or for ever, on inputs as large as users bring.
var largeErrands = []errand{
	{"read CSV, sweep", "solve @stops.csv:1000000 --method savings", ""},
	{"read GeoJSON", "solve @stops.geojson:300000 --method savings", ""},
	{"read GPX", "solve @stops.gpx:300000 --method savings", ""},
	{"read TSPLIB", "solve @stops.tsp:6000 --method savings", ""},
	{"read costs", "solve @stops.csv:12000 --costs @costs.npy:12000", ""},
	{"full routes", "solve @stops.csv:200000 --method savings --capacity 12 --demand-field weight", ""},
	{"dense", "solve @stops.csv:16000 --method savings --dense", ""},
	{"airports", "solve @data/airports/world.csv.gz --seconds 1000", ""},
	{"tour", "solve @stops.csv:500000", ""},
	{"routes", "solve @stops.csv:500000 --max-stops 30", ""},
	{"wide batch", "solve @stops.csv:70000 --max-stops 30 --batch 65536", ""},
	{"fleet", "solve @stops.csv:100000 --max-stops 30 --vehicles 3000" + windows, ""},
	{"balance", "solve @stops.csv:50000 --vehicles 20 --balance", ""},
	{"proof", "solve @stops.csv:900 --method exact --iterations 100", ""},
	{"bound", "solve @stops.csv:100000 --method savings --bound", ""},
	{"genetic", "solve @stops.csv:10000 --method genetic --max-stops 30", ""},
	{"airspace", "solve @stops.csv:6000 --avoid @data/areas/ne_110m_admin_0_countries.geojson", ""},
	{"many areas", "solve @stops.csv:1000 --avoid @areas.geojson:10000", ""},
	{"refuel", "solve @stops.csv:8000 --leg-range 300", ""},
	{"roads", "solve @stops.csv:5000" + onRoads + "@roads.geojson:300", ""},
	{"OpenStreetMap", "solve @data/roads/liechtenstein.osm.pbf --where highway=crossing --roads @data/roads/liechtenstein.osm.pbf", ""},
	{"compare", "compare @stops.csv:20000 --max-stops 30 --iterations 200000", ""},
	{"matrix", "matrix @stops.csv:15000", "fill"},
	{"nearest", "matrix @stops.csv:1000000 --nearest 20", "rows"},
	{"write CSV", "matrix @stops.csv:5000", ".csv"},
	{"write NumPy", "matrix @stops.csv:10000", ".npy"},
	{"write plan", "solve @stops.csv:500000 --method savings", ".geojson"},
	{"evolve", "evolve --keys 1000 --population 100000", ""},
	{"calibrate", "calibrate", ""},
}

// trip is an errand on a handle.
type trip struct {
	errand
	handle
	kind  string
	cells []float32
	path  string
}

// on sets an errand up on a new handle, which the caller frees.
func (e errand) on(t *testing.T, flags string) *trip {
	line := words(t, e.line+" "+flags)
	r := &trip{errand: e, handle: create(), kind: line[0]}
	if line = line[1:]; len(line) > 0 && line[0][0] != '-' {
		c(geotour_set_file, r.handle, "stops", line[0])
		line = line[1:]
	}
	switch r.kind {
	case "check":
		c(geotour_set_numbers, r.handle, "plan", "row", 4, []float64{0, 2, 1, 3})
	case "evolve":
		c(geotour_set_decoder, r.handle, ctest.Decoder(), nil)
	}
	for k := range line {
		line[k] = strconv.Quote(line[k])
	}
	if status := c(geotour_set_flags, r.handle, strings.Join(line, " ")); status != 0 {
		t.Errorf("%s: %s", e.name, describe(status, r.handle))
	}
	r.path = filepath.Join(folder, fmt.Sprint("out", os.Getpid(), "-", r.handle, e.then))
	return r
}

func (r *trip) close() {
	r.free()
	_ = os.Remove(r.path) // most write none
}

// start begins the errand's last run, and returns the status of a failure before that.
func (r *trip) start() int {
	status := c(geotour_start, r.handle, r.kind)
	if r.then == "" {
		return status
	}
	if status = cmp.Or(status, r.wait(-1)); status != 0 {
		return status
	}
	return r.goOn()
}

func (r *trip) goOn() int {
	switch origins := int(append(r.numbers("summary", "origins"), 0)[0]); r.then {
	case "fill":
		if len(r.cells) != origins*origins {
			r.cells = make([]float32, origins*origins)
		}
		return c(geotour_start_fill_floats, r.handle, 0, origins, 0, r.cells, len(r.cells))
	case "rows":
		return c(geotour_start_rows, r.handle, 0, origins)
	default:
		return c(geotour_start_write, r.handle, r.path, nil)
	}
}

func (r *trip) run() int {
	if status := r.start(); status != 0 {
		return status
	}
	return r.wait(-1)
}

// answer sums the result up, without what depends on time or on the back end.
func (r *trip) answer() string {
	file, _ := os.ReadFile(r.path) // most write none
	sum := crc32.NewIEEE()
	for _, part := range [][]byte{
		file, bytesOf(r.cells), bytesOf(r.numbers("stops", "row")), bytesOf(r.numbers("pairs", "distance")), bytesOf(r.numbers("keys", "key")),
	} {
		sum.Write(part)
	}
	return fmt.Sprint(r.numbers("summary", "cost"), r.numbers("summary", "lower_bound"), sum.Sum32())
}

// do returns an errand's answer, or its failure.
func (e errand) do(t *testing.T, flags string) (status int, answer string) {
	r := e.on(t, flags)
	defer r.close()
	if status = r.run(); status != 0 {
		return status, describe(status, r.handle)
	}
	return 0, r.answer()
}

// alone returns the answer of a lone run on one core.
func (e errand) alone(t *testing.T) string {
	t.Helper()
	status, answer := e.do(t, "--backend cpu")
	if status != 0 {
		t.Fatalf("%s: %s", e.name, answer)
	}
	return answer
}

func expectNoScraps(t *testing.T) {
	t.Helper()
	if scraps, _ := filepath.Glob(filepath.Join(folder, ".geotour-*")); len(scraps) > 0 {
		t.Errorf("temporary files are left: %v", scraps)
	}
}
