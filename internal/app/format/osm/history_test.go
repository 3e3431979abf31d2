package osm_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"geotour/internal/app/format"
	"geotour/internal/testkit"
	"geotour/internal/testkit/filetest"
	"geotour/vrp/solve"
)

func TestOnlyTheLastVersionOfAnOSMObjectCounts(t *testing.T) {
	const first = `<node id="1" version="1" lat="1" lon="1"/>`
	// Nodes 1, 1, 2, 2 and 3, of which the second 2 is deleted; then way 9 and its deletion.
	dense := bytesField(2, signedField(1, 1, 0, 1, 0, 1), signedField(8, 1e7, 1e7, 0, 0, 1e7), signedField(9, 1e7, 1e7, 0, 0, 1e7),
		bytesField(5, bytesField(1, []byte{1, 2, 1, 2, 1}), bytesField(6, []byte{1, 1, 1, 0, 1})))
	history := slices.Concat(
		pbfBlock("OSMHeader", bytesField(4, []byte("HistoricalInformation"))),
		pbfBlock("OSMData", bytesField(1, bytesField(1), bytesField(1, []byte("aeroway")), bytesField(1, []byte("aerodrome"))),
			bytesField(2, dense),
			bytesField(2,
				bytesField(3, varintField(1, 9), bytesField(2, []byte{1}), bytesField(3, []byte{2}), signedField(8, 1), bytesField(4, varintField(1, 1))),
				bytesField(3, varintField(1, 9), bytesField(4, varintField(1, 2), varintField(6, 0))))))
	filetest.ExpectStops(t, []filetest.Reading{
		{"PBF", string(history), "", "1@2,2 3@3,3"},
		{"newest first", `<osm><node id="1" version="2" lat="2" lon="2"/>` + first + `</osm>`, "", "1@2,2"},
		{"once an aerodrome", `<osm>` + first + `<node id="2" version="1" lat="5" lon="5">` + filetest.AerodromeTag + `</node><node id="2" version="2" lat="6" lon="6"/></osm>`, "", "1@1,1 2@6,6"},
		{"twice, from Overpass", `<osm><node id="1" lat="1" lon="1">` + filetest.AerodromeTag + `</node><node id="1" lat="1" lon="1"/></osm>`, "", "1@1,1"},
	})
	filetest.ExpectRefusals(t, []filetest.Reading{
		{"unsorted", `<osm>` + first + `<node id="2" lat="2" lon="2"/><node id="1" version="2" visible="false"/></osm>`, "", "osmium sort"},
	})
}

func TestADeletedRoadIsNotUsed(t *testing.T) {
	const road = `<nd ref="1"/><nd ref="2"/><tag k="highway" v="primary"/></way>`
	content := `<osm><node id="1" lat="1" lon="1"/><node id="2" lat="2" lon="2"/>` +
		`<way id="1" version="1">` + road + `<way id="1" version="2" visible="false"/><way id="2" version="1">` + road + `</osm>`
	if lines := testkit.Must(format.Reader{}.ReadRoads(t.Context(), filetest.FileWith(t, "roads", content), nil)).Lines; len(lines) != 1 || lines[0].Feature != 2 {
		t.Errorf("got %v", lines)
	}
}

func TestAHistoryEqualsItsLastState(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		history, want := `<osm><node id="0" lat="0" lon="0"/>`, []string{"0@0,0"}
		for at, visible := range rapid.SliceOfN(rapid.SliceOfN(rapid.Bool(), 1, 4), 0, 5).Draw(r, "objects") {
			for k := range visible {
				history += fmt.Sprintf(`<node id="%d" version="%d" visible="%t" lat="1" lon="%[2]d"/>`, at+1, k+1, visible[k])
			}
			if visible[len(visible)-1] {
				want = append(want, fmt.Sprintf("%d@%d,1", at+1, len(visible)))
			}
		}
		if got := filetest.Spell(testkit.Must(format.Read(t.Context(), filetest.FileWith(t, "a.osh", history+"</osm>"), solve.Options{}))); got != strings.Join(want, " ") {
			r.Fatalf("got %s; want %s", got, want)
		}
	})
}
