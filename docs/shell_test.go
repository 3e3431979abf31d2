//go:build linux

package docs

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"
)

// shell runs commands in a scratch folder that looks like the checkout after make.
type shell struct {
	*testing.T
	folder string
}

func newShell(t *testing.T) shell {
	need(t, "build/geotour", "make")
	s := shell{t, t.TempDir()}
	for _, err := range []error{
		os.CopyFS(filepath.Join(s.folder, "testdata"), os.DirFS(filepath.Join(root, "testdata"))),
		os.Mkdir(filepath.Join(s.folder, "build"), 0o755),
	} {
		if err != nil {
			t.Fatal(err)
		}
	}
	for _, name := range []string{"cgo_export", "build/geotour", "build/geotour-mpi", "build/geotour.h", "build/libgeotour.so", "build/libgeotour.so.0"} {
		if err := os.Symlink(filepath.Join(root, name), filepath.Join(s.folder, name)); err != nil {
			t.Fatal(err)
		}
	}
	return s
}

// need skips the test if a file has not been built. Under CI it fails.
func need(t *testing.T, name, maker string) {
	if _, err := os.Stat(filepath.Join(root, name)); err != nil {
		if os.Getenv("CI") != "" {
			t.Fatal(err)
		}
		t.Skipf("%s is missing; run %s first", name, maker)
	}
}

// run returns what a command, which has to succeed, prints on both streams.
func (s shell) run(name string, args ...string) string {
	s.Helper()
	ctx, cancel := context.WithTimeout(s.Context(), 2*time.Minute)
	defer cancel()
	command := exec.CommandContext(ctx, name, args...)
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGKILL) } // with the shell's children
	command.Dir = s.folder
	command.Env = append(command.Environ(),
		"CHECKOUT="+root, "PATH="+filepath.Join(root, "build")+":"+os.Getenv("PATH"),
		"PYTHONPATH="+filepath.Join(root, "qgis_plugin"), "PYTHONDONTWRITEBYTECODE=1", "GEOTOUR_LIBRARY="+filepath.Join(root, "build/libgeotour.so"),
		// Open MPI runs as any user on any number of cores, and talks through shared memory and the loopback alone.
		"OMPI_ALLOW_RUN_AS_ROOT=1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1", "OMPI_MCA_rmaps_base_oversubscribe=1",
		"OMPI_MCA_plm=isolated", "OMPI_MCA_pml=ob1", "OMPI_MCA_btl=self,vader", "OMPI_MCA_oob_tcp_if_include=lo")
	output, err := command.CombinedOutput()
	if err != nil {
		s.Errorf("%s %q: %v\n%s", name, args, err, output)
	}
	return string(output)
}
