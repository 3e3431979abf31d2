package roads_test

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"io"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/paulmach/orb"
	"google.golang.org/protobuf/encoding/protowire"

	"geotour/backend"
	"geotour/geo"
	"geotour/geo/roads"
	"geotour/internal/app/format"
	"geotour/internal/testkit"
)

// osmFile is a PBF as this test reads it, without the product's reader.
type osmFile struct {
	nodes     map[int64]orb.Point
	ways      map[int64][]int64
	relations []osmRelation
}

type osmRelation struct {
	tags    map[string]string
	members map[string][]int64 // by role
}

// fieldsOf returns the values of each field of a message; a number as its bytes.
func fieldsOf(message []byte) map[protowire.Number][][]byte {
	fields := map[protowire.Number][][]byte{}
	for len(message) > 0 {
		number, kind, tag := protowire.ConsumeTag(message)
		end := tag + protowire.ConsumeFieldValue(number, kind, message[tag:])
		value := message[tag:end]
		if kind == protowire.BytesType {
			value, _ = protowire.ConsumeBytes(value)
		}
		fields[number], message = append(fields[number], value), message[end:]
	}
	return fields
}

func numbersOf(field [][]byte, areDeltas bool) (numbers []int64) {
	var sum int64
	for packed := slices.Concat(field...); len(packed) > 0; {
		value, size := protowire.ConsumeVarint(packed)
		if sum += protowire.DecodeZigZag(value); !areDeltas {
			sum = int64(value)
		}
		numbers, packed = append(numbers, sum), packed[size:]
	}
	return numbers
}

func readPBF(path string) *osmFile {
	f := &osmFile{nodes: map[int64]orb.Point{}, ways: map[int64][]int64{}}
	for data := testkit.Must(os.ReadFile(path)); len(data) > 0; {
		start := 4 + int64(binary.BigEndian.Uint32(data))
		header := fieldsOf(data[4:start])
		end := start + numbersOf(header[3], false)[0]
		if string(header[1][0]) == "OSMData" {
			f.addBlock(fieldsOf(testkit.Must(io.ReadAll(testkit.Must(zlib.NewReader(bytes.NewReader(fieldsOf(data[start:end])[3][0])))))))
		}
		data = data[end:]
	}
	return f
}

func (f *osmFile) addBlock(block map[protowire.Number][][]byte) {
	texts := fieldsOf(block[1][0])[1]
	for _, message := range block[2] {
		group := fieldsOf(message)
		for _, message := range group[2] {
			dense := fieldsOf(message)
			lats, lons := numbersOf(dense[8], true), numbersOf(dense[9], true)
			for k, id := range numbersOf(dense[1], true) {
				f.nodes[id] = orb.Point{float64(lons[k]) / 1e7, float64(lats[k]) / 1e7}
			}
		}
		for _, message := range group[3] {
			way := fieldsOf(message)
			f.ways[numbersOf(way[1], false)[0]] = numbersOf(way[8], true)
		}
		for _, message := range group[4] {
			fields, r := fieldsOf(message), osmRelation{tags: map[string]string{}, members: map[string][]int64{}}
			values, ids := numbersOf(fields[3], false), numbersOf(fields[9], true)
			for k, key := range numbersOf(fields[2], false) {
				r.tags[string(texts[key])] = string(texts[values[k]])
			}
			for k, role := range numbersOf(fields[8], false) {
				r.members[string(texts[role])] = append(r.members[string(texts[role])], ids[k])
			}
			if r.tags["type"] == "restriction" {
				f.relations = append(f.relations, r)
			}
		}
	}
}

func (f *osmFile) hasSegment(ways []int64, a, b orb.Point) bool {
	for _, way := range ways {
		for k, nodes := 1, f.ways[way]; k < len(nodes); k++ {
			if p, q := f.nodes[nodes[k-1]], f.nodes[nodes[k]]; p == a && q == b || p == b && q == a {
				return true
			}
		}
	}
	return false
}

// countTurns returns how often some paths come to a restriction for cars, and how often they break it.
func (f *osmFile) countTurns(paths [][]orb.Point) (met, broken int) {
	byVia := map[orb.Point][]osmRelation{}
	for _, r := range f.relations {
		if via, to := r.members["via"], r.members["to"]; via != nil && to != nil && f.ways[to[0]] != nil &&
			r.tags["restriction"] != "" && !strings.Contains(r.tags["except"], "motorcar") {
			byVia[f.nodes[via[0]]] = append(byVia[f.nodes[via[0]]], r)
		}
	}
	for _, path := range paths {
		for k := 1; k < len(path)-1; k++ {
			for _, r := range byVia[path[k]] {
				if f.hasSegment(r.members["from"], path[k-1], path[k]) {
					met++
					if f.hasSegment(r.members["to"], path[k], path[k+1]) != strings.HasPrefix(r.tags["restriction"], "only_") {
						broken++
					}
				}
			}
		}
	}
	return met, broken
}

func TestHeidelberg(t *testing.T) {
	const origins, targets = 3, 400
	path := testkit.Data(t, "roads/heidelberg.osm.pbf")
	layer, file := testkit.Must(format.Reader{}.ReadRoads(t.Context(), path, nil)), readPBF(path)
	if want := "of the 476 turn restrictions have members missing"; len(file.relations) != 476 || !strings.Contains(strings.Join(layer.Warnings(), ""), want) {
		t.Errorf("%d restrictions, and the warnings %q", len(file.relations), layer.Warnings())
	}
	p, r := newPlainRoads(layer, geo.WGS84), rand.New(rand.NewPCG(1, 1))
	var stops []*plainVertex
	var points []orb.Point
	for len(stops) < targets {
		line := layer.Lines[r.IntN(len(layer.Lines))]
		if joint := line.Joints[r.IntN(len(line.Joints))]; joint >= 0 && !line.IsFerry {
			stops, points = append(stops, p.byJoint[joint]), append(points, p.byJoint[joint].at)
		}
	}
	paths := slices.Concat(comparePlainly(t, p, stops, origins, false), comparePlainly(t, p, slices.Concat(stops[origins:], stops[:origins]), origins, true))

	run := testkit.Start(backend.MCPU)
	defer run.Close()
	lawful := testkit.Must(layer.Route(run, roads.Stops{Points: points}, roads.Options{}))
	lawless := testkit.Must(roads.New(run, layer.Lines, roads.Stops{Points: points}, roads.Options{}))
	var others [][]orb.Point
	for k := range 1000 {
		from, to := r.IntN(targets), k%targets
		way, _, _ := lawful.Path(from, to)
		if paths = append(paths, way); k%10 == 0 {
			way, _, _ = lawless.Path(from, to)
			others = append(others, way)
		}
	}
	met, broken := file.countTurns(paths)
	if _, without := file.countTurns(others); broken > 0 || met < 10_000 || without < 20 {
		t.Errorf("%d of %d turns at restrictions are banned, and %d of fewer paths without the restrictions", broken, met, without)
	}
}
