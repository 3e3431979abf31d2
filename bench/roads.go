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

	"github.com/paulmach/orb"

	"geotour/backend"
	"geotour/geo"
	"geotour/geo/roads"
	"geotour/internal/app/format"
)

var roadBenchmarks = []benchmark{
	{"roads-scipy", roadsBesideScipy},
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
func timeRoads(kind backend.Kind, lines []roads.Line, stops []orb.Point, options roads.Options) (float64, roadMatrix) {
	return timed(func() roadMatrix {
		run := must(backend.Start(ctx, kind, 0, nil))
		lengths, times, err := must(roads.New(run, lines, roads.Stops{Points: stops}, options)).Tables(run)
		return must(roadMatrix{lengths: lengths, times: times, stages: run.Close()}, err)
	})
}

// roadCase is Liechtenstein's roads for cars as a line layer, with stops in the middle of random segments.
type roadCase struct {
	Lines    []roads.Line
	Stops    []orb.Point
	Segments [][2]int // by stop: its line, and its segment there

	reading float64
}

func liechtenstein() roadCase {
	seconds, layer := timed(func() *roads.Layer {
		return must(format.Reader{}.ReadRoads(ctx, dataFile("roads/liechtenstein.osm.pbf"), nil))
	})
	c, r := roadCase{Lines: layer.Lines, reading: seconds}, seeded()
	for k := range c.Lines {
		line := &c.Lines[k] // a layer's lines join by position, and have one speed
		line.Joints = nil
		if line.Forward > 0 && line.Backward > 0 {
			line.Backward = line.Forward
		}
	}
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

func roadsBesideScipy() {
	c := liechtenstein()
	var other peerResult
	inScratchFolder(func(folder string) {
		var ran bool
		if other, ran = peer("scipy-dijkstra", c.writeTo(folder)); ran {
			row("Liechtenstein 1,000², scipy, searches alone", "%s  sum %.0f km",
				duration(other.Seconds), other.Value/1000)
		}
	})
	for _, kind := range []backend.Kind{backend.CPU, backend.MCPU} {
		seconds, m := timeRoads(kind, c.Lines, c.Stops, roads.Options{SnapToScraps: true})
		sum := 0.0
		for _, length := range m.lengths.Cells() {
			if length != geo.Unreachable {
				sum += float64(length) / 1e6
			}
		}
		row(fmt.Sprintf("Liechtenstein 1,000², prepared too, %s", kind), "%s  sum %.0f km%s",
			duration(seconds), sum, timesPeer(other, seconds, 5))
		printStages(m.stages)
	}
	row("reading the PBF, which neither time includes", "%s", duration(c.reading))
}

func roadsBesideQGIS() {
	if exec.CommandContext(ctx, *qgisPython, "-c", "import qgis.core").Run() != nil {
		row("Liechtenstein 1,000²", "left out: it needs QGIS in %s", *qgisPython)
		return
	}
	c := liechtenstein()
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
	seconds, shortest := timeRoads(backend.MCPU, c.Lines, c.Stops, roads.Options{SnapToScraps: true})
	_, fastest := timeRoads(backend.MCPU, c.Lines, c.Stops, roads.Options{SnapToScraps: true, Fastest: true})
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

func roadsGrowth() {
	for _, side := range []int{100, 316, 1000} {
		lines, stops := madeTown(side, roadStops)
		for _, what := range []string{"fastest", "shortest"} {
			var (
				seconds float64
				m       roadMatrix
			)
			peak := peakGrowth(func() {
				seconds, m = timeRoads(backend.MCPU, lines, stops, roads.Options{Fastest: what == "fastest"})
			})
			row(fmt.Sprintf("1,000² on %d made junctions, %s", side*side, what), "%s  %.1f µs a junction, %.0f MB",
				duration(seconds), 1e6*seconds/float64(side*side), peak/1e6)
			printStages(m.stages)
		}
	}
}

// madeTown returns a square of streets with side² junctions about 100 m apart, and stops spread over it. Every
// 8th street is a main road and every 64th a motorway. Of the others' blocks, 4 in 10 are missing and 1 in 10 is
// one-way, which leaves about 2.6 streets to a junction.
func madeTown(side, stops int) ([]roads.Line, []orb.Point) {
	const block = 0.0009 // degrees
	r, junctions := seeded(), make([]orb.Point, side*side)
	for k := range junctions {
		junctions[k] = orb.Point{
			block * (float64(k%side) + 0.7*r.Float64()), block * (float64(k/side) + 0.7*r.Float64()),
		}
	}
	lines := make([]roads.Line, 0, 3*len(junctions)/2)
	add := func(from, to, street int) {
		line := roads.Line{Points: []orb.Point{junctions[from], junctions[to]}, Forward: 30, Backward: 30}
		switch chance := r.IntN(20); {
		case street%64 == 0:
			line.Forward, line.Backward = 110, 110
		case street%8 == 0:
			line.Forward, line.Backward = 60, 60
		case chance < 8:
			return
		case chance == 8:
			line.Forward = 0
		case chance == 9:
			line.Backward = 0
		}
		lines = append(lines, line)
	}
	for k := range junctions {
		if k%side+1 < side {
			add(k, k+1, k/side)
		}
		if k/side+1 < side {
			add(k, k+side, k%side)
		}
	}
	points := make([]orb.Point, stops)
	for k := range points {
		points[k] = orb.Point{block * float64(side) * r.Float64(), block * float64(side) * r.Float64()}
	}
	return lines, points
}
