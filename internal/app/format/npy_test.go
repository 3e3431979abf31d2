package format

import (
	"encoding/binary"
	"testing"

	"geotour/internal/testkit"
	"geotour/vrp/solve"
)

func TestSmallTypesOfNPY(t *testing.T) {
	for _, c := range []struct {
		kind  string
		order binary.ByteOrder
		cells any
		want  float64
	}{
		{"|u1", binary.LittleEndian, []uint8{0, 200, 255, 0}, 455},
		{"|i1", binary.LittleEndian, []int8{0, 127, 1, 0}, 128},
		{"<f2", binary.LittleEndian, []uint16{0, 0x3400, 0x7bff, 0}, 0.25 + 65504},
		{">f2", binary.BigEndian, []uint16{0, 0x3c00, 0x4000, 0}, 1 + 2},
	} {
		matrix := npyFile("{'descr': '"+c.kind+"', 'fortran_order': False, 'shape': (2, 2), }", c.order, c.cells)
		options := solve.Options{Costs: fileWith(t, "a.npy", matrix)}
		in := testkit.Must(Read(t.Context(), fileWith(t, "stops", twoStopsCSV), options))
		if got := testkit.Must(solve.Solve(t.Context(), in, options, nil)).Cost; got != c.want {
			t.Errorf("%s: got %v; want %v", c.kind, got, c.want)
		}
	}
}
