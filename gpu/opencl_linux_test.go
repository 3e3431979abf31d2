//go:build cgo

package gpu_test

import (
	"errors"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/ebitengine/purego"
	"github.com/paulmach/orb"

	"geotour/backend"
	"geotour/geo/matrix"
	"geotour/gpu"
	"geotour/gpu/internal/opencl"
	"geotour/internal/fault"
	"geotour/internal/testkit"
	"geotour/vrp/solve"
)

// withFaultyDriver puts testdata/driver.c in the place of the system's library, which a process loads only once.
func withFaultyDriver(t *testing.T) {
	library := filepath.Join(t.TempDir(), "libOpenCL.so.1")
	output, err := exec.Command("gcc", "-shared", "-fPIC", "-Wl,-soname,libOpenCL.so.1", "-o", library, "testdata/driver.c").CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	testkit.Must(purego.Dlopen(library, purego.RTLD_NOW))
	t.Setenv("GEOTOUR_DEVICE", "")
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
}

func deviceNamed(name string) gpu.Device {
	all := gpu.All()
	return all[slices.IndexFunc(all, func(d gpu.Device) bool { return d.Name == name })]
}

func on(kind backend.Kind, device string) solve.Options {
	return solve.Options{Backend: kind, Device: new(int64(deviceNamed(device).Number))}
}

func places(n int) *solve.Input {
	in, random := &solve.Input{Points: make([]orb.Point, n)}, rand.New(rand.NewPCG(1, 1))
	for k := range in.Points {
		in.Points[k] = orb.Point{10 * random.Float64(), 50 + random.Float64()}
	}
	return in
}

func expectText(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q lacks %q", text, part)
		}
	}
}

func TestFaultyOpenCLDevices(t *testing.T) {
	withFaultyDriver(t)
	t.Run("able cards come first", testOrderOfDevices)
	t.Run("a panic is still recovered", testSignalsStay)
	t.Run("the host takes what a device cannot", testHostTakesOver)
	t.Run("auto needs a measurement", testAutoNeedsAMeasurement)
	t.Run("a hung kernel is given up", testHungKernel)
}

func testOrderOfDevices(t *testing.T) {
	var names []string
	for k, d := range gpu.All() {
		if d.Number != k {
			t.Errorf("%s is at %d", d, k)
		}
		if d.API == gpu.OpenCL {
			names = append(names, d.Name)
		}
	}
	if want := []string{"refusing", "hanging", "no atomics", "single", "a CPU"}; !slices.Equal(names, want) {
		t.Errorf("got %q, want %q", names, want)
	}
	for _, d := range testkit.Must(gpu.Devices()) {
		if d.Name == "single" || d.Name == "a CPU" {
			t.Errorf("%s is taken unasked", d)
		}
	}
	if _, err := gpu.Chosen(gpu.WithDevice(t.Context(), 99)); !errors.Is(err, fault.ErrGPU) || !strings.Contains(err.Error(), "no device 99") {
		t.Errorf("device 99 gives %v", err)
	}
	t.Setenv("GEOTOUR_DEVICE", "first")
	if _, err := gpu.Chosen(t.Context()); !errors.Is(err, fault.ErrInput) {
		t.Errorf("a name for a number gives %v", err)
	}
}

func testSignalsStay(t *testing.T) {
	gpu.All()
	defer func() {
		if recover() == nil {
			t.Error("there was no panic")
		}
	}()
	t.Log(*solve.Options{}.Seed)
}

func testHostTakesOver(t *testing.T) {
	options := on(backend.GPU, "single")
	options.MaxStops, options.Iterations = 10, 500
	got := testkit.Must(solve.Solve(t.Context(), places(100), options, nil))
	options.Backend, options.Device = backend.CPU, nil
	if want := testkit.Must(solve.Solve(t.Context(), places(100), options, nil)); got.Cost != want.Cost {
		t.Errorf("the cost is %v, and %v on cpu", got.Cost, want.Cost)
	}
	expectText(t, strings.Join(got.Warnings, "\n"), "savings ran on the host, not on single: it needs float64", "the search ran on the host")
	for _, stage := range got.Stages {
		if stage.Backend == backend.GPU || stage.Device != "" {
			t.Errorf("the stage %+v ran on the device", stage)
		}
	}
	for module, want := range map[string]string{"matrix": "", "cvrp": "needs 64-bit atomics", "exact": "needs CUDA"} {
		if got := deviceNamed("no atomics").Shortfall(module); got != want {
			t.Errorf("without atomics, %s gives %q, want %q", module, got, want)
		}
	}
}

func fill(t *testing.T, n int, options solve.Options) (*solve.MatrixRun, error) {
	m := testkit.Must(solve.NewMatrix(places(n), nil, options))
	return solve.FillMatrix(t.Context(), m, matrix.Block{Rows: n}, make([]float32, n*n), nil)
}

func testAutoNeedsAMeasurement(t *testing.T) {
	const n = 2500
	options := on(backend.Auto, "refusing")
	options.Threads = 1
	warningsAfter := func(wins backend.Wins) string {
		if err := backend.SaveWins(deviceNamed("refusing"), wins); err != nil {
			t.Fatal(err)
		}
		run := testkit.Must(fill(t, n, options))
		if run.Backend != backend.CPU {
			t.Errorf("it ran on %s", run.Backend)
		}
		return strings.Join(run.Warnings, "\n")
	}
	testkit.Must(gpu.Open(t.Context(), int(*options.Device))).Close() // which pays the start-up
	expectText(t, warningsAfter(backend.Wins{}), "once a calibration has found it quicker")
	if got := warningsAfter(backend.Wins{Threads: 1, Warm: map[string]int{"matrix": n + 1, "tour": 1}}); got != "" {
		t.Errorf("below the size from which it wins: %s", got)
	}
	expectText(t, warningsAfter(backend.Wins{Threads: 1, Warm: map[string]int{"matrix": n}}), "using cpu", "the compiler is broken")
}

func testHungKernel(t *testing.T) {
	defer func(was time.Duration) { opencl.WorkLimit = was }(opencl.WorkLimit)
	opencl.WorkLimit = time.Second
	for range 2 { // the second time it is not asked
		if _, err := fill(t, 10, on(backend.GPU, "hanging")); !errors.Is(err, fault.ErrGPU) || !strings.Contains(err.Error(), "does not answer") {
			t.Errorf("got %v", err)
		}
	}
}
