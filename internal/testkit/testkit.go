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

// NeedGPU skips the test on a machine without a card. If GEOTOUR_NEED_GPU is set, it fails instead.
func NeedGPU(t testing.TB) {
	t.Helper()
	if _, err := gpu.Devices(); err != nil {
		if os.Getenv("GEOTOUR_NEED_GPU") != "" {
			t.Fatal(err)
		}
		t.Skip(err)
	}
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
