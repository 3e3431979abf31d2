package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"
	"testing"
	"time"
)

var manyAirports, _ = filepath.Abs("../../testdata/airports.csv")

func expectOlderMatrix(t *testing.T, got outcome, message string) {
	t.Helper()
	expectIn(t, got.stderr, "a matrix of 5,210 by 5,210 with 27,138,890 distances takes about", "--nearest K and --within L", message)
	if files, _ := os.ReadDir("."); got.code != exitFailure || len(files) != 1 || contentOf(t, "m.csv") != "older" {
		t.Errorf("got %+v and the files %v", got, files)
	}
}

func TestAFullDiskKeepsTheOlderMatrix(t *testing.T) {
	inFolderWith(t, "m.csv", "older")
	var before syscall.Rlimit
	if err := syscall.Getrlimit(syscall.RLIMIT_FSIZE, &before); err != nil {
		t.Fatal(err)
	}
	if err := syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 8 << 20, Max: before.Max}); err != nil {
		t.Fatal(err)
	}
	defer func() { _ = syscall.Setrlimit(syscall.RLIMIT_FSIZE, &before) }()
	expectOlderMatrix(t, geotour(t.Context(), "matrix", manyAirports, "-o", "m.csv"), "cannot write m.csv: file too large")
}

func TestCtrlCKeepsTheOlderMatrix(t *testing.T) {
	inFolderWith(t, "m.csv", "older")
	ctx, stop := signal.NotifyContext(t.Context(), os.Interrupt)
	defer stop()
	sent := make(chan struct{})
	go func() {
		defer close(sent)
		if awaitWriting(ctx, os.Getpid()) {
			_ = syscall.Kill(os.Getpid(), syscall.SIGINT)
		}
	}()
	expectOlderMatrix(t, geotour(ctx, "matrix", manyAirports, "-o", "m.csv"), "interrupted")
	stop()
	<-sent
}

// awaitWriting returns true once a process has a file in this folder open that has content.
func awaitWriting(ctx context.Context, process int) bool {
	folder, _ := syscall.Getwd() // without symbolic links
	for ; ctx.Err() == nil; time.Sleep(time.Millisecond) {
		links, _ := filepath.Glob(fmt.Sprintf("/proc/%d/fd/*", process))
		for _, link := range links {
			name, _ := os.Readlink(link)
			if info, err := os.Stat(link); err == nil && info.Size() > 0 && filepath.Dir(name) == folder {
				return true
			}
		}
	}
	return false
}
