//go:build linux

package docs

import (
	"cmp"
	"fmt"
	"html"
	"slices"
	"strconv"
	"strings"
	"testing"
)

const plotFile = "docs/images/performance.svg"

// panel is a column of the plot.
type panel struct {
	title, note string
	oneScale    bool // or else each group has its own
	groups      []group
}

// group sets some cells of one table of performance.md side by side. The table goes by its first heading.
type group struct {
	title, table string
	bars         []bar
}

// bar is the cell in the row that begins with the text row, under the heading column.
type bar struct{ label, row, column string }

// across makes bars of one row, from labels and columns in turn.
func across(row string, labelsAndColumns ...string) (bars []bar) {
	for pair := range slices.Chunk(labelsAndColumns, 2) {
		bars = append(bars, bar{pair[0], row, pair[1]})
	}
	return bars
}

var panels = []panel{
	{"Shorter plans", "Mean gap to the best known plan, on one core", true, []group{
		{"100 to 1,000 stops, 10 s", "100 to 1,000 stops, 10 s", []bar{{"OR-Tools", "OR-Tools", "Mean"}, {"geotour", "geotour", "Mean"}}},
		{"100 stops with windows, 10 s", "100 stops with windows", []bar{{"OR-Tools", "OR-Tools", "Mean"}, {"geotour", "geotour", "Mean"}}},
		{"1,000 stops with windows, 60 s", "1,000 stops with windows", []bar{{"OR-Tools", "OR-Tools", "Mean"}, {"geotour", "cpu", "Mean"}}},
	}},
	{"Faster matrices", "Time beside other tools; mcpu has 2 cores", false, []group{
		{"Geodesics among 10,317 airports", "Matrix", across("10,317², `wgs84`", "pyproj", "Peer's time", "cpu", "cpu", "mcpu", "mcpu")},
		{"Roads among 1,000 stops", "Road matrix", []bar{{"scipy", "scipy", "Heidelberg"}, {"cpu", "cpu", "Heidelberg"}, {"mcpu", "mcpu", "Heidelberg"}}},
		{"1,000 by 1,000 to a CSV file, in QGIS", "Matrix", across("1,000² to a long CSV", "QGIS", "Peer's time", "mcpu", "mcpu")},
	}},
	{"One plan, sooner", "Time on one core, 16 cores and an H200", false, []group{
		{"Routes for 20,000 stops", "Default work", across("Flanders1", "cpu", "large: cpu", "mcpu", "large: mcpu", "gpu", "large: gpu")},
		{"One tour of 85,836 airports", "One tour of", across("85,836", "cpu", "cpu", "mcpu", "mcpu", "gpu", "gpu")},
		{"Savings of all pairs of 27,514 airports", "Savings", across("dense, 27,514", "cpu", "cpu", "mcpu", "mcpu", "gpu", "gpu")},
	}},
}

func TestThePlotShowsTheTables(t *testing.T) {
	plot := drawPlot(t, readPage(t, "docs/performance.md").prose)
	if *update {
		write(t, plotFile, plot)
	} else if read(t, plotFile) != plot {
		t.Errorf("%s is out of date; run go test ./docs -update", plotFile)
	}
}

// figure is a bar's cell, as it is written and in seconds or percent.
type figure struct {
	text  string
	value float64
}

func lookUp(t *testing.T, prose, table string, b bar) figure {
	cells := func(line string) []string { return strings.Split(strings.Trim(line, "| "), " | ") }
	_, rest, _ := strings.Cut(prose, "\n\n| "+table+" |")
	rest, _, _ = strings.Cut(rest, "\n\n")
	lines := strings.Split(table+" |"+rest, "\n")
	column := slices.Index(cells(lines[0]), b.column)
	row := slices.IndexFunc(lines, func(line string) bool { return strings.HasPrefix(line, "| "+b.row) })
	if column < 0 || row < 0 {
		t.Fatalf("performance.md has no table %q with the row %q and the column %q", table, b.row, b.column)
	}
	text := strings.Trim(strings.Split(lines[row], "|")[column+1], "* ")
	value, err := strconv.ParseFloat(strings.ReplaceAll(strings.TrimRight(text, "% ms"), ",", ""), 64)
	if err != nil {
		t.Fatal(err)
	}
	if strings.HasSuffix(text, " ms") {
		value /= 1000
	}
	return figure{text, value}
}

// drawPlot paints its own background, so that it reads the same on a light and a dark page.
func drawPlot(t *testing.T, prose string) string {
	const margin, panelWidth, labelWidth, longestBar, top, groupHeight, barHeight = 20, 300, 66, 160, 82, 96, 20
	colours := map[string]string{"geotour": "#1f77b4", "cpu": "#1f77b4", "mcpu": "#e6850e", "gpu": "#2ca02c"}
	var svg strings.Builder
	text := func(x, y int, style, words string) {
		fmt.Fprintf(&svg, "<text x=\"%d\" y=\"%d\"%s>%s</text>\n", x, y, style, html.EscapeString(words))
	}
	width, height := margin+panelWidth*len(panels), top+3*groupHeight-12
	fmt.Fprintf(&svg, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d" font-family="Helvetica, Arial, sans-serif" font-size="13" fill="#1c2430">
<rect width="%[1]d" height="%[2]d" rx="8" fill="#f3f6f9"/>
`, width, height)
	for column, p := range panels {
		x := margin + column*panelWidth
		text(x, 32, ` font-size="17" font-weight="bold"`, p.title)
		text(x, 51, ` font-size="12" fill="#586373"`, p.note)
		for row, g := range p.groups {
			y := top + row*groupHeight
			text(x, y, ` font-weight="bold"`, g.title)
			full := largest(t, prose, g)
			if p.oneScale {
				full = largest(t, prose, p.groups...)
			}
			for _, b := range g.bars {
				f := lookUp(t, prose, g.table, b)
				length := max(1, longestBar*f.value/full)
				y += barHeight
				text(x, y, "", b.label)
				fmt.Fprintf(&svg, "<rect x=\"%d\" y=\"%d\" width=\"%.1f\" height=\"14\" fill=\"%s\"/>\n", x+labelWidth, y-12, length, cmp.Or(colours[b.label], "#9aa5b1"))
				text(x+labelWidth+int(length)+6, y, "", f.text)
			}
		}
	}
	return svg.String() + "</svg>\n"
}

func largest(t *testing.T, prose string, groups ...group) (most float64) {
	for _, g := range groups {
		for _, b := range g.bars {
			most = max(most, lookUp(t, prose, g.table, b).value)
		}
	}
	return most
}
