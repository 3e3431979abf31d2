// Package testkit has what the tests of several packages share: public data, a GPU, runs and seeded properties.
package testkit

import (
	"context"
	"os"
	"path/filepath"
	"testing"

	"geotour/backend"
	"geotour/gpu"
)

// No test stores roads in the user's own cache, nor does a program that it starts.
func init() { _ = os.Setenv("GEOTOUR_ROAD_CACHE", "off") }

// Data returns the path of a file in the folder of public data that GEOTOUR_DATA names. Without that
// folder the test is skipped, and under CI it fails.
func Data(t testing.TB, name string) string {
	t.Helper()
	folder := os.Getenv("GEOTOUR_DATA")
	if folder == "" {
		const why = "GEOTOUR_DATA does not name the folder of public data"
		if os.Getenv("CI") != "" {
			t.Fatal(why)
		}
		t.Skip(why)
	}
	return filepath.Join(folder, filepath.FromSlash(name))
}

// NeedGPU skips the test on a machine without a card, unless GEOTOUR_DEVICE names another device. If
// GEOTOUR_NEED_GPU is set, it fails instead.
func NeedGPU(t testing.TB) {
	t.Helper()
	if _, err := gpu.Chosen(t.Context()); err != nil {
		if os.Getenv("GEOTOUR_NEED_GPU") != "" {
			t.Fatal(err)
		}
		t.Skip(err)
	}
}

// NeedCUDA is NeedGPU for a test that OpenCL cannot run.
func NeedCUDA(t testing.TB) {
	t.Helper()
	NeedGPU(t)
	if device := Must(gpu.Chosen(t.Context())); device.API != gpu.CUDA {
		t.Skipf("this needs a CUDA card, not %s", device)
	}
}

// OnCPUDevice reports whether the back end gpu is a CPU that OpenCL offers, which is too slow for large tests.
func OnCPUDevice(kind backend.Kind) bool {
	if kind != backend.GPU {
		return false
	}
	device, err := gpu.Chosen(context.Background())
	return err == nil && device.Type == gpu.TypeCPU
}

// EachBackend runs a subtest for cpu, mcpu and gpu.
func EachBackend(t *testing.T, test func(t *testing.T, kind backend.Kind)) {
	t.Helper()
	for _, kind := range []backend.Kind{backend.CPU, backend.MCPU, backend.GPU} {
		t.Run(string(kind), func(t *testing.T) {
			if kind == backend.GPU {
				NeedGPU(t)
			}
			test(t, kind)
		})
	}
}

// Must returns the value, and panics on an error.
func Must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// Start begins a run that nothing cancels. The caller closes it.
func Start(kind backend.Kind) *backend.Run {
	return Must(backend.Start(context.Background(), kind, 0, nil))
}

// StartFor begins a run that is closed with the test.
func StartFor(t testing.TB, kind backend.Kind) *backend.Run {
	run := Start(kind)
	t.Cleanup(func() { run.Close() })
	return run
}
