package main

import (
	"context"
	"os"
	"strings"
	"testing"

	"geotour/internal/app/calibrate"
)

var smallWorkloads = []string{"calibrate", "--sieve-below", "1e7", "--trial-below", "1e4", "--intervals", "1e5", "--grid", "40", "--steps", "50"}

func TestCalibrate(t *testing.T) {
	inFolderWith(t)
	defer func(planned float64) { calibrate.Defaults.PlannedSeconds = planned }(calibrate.Defaults.PlannedSeconds)
	calibrate.Defaults.PlannedSeconds = 0 // larger sizes would test nothing more
	r := asJSON[calibrate.Report](t, append(smallWorkloads, "-o", "report.html")...)
	if len(r.Backends) < 2 || len(r.Workloads) != 6*len(r.Backends) || len(r.Bandwidth) != 2*len(r.Backends) || len(r.Crossovers) != 4 || !r.OK {
		t.Fatalf("%+v", r)
	}
	if first := r.Workloads[0]; first.Name != "sieve" || first.Backend != "cpu" || first.Precision != "int" || first.Value != 664_579 || first.Seconds <= 0 {
		t.Errorf("%+v", first)
	}
	wanted := []string{"664,579", "float32 is off by", "Plain copy", "starts to win", "<style>"}
	if r.Threads > 1 {
		wanted = append(wanted, "Serial share", "<polyline")
	}
	if r.GPUStartSeconds > 0 {
		wanted = append(wanted, "GPU start-up", "best block shape")
	}
	page := contentOf(t, "report.html")
	for _, want := range wanted {
		if !strings.Contains(page, want) {
			t.Errorf("the report lacks %q", want)
		}
	}
	var text strings.Builder
	if printCalibration(printer{&text}, &r); !strings.Contains(text.String(), "plain copy") || !strings.Contains(text.String(), "matrix:\n  mcpu ") {
		t.Errorf("it prints\n%s", &text)
	}
}

func TestCalibrateOneWorkload(t *testing.T) {
	got := geotour(t.Context(), append(smallWorkloads, "--workloads", "trial", "--backends", "cpu")...)
	if lines := strings.Split(strings.TrimSpace(got.stdout), "\n"); got.code != exitOK || len(lines) != 2 || !strings.Contains(lines[1], "1,229  the known value") {
		t.Errorf("%+v", got)
	}
}

func TestCalibrateRefuses(t *testing.T) {
	inFolderWith(t)
	for flags, cause := range map[string]string{
		"--sieve-below 1e15":                     "at most 100000000000000",
		"--sieve-below 2.5":                      "not a whole number",
		"--from 1":                               "bound from is 1",
		"--to 2,5":                               "not a number, written like",
		"--spacing 1e-200":                       "too small for float64",
		"--grid 1e9":                             "side is 1000000000",
		"--workloads schroedinger --time-step 1": "runs away",
		"--workloads primes":                     "none of sieve, trial",
		"-o report.csv":                          "ends in .html",
	} {
		got := geotour(t.Context(), strings.Fields("calibrate -o report.html "+flags)...)
		if got.code != exitBadInput || !strings.Contains(got.stderr, cause) {
			t.Errorf("%s: %+v", flags, got)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if got := geotour(ctx, "calibrate", "-o", "report.html"); got.code != exitFailure || !strings.Contains(got.stderr, "interrupted") {
		t.Errorf("after a cancel: %+v", got)
	}
	if left, _ := os.ReadDir("."); len(left) > 0 {
		t.Errorf("it left %v", left)
	}
}
