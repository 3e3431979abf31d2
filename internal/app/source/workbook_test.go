package source_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"geotour/geo"
	"geotour/internal/app/format"
	"geotour/internal/app/source"
	"geotour/internal/testkit"
	"geotour/internal/testkit/filetest"
	"geotour/vrp/solve"
)

// formatted is a number under a format, which is a code or the number of a built-in one.
type formatted struct {
	value  float64
	format any
}

type sheetRows [][]any

var twoStopRows = sheetRows{{"id", "lat", "lon"}, {"A", 50.5, 8.25}, {"B", -1.125, 9}}

func fillSheet(book *excelize.File, name string, rows sheetRows) {
	testkit.Must(book.NewSheet(name))
	for r, row := range rows {
		for c, value := range row {
			cell := testkit.Must(excelize.CoordinatesToCellName(c+1, r+1))
			if number, ok := value.(formatted); ok {
				var style excelize.Style
				if style.NumFmt, ok = number.format.(int); !ok {
					style.CustomNumFmt = new(fmt.Sprint(number.format))
				}
				value = testkit.Must(number.value, book.SetCellStyle(name, cell, cell, testkit.Must(book.NewStyle(&style))))
			}
			if value != nil {
				testkit.Must(0, book.SetCellValue(name, cell, value))
			}
		}
	}
}

// workbookOf returns a file whose Sheet1 has the rows, after any further changes.
func workbookOf(rows sheetRows, changes ...func(*excelize.File) error) string {
	book := excelize.NewFile()
	fillSheet(book, "Sheet1", rows)
	for _, change := range changes {
		testkit.Must(0, change(book))
	}
	return testkit.Must(book.WriteToBuffer()).String()
}

func withSheet(name string, rows sheetRows) func(*excelize.File) error {
	return func(book *excelize.File) error {
		fillSheet(book, name, rows)
		return nil
	}
}

// withSheetXML stands in for other programs, which write what excelize does not.
func withSheetXML(rows string) func(*excelize.File) error {
	return func(book *excelize.File) error {
		book.Sheet.Clear()
		book.Pkg.Store("xl/worksheets/sheet1.xml", []byte("<worksheet><sheetData>"+rows+"</sheetData></worksheet>"))
		return nil
	}
}

const headerXML = `<row><c t="inlineStr"><is><t>x</t></is></c><c t="inlineStr"><is><t>y</t></is></c></row>`

func TestWorkbooksAsPeopleLayThemOut(t *testing.T) {
	hide := func(book *excelize.File) error { return book.SetSheetVisible("old", false) }
	for name, c := range map[string]struct{ content, want string }{
		"plain":           {workbookOf(twoStopRows), filetest.TwoStops},
		"rounded":         {workbookOf(sheetRows{{"id", "lat", "lon"}, {"A", formatted{50.5, 1}, formatted{8.25, "#,##0.0°"}}, twoStopRows[2]}), filetest.TwoStops},
		"numbers as text": {workbookOf(sheetRows{{"id", "lat", "lon"}, {"A", "50,5", "8,25"}, {" B ", "-1,125", 9}}), filetest.TwoStops},
		"a title, gaps and a note": {workbookOf(sheetRows{
			{nil, "Shops,\nlat and lon"}, {}, {nil, "id", "lat", "lon"}, {nil, "A", 50.5, 8.25, nil, "call first"}, {}, {nil, nil, nil, nil, nil, "a note"}, {nil, "B", -1.125, 9},
		}), filetest.TwoStops},
		"no position":        {workbookOf(sheetRows{{"id", "lat", "lon"}, {`a "b", c`}, {1234567890123456789, 1, 2}}), `a "b", c@none 1234567890123456789@2,1`},
		"after other sheets": {workbookOf(nil, withSheet("notes", sheetRows{{"read", "me"}}), withSheet("shops", twoStopRows)), filetest.TwoStops},
		"a hidden sheet":     {workbookOf(twoStopRows, withSheet("old", twoStopRows[:2]), hide), filetest.TwoStops},
		"formulas, and cells without names": {
			workbookOf(nil, withSheetXML(headerXML+`<row><c><f>1+1</f><v>2</v></c><c><v>3</v></c><c t="str"><f>""</f><v/></c></row><row/><row><c><v>4</v></c><c><v>5</v></c></row>`)), "1@2,3 2@4,5",
		},
	} {
		in, err := format.Read(t.Context(), filetest.FileWith(t, "book", c.content), solve.Options{})
		if err != nil || filetest.Spell(in) != c.want {
			t.Errorf("%s: got %v, %v; want %s", name, in, err, c.want)
		}
	}
}

func TestWorkbooksThatAreRefused(t *testing.T) {
	whole := workbookOf(twoStopRows)
	calculateLater := func(book *excelize.File) error {
		return book.SetCalcProps(&excelize.CalcPropsOptions{FullCalcOnLoad: new(true)})
	}
	filetest.ExpectRefusals(t, []filetest.Reading{
		{"a word", workbookOf(sheetRows{{"a\ntitle"}, {}, {"lat", "lon"}, {}, {"x", 1}}), "", `#Sheet1: line 5: column "lat"`},
		{"two tables", workbookOf(twoStopRows, withSheet("more", twoStopRows)), "", `"Sheet1", "more" could each be the table; name one`},
		{"no table", workbookOf(nil, withSheet("notes", sheetRows{{"read", "me"}})), "", "#notes: found no header"},
		{"empty", workbookOf(nil), "", "is empty"},
		{"no result", workbookOf(nil, withSheetXML(headerXML+`<row><c r="A2"><f>1+1</f><v/></c></row>`)), "", "cell A2 has not been calculated"},
		{"0 for a result", workbookOf(nil, calculateLater, withSheetXML(headerXML+`<row><c r="A2"><f>1+1</f><v>0</v></c></row>`)), "", "cell A2 has not been calculated"},
		{"broken", workbookOf(nil, withSheetXML(headerXML+`<row><c><v>1</c></row>`)), "", "damaged after row 1"},
		{"cut short", whole[:len(whole)/2], "", "damaged or cut short"},
		{"with a password", source.CompoundFileMagic, "", "save it as .xlsx without one"},
		{"in an archive", filetest.ArchiveOf("a.xlsx", whole), "", "unpack it first"},
	})
}

