package testkit

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// Root is the checkout's folder, whatever folder a test moves to.
var Root = findRoot()

func findRoot() string {
	folder, _ := os.Getwd()
	for ; folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		if _, err := os.Stat(filepath.Join(folder, "go.mod")); err == nil {
			break
		}
	}
	return folder
}

// Promise compares what an interface has with its list in testdata/promises. A listed line must never go. A new
// one has to be listed, which the test does itself if GEOTOUR_PROMISE is set.
func Promise(t *testing.T, list string, lines []string) {
	t.Helper()
	path := filepath.Join(Root, "testdata", "promises", list)
	text, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		t.Fatal(err)
	}
	listed := strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' || r == '\r' })
	if gone := without(listed, lines); gone != "" {
		t.Errorf("%s promises what is gone or has changed; bring it back:\n%s", list, gone)
	}
	switch added := without(lines, listed); {
	case added == "":
	case os.Getenv("GEOTOUR_PROMISE") == "":
		t.Errorf("%s lacks these lines; if they are to stay for good, run make promise:\n%s", list, added)
	default:
		if err := os.WriteFile(path, []byte(without(append(listed, lines...), nil)), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

// without returns the lines that others lacks, sorted and each once.
func without(lines, others []string) string {
	var text strings.Builder
	for _, line := range slices.Compact(slices.Sorted(slices.Values(lines))) {
		if !slices.Contains(others, line) {
			text.WriteString(line + "\n")
		}
	}
	return text.String()
}
