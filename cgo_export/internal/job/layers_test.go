package job

import (
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/paulmach/orb"

	"geotour/internal/testkit"
	"geotour/vrp/solve"
)

func TestAColumnMarksTheDepot(t *testing.T) {
	_, j := triangle(t)
	run := func(marks solve.Column) error {
		marks.Name = depotColumn
		must(t, j.SetColumn("stops", marks))
		must(t, j.Start("solve"))
		_, err := j.Wait(-1)
		return err
	}
	third := solve.Column{Numbers: []float64{math.NaN(), 0, 1}}
	must(t, run(third))
	routes, err := j.Table("routes")
	must(t, err)
	if depot, _ := routes.Text("depot", 0); depot != "3" {
		t.Errorf("the depot is %q", depot)
	}
	if err := run(solve.Column{Text: []string{"", "", "yes"}}); !errors.Is(err, solve.ErrInput) {
		t.Errorf("marks as text give %v", err)
	}
	must(t, j.SetOptions(func(o *solve.Options) error { return o.Set("depot", "1") }))
	if err := run(third); !errors.Is(err, solve.ErrInput) {
		t.Errorf("marks beside the option depot give %v", err)
	}
}

func TestIDsComeFromTheColumnThatAFileWouldGiveThem(t *testing.T) {
	_, j := triangle(t)
	must(t, j.SetColumn("stops", solve.Column{Name: "name", Text: []string{"a", "b", "c"}}))
	must(t, j.SetColumn("stops", solve.Column{Name: "Stop_ID", Text: []string{"1", "x", "y"}}))
	must(t, j.SetPoints("depots", []orb.Point{{1, 1}}, []bool{false}))
	must(t, j.SetColumn("depots", solve.Column{Name: "fid", Numbers: []float64{1}}))
	must(t, j.Start("solve"))
	testkit.Must(j.Wait(-1))
	stops, ids := testkit.Must(j.Table("stops")), []string{}
	for row := range stops.Rows {
		ids = append(ids, testkit.Must(stops.Text("id", row)))
	}
	if slices.Sort(ids); !slices.Equal(ids, []string{"1", "depot", "depot", "x", "y"}) {
		t.Errorf("the ids are %q", ids)
	}
}