func TestAWorkbookThatUnpacksHugelyIsRefused(t *testing.T) {
	defer func(usual int) { *source.SpareBytes = usual }(*source.SpareBytes)
	*source.SpareBytes = 0
	_, err := format.Read(t.Context(), filetest.FileWith(t, "a.xlsx", workbookOf(nil, withSheetXML(strings.Repeat(" ", 4<<20)))), solve.Options{})
	filetest.ExpectRefusal(t, err, "over 200 times its size")
}

func TestACellsFormatSaysWhatItsNumberMeans(t *testing.T) {
	const newYear2026 = 46023
	cells := map[string]formatted{
		"08:30": {8.5 / 24, 20}, "17:00": {17.0 / 24, "[$-F400]h:mm:ss\\ AM/PM"}, "24:00": {1, "hh:mm"}, "00:00": {0, 21},
		"36:00": {1.5, 46}, "00:01:30": {90.0 / source.SecondsInDay, 45}, "01:30": {1.5 / 24, "[mm]"},
		"2026-01-01": {newYear2026, 14}, "2026-01-01 00:00": {newYear2026, 22}, "2026-01-01 06:00": {newYear2026 + 0.25, "dd.mm.yyyy"},
		"2026-01-01 12:00": {newYear2026 + 0.5, "h:mm"},
		"01067":            {1067, "00000"}, "1.5 h": {1.5, `0.0 "h"`}, "1234.5": {1234.5, `[Red]#,##0 "yards"`}, "0.15": {0.15, 9}, "0.00001": {1e-5, "General"},
	}
	rows := sheetRows{{"id", "x", "y", "value"}}
	for want, cell := range cells {
		rows = append(rows, []any{want, 1, 2, cell})
	}
	in := testkit.Must(format.Reader{Attributes: true}.Read(t.Context(), filetest.FileWith(t, "a.xlsx", workbookOf(rows))))
	for row := range len(cells) {
		if got := in.Column("value").Text[row]; got != in.ID(row) {
			t.Errorf("%v: got %q; want %q", cells[in.ID(row)], got, in.ID(row))
		}
	}
	from1904 := func(book *excelize.File) error {
		return book.SetWorkbookProps(&excelize.WorkbookPropsOptions{Date1904: new(true)})
	}
	mac := workbookOf(sheetRows{{"id", "x", "y"}, {formatted{newYear2026 - 1462, 14}, 1, 2}}, from1904)
	if got := testkit.Must(format.Read(t.Context(), filetest.FileWith(t, "a.xlsx", mac), solve.Options{})).ID(0); got != "2026-01-01" {
		t.Errorf("from 1904: got %s", got)
	}
}

func TestOneWorkbookHoldsAllTablesOfAJob(t *testing.T) {
	path := filetest.FileWith(t, "job.xlsx", workbookOf(
		sheetRows{{"id", "lat", "lon"}, {"A", 1, 1}, {"B", 2, 2}},
		withSheet("Our vans", sheetRows{{"name", "depot", "capacity"}, {"red", "A", 1.234}, {"blue", nil, 1200}}),
		func(book *excelize.File) error { return book.MergeCell("Our vans", "B2", "B99") },
		withSheet("notes", sheetRows{{"made from wkt"}, {"made in May"}}),
		withSheet("costs", sheetRows{{"from", "to", "cost"}, {"A", "B", 3}, {"B", "A", 4}}),
		withSheet("zones", sheetRows{{"name", "wkt"}, {"R-1", "POLYGON " + filetest.AreaWKT}}),
	))
	in := testkit.Must(format.Read(t.Context(), path+"#sheet1", solve.Options{Fleet: path + "#Our vans", Costs: path + "#costs"}))
	if got := fmt.Sprint(in.Fleet.Column("depot").Text, in.Fleet.Column("capacity").Text, in.Table.Len()); got != "[A A] [1.234 1200] 2" {
		t.Errorf("got %s", got)
	}
	if _, names, err := format.ReadAreas(t.Context(), path, geo.WGS84); err != nil || len(names) != 1 {
		t.Errorf("got the areas %v, %v", names, err)
	}
	_, err := format.Read(t.Context(), path+"#orders", solve.Options{})
	filetest.ExpectRefusal(t, err, `job.xlsx: there is no sheet "orders"; there are "Sheet1", "Our vans"`)
}

func FuzzSheets(f *testing.F) {
	f.Add(headerXML + `<row r="3"><c r="A3" s="1"><v>1</v></c><c t="s"><f/><v>0</v></c></row><mergeCell ref="A1:B3"/>`)
	f.Fuzz(func(t *testing.T, rows string) {
		if err := filetest.SolveAndWrite(t, filetest.FileWith(t, "a.xlsx", workbookOf(nil, withSheetXML(rows)))); err != nil && !filetest.IsRefusal(err) {
			t.Fatal(err)
		}
	})
}
