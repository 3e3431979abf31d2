package format_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/paulmach/orb"

	"geotour/backend"
	"geotour/geo/roads"
	"geotour/internal/app/cache"
	"geotour/internal/app/format"
	"geotour/internal/testkit"
	"geotour/internal/testkit/filetest"
	"geotour/vrp/solve"
)

// driveThrough spells all that a router says of some stops, and tells whether it had to prepare the roads.
func driveThrough(t *testing.T, path string, options roads.Options) (spelled string, prepared bool) {
	t.Helper()
	stops := roads.Stops{Points: []orb.Point{{9.005, 50}, {9.02, 50.015}, {9.031, 50.0102}, {9.06, 50.02}, {9.5, 50}}}
	run := testkit.Start(backend.MCPU)
	r := testkit.Must(testkit.Must(format.Reader{}.OpenRoads(t.Context(), path, &solve.Input{})).Route(run, stops, options))
	lengths, times, err := r.Tables(run)
	way, _, _ := r.Path(3, 0)
	prepared = slices.ContainsFunc(run.Close(), func(s backend.Stage) bool { return s.Name == "road hierarchy" })
	return fmt.Sprint(lengths.Cells(), times.Cells(), err, way, r.Snaps(), r.Warnings(), r.Reason(1, 0), r.Reason(4, 0)), prepared
}

func TestAStoredNetworkOnlySavesTime(t *testing.T) {
	const restrictions = `<relation id="1"><member type="way" ref="1" role="from"/><member type="node" ref="2" role="via"/>
		<member type="way" ref="5" role="to"/><tag k="type" v="restriction"/><tag k="restriction" v="no_left_turn"/></relation>
		<relation id="2"><tag k="type" v="restriction"/><tag k="restriction" v="no_left_turn"/></relation></osm>`
	defer func(before int64) { *format.StoredFrom = before }(*format.StoredFrom)
	*format.StoredFrom = 0
	town := strings.Replace(string(testkit.Must(os.ReadFile(filepath.Join(testkit.Root, "testdata", "town.osm")))), "</osm>", restrictions, 1)
	path, folder := filetest.FileWith(t, "town.osm", town), t.TempDir()
	expect := func(when string, options roads.Options, wantsPrepared bool) {
		t.Helper()
		t.Setenv(cache.Variable, "off")
		want, _ := driveThrough(t, path, options)
		t.Setenv(cache.Variable, folder)
		if got, prepared := driveThrough(t, path, options); got != want || prepared != wantsPrepared {
			t.Errorf("%s: prepared is %t, with\n%s, want\n%s", when, prepared, got, want)
		}
	}
	expect("at first", roads.Options{}, true)
	expect("again", roads.Options{}, false)
	entry := testkit.Must(filepath.Glob(filepath.Join(folder, "*")))[0]
	whole := testkit.Must(os.ReadFile(entry))
	for at := 0; at < len(whole); at += 1 + at/2 {
		damaged := slices.Clone(whole)
		damaged[at] ^= 0x40
		for _, content := range [][]byte{damaged, whole[:at]} {
			testkit.Must(0, os.WriteFile(entry, content, 0o600))
			expect(fmt.Sprint("damaged at ", at), roads.Options{}, true)
		}
	}
	expect("once it is mended", roads.Options{SnapLimit: 1e6}, false)
	expect("by the fastest ways", roads.Options{Fastest: true}, true)
	expect("in a van", roads.Options{Vehicle: roads.Vehicle{Height: 2.5}}, true)

	written := testkit.Must(os.Stat(path)).ModTime()
	testkit.Must(0, os.WriteFile(path, []byte(strings.Replace(town, `v="70"`, `v="20"`, 1)), 0o600))
	testkit.Must(0, os.Chtimes(path, written, written))
	expect("after a change that keeps size and time", roads.Options{}, true)
	folder = filepath.Join(path, "under a file")
	expect("without a folder", roads.Options{}, true)
}
