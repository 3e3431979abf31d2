//go:build linux && amd64

// Package scripts tests the set-up scripts against stand-ins for the package managers.
package scripts

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// machine has basic tools and no others, and logs the calls of those that a test adds.
type machine struct {
	*testing.T
	root string
	env  []string
}

func newMachine(t *testing.T) *machine {
	m := &machine{T: t, root: filepath.Join(t.TempDir(), "a home")}
	m.write("calls", "")
	m.write("bin/go", "#!/bin/bash\n[[ $2 == GOOS ]] && echo linux || echo amd64\n")
	for name := range strings.FieldsSeq("awk cksum cmp cp cut env flock mkdir mktemp mv realpath rm tail touch true") {
		path, err := exec.LookPath(name)
		if err == nil {
			err = os.Symlink(path, m.path("bin/"+name))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	m.env = []string{"PATH=" + m.path("bin"), "HOME=" + m.root, "GEOTOUR_CUDA_SEARCH=/nowhere"}
	return m
}

func (m *machine) path(name string) string { return filepath.Join(m.root, name) }

func (m *machine) write(name, text string) {
	if err := os.MkdirAll(filepath.Dir(m.path(name)), 0o755); err != nil {
		m.Fatal(err)
	}
	if err := os.WriteFile(m.path(name), []byte(text), 0o755); err != nil {
		m.Fatal(err)
	}
}

func (m *machine) addTool(name, body string) {
	m.write("bin/"+name, fmt.Sprintf("#!/bin/bash\necho %s \"$*\" >>~/calls\n%s\n", name, body))
}

func (m *machine) wantCalls(part string, want int) {
	m.Helper()
	calls, err := os.ReadFile(m.path("calls"))
	if got := strings.Count(string(calls), part); err != nil || got != want {
		m.Errorf("%d calls with %q, want %d (%v):\n%s", got, part, want, err, calls)
	}
}

// run checks a script's status and message, and returns what it printed for its caller.
func (m *machine) run(command string, status int, message string) string {
	m.Helper()
	var messages strings.Builder
	script := exec.CommandContext(m.Context(), "/bin/bash", strings.Fields("scripts/"+command)...)
	script.Dir, script.Env, script.Stderr = "..", m.env, &messages
	out, err := script.Output()
	if script.ProcessState.ExitCode() != status || !strings.Contains(messages.String(), message) {
		m.Fatalf("%s: %v, saying %q; want status %d and %q", command, err, messages.String(), status, message)
	}
	return strings.TrimSpace(string(out))
}

func TestOnlyMissingPackagesAreInstalled(t *testing.T) {
	m := newMachine(t)
	m.addTool("zip", "")
	m.run("packages.sh zip", 0, "")
	m.run("packages.sh zip gcc", 1, "no apt-get")

	m.addTool("sudo", `exec "$@"`)
	m.addTool("apt-get", "")
	m.run("packages.sh zip gcc gfortran", 0, "apt-get: gcc gfortran")
	m.wantCalls("zip", 0)

	m.addTool("apt-get", "echo E: no space; exit 100")
	m.run("packages.sh gcc", 1, "E: no space\ngeotour: the installation failed")
}

func TestInstalledCUDA(t *testing.T) {
	m := newMachine(t)
	m.env = append(m.env, "CUDA_HOME="+m.path("cuda"))
	m.write("cuda/include/cuda.h", "#define CUDA_VERSION 13000\n")
	if got := m.run("cuda.sh auto", 0, "has no cuda.h of CUDA 12"); got != "" {
		t.Errorf("CUDA 13 gave the folder %q", got)
	}
	m.write("cuda/include/cuda.h", "#define CUDA_VERSION 12090\n")
	if _, err := os.Stat(m.run("cuda.sh auto", 0, "with CUDA (CUDA 12.9") + "/cuda.h"); err != nil {
		t.Error(err)
	}
	if got := m.run("cuda.sh no", 0, "without CUDA"); got != "" {
		t.Errorf("WITH_CUDA=no gave the folder %q", got)
	}
	m.run("cuda.sh maybe", 1, "auto, yes or no")
}

func TestFailedFetchIsRetriedOnlyOnRequest(t *testing.T) {
	m := newMachine(t)
	m.addTool("micromamba", "exit 1")
	m.addTool("python3", `[[ $3 == --version ]]`)
	m.run("cuda.sh auto", 0, "without CUDA")
	m.run("cuda.sh auto", 0, "WITH_CUDA=yes")
	m.wantCalls("micromamba create", 1)
	m.wantCalls("pip download", 1)
	m.run("cuda.sh yes", 1, "cannot build with CUDA")

	m.addTool("micromamba", `in=$5/targets/x86_64-linux/include; mkdir -p "$in"; echo '#define CUDA_VERSION 12040' >"$in/cuda.h"`)
	m.run("cuda.sh yes", 0, "with CUDA (CUDA 12.4")
	m.run("cuda.sh auto", 0, "with CUDA (CUDA 12.4")
	m.wantCalls("micromamba create", 3)
}
