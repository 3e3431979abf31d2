package main

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"strings"
	"testing"

	"geotour/internal/testkit"
	"geotour/vrp/result"
	"geotour/vrp/solve"
)

// interrupter is a terminal whose user presses Ctrl-C on seeing a cost for a back end.
type interrupter struct {
	backend string
	cancel  func()
}

func (i interrupter) Write(line []byte) (int, error) {
	if bytes.Contains(line, []byte(i.backend+" ")) && bytes.Contains(line, []byte("cost ")) {
		i.cancel()
	}
	return len(line), nil
}

// interrupted runs a search that would not end by itself.
func interrupted(t *testing.T, backend string, args ...string) (stdout, stderr string) {
	t.Helper()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var out, warnings strings.Builder
	c := &call{stdout: printer{&out}, stderr: printer{&warnings}, bar: &progressBar{terminal: interrupter{backend, cancel}}}
	if err := dispatch(ctx, c, append(args, "--seconds", "60")); err != nil {
		t.Fatal(err)
	}
	return out.String(), warnings.String()
}

func TestInterruptGivesTheBestPlanSoFar(t *testing.T) {
	inFolderWith(t)
	stdout, stderr := interrupted(t, "cpu", "solve", germany, "--backend", "cpu", "--max-stops", "9", "-o", "p.csv", "-o", "p.json")
	expectIn(t, stdout, "The search was cancelled", "wrote p.csv")
	expectIn(t, stderr, "warning: the search was cancelled")
	var written plan
	if err := json.Unmarshal([]byte(contentOf(t, "p.json")), &written); err != nil || !written.Cancelled {
		t.Errorf("got %+v, %v", written, err)
	}
	if got := asJSON[plan](t, "check", germany, "p.csv", "--max-stops", "9"); got.Cost != written.Cost {
		t.Errorf("the file costs %v, want %v", got.Cost, written.Cost)
	}
}

func TestInterruptedComparisonKeepsWhatRan(t *testing.T) {
	inFolderWith(t)
	stdout, _ := interrupted(t, "cpu", "compare", germany, "-o", "x.html", "-o", "x.sol")
	expectIn(t, stdout, "The search on cpu was cancelled", "mcpu was skipped", "wrote x-cpu.sol")
	expectIn(t, contentOf(t, "x.html"), "best plan so far")
}

func TestTextNamesWhatRepeatsASearch(t *testing.T) {
	got := geotour(t.Context(), "solve", germany, "--max-stops", "9", "--seed", "0", "--iterations", "640", "--batch", "4")
	expectIn(t, got.stdout, "search on ", "seed 0, iterations 640, batch 4\n")
}

func TestAnOptimalInitialPlanKeepsItsCost(t *testing.T) {
	flags := []string{testkit.Data(t, "cvrplib/X-n101-k25.vrp"), "--initial", testkit.Data(t, "cvrplib/X-n101-k25.sol"), "--iterations", "1000"}
	if got := asJSON[plan](t, append([]string{"solve"}, flags...)...); got.Cost != 27_591 {
		t.Errorf("solve gives %v", got.Cost)
	}
	if got := asJSON[struct{ Runs []plan }](t, append([]string{"compare"}, flags...)...); got.Runs[1].Cost != 27_591 {
		t.Errorf("compare gives %v", got.Runs[1].Cost)
	}
}

func TestAPlanIsImprovedInPlaceUnlessItDoesNotFit(t *testing.T) {
	inFolderWith(t)
	first := asJSON[plan](t, "solve", germany, "--method", "savings", "--depot", "EDDM", "-o", "p.geojson")
	next := asJSON[plan](t, "solve", germany, "--initial", "p.geojson", "--iterations", "100", "-o", "p.geojson")
	if next.Cost >= first.Cost || next.Routes[0].Depot != "EDDM" {
		t.Errorf("%v became %+v", first.Cost, next)
	}
	got := geotour(t.Context(), "solve", germany, "--initial", "p.geojson", "--max-stops", "5")
	if expectIn(t, got.stderr, "option initial: the plan does not fit"); got.code != exitBadInput {
		t.Errorf("got %+v", got)
	}
}

func TestUnequalWorkMayGiveUnequalPlans(t *testing.T) {
	fast := solve.Result{Input: &solve.Input{IDs: []string{"a"}}, Method: solve.Search, Iterations: 9000, Cost: 71, Seconds: result.Seconds{Solve: 2}}
	slow := fast
	slow.Iterations, slow.Cost = 3000, 72
	var stdout bytes.Buffer
	c := &call{stdout: printer{&stdout}, stderr: printer{io.Discard}}
	if err := c.deliverComparison(t.Context(), &solve.Comparison{Runs: []*solve.Result{&slow, &fast}, SpeedUps: []float64{1, 3}}); err != nil {
		t.Error(err)
	}
	expectIn(t, strings.Join(strings.Fields(stdout.String()), " "), "may differ", "iterations/s 1500 4500", "cost 72 71")
}
