package format

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"geotour/internal/testkit"
	"geotour/vrp/solve"
)

func fileWith(t testing.TB, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func gzipped(content string) string {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	testkit.Must(w.Write([]byte(content)))
	return testkit.Must(&packed, w.Close()).String()
}

func flags(text string) solve.Options {
	var options solve.Options
	err := options.SetFlags(text)
	return *testkit.Must(&options, err)
}

// spell lists the stops as id@lon,lat, or id@none.
func spell(in *solve.Input) string {
	var stops []string
	for row := range in.Len() {
		position := "none"
		if hasPosition(in, row) {
			position = formatNumber(in.Points[row][0]) + "," + formatNumber(in.Points[row][1])
		}
		stops = append(stops, fmt.Sprintf("%s@%s", in.ID(row), position))
	}
	return strings.Join(stops, " ")
}

// reading is a file, the flags to read it with, and the stops or the part of the message to expect.
type reading struct{ name, content, flags, want string }

func expectStops(t *testing.T, readings []reading) {
	t.Helper()
	for _, r := range readings {
		t.Run(r.name, func(t *testing.T) {
			for _, content := range []string{r.content, gzipped(r.content)} {
				for _, attributes := range []bool{false, true} {
					in, err := Reader{Options: flags(r.flags), Attributes: attributes}.Read(t.Context(), fileWith(t, "stops", content))
					if err != nil {
						t.Fatal(err)
					}
					if got := spell(in); got != r.want {
						t.Fatalf("got %s\nwant %s", got, r.want)
					}
				}
			}
		})
	}
}

func expectRefusals(t *testing.T, readings []reading) {
	t.Helper()
	for _, r := range readings {
		t.Run(r.name, func(t *testing.T) {
			_, err := Read(t.Context(), fileWith(t, "stops", r.content), flags(r.flags))
			expectRefusal(t, err, r.want)
		})
	}
}

func isRefusal(err error) bool {
	return errors.Is(err, solve.ErrInput) || errors.Is(err, solve.ErrTooLarge)
}

func expectRefusal(t *testing.T, err error, want string) {
	t.Helper()
	if !isRefusal(err) || !strings.Contains(err.Error(), want) {
		t.Errorf("got error %v; want a refusal with %q", err, want)
	}
}
