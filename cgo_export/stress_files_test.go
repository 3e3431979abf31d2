//go:build linux

package main

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"

	"geotour/internal/testkit"
)

// folder holds the files that tests make. Child processes share their parent's.
var folder = os.Getenv("GEOTOUR_STRESS_FILES")

func TestMain(m *testing.M) {
	if folder == "" {
		folder = must(os.MkdirTemp("", "geotour"))
		must(0, os.Setenv("GEOTOUR_STRESS_FILES", folder))
		defer func() { _ = os.RemoveAll(folder) }()
	}
	m.Run()
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

var making sync.Mutex

// made returns the path of a file that is made once.
func made(name string, build func(path string)) string {
	making.Lock()
	defer making.Unlock()
	path := filepath.Join(folder, name)
	if _, err := os.Stat(path); err != nil {
		build(path)
	}
	return path
}

// words splits flags, and puts a path for each file: @stops.csv:300 is made with that size, and @data/NAME is public.
func words(t *testing.T, flags string) []string {
	all := strings.Fields(flags)
	for k, word := range all {
		if name, isPublic := strings.CutPrefix(word, "@data/"); isPublic {
			all[k] = testkit.Data(t, name)
		} else if name, size, _ := strings.Cut(word[1:], ":"); word[0] == '@' {
			all[k] = made(size+name, func(path string) {
				file := must(os.Create(path))
				w := bufio.NewWriter(file)
				makers[name](w, must(strconv.Atoi(size)))
				must(0, w.Flush())
				must(0, file.Close())
			})
		}
	}
	return all
}

// places returns points in a square of 60 degrees in the Atlantic, the first in its middle.
func places(n int) (lon, lat []float64) {
	random := rand.New(rand.NewPCG(1, 1))
	lon, lat = []float64{-30}, []float64{0}
	for len(lon) < n {
		lon, lat = append(lon, -60*random.Float64()), append(lat, 60*random.Float64()-30)
	}
	return lon, lat
}

func eachPlace(head, row, tail string) func(io.Writer, int) {
	return func(w io.Writer, n int) {
		fmt.Fprint(w, strings.ReplaceAll(head, "#", strconv.Itoa(n)))
		lon, lat := places(n)
		for k := range n {
			fmt.Fprintf(w, row, k+1, lon[k], lat[k], min(k, 1)+k%9, k%7*100)
		}
		fmt.Fprint(w, tail)
	}
}

const (
	features, lastFeature = `{"type":"FeatureCollection","features":[`, `{"type":"Feature","geometry":null}]}`
	pointFeature          = `{"type":"Feature","geometry":{"type":"Point","coordinates":[%.6[2]f,%.6[3]f]},"properties":{"id":%[1]d}},` + "\n"
)

func npyHead(w io.Writer, n int) {
	fmt.Fprintf(w, "\x93NUMPY\x01\x00\x76\x00%-117s\n", fmt.Sprintf("{'descr': '<u2', 'fortran_order': False, 'shape': (%d, %[1]d), }", n))
}

// bomb packs a head and then so many megabytes of one piece. With padding it stays below the limit on packing,
// and so meets the other limits.
func bomb(head, piece string, padding int) func(io.Writer, int) {
	pack := func(text string) []byte {
		var packed bytes.Buffer
		w := gzip.NewWriter(&packed)
		w.Extra = make([]byte, padding)
		must(w.Write([]byte(text)))
		must(0, w.Close())
		return packed.Bytes()
	}
	return func(w io.Writer, megabytes int) {
		must(w.Write(append(pack(head), bytes.Repeat(pack(strings.Repeat(piece, 1e6/len(piece))), megabytes)...)))
	}
}

const padded = 5000

var makers = map[string]func(w io.Writer, size int){
	"stops.csv":     eachPlace("id,lon,lat,weight,opens\n", "%d,%.6f,%.6f,%d,%d\n", ""),
	"stops.geojson": eachPlace(features, pointFeature, lastFeature),
	"stops.gpx":     eachPlace("<gpx>", `<wpt lon="%.6[2]f" lat="%.6[3]f"><name>%[1]d</name></wpt>`+"\n", "</gpx>"),
	"stops.tsp":     eachPlace("DIMENSION: #\nEDGE_WEIGHT_TYPE: GEO\nNODE_COORD_SECTION\n", "%[1]d %.2[3]f %.2[2]f\n", "EOF\n"),
	"areas.geojson": func(w io.Writer, n int) {
		fmt.Fprint(w, features)
		lon, lat := places(n + 1)
		for k, side := 1, 20/math.Sqrt(float64(n)); k <= n; k++ {
			x, y := lon[k]+0.01, math.Copysign(math.Abs(lat[k])+side, lat[k])
			fmt.Fprintf(w, `{"type":"Feature","geometry":{"type":"Polygon","coordinates":[[[%f,%f],[%f,%[2]f],[%[1]f,%[4]f],[%[1]f,%[2]f]]]}},`, x, y, x+side, y+side/2)
		}
		fmt.Fprint(w, lastFeature)
	},
	"roads.geojson": func(w io.Writer, n int) { // a crooked grid of n by n junctions
		fmt.Fprint(w, features)
		at := func(i, j int) string {
			return fmt.Sprintf("[%f,%f]", (float64(i)+math.Sin(float64(i*j))/3)*60/float64(n)-60, float64(j)*60/float64(n)-30)
		}
		for k := range n * n {
			fmt.Fprintf(w, `{"type":"Feature","geometry":{"type":"LineString","coordinates":[%s,%s,%s]}},`, at(k/n+1, k%n), at(k/n, k%n), at(k/n, k%n+1))
		}
		fmt.Fprint(w, lastFeature)
	},
	"costs.npy": func(w io.Writer, n int) {
		npyHead(w, n)
		lon, lat := places(n)
		row := make([]uint16, n)
		for i := range n {
			for j := range row {
				row[j] = uint16(100 * (math.Abs(lon[i]-lon[j]) + math.Abs(lat[i]-lat[j])))
			}
			must(0, binary.Write(w, binary.LittleEndian, row))
		}
	},

	"lying.npy": npyHead,
	"lying.tsp": func(w io.Writer, n int) {
		fmt.Fprintf(w, "DIMENSION: %d\nEDGE_WEIGHT_TYPE: EXPLICIT\nEDGE_WEIGHT_FORMAT: UPPER_ROW\nEDGE_WEIGHT_SECTION\n1 2 3\nEOF\n", n)
	},
	"blanks.csv.gz":    bomb("lon,lat\n1,1\n", strings.Repeat(" ", 9999)+"\n", 0),
	"rows.csv.gz":      bomb("lon,lat\n", "1,1\n", padded),
	"names.csv.gz":     bomb("id,lon,lat\n", strings.Repeat("n", 995)+",1,1\n", padded),
	"line.csv.gz":      bomb("lon,lat\n1,", "1", padded),
	"cells.csv.gz":     bomb("lon,lat\n1,1", ",", padded),
	"line.geojson.gz":  bomb(features+`{"type":"Feature","geometry":{"type":"LineString","coordinates":[`, "[1,1],", padded),
	"deep.geojson.gz":  bomb(features, "[", padded),
	"deep.gpx.gz":      bomb("<gpx>", "<a>", padded),
	"line.tsp.gz":      bomb("DIMENSION: 3\nEDGE_WEIGHT_TYPE: EXPLICIT\nEDGE_WEIGHT_FORMAT: UPPER_ROW\nEDGE_WEIGHT_SECTION\n", "1 ", padded),
	"line.sol.gz":      bomb("Route #1: ", "1 ", padded),
	"routes.sol.gz":    bomb("", "Route #1: 1\n", padded),
	"visits.csv.gz":    bomb("vehicle,order,id\n", "1,1,2\n", padded),
	"inner.gpx.gz":     bomb("<gpx><rte><rtept>", "<a>", padded),
	"vehicles.csv.gz":  bomb("capacity\n", "9\n", padded),
	"areas.geojson.gz": bomb(features, `{"type":"Feature","geometry":{"type":"Polygon","coordinates":[[[0,0],[1,0],[0,1],[0,0]]]}},`, padded),
}
