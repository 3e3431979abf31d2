//go:build linux

package main

import (
	"debug/elf"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"geotour/vrp/solve"
)

// The lengths are sums of GeographicLib's geodesics.
const exampleOutput = `round trip of 1587.1 km: EDDF EDDS EDDM EDDB EDDH EDDK
EDDF EDDS EDDM EDDF 650.8 km
EDDF EDDK EDDH EDDB EDDF 1205.6 km
`

const matrixOutput = `EDDF to EDDM: 299.9 km
nearest to EDDF: EDDS
nearest to EDDM: EDDS
nearest to EDDS: EDDF
`

// The Caravan flies the second route of exampleOutput. Each aircraft leaves just late enough not to wait.
const fleetOutput = `Caravan: EDDF 08:03:17, EDDK 08:27:23, EDDH 09:51:34, EDDB 11:00:00, EDDF 12:36:02, 1205.6 km
Cessna: EDDM 08:07:21, EDDS 09:00:00, EDDM 10:12:39, 386.1 km
EDDN: impossible even alone, because its demand of 2000 (kg) is over the capacity of 1200 (vehicle 1, "Caravan"; no other can serve it either)
Cessna is idle
`

// The detour of 12 km is past the range. By road, the bypass takes 6 minutes and the street back 16.
const travelOutput = ` 0.0 km: west
 8.5 km: strip, to refuel
17.0 km: east
25.5 km: strip, to refuel
34.0 km: west
unserved: it lies inside the area "range"
by road: 22.0 minutes for 18.0 km
`

// Stops lie 10 minutes apart on a line. Two loads do not fit together, and the rush is due at 08:20.
const shipmentsOutput = `home depot [] 08:00:00 0
a pickup [rush] 08:10:00 4
b delivery [rush] 08:20:00 0
c pickup [back] 08:30:00 3
a delivery [back] 08:50:00 0
home depot [] 09:00:00 0
unserved heavy
valid 1, cost 60
`

const proofOutput = "cost 255.7, bound 233.1, gap  9.7%, not proven\ncost 233.1, bound 233.1, gap  0.0%, optimal\n"

const searchOutput = "seed 1: 100.0, the best so far\nseed 2: 100.0\n"

// The count and li(1000) − li(2) are published values. The norm is about 1 + 100 δ² (4² + 4).
const workloadsOutput = "primes: 9592 by sieve, 9592 by trial\nintegral: 176.56449, and 176.564 in single precision\nnorm: 1.0020\n"

// TestLibrary uses the library that GEOTOUR_LIBRARY names, or else builds one.
func TestLibrary(t *testing.T) {
	library := os.Getenv("GEOTOUR_LIBRARY")
	if library == "" {
		library = filepath.Join(t.TempDir(), "libgeotour.so")
		script, err := filepath.Abs("exports.map")
		if err != nil {
			t.Fatal(err)
		}
		run(t, "go", "build", "-buildvcs=false", "-buildmode=c-shared", "-o", library,
			"-ldflags", `-extldflags "'-Wl,--version-script=`+script+`'"`, ".")
	}
	t.Run("exports", func(t *testing.T) { checkExports(t, library) })
	t.Run("mpi", func(t *testing.T) { checkMPI(t, library) })
	t.Run("decoders", func(t *testing.T) { checkDecoders(t, library) })
	version := "geotour " + solve.Version + "\n"
	for source, want := range map[string]string{
		"examples/tour.c": exampleOutput, "examples/tour.f90": exampleOutput,
		"examples/matrix.c": matrixOutput, "examples/matrix.f90": matrixOutput,
		"examples/fleet.c": fleetOutput, "examples/fleet.f90": fleetOutput, "testdata/ends.c": "",
		"examples/travel.c": travelOutput, "examples/travel.f90": travelOutput, "testdata/shapes.c": "",
		"examples/proof.c": proofOutput, "examples/proof.f90": proofOutput,
		"examples/search.c": searchOutput, "examples/search.f90": searchOutput,
		"examples/workloads.c": workloadsOutput, "examples/workloads.f90": workloadsOutput, "testdata/workloads.c": "",
		"examples/coins.c": coinsOutput, "examples/coins.f90": coinsOutput, "testdata/decoders.c": "", "testdata/decoders.f90": "",
		"testdata/shipments.c": shipmentsOutput, "testdata/shipments.f90": shipmentsOutput,
		"testdata/results.c": "", "testdata/results.f90": "",
		"testdata/contract.c": version, "testdata/contract.f90": version,
	} {
		t.Run(source, func(t *testing.T) {
			if got := run(t, compile(t, source, library), t.TempDir()); got != want {
				t.Errorf("it prints\n%s\nwant\n%s", got, want)
			}
		})
	}
}

// checkExports completes what the compiler proves: that checks the types of the functions, this their list.
func checkExports(t *testing.T, library string) {
	file, err := elf.Open(library)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = file.Close() }()
	symbols, err := file.DynamicSymbols()
	if err != nil {
		t.Fatal(err)
	}
	var exported []string
	for _, symbol := range symbols {
		if symbol.Section != elf.SHN_UNDEF && elf.ST_BIND(symbol.Info) != elf.STB_LOCAL {
			exported = append(exported, symbol.Name)
		}
	}
	slices.Sort(exported)
	for source, pattern := range map[string]string{"geotour.h": `(geotour_\w+)\(`, "fortran/geotour_c.inc": `name='(geotour_\w+)'`} {
		if declared := matches(t, source, pattern); !slices.Equal(declared, exported) {
			t.Errorf("%s declares %v, the library exports %v", source, declared, exported)
		}
	}
}

func TestStatusesAgree(t *testing.T) {
	const pattern = `(?:geotour_)?([a-z_]+ = \d+)\b`
	want := matches(t, "geotour.h", pattern)
	if len(want) < 10 {
		t.Fatalf("geotour.h has only %v", want)
	}
	for _, source := range []string{"fortran/geotour.f90", "../qgis_plugin/geotour/binding.py"} {
		got := matches(t, source, pattern)
		for _, status := range want {
			if !slices.Contains(got, status) {
				t.Errorf("%s lacks %s", source, status)
			}
		}
	}
}

// matches returns, sorted, what the pattern's group finds in a file in lower case.
func matches(t *testing.T, path, pattern string) (found []string) {
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(strings.ToLower(string(text)), -1) {
		found = append(found, match[1])
	}
	slices.Sort(found)
	return found
}

func compile(t *testing.T, source, library string) string {
	folder := t.TempDir()
	command := []string{"gcc", "-std=c99", "-pthread", "-I."}
	if filepath.Ext(source) == ".f90" {
		command = []string{"gfortran", "-std=f2008", "-fno-backtrace", "-fcheck=bounds", "-J", folder, "fortran/geotour.f90"}
	}
	if _, err := exec.LookPath(command[0]); err != nil && os.Getenv("CI") == "" {
		t.Skip(err)
	}
	program := filepath.Join(folder, "program")
	run(t, append(command, source, "-o", program, "-Wall", "-Wextra", "-pedantic", "-Werror",
		library, "-Wl,-rpath,"+filepath.Dir(library), "-lm")...)
	return program
}

func run(t *testing.T, command ...string) string {
	t.Helper()
	output, err := exec.CommandContext(t.Context(), command[0], command[1:]...).CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", command[0], err, output)
	}
	return string(output)
}
