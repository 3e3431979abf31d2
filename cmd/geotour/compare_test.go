package main

import (
	"bytes"
	"errors"
	"io"
	"os"
	"slices"
	"testing"

	"geotour/backend"
	"geotour/vrp/solve"
)

func TestCompareWritesAFileForEachBackend(t *testing.T) {
	inFolderWith(t, "a.csv", rectangle)
	got := geotour(t.Context(), "compare", "a.csv", "--metric", "plane", "--pair", "a,b", "-o", "x.geojson", "-o", "x.html")
	// The saving is 3 + 5 - 4.
	expectIn(t, got.stdout, "speed-up", "merge", "a to b: distance 4 units, saving 4 units.", "Equal work: ", "The plans are equal.", "wrote x-mcpu.geojson", "wrote x.html")
	expectIn(t, contentOf(t, "x.html"), "</html>")
	if got.code != exitOK || contentOf(t, "x-cpu.geojson") != contentOf(t, "x-mcpu.geojson") {
		t.Errorf("got %+v", got)
	}
	_, err := os.Stat("x-gpu.geojson")
	if machine := solve.Devices(); (err == nil) != (machine.NoGPU == "") {
		t.Errorf("x-gpu.geojson: %v", err)
	} else if err != nil {
		expectIn(t, got.stdout, "gpu was skipped: ", machine.NoGPU)
	}
}

func TestCompareInEqualTime(t *testing.T) {
	got := geotour(t.Context(), "compare", "--backends", "cpu,mcpu", "--seconds", "0.02", "--max-stops", "9", germany)
	if expectIn(t, got.stdout, "Equal time: ", "iterations a second"); got.code != exitOK {
		t.Errorf("got %+v", got)
	}
}

func TestCompareASubset(t *testing.T) {
	got := asJSON[struct {
		Runs     []plan
		Equal    bool
		SpeedUps []float64 `json:"speed_ups"`
	}](t, "compare", "--backends", "mcpu,cpu", "--dense", "--iterations", "100", germany)
	if len(got.Runs) != 2 || got.Runs[0].Backend != "mcpu" || got.Runs[1].Backend != "cpu" || !got.Equal || got.SpeedUps[0] != 1 {
		t.Errorf("got %+v", got)
	}
}

func TestUnequalPlansAreAFailure(t *testing.T) {
	in := &solve.Input{IDs: []string{"a"}}
	var stdout bytes.Buffer
	c := &call{stdout: printer{&stdout}, stderr: printer{io.Discard}}
	err := c.deliverComparison(t.Context(), &solve.Comparison{Runs: []*solve.Result{{Input: in}, {Input: in}}, SpeedUps: []float64{1, 1}, EqualWork: true})
	if expectIn(t, stdout.String(), "DIFFER"); !errors.Is(err, errUnequal) || errors.Is(err, solve.ErrInput) {
		t.Errorf("got %v", err)
	}
}

func TestStagesKeepTheirOrderAndBackend(t *testing.T) {
	cpu := &solve.Result{Backend: backend.CPU, Stages: []backend.Stage{{Name: "find"}, {Name: "merge"}}}
	gpu := &solve.Result{Backend: backend.GPU, Stages: []backend.Stage{{Name: "find"}, {Name: "copy"}, {Name: "merge", Backend: backend.CPU, Seconds: 2}}}
	if got := stageNames([]*solve.Result{cpu, gpu}); !slices.Equal(got, []string{"find", "copy", "merge"}) {
		t.Errorf("got %v", got)
	}
	if got := stageTime(cpu, "copy") + " " + stageTime(gpu, "merge"); got != "- (cpu) 2.000 s" {
		t.Errorf("got %s", got)
	}
}
