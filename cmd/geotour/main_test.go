package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"geotour/vrp/option"
	"geotour/vrp/solve"
)

var germany, _ = filepath.Abs("../../testdata/germany.csv")

// outcome is what a command line gave.
type outcome struct {
	code           int
	stdout, stderr string
}

func geotour(ctx context.Context, args ...string) outcome {
	var stdout, stderr bytes.Buffer
	code := run(ctx, args, &stdout, &stderr)
	return outcome{code, stdout.String(), stderr.String()}
}

// plan is the JSON of solve, and most of that of check.
type plan struct {
	Backend, Metric, Unit string
	Cost                  float64
	Cancelled             bool
	Routes                []struct {
		Depot string
		Stops []string
	}
	Unserved []struct{ ID, Reason string }
	Warnings []string
	Seconds  struct{ Read float64 }
}

// asJSON runs a command line that must succeed.
func asJSON[T any](t *testing.T, args ...string) (result T) {
	t.Helper()
	got := geotour(t.Context(), append(args, "--json")...)
	if err := json.Unmarshal([]byte(got.stdout), &result); err != nil || got.code != exitOK {
		t.Fatalf("%v: %v; %+v", args, err, got)
	}
	return result
}

// inFolderWith moves the test into a new folder with files, given as name and content in turn.
func inFolderWith(t *testing.T, files ...string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for file := range slices.Chunk(files, 2) {
		if err := os.WriteFile(file[0], []byte(file[1]), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

func contentOf(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func expectIn(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%s", part, text)
		}
	}
}

const rectangle = "id,x,y\nhome,0,0\na,3,0\nb,3,4\nc,0,4\n"

func TestHelpAndVersion(t *testing.T) {
	if got := geotour(t.Context(), "--version"); got != (outcome{stdout: "geotour " + solve.Version + "\n"}) {
		t.Errorf("got %+v", got)
	}
	overview := geotour(t.Context(), "--help")
	for _, cmd := range commands {
		help := geotour(t.Context(), cmd.name, "-h")
		if help != geotour(t.Context(), "help", cmd.name) || help.code != exitOK || overview.code != exitOK {
			t.Errorf("%s: %+v", cmd.name, help)
		}
		expectIn(t, overview.stdout, "geotour "+cmd.name)
		for _, option := range option.Table() {
			if slices.Contains(option.Jobs, cmd.name) || slices.Contains(cmd.jobs, "fleet") && slices.Contains(option.Jobs, "fleet") {
				expectIn(t, help.stdout, "--"+option.Name+" ")
			}
		}
	}
}

func TestManualNamesEveryOption(t *testing.T) {
	manual := contentOf(t, "../../docs/command-line.md")
	for _, option := range option.Table() {
		if slices.ContainsFunc(option.Jobs, func(job string) bool {
			return slices.Contains([]string{"solve", "compare", "check", "matrix", "matrix-file", "plan-file", "read", "ends", "fleet", "fleet-file", "travel", "travel-file", "travel-matrix"}, job)
		}) {
			expectIn(t, manual, "`--"+option.Name)
		}
	}
}

func TestBadInputAndUsageGiveExitCode2(t *testing.T) {
	inFolderWith(t, "a.csv", rectangle, "swapped.csv", "id,lat,lon\nA,1,1\nB,120,30\n", "none.csv", "id,lat,lon\n", "twins.csv", "id,x,y\nA,0,0\nA,1,1\n")
	for args, want := range map[string]string{
		"":                                "Usage:",
		"plan a.csv":                      `there is no command "plan"`,
		"solve":                           "FILE is missing",
		"solve a.csv b.csv":               `"b.csv" is one argument too many`,
		"solve a.csv --fast":              "unknown flag: --fast",
		"solve a.csv --pair a,b":          "unknown flag: --pair",
		"solve a.csv --depot":             "needs an argument",
		"solve a.csv --depot=":            "option depot needs a value",
		"solve a.csv --unit feet":         `option unit: "feet" is none of km, m, nm, mi`,
		"solve a.csv --where id":          "COLUMN=A,B",
		"solve a.csv --depot z":           `no stop has the id "z"`,
		"solve twins.csv --depot A":       "share that id",
		"solve absent.csv":                "absent.csv",
		"solve none.csv":                  "there are no stops",
		"solve swapped.csv":               `line 3 (id "B"): latitude 120 is outside -90 to 90; are longitude and latitude swapped?`,
		"solve absent.csv -o x.shp":       "cannot write x.shp",
		"solve absent.csv -o no/x.csv":    "there is no folder no",
		"solve absent.csv -o x.pdf":       ".html",
		"solve a.csv -o ./a.csv":          "it is the input",
		"compare absent.csv -o x.pdf":     ".html",
		"compare absent.csv -o no/x.html": "there is no folder no",
		"compare a.csv --backends tpu":    "option backends",
		"solve a.csv --initial no.sol":    "no.sol",
		"check a.csv":                     "PLAN is missing",
		"check a.csv a.csv":               "no plan",
	} {
		got := geotour(t.Context(), strings.Fields(args)...)
		if expectIn(t, got.stderr, want); got.code != exitBadInput || got.stdout != "" {
			t.Errorf("%s: %+v", args, got)
		}
	}
	if files, _ := os.ReadDir("."); len(files) != 4 {
		t.Errorf("files were left behind: %v", files)
	}
}

func TestInterruptKeepsTheOlderOutput(t *testing.T) {
	inFolderWith(t, "plan.csv", "older")
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if got := geotour(ctx, "solve", germany, "-o", "plan.csv"); got != (outcome{exitFailure, "", "geotour: interrupted\n"}) || contentOf(t, "plan.csv") != "older" {
		t.Errorf("got %+v", got)
	}
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, errors.New("disk full") }

func TestResultsThatCannotBePrintedAreAFailure(t *testing.T) {
	var stderr bytes.Buffer
	if code := run(t.Context(), []string{"solve", germany, "--method", "savings"}, fullDisk{}, &stderr); code != exitFailure {
		t.Errorf("exit code %d", code)
	}
	expectIn(t, stderr.String(), "disk full")
}

func TestDevices(t *testing.T) {
	machine := asJSON[solve.Machine](t, "devices")
	if machine.Cores < 1 || (len(machine.GPUs) == 0) == (machine.NoGPU == "") {
		t.Errorf("got %+v", machine)
	}
	expectIn(t, geotour(t.Context(), "devices").stdout, "mcpu  "+count(machine.Cores, "core"), "\ngpu   ", machine.NoGPU)
}
