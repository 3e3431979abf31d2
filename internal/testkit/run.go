package testkit

import (
	"context"
	"testing"

	"geotour/backend"
)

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
