package main

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"geotour/backend"
	"geotour/internal/testkit"
)

// pinSeparator stands between a job and its outcome, on each line of testdata/pins.txt.
const pinSeparator = " => "

// hasGEOS is set in a build with cgo.
var hasGEOS bool

// TestPinsOnEachBackend holds a seeded job of each method, search and rule to its plan and its written files.
// GEOTOUR_PIN=1 writes the outcomes anew, for a change that is meant to move them.
func TestPinsOnEachBackend(t *testing.T) {
	path := filepath.Join(testkit.Root, "testdata", "pins.txt")
	pins := strings.Split(strings.TrimSpace(contentOf(t, path)), "\n")
	inFolderOfPins(t)
	testkit.EachBackend(t, func(t *testing.T, kind backend.Kind) {
		for k, pin := range pins {
			job, want, _ := strings.Cut(pin, pinSeparator)
			if !hasGEOS && strings.Contains(job, "--avoid") {
				t.Logf("%s needs a build with cgo", job)
				continue
			}
			got := outcomeOf(t, job, kind)
			if os.Getenv("GEOTOUR_PIN") != "" && kind == backend.CPU {
				pins[k] = job + pinSeparator + got
			} else if got != want {
				t.Errorf("%s:\n got %s\nwant %s", job, got, want)
			}
		}
	})
	if os.Getenv("GEOTOUR_PIN") != "" {
		if err := os.WriteFile(path, []byte(strings.Join(pins, "\n")+"\n"), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

// inFolderOfPins moves the test among the sample files and some larger made ones.
func inFolderOfPins(t *testing.T) {
	const madeStops = 400
	random := rand.New(rand.NewPCG(1, 2))
	var loads, windows strings.Builder
	loads.WriteString("id,x,y,kg,seats\n0,500,500,,\n")
	windows.WriteString("id,x,y,kg,seats,window,service,priority\n0,500,500,,,,,\n")
	for id := 1; id <= madeStops; id++ {
		stop := fmt.Sprintf("%d,%d,%d,%d,%d", id, random.IntN(1000), random.IntN(1000), 1+random.IntN(40), random.IntN(5))
		opens := 7 + random.IntN(8)
		fmt.Fprintln(&loads, stop)
		fmt.Fprintf(&windows, "%s,%02d:00-%02d:30,%d,%d\n", stop, opens, opens+random.IntN(5), random.IntN(9), random.IntN(3))
	}
	const vans = "name,count,start,end,capacity_kg,capacity_seats,max_stops,fixed_cost,cost_per_distance\n" +
		"small,8,0,0,300,40,,100,1\nlarge,4,7,7,900,90,38,400,1.5\none way,3,0,7,600,60,,0,1.2\n"
	files := []string{"loads.csv", loads.String(), "windows.csv", windows.String(), "vans.csv", vans}
	var work strings.Builder
	work.WriteString("id,x,y,demand,pickup,window,release,prize,group,vehicle,position\n0,500,500,,,,,,,,\n")
	for id := 1; id <= 60; id++ {
		lock := map[int]string{1: "2,first", 2: "2,1", 3: "2,2", 4: "3,", 5: ",last"}[id]
		fmt.Fprintf(&work, "%d,%d,%d,%d,%d,08:00-%d:00;14:00-17:00,0%d:00,%d,%d,%s\n", id, random.IntN(1000), random.IntN(1000),
			random.IntN(20), id%4/3*15, 9+id%4, 6+id%4, random.IntN(300), id/3, cmp.Or(lock, ","))
	}
	files = append(files, "work.csv", work.String(), "drivers.csv", "overnight,break\ndepot,30min in 11:00-14:00\nanywhere,15min after 2h\n")
	for name := range strings.FieldsSeq("airports.csv areas.geojson fleet.csv germany.csv minutes.csv orders.csv shops.csv " +
		"town.osm islands.csv shipments.csv aircraft.csv") {
		files = append(files, name, contentOf(t, filepath.Join(testkit.Root, "testdata", name)))
	}
	inFolderWith(t, files...)
	asJSON[any](t, "matrix", "germany.csv", "--nearest", "5", "-o", "nearest.csv")
}

// outcomeOf runs a job, and gives its cost, and a digest of its result and of each written file.
func outcomeOf(t *testing.T, job string, kind backend.Kind) string {
	args := append(strings.Fields(job), "--backend", string(kind))
	written := slices.DeleteFunc(slices.Clone(planExtensions), func(format string) bool {
		return format == "json" || strings.Contains(job, "plane") && slices.Contains([]string{"gpx", "kml", "osm"}, format)
	})
	for _, format := range written {
		args = append(args, "-o", "plan."+format)
	}
	result := asJSON[map[string]any](t, args...)
	for _, key := range []string{"backend", "threads", "seconds", "stages", "history"} {
		delete(result, key)
	}
	result["warnings"] = slices.DeleteFunc(result["warnings"].([]any), func(warning any) bool {
		return strings.HasSuffix(fmt.Sprint(warning), "it needs CUDA") // and so ran on the host, beside OpenCL
	})
	outcome := []string{fmt.Sprint(result["cost"], " json:", digest(string(testkit.Must(json.Marshal(result)))))}
	for _, format := range written {
		outcome = append(outcome, format+":"+digest(contentOf(t, "plan."+format)))
	}
	return strings.Join(outcome, " ")
}

// digest passes over white space.
func digest(text string) string {
	sum := sha256.Sum256([]byte(strings.Join(strings.Fields(text), "")))
	return fmt.Sprintf("%x", sum[:3])
}
