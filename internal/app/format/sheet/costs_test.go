package sheet_test

import (
	"encoding/binary"
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/paulmach/orb"

	"geotour/internal/app/format"
	"geotour/internal/app/format/sheet"
	"geotour/internal/testkit"
	"geotour/internal/testkit/filetest"
	"geotour/vrp/solve"
)

var costFiles = map[string]string{
	"long":                   "InputID,TargetID,Distance\n3,=2,6\n1,'=2,0.25\n1,3,2\n'=2,1,3\n3,1,5\n=2,3,\n",
	"long with other places": "InputID,TargetID,Distance\n9,1,3\n3,=2,6\n1,=2,0.25\n1,3.0,2\n=2,1,3\n3,1,5\n=2,3,inf\n1,3,2\n",
	"QNEAT3": "origin_id;destination_id;entry_cost;network_cost;exit_cost;total_cost\n1;1;0;0;0;0\n1;=2;9;9;9;0,25\n1;3;9;9;9;2\n" +
		"=2;1;9;9;9;3\n=2;3;NULL;NULL;NULL;NULL\n3;1;9;9;9;5\n3;=2;9;9;9;6\n",
	"ORS Tools":  "fid,FROM_ID,TO_ID,DURATION_H,DIST_KM\n1,1,=2,9,0.25\n2,1,3,9,2\n3,=2,1,9,3\n4,=2,3,,\n5,3,1,9,5\n6,3,=2,9,6\n",
	"own names":  "minutes,from,to\n0.25,1,=2\n2,1,3\n3,=2,1\n,=2,3\n5,3,1\n6,3,=2\n",
	"square":     "Travel times\n\nID,3,1,x,=2\nx,1,3,0,1\n=2,NaN,3,7,-\n1,2,0,7,0.25\n3,0,5,7,6\n",
	"pandas":     ",1,=2,3\n1,0,0.25,2\n=2,3,0,\n3,5,6,0\n",
	"npy":        filetest.NpyFile("{'descr': '<f8', 'fortran_order': False, 'shape': (3, 3), }\n", binary.LittleEndian, []float64{0, 0.25, 2, 3, 0, math.NaN(), 5, 6, 0}),
	"npy turned": filetest.NpyFile("{'descr': '>f4', 'fortran_order': True, 'shape': (3, 3), }\n", binary.BigEndian, []float32{0, 3, 5, 0.25, 0, 6, 2, float32(math.Inf(1)), 0}),
}

var threeStops = &solve.Input{IDs: []string{"1", "=2", "3"}, Points: make([]orb.Point, 3)}

func TestCostTablesKeepDirectionAndFractions(t *testing.T) {
	want := []float64{0, 0.25, 2, 3, 0, -1, 5, 6, 0}
	for name, content := range costFiles {
		reader := format.Reader{Warn: func(warning string) { t.Errorf("%s: %s", name, warning) }}
		for _, content := range []string{content, filetest.Gzipped(content)} {
			table, err := reader.ReadCosts(t.Context(), filetest.FileWith(t, "costs", content), new(*threeStops))
			if err != nil {
				t.Errorf("%s: %v", name, err)
			} else if got := filetest.LengthsOf(table); !slices.Equal(got, want) {
				t.Errorf("%s: got %v", name, got)
			}
		}
	}
}

func TestOneTableGivesLengthsAndTimes(t *testing.T) {
	path := filetest.FileWith(t, "costs", costFiles["ORS Tools"])
	for options, byTime := range map[string]bool{"": false, "--cost-field duration_h": true, "--unit nm": false} {
		in := *threeStops
		lengths := testkit.Must(format.Reader{Options: filetest.Flags(options)}.ReadCosts(t.Context(), path, &in))
		legend := in.Legend
		if filetest.LengthsOf(lengths)[1] != 0.25 || filetest.LengthsOf(legend.Times)[1] != 9 || legend.Unit != "km" || legend.TimesUnit != "h" || legend.ByTime != byTime {
			t.Errorf("%s: got %v with %+v", options, filetest.LengthsOf(lengths), legend)
		}
	}
}

func TestUnlistedLegsAreUnreachableAndWarnedOf(t *testing.T) {
	var warning string
	reader := format.Reader{Options: solve.Options{Costs: filetest.FileWith(t, "costs", "from,to,cost\nKo\u0308ln,B,1\nX,Köln,2\nY,Köln,2\n")}, Warn: func(w string) { warning = w }}
	in := testkit.Must(reader.Read(t.Context(), filetest.FileWith(t, "stops", "id\nKöln\nB\n")))
	if got := filetest.LengthsOf(in.Table); !slices.Equal(got, []float64{0, 1, -1, 0}) || in.Points != nil {
		t.Errorf("got %v at %v", got, in.Points)
	}
	if !strings.Contains(warning, `1, the first from "B" to "Köln"`) || !strings.Contains(warning, `"X"`) {
		t.Errorf("warning: %s", warning)
	}
}

