package main

import (
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"geotour/internal/app/format"
	"geotour/vrp/solve"
)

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
				file := must(format.NewMatrixFile(context.Background(), path, must(solve.NewMatrix(c.in, nil, solve.Options{}))))
				run = must(file.Write(context.Background(), nil))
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
	row("1,000² to CSV, geotour:matrix", "%s  sum %.0f km%s", duration(ours.Seconds), ours.Value, timesPeer(theirs, ours.Seconds, 30))
}
