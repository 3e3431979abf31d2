package npy_test

import (
	"encoding/binary"
	"testing"

	"geotour/internal/app/format"
	"geotour/internal/testkit"
	"geotour/internal/testkit/filetest"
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
		matrix := filetest.NpyFile("{'descr': '"+c.kind+"', 'fortran_order': False, 'shape': (2, 2), }", c.order, c.cells)
		options := solve.Options{Costs: filetest.FileWith(t, "a.npy", matrix)}
		in := testkit.Must(format.Read(t.Context(), filetest.FileWith(t, "stops", filetest.TwoStopsCSV), options))
		if got := testkit.Must(solve.Solve(t.Context(), in, options, nil)).Cost; got != c.want {
			t.Errorf("%s: got %v; want %v", c.kind, got, c.want)
		}
	}
}