func TestRowNumbersOfASquareTableAreNoIDs(t *testing.T) {
	for _, corner := range []string{"fid,ID", ",from"} {
		options := solve.Options{Costs: filetest.FileWith(t, "costs", corner+",1,2\n1,2,7,0\n2,1,0,5\n")}
		in := testkit.Must(format.Read(t.Context(), filetest.FileWith(t, "stops", "id\n1\n2\n"), options))
		if got := filetest.LengthsOf(in.Table); !slices.Equal(got, []float64{0, 5, 7, 0}) {
			t.Errorf("%s: got %v", corner, got)
		}
	}
}

func TestCostTableRefusals(t *testing.T) {
	with := func(costs string) string { return "--costs " + "'" + filetest.FileWith(t, "costs", costs) + "'" }
	const long = "InputID,TargetID,Distance\n"
	matrix := filetest.NpyFile("{'descr': '<i4', 'fortran_order': False, 'shape': (2, 2), }", binary.LittleEndian, []int32{0, 1, 2, 0})
	filetest.ExpectRefusals(t, []filetest.Reading{
		{"negative", filetest.TwoStopsCSV, with(long + "A,B,-1\n"), `line 2: the cost from "A" to "B" is negative`},
		{"huge", filetest.TwoStopsCSV, with(long + "A,B,1e30\n"), "over the limit"},
		{"text", filetest.TwoStopsCSV, with("ID,A,B\nA,0,far\nB,1,0\n"), `line 2: column "B": "far" is not a number`},
		{"twice", filetest.TwoStopsCSV, with(long + "A,B,1\nA,B,2\n"), "line 3: the cost from \"A\" to \"B\" is given twice, as 1 and 2"},
		{"other ids", filetest.TwoStopsCSV, with(long + "1,2,1\n"), "no cost is between two of the stops"},
		{"no header", "id\n1\n2\n", with("0,1\n2,0\n"), "found no header"},
		{"no cost column", filetest.TwoStopsCSV, with("from,to,a,b\nA,B,1,2\n"), "cost-field"},
		{"rows cut off", filetest.TwoStopsCSV, with("ID,A,B\nA,0,1\n"), `no row for "B"`},
		{"ids further right", filetest.TwoStopsCSV, with("name,code,A,B\nAlpha,A,0,1\nBeta,B,2,0\n"), `only such as "Alpha"; move the column "code" to the front`},
		{"names for ids", filetest.TwoStopsCSV, with("name,A,B\nAlpha,0,1\nBeta,2,0\n"), `only such as "Alpha"; the stops' ids are like "A"`},
		{"row cut off", filetest.TwoStopsCSV, with(long + "A,B,1\nB,A"), "line 3: the file ends"},
		{"repeated ids", "id,x,y\nA,1,1\nA,2,2\n", with(long), `id "A", first in line 2, is blank or repeats`},
		{"blank id", "id,x,y\nA,1,1\n,2,2\n", with(long), `id "", first in line 3`},
		{"npy of another size", "id\nA\nB\nC\n", with(matrix), "shape (2, 2), but there are 3 stops"},
		{"npy cut short", filetest.TwoStopsCSV, with(matrix[:len(matrix)-8]), "cut short"},
		{"npy of objects", filetest.TwoStopsCSV, with(strings.Replace(matrix, "<i4", "|O ", 1)), "no matrix of floats or integers"},
	})
}

func TestTableThatCannotFitIsRefusedWithItsSize(t *testing.T) {
	_, err := sheet.NewTableBuilder(t.Context(), &solve.Input{Points: make([]orb.Point, 500_000)})
	if filetest.ExpectRefusal(t, err, "500000 by 500000 places needs 4.0 TB"); !errors.Is(err, solve.ErrTooLarge) {
		t.Errorf("got %v", err)
	}
}

func FuzzCosts(f *testing.F) {
	var seeds []string
	for _, content := range costFiles {
		seeds = append(seeds, content)
	}
	filetest.FuzzFiles(f, func(t *testing.T, path string) (err error) {
		in := *threeStops
		if in.Table, err = (format.Reader{}).ReadCosts(t.Context(), path, &in); err == nil {
			_, err = solve.Solve(t.Context(), &in, solve.Options{Iterations: 20}, nil)
		}
		return err
	}, seeds...)
}
