package format

import (
	"fmt"
	"os"

	"golang.org/x/sys/unix"
)

// createNameless opens a file that vanishes with the process. Not every file system has them.
func createNameless(folder string) (*os.File, error) {
	if _, err := os.Stat("/proc/self/fd"); err != nil {
		return nil, err
	}
	return os.OpenFile(folder, os.O_WRONLY|unix.O_TMPFILE, 0o666)
}

func giveName(file *os.File, name string) error {
	return unix.Linkat(unix.AT_FDCWD, fmt.Sprintf("/proc/self/fd/%d", file.Fd()), unix.AT_FDCWD, name,
		unix.AT_SYMLINK_FOLLOW)
}
