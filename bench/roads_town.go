package main

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/paulmach/orb"
	"google.golang.org/protobuf/encoding/protowire"

	"geotour/backend"
	"geotour/geo/matrix"
	"geotour/internal/app/cache"
	"geotour/internal/app/format"
	"geotour/vrp/solve"
)

func roadsGrowth() {
	for _, side := range []int{100, 316, 1000} {
		inScratchFolder(func(folder string) {
			must(0, os.Setenv(cache.Variable, filepath.Join(folder, "cache")))
			path, town := filepath.Join(folder, "town.osm.pbf"), newMadeTown(side, roadStops)
			must(0, os.WriteFile(path, town.pbf(), 0o600))
			stops := town.stops
			for _, strategy := range []solve.Strategy{solve.Fastest, solve.Shortest} {
				var first, second float64
				peak := peakGrowth(func() { first = timeRoadFile(path, stops, strategy) })
				second = timeRoadFile(path, stops, strategy)
				row(fmt.Sprintf("1,000² on %s made junctions, %s", count(side*side), strategy),
					"%s  %.1f µs a junction, %.0f MB; again %s (a million: targets 20 s, 3 GB, 2 s)",
					duration(first), 1e6*first/float64(side*side), peak/1e6, duration(second))
			}
		})
	}
	must(0, os.Unsetenv(cache.Variable))
}

// timeRoadFile times all from the file to the matrix, once.
func timeRoadFile(path string, stops []orb.Point, strategy solve.Strategy) float64 {
	began, in, options := time.Now(), &solve.Input{Points: stops}, solve.Options{Backend: backend.MCPU}
	options.Roads, options.Strategy = path, strategy
	must(0, format.Reader{Options: options}.ReadTravel(ctx, in))
	m, cells := must(solve.NewMatrix(in, nil, options)), make([]float64, len(stops)*len(stops))
	run := must(solve.FillMatrix(ctx, m, matrix.Block{Rows: len(stops)}, cells, nil))
	seconds := time.Since(began).Seconds()
	printStages(run.Stages)
	return seconds
}

// madeTown is a square of streets with junctions about 100 m apart, and stops spread over it. Every 8th street is a
// main road and every 64th a trunk road. Of the others' blocks, 4 in 10 are missing and 1 in 10 is one-way, which
// leaves about 2.6 streets to a junction. One junction in 50 has a turn restriction, as in Heidelberg.
type madeTown struct {
	junctions, stops []orb.Point
	blocks           []madeBlock
	turns            [][3]int // a block, a junction and a block
}

type madeBlock struct {
	from, to int
	tags     []int // of madeTexts
}

var madeTexts = []string{
	"", "highway", "residential", "secondary", "trunk", "oneway", "yes", "-1", "type", "restriction",
	"no_left_turn", "from", "via", "to",
}

func madeTags(texts ...string) (numbers []int) {
	for _, text := range texts {
		numbers = append(numbers, slices.Index(madeTexts, text))
	}
	return numbers
}

func newMadeTown(side, stops int) *madeTown {
	const block, restrictedOneIn = 0.0009, 50 // degrees
	r, t := seeded(), &madeTown{junctions: make([]orb.Point, side*side), stops: make([]orb.Point, stops)}
	for k := range t.junctions {
		t.junctions[k] = orb.Point{
			block * (float64(k%side) + 0.7*r.Float64()), block * (float64(k/side) + 0.7*r.Float64()),
		}
	}
	arms := make([][]int, len(t.junctions))
	add := func(from, to, street int) {
		tags := madeTags("highway", "residential")
		switch chance := r.IntN(20); {
		case street%64 == 0:
			tags = madeTags("highway", "trunk")
		case street%8 == 0:
			tags = madeTags("highway", "secondary")
		case chance < 8:
			return
		case chance < 10:
			tags = append(tags, madeTags("oneway", []string{"yes", "-1"}[chance-8])...)
		}
		arms[from], arms[to] = append(arms[from], len(t.blocks)), append(arms[to], len(t.blocks))
		t.blocks = append(t.blocks, madeBlock{from: from, to: to, tags: tags})
	}
	for k := range t.junctions {
		if k%side+1 < side {
			add(k, k+1, k/side)
		}
		if k/side+1 < side {
			add(k, k+side, k%side)
		}
	}
	for len(t.turns) < len(t.junctions)/restrictedOneIn {
		if at := r.IntN(len(arms)); len(arms[at]) > 2 {
			order := r.Perm(len(arms[at]))
			t.turns = append(t.turns, [3]int{arms[at][order[0]], at, arms[at][order[1]]})
		}
	}
	for k := range t.stops {
		t.stops[k] = orb.Point{block * float64(side) * r.Float64(), block * float64(side) * r.Float64()}
	}
	return t
}

