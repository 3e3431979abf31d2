package osm_test

import (
	"encoding/binary"
	"slices"
	"testing"

	"geotour/internal/app/format"
	"geotour/internal/testkit/filetest"
	"geotour/vrp/solve"
)

// Just enough of Protocol Buffers to spell a small PBF file.

func varintField(number, value uint64) []byte {
	return binary.AppendUvarint(binary.AppendUvarint(nil, number<<3), value)
}

func bytesField(number uint64, parts ...[]byte) []byte {
	content := slices.Concat(parts...)
	return append(binary.AppendUvarint(binary.AppendUvarint(nil, number<<3|2), uint64(len(content))), content...)
}

func signedField(number uint64, values ...int64) []byte {
	var packed []byte
	for _, value := range values {
		packed = binary.AppendVarint(packed, value)
	}
	return bytesField(number, packed)
}

func pbfBlock(kind string, parts ...[]byte) []byte {
	blob := bytesField(1, parts...)
	head := append(bytesField(1, []byte(kind)), varintField(3, uint64(len(blob)))...)
	return slices.Concat(binary.BigEndian.AppendUint32(nil, uint32(len(head))), head, blob)
}

func aerodromesPBF(nodeTags ...byte) []byte {
	tagged := slices.Concat(bytesField(2, []byte{1}), bytesField(3, []byte{2}))
	return slices.Concat(
		pbfBlock("OSMHeader", bytesField(4, []byte("DenseNodes"))),
		pbfBlock("OSMData",
			bytesField(1, bytesField(1), bytesField(1, []byte("aeroway")), bytesField(1, []byte("aerodrome"))),
			// Nodes 1 to 3 at (2, 1), (4, 3) and (8, 5), as steps of 100 nanodegrees; the first has the tag.
			bytesField(2, bytesField(2, signedField(1, 1, 1, 1), signedField(8, 1e7, 2e7, 2e7), signedField(9, 2e7, 2e7, 4e7),
				bytesField(10, nodeTags))),
			bytesField(2, bytesField(3, varintField(1, 10), tagged, signedField(8, 1, 1)), bytesField(3, varintField(1, 11), signedField(8, 2, 1))),
			bytesField(2, bytesField(4, varintField(1, 1<<40), tagged, bytesField(8, []byte{0}), signedField(9, 11), bytesField(10, []byte{1}))),
		))
}

func TestAerodromesInPBF(t *testing.T) {
	file := aerodromesPBF(1, 2, 0, 0, 0)
	filetest.ExpectStops(t, []filetest.Reading{{"node, way and relation", string(file), "", "1@2,1 10@3,2 1099511627776@6,4"}})
}

func TestAnyDamagedByteOfAPBFIsSurvived(t *testing.T) {
	_, err := format.Read(t.Context(), filetest.FileWith(t, "a.pbf", string(aerodromesPBF(9, 2, 0, 0, 0))), solve.Options{})
	filetest.ExpectRefusal(t, err, "the PBF is damaged after byte 31")
	for at := range aerodromesPBF(1, 2, 0, 0, 0) {
		for _, damage := range []byte{0, 9, 0xff} {
			file := aerodromesPBF(1, 2, 0, 0, 0)
			file[at] = damage
			if _, err := format.Read(t.Context(), filetest.FileWith(t, "a.pbf", string(file)), solve.Options{}); err != nil && !filetest.IsRefusal(err) {
				t.Errorf("%d at byte %d: %v", damage, at, err)
			}
		}
	}
}
