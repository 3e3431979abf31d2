package main

import (
	"os"
	"os/exec"
	"os/signal"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"geotour/internal/testkit"
)

const asProgram = "GEOTOUR_TEST_AS_PROGRAM"

func TestMain(m *testing.M) {
	if os.Getenv(asProgram) != "" {
		main()
	}
	os.Exit(m.Run())
}

// program is geotour in a process of its own.
func program(t *testing.T, args ...string) *exec.Cmd {
	t.Helper()
	process := exec.CommandContext(t.Context(), testkit.Must(os.Executable()), args...)
	process.Env = append(os.Environ(), asProgram+"=1")
	return process
}

func TestAClosedPipeLosesNoFile(t *testing.T) {
	for line, input := range map[string]string{
		"solve --max-length 1 -o out.csv":                            "a.csv", // warns
		"solve --method savings --json -o out.csv":                   manyAirports,
		"compare --method savings --json --backends cpu -o out.html": manyAirports,
		"matrix --nearest 1 -o out.csv":                              "a.csv",
	} {
		inFolderWith(t, "a.csv", rectangle, "out.csv", "older", "out.html", "older")
		reader, writer, err := os.Pipe()
		if err != nil || reader.Close() != nil {
			t.Fatal(err)
		}
		process := program(t, append(strings.Fields(line), input)...)
		process.Stdout, process.Stderr = writer, writer
		_, _ = process.Run(), writer.Close()
		if code := process.ProcessState.ExitCode(); code != exitNoReader || contentOf(t, "out.csv") == contentOf(t, "out.html") {
			t.Errorf("%s: exit code %d, and the output may be the older one", line, code)
		}
	}
}

func TestASignalWhileWritingLeavesOnlyTheOlderFile(t *testing.T) {
	_, stop := signal.NotifyContext(t.Context(), syscall.SIGHUP) // or under nohup the program would ignore it too
	defer stop()
	for _, ending := range []syscall.Signal{syscall.SIGHUP, syscall.SIGTERM, syscall.SIGKILL} {
		inFolderWith(t, "m.csv", "older")
		probe, err := os.OpenFile(".", os.O_WRONLY|unix.O_TMPFILE, 0o600)
		if _ = probe.Close(); err != nil && ending == syscall.SIGKILL {
			continue // only a file without a name vanishes then
		}
		process := program(t, "matrix", manyAirports, "-o", "m.csv")
		testkit.Must(0, process.Start())
		awaitWriting(t.Context(), process.Process.Pid)
		_, _ = process.Process.Signal(ending), process.Process.Signal(ending)
		err = process.Wait()
		if files, _ := os.ReadDir("."); err == nil || len(files) != 1 || contentOf(t, "m.csv") != "older" {
			t.Errorf("%v: got %v and the files %v", ending, err, files)
		}
	}
}
