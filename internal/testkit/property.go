package testkit

import (
	"cmp"
	"flag"
	"os"
	"strconv"
	"testing"

	"pgregory.net/rapid"
)

// Check tests a property on so many inputs, the same in every run, or a third with -short.
// RAPID_SEED and RAPID_CHECKS ask for other inputs and more of them. The test must not be parallel.
func Check(t *testing.T, checks int, property func(*rapid.T)) {
	t.Helper()
	if testing.Short() {
		checks /= 3
	}
	for name, value := range map[string]string{
		"rapid.seed":       cmp.Or(os.Getenv("RAPID_SEED"), "1"),
		"rapid.checks":     cmp.Or(os.Getenv("RAPID_CHECKS"), strconv.Itoa(max(checks, 5))),
		"rapid.nofailfile": "true",
	} {
		before := flag.Lookup(name).Value.String()
		if err := flag.Set(name, value); err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = flag.Set(name, before) })
	}
	rapid.Check(t, property)
}
