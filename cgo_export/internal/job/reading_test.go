package job

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"geotour/vrp/solve"
)

func solveWith(t *testing.T, j *Job, flags string) error {
	t.Helper()
	must(t, j.SetOptions(func(o *solve.Options) error { return o.SetFlags(flags) }))
	must(t, j.Start("solve"))
	_, err := j.Wait(-1)
	return err
}

func wantRefusal(t *testing.T, err error, text string) {
	t.Helper()
	if !errors.Is(err, solve.ErrInput) || !strings.Contains(err.Error(), text) {
		t.Errorf("got %v, want a refusal with %q", err, text)
	}
}

func wantInJSON(t *testing.T, j *Job, text string) {
	t.Helper()
	if document, err := j.Document("json"); err != nil || !strings.Contains(document, text) {
		t.Errorf("%s is not in %s; %v", text, document, err)
	}
}

func TestAnArrayOfCostsHasTheUnitThatIsGiven(t *testing.T) {
	_, j := triangle(t)
	nan := math.NaN()
	wantRefusal(t, j.SetArray("costs", 3, 3, []float64{0, 3, 5, nan, 0, 4, nan, nan, 0}), "one half")
	must(t, j.SetArray("costs", 3, 3, []float64{0, 3, 5, 3, 0, 4, 5, 4, 0}))
	wantRefusal(t, solveWith(t, j, "--unit m"), "cost-unit")
	must(t, solveWith(t, j, "--cost-unit km"))
	wantInJSON(t, j, `"cost":12000,`)
}

func TestTextColumnsAreReadAsThoseOfAFile(t *testing.T) {
	_, j := triangle(t)
	cells := []string{"", "1,200", "850"}
	must(t, j.SetColumn("stops", solve.Column{Name: "weight", Text: cells}))
	must(t, solveWith(t, j, "--capacity 3000"))
	wantInJSON(t, j, `"load":2050`)
	if !slices.Equal(cells, []string{"", "1,200", "850"}) {
		t.Errorf("the job's own column has become %q", cells)
	}
	columns, err := j.Table("columns")
	must(t, err)
	if name, _ := columns.Text("column", 0); name != "weight" {
		t.Errorf("the demand comes from %q", name)
	}
	must(t, j.SetColumn("stops", solve.Column{Name: "weight", Text: []string{"", "1.200", "850"}}))
	wantRefusal(t, solveWith(t, j, ""), `row 2: column "weight": "1.200" may be 1200`)
}
