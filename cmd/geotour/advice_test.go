package main

import (
	"strings"
	"testing"
)

func TestMessagesSayWhatToDo(t *testing.T) {
	inFolderWith(t, "a.csv", rectangle,
		"windows.csv", "id,x,y,Time window\nhome,0,0,\na,1,0,8:00-9:00\n",
		"windows.geojson", `{"type": "Feature", "properties": {"due": "9:00"}, "geometry": {"type": "Point", "coordinates": [0, 0]}}`,
		"words.csv", "id,x,y,window\nhome,0,0,\na,1,0,morning\n",
		"fleet.csv", "name,cost_per_km\nvan,4\ntruck,\n")
	for line, want := range map[string]string{
		"tour a.csv":                          "the commands are solve, matrix, compare, check, vroom, calibrate and devices",
		"solve a.csv --depot HOME":            `no stop has the id "HOME", but one has "home"`,
		"solve a.csv --speed 50 --shift 8-17": "write times like 8:00, or give the option time-unit as h or min",
		"solve windows.csv":                   `column "Time window" is ignored, as there are no travel times; give the option speed`,
		"solve windows.geojson":               `column "due" is ignored, as there are no travel times`,
		"solve words.csv --speed 50":          "or set the column aside with the option ignore",
		"solve a.csv --fleet fleet.csv":       "none for 1; fill it in, or give the option cost-per-distance",
	} {
		expectIn(t, geotour(t.Context(), strings.Fields(line)...).stderr, want)
	}
	if got := geotour(t.Context(), strings.Fields("solve a.csv --fleet fleet.csv --cost-per-distance 3")...); got.stderr != "" {
		t.Errorf("the option fills the blank, yet: %s", got.stderr)
	}
}

func TestHelpGroupsTheFlags(t *testing.T) {
	rest := geotour(t.Context(), "solve", "--help").stdout
	for _, part := range []string{generalFlags, "--depot ID", fleetFlags, "--shift FROM", travelFlags, "--roads FILE", readingFlags, "--where COLUMN"} {
		var found bool
		if _, rest, found = strings.Cut(rest, part); !found {
			t.Fatalf("%q is missing or out of order", part)
		}
	}
	if help := geotour(t.Context(), "devices", "--help").stdout; strings.Contains(help, fleetFlags) {
		t.Errorf("a heading has no flags:\n%s", help)
	}
}
