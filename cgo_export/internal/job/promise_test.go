package job

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/paulmach/orb"

	"geotour/internal/testkit"
	"geotour/vrp/solve"
)

func columnsOf(kind, name string, table *Table) (lines []string) {
	types := map[reflect.Type]string{
		reflect.TypeFor[integers](): "integers", reflect.TypeFor[numbers](): "numbers",
		reflect.TypeFor[texts](): "text", reflect.TypeFor[blobs](): "bytes",
	}
	for column, cell := range table.columns {
		lines = append(lines, fmt.Sprintf("%s: %s.%s %s", kind, name, column, types[reflect.TypeOf(cell)]))
	}
	return lines
}

func TestPromiseOfTables(t *testing.T) {
	_, j := triangle(t)
	lines := columnsOf("calibrate", "workloads", workloadsTable(nil)) // a run would take seconds
	note := func(kind string, started error) {
		t.Helper()
		must(t, started)
		_, err := j.Wait(-1)
		must(t, err)
		for name, table := range j.run.outcome.tables {
			if !strings.Contains(name, "/") { // cpu/routes repeats routes
				lines = append(lines, columnsOf(kind, name, table)...)
			}
		}
	}
	set := func(flags string) {
		must(t, j.SetOptions(func(o *solve.Options) error { return o.SetFlags(flags) }))
	}
	note("matrix", j.Start("matrix"))
	note("matrix", j.StartRows(0, 1))
	set("--form summary")
	note("matrix", j.Start("matrix"))
	note("matrix", j.StartRows(0, 1))

	must(t, j.SetPoints("stops", []orb.Point{{0, 0}, {3, 0}}, make([]bool, 2)))
	set("--form= --capacity 5 --backends cpu --pair 1,2")
	note("solve", j.Start("solve"))
	note("compare", j.Start("compare"))
	must(t, j.SetColumn("plan", solve.Column{Name: "row", Numbers: []float64{0, 1, 0}}))
	note("check", j.Start("check"))
	note("recount", j.Start("recount"))

	j.SetDecoder(func(int, []float32) (float64, error) { return 0, nil })
	set("--keys 1 --iterations 1")
	note("evolve", j.Start("evolve"))
	testkit.Promise(t, "tables.txt", append(lines, columnsOf("any", "progress", testkit.Must(j.Table("progress")))...))
}
