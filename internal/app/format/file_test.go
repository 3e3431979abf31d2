package format_test

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"syscall"
	"testing"

	"geotour/internal/app/format"
	"geotour/internal/testkit"
	"geotour/internal/testkit/filetest"
)

func writing(text string, then func() error) func(io.Writer) error {
	return func(w io.Writer) error {
		testkit.Must(io.WriteString(w, text))
		return then()
	}
}

func succeed() error { return nil }

func expectOnly(t *testing.T, path, content string) {
	t.Helper()
	if got, files := string(testkit.Must(os.ReadFile(path))), testkit.Must(os.ReadDir(filepath.Dir(path))); got != content || len(files) != 1 {
		t.Errorf("got %q among %v; want %q alone", got, files, content)
	}
}

func TestFailureLeavesTheOlderFileWhole(t *testing.T) {
	path := filetest.FileWith(t, "plan", "older")
	if err := format.WriteFile(t.Context(), path, writing("newer", func() error { return syscall.ENOSPC })); !errors.Is(err, syscall.ENOSPC) || filetest.IsRefusal(err) {
		t.Errorf("got %v", err)
	}
	expectOnly(t, path, "older")

	ctx, cancel := context.WithCancel(t.Context())
	if err := format.WriteFile(ctx, path, writing("newer", func() error { cancel(); return nil })); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	expectOnly(t, path, "older")

	if err := errors.Join(format.CheckWritable(path), format.WriteFile(t.Context(), path, writing("newer", succeed))); err != nil {
		t.Error(err)
	}
	expectOnly(t, path, "newer")
}

func TestPermissionsAndLinksSurvive(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has neither these permissions nor links for every user")
	}
	private, folder := filetest.FileWith(t, "private", "older"), t.TempDir()
	link, fresh, usual := filepath.Join(folder, "link"), filepath.Join(folder, "fresh"), filepath.Join(folder, "usual")
	err := errors.Join(os.Symlink(private, link), os.WriteFile(usual, nil, 0o666),
		format.WriteFile(t.Context(), link, writing("newer", succeed)), format.WriteFile(t.Context(), fresh, writing("", succeed)))
	if err != nil {
		t.Fatal(err)
	}
	expectOnly(t, private, "newer")
	mode := func(path string) os.FileMode { return testkit.Must(os.Stat(path)).Mode() }
	if mode(private) != 0o600 || mode(fresh) != mode(usual) {
		t.Errorf("the older file has %v, and the new one %v", mode(private), mode(fresh))
	}
}

func TestPlacesThatCannotBeWritten(t *testing.T) {
	filetest.ExpectRefusal(t, format.CheckWritable(t.TempDir()), "is a folder")
	filetest.ExpectRefusal(t, format.CheckWritable(filepath.Join(t.TempDir(), "absent", "plan.csv")), "there is no folder")
	locked := filetest.FileWith(t, "plan", "")
	filetest.ExpectRefusal(t, format.CheckWritable(testkit.Must(locked, os.Chmod(locked, 0o400))), "read-only")
}
