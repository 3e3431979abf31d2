package itinerary_test

import (
	"bytes"
	"regexp"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"geotour/internal/app/format"
	"geotour/internal/app/format/itinerary"
	"geotour/internal/testkit"
	"geotour/internal/testkit/filetest"
	"geotour/vrp/solve"
)

// A unit takes a minute. The windows put a on the first day and b on the second; c is too heavy.
const stops = `id,name,x,y,demand,pickup,window
home,Base,0,0,,,
a,=1+1,60,0,3,1,2026-04-02 09:30/2026-04-02 10:00
b,<script>alert(1)</script> & _x0041_,120,0,2,,2026-04-03 10:00/2026-04-03 10:00
c,<b>heavy,5,0,99,,
`

func planned(t *testing.T) *solve.Result {
	options := filetest.Flags("--metric plane --speed 60 --service 30 --shift 08:00-13:00 --days 2 --vehicles 1 --capacity 9")
	in := testkit.Must(format.Reader{Options: options, Attributes: true}.Read(t.Context(), filetest.FileWith(t, "stops.csv", stops)))
	return testkit.Must(solve.Solve(t.Context(), in, options, nil))
}

func TestThePageHasASheetForEachDayAndTextStaysText(t *testing.T) {
	var page strings.Builder
	testkit.Must(0, itinerary.WritePage(&page, planned(t)))
	text := regexp.MustCompile(`<[^>]*>`).ReplaceAllString(strings.ReplaceAll(page.String(), "</td>", "|"), "")
	for _, want := range []string{
		"2 stops on 1 route, 240.0 units",
		"c|&lt;b&gt;heavy|impossible even alone",
		"Route 1, day 1, Thursday 2026-04-02\n1 stop, 120.0 units, 08:30 to 11:00",
		"|home|Base|Start||||08:30||5|5|\n1|a|=1&#43;1|Visit|60.0|09:30||10:00|3|1|3|",
		"Route 1, day 2, Friday 2026-04-03",
		"2|b|&lt;script&gt;alert(1)&lt;/script&gt; &amp; _x0041_|Visit||10:00||10:30|2||1|\n|home|Base|End|120.0|12:30|||1||0|",
	} {
		if !strings.Contains(text, want) {
			t.Errorf("%q is not in\n%s", want, text)
		}
	}
}

func TestTheWorkbookHasTimesAndTextStaysText(t *testing.T) {
	var file bytes.Buffer
	testkit.Must(0, itinerary.WriteWorkbook(&file, planned(t)))
	book := testkit.Must(excelize.OpenReader(&file))
	var got []string
	for _, row := range testkit.Must(book.GetRows("Itinerary")) {
		got = append(got, strings.Join(row, "|"))
	}
	for at, want := range map[int]string{
		0: "vehicle|day|order|role|id|name|leg|distance|unit|arrival|wait|departure|off|on|aboard|unserved",
		2: "1|1|1|stop|a|=1+1|60.0|60.0|units|2026-04-02 09:30|0.0|2026-04-02 10:00|3|1|3",
		5: "1|2|2|stop|b|<script>alert(1)</script> & _x0041_|0.0|120.0|",
		7: "|||unserved|c|<b>heavy|",
	} {
		if !strings.HasPrefix(got[at], want) {
			t.Errorf("row %d is %s; want %s", at+1, got[at], want)
		}
	}
	if formula := testkit.Must(book.GetCellFormula("Itinerary", "F3")); formula != "" {
		t.Errorf("a name has become the formula %s", formula)
	}
}