// pbfMessage has the field numbers of OpenStreetMap's osmformat.proto and fileformat.proto.
type pbfMessage []byte

func (m pbfMessage) with(field protowire.Number, value []byte) pbfMessage {
	return protowire.AppendBytes(protowire.AppendTag(m, field, protowire.BytesType), value)
}

func (m pbfMessage) withNumber(field protowire.Number, value int) pbfMessage {
	return protowire.AppendVarint(protowire.AppendTag(m, field, protowire.VarintType), uint64(value))
}

func packed(numbers ...int) (list []byte) {
	for _, number := range numbers {
		list = protowire.AppendVarint(list, uint64(number))
	}
	return list
}

func deltas(numbers ...int) (list []byte) {
	last := 0
	for _, number := range numbers {
		list, last = protowire.AppendVarint(list, protowire.EncodeZigZag(int64(number-last))), number
	}
	return list
}

func pbfObject(id int, tags []int) pbfMessage {
	var keys, values []int
	for pair := range slices.Chunk(tags, 2) {
		keys, values = append(keys, pair[0]), append(values, pair[1])
	}
	return pbfMessage{}.withNumber(1, id).with(2, packed(keys...)).with(3, packed(values...))
}

func (t *madeTown) pbf() []byte {
	const inBlock, perDegree = 8000, 1e7
	var texts pbfMessage
	for _, text := range madeTexts {
		texts = texts.with(1, []byte(text))
	}
	file := appendBlob(nil, "OSMHeader", pbfMessage{}.with(4, []byte("OsmSchema-V0.6")).with(4, []byte("DenseNodes")))
	inBlocks := func(n int, group func(lo, hi int) pbfMessage) {
		for lo := 0; lo < n; lo += inBlock {
			file = appendBlob(file, "OSMData", pbfMessage{}.with(1, texts).with(2, group(lo, min(lo+inBlock, n))))
		}
	}
	inBlocks(len(t.junctions), func(lo, hi int) pbfMessage {
		var ids, lats, lons []int
		for k, p := range t.junctions[lo:hi] {
			ids = append(ids, lo+k+1)
			lats, lons = append(lats, int(math.Round(p[1]*perDegree))), append(lons, int(math.Round(p[0]*perDegree)))
		}
		dense := pbfMessage{}.with(1, deltas(ids...)).with(8, deltas(lats...)).with(9, deltas(lons...))
		return pbfMessage{}.with(2, dense)
	})
	inBlocks(len(t.blocks), func(lo, hi int) (group pbfMessage) {
		for k, b := range t.blocks[lo:hi] {
			group = group.with(3, pbfObject(lo+k+1, b.tags).with(8, deltas(b.from+1, b.to+1)))
		}
		return group
	})
	inBlocks(len(t.turns), func(lo, hi int) (group pbfMessage) {
		for k, turn := range t.turns[lo:hi] {
			relation := pbfObject(lo+k+1, madeTags("type", "restriction", "restriction", "no_left_turn"))
			relation = relation.with(8, packed(madeTags("from", "via", "to")...))
			group = group.with(4, relation.with(9, deltas(turn[0]+1, turn[1]+1, turn[2]+1)).with(10, packed(1, 0, 1)))
		}
		return group
	})
	return file
}

func appendBlob(file []byte, kind string, content pbfMessage) []byte {
	var zipped bytes.Buffer
	w := zlib.NewWriter(&zipped)
	must(w.Write(content))
	must(0, w.Close())
	blob := pbfMessage{}.withNumber(2, len(content)).with(3, zipped.Bytes())
	header := pbfMessage{}.with(1, []byte(kind)).withNumber(3, len(blob))
	return append(append(binary.BigEndian.AppendUint32(file, uint32(len(header))), header...), blob...)
}
