package main

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/paulmach/orb"

	"geotour/backend"
	"geotour/geo"
	"geotour/geo/roads"
	"geotour/internal/app/format"
)

var roadBenchmarks = []benchmark{
	{"roads-scipy", func() {
		roadsBesideScipy("Liechtenstein")
		roadsBesideScipy("Heidelberg")
	}},
	{"roads-qgis", roadsBesideQGIS},
	{"roads-growth", roadsGrowth},
}

//go:embed roads_qgis.py
var roadsQGISScript string

const roadStops = 1000

// roadMatrix is what a timed run gives.
type roadMatrix struct {
	lengths, times *geo.Table
	stages         []backend.Stage
}

// timeRoads times all from lines in memory to both tables.
func timeRoads(kind backend.Kind, layer *roads.Layer, stops []orb.Point, options roads.Options) (float64, roadMatrix) {
	return timed(func() roadMatrix {
		run := must(backend.Start(ctx, kind, 0, nil))
		lengths, times, err := must(layer.Route(run, roads.Stops{Points: stops}, options)).Tables(run)
		return must(roadMatrix{lengths: lengths, times: times, stages: run.Close()}, err)
	})
}

// roadCase is a place's roads for cars as a line layer, with stops in the middle of random segments.
type roadCase struct {
	Lines    []roads.Line
	Stops    []orb.Point
	Segments [][2]int // by stop: its line, and its segment there

	// The lines as they are; with the file's joints; and with its turns, signals and access too.
	plain, joined, full *roads.Layer
	reading             float64
}

func readRoadCase(place string) roadCase {
	seconds, layer := timed(func() *roads.Layer {
		return must(format.Reader{}.ReadRoads(ctx, dataFile("roads/"+strings.ToLower(place)+".osm.pbf"), nil))
	})
	c, r := roadCase{joined: new(roads.Layer), full: layer, reading: seconds}, seeded()
	for _, line := range layer.Lines { // a layer's lines join by position, and have one speed
		if line.Forward > 0 && line.Backward > 0 {
			line.Backward = line.Forward
		}
		bare := roads.Line{Points: line.Points, Forward: line.Forward, Backward: line.Backward}
		c.Lines = append(c.Lines, bare)
		bare.Joints = line.Joints
		c.joined.Lines = append(c.joined.Lines, bare)
	}
	c.plain = &roads.Layer{Lines: c.Lines}
	for len(c.Stops) < roadStops {
		line := r.IntN(len(c.Lines))
		points := c.Lines[line].Points
		if at := r.IntN(len(points) - 1); !slices.Contains(c.Segments, [2]int{line, at}) {
			c.Stops = append(c.Stops, orb.MultiPoint(points[at:at+2]).Bound().Center())
			c.Segments = append(c.Segments, [2]int{line, at})
		}
	}
	return c
}

func (c roadCase) writeTo(folder string) string {
	path := filepath.Join(folder, "roads.json")
	return must(path, os.WriteFile(path, must(json.Marshal(c)), 0o600))
}

func roadsBesideScipy(place string) {
	c := readRoadCase(place)
	var other peerResult
	inScratchFolder(func(folder string) {
		var ran bool
		if other, ran = peer("scipy-dijkstra", c.writeTo(folder)); ran {
			row(place+" 1,000², scipy, searches alone", "%s  sum %.0f km", duration(other.Seconds), other.Value/1000)
		}
	})
	for _, kind := range []backend.Kind{backend.CPU, backend.MCPU} {
		asLayer, m := timeRoads(kind, c.plain, c.Stops, roads.Options{SnapToScraps: true})
		sum := 0.0
		for _, length := range m.lengths.Cells() {
			if length != geo.Unreachable {
				sum += float64(length) / 1e6
			}
		}
		row(fmt.Sprintf("%s 1,000², as a line layer, %s", place, kind), "%s  sum %.0f km", duration(asLayer), sum)
		printStages(m.stages)
		without, _ := timeRoads(kind, c.joined, c.Stops, roads.Options{})
		row(fmt.Sprintf("%s 1,000², without turns, %s", place, kind), "%s", duration(without))
		with, m := timeRoads(kind, c.full, c.Stops, roads.Options{})
		row(fmt.Sprintf("%s 1,000², with turns, %s", place, kind), "%s  %.1f times as long (target 3 at most)%s",
			duration(with), with/without, timesPeer(other, with, 5))
		printStages(m.stages)
	}
	row("reading the PBF, which no time includes", "%s", duration(c.reading))
}

func roadsBesideQGIS() {
	if exec.CommandContext(ctx, *qgisPython, "-c", "import qgis.core").Run() != nil {
		row("Liechtenstein 1,000²", "left out: it needs QGIS in %s", *qgisPython)
		return
	}
	c := readRoadCase("Liechtenstein")
	var runs []struct {
		Origin  int
		Fastest bool
		Seconds float64
		Costs   []*float64 // metres or seconds
	}
	inScratchFolder(func(folder string) {
		command := exec.CommandContext(ctx, *qgisPython, "-c", roadsQGISScript, c.writeTo(folder))
		command.Env = append(os.Environ(), "QT_QPA_PLATFORM=offscreen", "QGIS_CUSTOM_CONFIG_PATH="+folder)
		command.Stderr = os.Stderr
		must(0, json.Unmarshal(must(command.Output()), &runs))
	})
	seconds, shortest := timeRoads(backend.MCPU, c.plain, c.Stops, roads.Options{SnapToScraps: true})
	_, fastest := timeRoads(backend.MCPU, c.plain, c.Stops, roads.Options{SnapToScraps: true, Fastest: true})
	var theirs peerResult
	for _, run := range runs {
		theirs.Seconds += run.Seconds * roadStops / float64(len(runs))
		table, what, unit := shortest.lengths, "shortest", "m"
		if run.Fastest {
			table, what, unit = fastest.times, "fastest", "s"
		}
		equal, worst := agreement(table, run.Origin, run.Costs)
		row(fmt.Sprintf("%s from stop %d, beside QGIS", what, run.Origin+1), "%d of %d agree (target all), to %.3f %s",
			equal, roadStops, worst, unit)
	}
	row(fmt.Sprintf("point to layer, %d origins scaled to 1,000", len(runs)), "%s", duration(theirs.Seconds))
	row("Liechtenstein 1,000², prepared too, mcpu", "%s%s", duration(seconds), timesPeer(theirs, seconds, 100))
}

// agreement counts the costs that are both absent or within 0.05, and returns the largest difference.
func agreement(table *geo.Table, origin int, costs []*float64) (equal int, worst float64) {
	for target, theirs := range costs {
		ours := table.Cost(origin, target)
		switch {
		case origin == target || theirs == nil && ours == geo.Unreachable: // QGIS has no route from a point to itself
			equal++
		case theirs != nil && ours != geo.Unreachable:
			gap := math.Abs(*theirs - float64(ours)/table.Scale())
			worst = max(worst, gap)
			if gap <= 0.05 {
				equal++
			}
		}
	}
	return equal, worst
}
