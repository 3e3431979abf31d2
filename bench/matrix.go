package main

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"geotour/backend"
	"geotour/geo"
	"geotour/geo/matrix"
	"geotour/gpu"
	"geotour/internal/app/format"
	"geotour/internal/geodesy"
	"geotour/vrp/solve"
)

var matrixBenchmarks = []benchmark{
	{"matrix-peers", matrixBesidePeers},
	{"matrix-nearest", nearestBesideBallTree},
	{"matrix-files", matrixToFiles},
	{"matrix-qgis", matrixBesideQGIS},
	{"matrix-gpu", onCard(matrixOnCard)},
}

func inMetres(metric geo.Metric, kind backend.Kind) solve.Options {
	return solve.Options{Metric: metric, Unit: geo.Metres, Backend: kind}
}

// timeFill times the whole matrix of n airports into memory that has never been touched.
func timeFill(n int, options solve.Options) (float64, *solve.MatrixRun) {
	return median(func() (float64, *solve.MatrixRun) {
		in, memory := airports(n), must(backend.Start(ctx, backend.CPU, 0, nil))
		defer memory.Close()
		began := time.Now()
		m, out := must(solve.NewMatrix(in, nil, options)), must(backend.Make[float64](memory, n*n))
		run := must(solve.FillMatrix(ctx, m, matrix.Block{Rows: n}, out, nil))
		return time.Since(began).Seconds(), run
	})
}

func matrixBesidePeers() {
	const n = 10_317
	for _, c := range []struct {
		metric geo.Metric
		peer   string
		target int
	}{{geo.Sphere, "scikit-learn", 15}, {geo.WGS84, "pyproj", 10}, {geo.Plane, "scipy", 1}} {
		other, ran := peer(c.peer, dataFile(worldFile), strconv.Itoa(n))
		if ran {
			row(fmt.Sprintf("10,317², %s, %s", c.metric, c.peer), "%s", duration(other.Seconds))
		}
		one, _ := timeFill(n, inMetres(c.metric, backend.CPU))
		row(fmt.Sprintf("10,317², %s, cpu, %s", c.metric, geodesy.VectorCode()), "%s%s",
			duration(one), timesPeer(other, one, c.target))
		all, _ := timeFill(n, inMetres(c.metric, backend.MCPU))
		row(fmt.Sprintf("10,317², %s, mcpu", c.metric), "%s  %.2f times cpu's speed (target 1.7 on two cores)",
			duration(all), one/all)
	}
}

func nearestBesideBallTree() {
	other, ran := peer("BallTree", dataFile(worldFile), "10")
	if ran {
		row("nearest 10 of 85,836, BallTree", "%s  sum %.0f m", duration(other.Seconds), other.Value)
	}
	options := inMetres(geo.Sphere, backend.CPU)
	options.Nearest = 10
	seconds, sum := median(func() (seconds, sum float64) {
		in, began := airports(allAirports), time.Now()
		must(must(solve.NewMatrix(in, nil, options)).Each(ctx, solve.Rows{
			Count: allAirports, Cells: 1 << 20,
			Visit: func(batch []matrix.Row, _ geo.Loop) error {
				for _, row := range batch {
					for _, distance := range row.Distances {
						sum += distance
					}
				}
				return nil
			},
		}, nil))
		return time.Since(began).Seconds(), sum
	})
	row("nearest 10 of 85,836, sphere, cpu", "%s  sum %.0f m%s", duration(seconds), sum, timesPeer(other, seconds, 5))
}

func matrixOnCard() {
	const n = 27_514
	const bytes = 8.0 * n * n
	card := must(gpu.OpenChosen(ctx))
	report := func(what string, seconds float64, note string) {
		row(what, "%s  %6.1f GB/s  %s", duration(seconds), bytes/seconds/1e9, note)
	}
	awaited := func(work func()) float64 {
		seconds, err := timed(func() error {
			work()
			card.Wait()
			return card.Err()
		})
		return must(seconds, err)
	}
	cells := gpu.Make[float64](card, n*n)
	report("the card's write bandwidth", awaited(cells.Clear), "")
	for _, metric := range []geo.Metric{geo.Sphere, geo.WGS84, geo.Plane} {
		sites := gpu.Copy(card, geodesy.NewSites(airports(n).Points, geodesy.Metric(metric), nil).All())
		name, blocks, threads := geodesy.RowsKernel[float64](geodesy.Metric(metric), n, n)
		report(fmt.Sprintf("27,514², %s, on the card", metric), awaited(func() {
			card.Launch(name, blocks, threads, sites, n, sites, n, 1.0, cells)
		}), map[geo.Metric]string{geo.Sphere: "(target 3 ms)"}[metric])
	}
	const parts = 86
	lane := gpu.NewLane[float64](card, n*n/parts, n*n/parts)
	report("the copy to page-locked memory", awaited(func() {
		for range parts {
			lane.Fetch(0, n*n/parts)
		}
		lane.Wait()
	}), "")
	card.Close()
	for _, metric := range []geo.Metric{geo.Sphere, geo.WGS84} {
		for _, kind := range []backend.Kind{backend.GPU, backend.MCPU} {
			seconds, run := timeFill(n, inMetres(metric, kind))
			note := ""
			if metric == geo.Sphere && kind == backend.GPU {
				note = "(target 0.45 s)"
			}
			report(fmt.Sprintf("27,514², %s, %s, into fresh memory", metric, kind), seconds, note)
			printStages(run.Stages)
		}
	}
}

//go:embed matrix_qgis.py
var qgisScript string

func inScratchFolder(work func(folder string)) {
	folder := must(os.MkdirTemp("", "geotour-bench-"))
	defer func() { must(0, os.RemoveAll(folder)) }()
	work(folder)
}

// matrixToFiles writes each file once, as the disk sets much of the time.
func matrixToFiles() {
	longIDs := airports(700)
	for k := range longIDs.Len() {
		longIDs.IDs = append(longIDs.IDs, fmt.Sprintf("%01000d", k))
	}
	for _, c := range []struct {
		what, name string
		in         *solve.Input
	}{
		{"10,317², wgs84, long CSV", "m.csv", airports(10_317)},
		{"10,317², wgs84, .npy", "m.npy", airports(10_317)},
		{"700², ids of 1,000 bytes, long CSV", "m.csv", longIDs},
	} {
		inScratchFolder(func(folder string) {
			var run *solve.MatrixRun
			path, began := filepath.Join(folder, c.name), time.Now()
			peak := peakGrowth(func() {
				file := must(format.NewMatrixFile(ctx, path, must(solve.NewMatrix(c.in, nil, solve.Options{}))))
				run = must(file.Write(ctx, nil))
			})
			row(c.what, "%s  %.2f GB in %.0f MB of memory (target 500)", duration(time.Since(began).Seconds()),
				float64(must(os.Stat(path)).Size())/1e9, peak/1e6)
			printStages(run.Stages)
		})
	}
}

func matrixBesideQGIS() {
	var results struct{ QGIS, Geotour peerResult }
	if !withPlugin("1,000² to CSV", qgisScript, string(must(json.Marshal(airports(1000).Points))), &results) {
		return
	}
	theirs, ours := results.QGIS, results.Geotour
	row("1,000² to CSV, qgis:distancematrix", "%s  sum %.0f km", duration(theirs.Seconds), theirs.Value)
	row("1,000² to CSV, geotour:matrix", "%s  sum %.0f km%s",
		duration(ours.Seconds), ours.Value, timesPeer(theirs, ours.Seconds, 30))
}
