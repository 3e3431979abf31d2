//go:build linux

package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
)

// mpiTest is the two programs, and a folder to run them in.
type mpiTest struct {
	*testing.T
	program, geotour string
}

// checkMPI runs the MPI program as two ranks on this machine.
func checkMPI(t *testing.T, library string) {
	for _, tool := range []string{"mpicc", "mpirun"} {
		if _, err := exec.LookPath(tool); err != nil && os.Getenv("CI") == "" {
			t.Skip(err)
		}
	}
	program, geotour := filepath.Join(t.TempDir(), "geotour-mpi"), command(t)
	sources, _ := filepath.Glob("mpi/*.c")
	run(t, append(append([]string{"mpicc"}, sources...), "-std=c11", "-Wall", "-Wextra", "-pedantic", "-Werror", "-I.", "-o", program,
		library, "-Wl,-rpath,"+filepath.Dir(library), "-lm")...)
	for name, test := range map[string]func(mpiTest){"matrix": mpiTest.matrix, "search": mpiTest.search, "failure": mpiTest.failure} {
		t.Run(name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			test(mpiTest{t, program, geotour})
		})
	}
}

// ranks runs a command line on each of two ranks, which talk through shared memory and the loopback alone.
func (b mpiTest) ranks(first, second []string) (output string, exitCode int) {
	ctx, cancel := context.WithTimeout(b.Context(), 2*time.Minute)
	defer cancel()
	local := strings.Fields("--allow-run-as-root --oversubscribe --bind-to none --mca plm isolated --mca pml ob1 --mca btl self,vader --mca oob_tcp_if_include lo -np 1")
	text, err := exec.CommandContext(ctx, "mpirun", slices.Concat(local, first, []string{":", "-np", "1"}, second)...).CombinedOutput()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && ctx.Err() == nil {
		return string(text), exit.ExitCode()
	} else if err != nil {
		b.Fatalf("%v\n%s", err, text)
	}
	return string(text), 0
}

func (b mpiTest) line(words string) []string {
	return append([]string{b.program}, strings.Fields(words)...)
}

func (b mpiTest) succeed(words string) string {
	b.Helper()
	output, code := b.ranks(b.line(words), b.line(words))
	if code != 0 {
		b.Fatalf("%s: exit code %d\n%s", words, code, output)
	}
	return output
}

func (b mpiTest) write(path, content string) {
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		b.Fatal(err)
	}
}

func (b mpiTest) read(path string) string {
	content, err := os.ReadFile(path)
	if err != nil {
		b.Fatal(err)
	}
	return string(content)
}

// scatter writes places all over the Earth.
func (b mpiTest) scatter(path string, n int, more string) {
	var text strings.Builder
	for k := range n {
		fmt.Fprintf(&text, "p%d,%.2f,%.2f\n", k, float64(k*k*7919%36000)/100-180, float64(k*k*k%17000)/100-85)
	}
	b.write(path, "id,lon,lat\n"+text.String()+more)
}

func (b mpiTest) matrix() {
	b.scatter("places.csv", 300, "nowhere,,\n")
	b.scatter("o'targets.csv", 7, "")
	for _, flags := range []string{"", "--precision float32 --unit=nm --metric sphere --targets o'targets.csv", "--where id=p3"} {
		b.succeed("matrix places.csv -o two.npy " + flags)
		run(b.T, append([]string{b.geotour}, strings.Fields("matrix places.csv -o one.npy "+flags)...)...)
		if b.read("one.npy") != b.read("two.npy") {
			b.Errorf("with %q the files differ", flags)
		}
	}
}

func (b mpiTest) search() {
	b.scatter("places.csv", 150, "")
	b.searchWith(" --max-stops 12 --depot p5")
	b.searchWith(" --max-stops 12 --vehicles 5 --open")
	b.succeed("solve places.csv -o plan.gpx --iterations 1000000000000000000 --seconds 0.05")
}

func (b mpiTest) searchWith(problem string) {
	output := b.succeed("solve places.csv -o plan.json --iterations 4200 --seed 7" + problem)
	costs := make([]float64, 3)
	for _, match := range regexp.MustCompile(`round (\d): cost ([\d.]+)`).FindAllStringSubmatch(output, -1) {
		costs[match[1][0]-'1'], _ = strconv.ParseFloat(match[2], 64)
	}
	cost := func(words string) float64 {
		var result struct{ Cost float64 }
		text, err := exec.CommandContext(b.Context(), b.geotour, strings.Fields(words+problem+" --json")...).Output()
		if err := errors.Join(err, json.Unmarshal(text, &result)); err != nil {
			b.Fatal(err)
		}
		return result.Cost
	}
	// Each round is the better of two plain searches from the best plan so far.
	for round, initial := 0, ""; round < len(costs); round++ {
		alone := func(seed int) float64 {
			return cost(fmt.Sprintf("solve places.csv --iterations %d --seed %d -o %[2]d.json %s", 200<<(2*round), seed, initial))
		}
		both := []float64{alone(7 + 2*round), alone(8 + 2*round)}
		if fmt.Sprintf("%.3f", slices.Min(both)) != fmt.Sprintf("%.3f", costs[round]) {
			b.Fatalf("round %d: alone the seeds give %v\n%s", round+1, both, output)
		}
		initial = fmt.Sprintf("--initial %d.json", 7+2*round+slices.Index(both, slices.Min(both)))
	}
	if got := cost("check places.csv plan.json"); fmt.Sprintf("%.3f", got) != fmt.Sprintf("%.3f", costs[2]) {
		b.Errorf("the plan costs %v\n%s", got, output)
	}
}

func (b mpiTest) failure() {
	b.scatter("places.csv", 1500, "")
	b.scatter("fewer.csv", 10, "")
	b.write("out.npy", "older")
	b.write("out.json", "older")
	const matrix, solve = "matrix places.csv -o out.npy", "solve places.csv -o out.json --seconds 600"
	const unknown = "solve places.csv -o out.shp --seconds 600 --rounds 1"
	// The file has 18 MB, so the second rank dies of SIGXFSZ, or is refused, in the middle of its rows.
	limited := append([]string{"prlimit", "--fsize=12000000", "--core=0"}, b.line(matrix)...)
	for _, c := range []struct {
		first  string
		second []string
		cause  string
	}{
		{matrix, limited, "rank 1"},
		{matrix, b.line("matrix fewer.csv -o out.npy"), "rank 1: the number of origins is 10 here and 1500"},
		{solve, b.line("solve absent.csv -o out.json"), "absent.csv"},
		{matrix + " --nearest 3", b.line(matrix + " --nearest 3"), "not a full array"},
		{unknown, b.line(unknown), "cannot write out.shp: a plan's file name"},
		{solve + " --rounds 0", b.line(solve + " --rounds 0"), "option rounds"},
		{matrix + " --costs=out.npy", b.line(matrix + " --costs=out.npy"), "it is the input"},
	} {
		output, code := b.ranks(b.line(c.first), c.second)
		if code == 0 || !strings.Contains(output, c.cause) {
			b.Errorf("%v: exit code %d\n%s", c.second, code, output)
		}
		if left, _ := os.ReadDir("."); len(left) != 4 || b.read("out.npy") != "older" || b.read("out.json") != "older" {
			b.Fatalf("%v: it left %v", c.second, left)
		}
	}
}
