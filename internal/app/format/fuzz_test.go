package format

import (
	"io"
	"os"
	"path/filepath"
	"testing"

	"geotour/internal/testkit"
	"geotour/vrp/solve"
)

// fuzzFiles calls try with the path of each made-up file. Whatever goes wrong must be a refusal: a panic
// or a plan that fails its check comes back as another kind of error.
func fuzzFiles(f *testing.F, try func(t *testing.T, path string) error, seeds ...string) {
	for _, seed := range seeds {
		f.Add([]byte(seed))
	}
	path := filepath.Join(f.TempDir(), "file")
	f.Fuzz(func(t *testing.T, content []byte) {
		testkit.Must(0, os.WriteFile(path, content, 0o600))
		if err := try(t, path); err != nil && !isRefusal(err) {
			t.Fatal(err)
		}
	})
}

func solveAndWrite(t *testing.T, path string) error {
	in, err := Reader{Attributes: true}.Read(t.Context(), path)
	if err != nil {
		return err
	}
	result, err := solve.Solve(t.Context(), in, solve.Options{Iterations: 20}, nil)
	for _, format := range planFormats {
		if err == nil && format.needs != degrees && format.Suits(in, result.Metric) == nil {
			err = format.write(io.Discard, result)
		}
	}
	return err
}

func FuzzCSV(f *testing.F) {
	fuzzFiles(f, solveAndWrite, twoStopsCSV, "Title\n\nid;y;x;demand\n\"a\n\";1,5;2;1.234,5\n", "wkt\tid\nMULTIPOINT Z ((1 2 3),EMPTY)\ta\n",
		`1,"a","b","c",\N,"e",1.5,2.5,3,4,"U","z"`, gzipped(twoStopsCSV), zipped("a.csv"))
}

func FuzzGeoJSON(f *testing.F) {
	fuzzFiles(f, solveAndWrite, inCRS("EPSG:4326"), featureA+featureB, `{"type":"GeometryCollection","geometries":[{"type":"Point","coordinates":[1,2]}]}`)
}

func FuzzXML(f *testing.F) { fuzzFiles(f, solveAndWrite, unsortedOSM, waypointsGPX) }

func FuzzSheets(f *testing.F) {
	f.Add(headerXML + `<row r="3"><c r="A3" s="1"><v>1</v></c><c t="s"><f/><v>0</v></c></row><mergeCell ref="A1:B3"/>`)
	f.Fuzz(func(t *testing.T, rows string) {
		if err := solveAndWrite(t, fileWith(t, "a.xlsx", workbookOf(nil, withSheetXML(rows)))); err != nil && !isRefusal(err) {
			t.Fatal(err)
		}
	})
}

func FuzzTSPLIB(f *testing.F) {
	fuzzFiles(f, solveAndWrite, smallCVRP, smallSolomon, "DIMENSION:2\nEDGE_WEIGHT_TYPE:GEO\nNODE_COORD_SECTION\n1 1.5 2\n2 3 4\n",
		"DIMENSION:3\nEDGE_WEIGHT_TYPE:EXPLICIT\nEDGE_WEIGHT_FORMAT:LOWER_ROW\nEDGE_WEIGHT_SECTION\n1 2 3\nDISPLAY_DATA_SECTION\n1 0 0\n2 0 1\n3 1 1")
}

func FuzzCosts(f *testing.F) {
	var seeds []string
	for _, content := range costFiles {
		seeds = append(seeds, content)
	}
	fuzzFiles(f, func(t *testing.T, path string) (err error) {
		in := *threeStops
		if in.Table, err = (Reader{}).ReadCosts(t.Context(), path, &in); err == nil {
			_, err = solve.Solve(t.Context(), &in, solve.Options{Iterations: 20}, nil)
		}
		return err
	}, seeds...)
}

func FuzzPlans(f *testing.F) {
	seeds := []string{
		`<gpx><rte><rtept><name>A</name></rtept><rtept><name>B</name></rtept></rte></gpx>`,
		`<osm><node><tag k="name" v="A"/><tag k="geotour:vehicle" v="1"/><tag k="geotour:order" v="0"/></node></osm>`,
		`<kml><Placemark><name>B</name><ExtendedData><Data name="order"><value>1</value></Data></ExtendedData></Placemark></kml>`,
	}
	for _, file := range planFiles {
		seeds = append(seeds, file.content)
	}
	fuzzFiles(f, func(t *testing.T, path string) error {
		plan, err := ReadPlan(t.Context(), path, fourStops, solve.Options{})
		if err == nil {
			_, err = solve.Check(t.Context(), fourStops, solve.Options{MaxStops: 2}, plan)
		}
		return err
	}, seeds...)
}
