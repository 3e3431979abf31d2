// Package filetest has the small files and the checks that the tests of the formats share.
package filetest

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"geotour/internal/app/format"
	"geotour/internal/app/source"
	"geotour/internal/testkit"
	"geotour/vrp/solve"
)

// FileWith makes a file for the test, and returns its path.
func FileWith(t testing.TB, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// Gzipped packs a text.
func Gzipped(content string) string {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	testkit.Must(w.Write([]byte(content)))
	return testkit.Must(&packed, w.Close()).String()
}

// Flags reads options.
func Flags(text string) solve.Options {
	var options solve.Options
	err := options.SetFlags(text)
	return *testkit.Must(&options, err)
}

// Spell lists the stops as id@lon,lat, or id@none.
func Spell(in *solve.Input) string {
	var stops []string
	for row := range in.Len() {
		position := "none"
		if in.Points != nil && (in.Missing == nil || !in.Missing[row]) {
			position = source.FormatNumber(in.Points[row][0]) + "," + source.FormatNumber(in.Points[row][1])
		}
		stops = append(stops, fmt.Sprintf("%s@%s", in.ID(row), position))
	}
	return strings.Join(stops, " ")
}

// Reading is a file, the flags to read it with, and the stops or the part of the message to expect.
type Reading = struct{ Name, Content, Flags, Want string }

// ExpectStops reads each file as it is and packed, with all its attributes and without.
func ExpectStops(t *testing.T, readings []Reading) {
	t.Helper()
	for _, r := range readings {
		t.Run(r.Name, func(t *testing.T) {
			for _, content := range []string{r.Content, Gzipped(r.Content)} {
				for _, attributes := range []bool{false, true} {
					reader := format.Reader{Options: Flags(r.Flags), Attributes: attributes}
					in, err := reader.Read(t.Context(), FileWith(t, "stops", content))
					if err != nil {
						t.Fatal(err)
					}
					if got := Spell(in); got != r.Want {
						t.Fatalf("got %s\nwant %s", got, r.Want)
					}
				}
			}
		})
	}
}

// ExpectRefusals expects that none of the files can be read.
func ExpectRefusals(t *testing.T, readings []Reading) {
	t.Helper()
	for _, r := range readings {
		t.Run(r.Name, func(t *testing.T) {
			_, err := format.Read(t.Context(), FileWith(t, "stops", r.Content), Flags(r.Flags))
			ExpectRefusal(t, err, r.Want)
		})
	}
}

// IsRefusal reports whether an error is the user's to correct.
func IsRefusal(err error) bool {
	return errors.Is(err, solve.ErrInput) || errors.Is(err, solve.ErrTooLarge)
}

// ExpectRefusal expects such an error, with a part of its message.
func ExpectRefusal(t *testing.T, err error, want string) {
	t.Helper()
	if !IsRefusal(err) || !strings.Contains(err.Error(), want) {
		t.Errorf("got error %v; want a refusal with %q", err, want)
	}
}
