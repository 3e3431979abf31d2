package format

import (
	"bufio"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"geotour/internal/app/format/internal/render"
	"geotour/internal/app/source"
	"geotour/internal/fault"
)

// WriteFile writes a file whole or not at all: write fills a temporary file beside it, which then takes its
// place. An older file keeps its permissions, and a symbolic link keeps pointing at it. The writer is
// buffered and remembers its first error, so write need not check each call.
// It fails once the context is cancelled.
func WriteFile(ctx context.Context, path string, write func(io.Writer) error) error {
	file, target, err := createBeside(path)
	if err != nil {
		return err
	}
	defer discard(file)
	const bufferBytes = 256 << 10
	buffer := bufio.NewWriterSize(render.WriterFunc(func(p []byte) (int, error) {
		if err := ctx.Err(); err != nil {
			return 0, err
		}
		return file.Write(p)
	}), bufferBytes)
	steps := []func() error{
		func() error { return write(buffer) }, buffer.Flush, file.Sync, ctx.Err,
		func() error { return file.replace(target) },
	}
	for _, step := range steps {
		if err := step(); err != nil {
			return fmt.Errorf("cannot write %s: %w", path, source.WithoutPath(err))
		}
	}
	return nil
}

// CheckWritable says, before any long work, why WriteFile could not write to a path.
func CheckWritable(path string) error {
	file, _, err := createBeside(path)
	if err == nil {
		discard(file)
	}
	return err
}

// createBeside returns a temporary file, and the path to rename it to.
func createBeside(path string) (file *draft, target string, err error) {
	if target, err = filepath.EvalSymlinks(path); err != nil {
		target = path
	}
	older, err := os.Stat(target)
	switch {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return nil, "", fault.Input("cannot write %s: %w", path, source.WithoutPath(err))
	case !older.Mode().IsRegular():
		return nil, "", fault.Input("cannot write %s: it is a folder or a device", path)
	case older.Mode().Perm()&0o200 == 0:
		return nil, "", fault.Input("cannot write %s: it is read-only", path)
	}
	file, err = newDraft(filepath.Dir(target))
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, "", fault.Input("cannot write %s: there is no folder %s", path, filepath.Dir(target))
	case err != nil:
		return nil, "", fault.Input("cannot write %s: %w", path, source.WithoutPath(err))
	case older != nil:
		_ = file.Chmod(older.Mode().Perm()) // some file systems have no permissions
	}
	return file, target, nil
}

// draft is a temporary file. Where the system allows, it gets its name only once it is whole, so that not even
// a process that is killed leaves a part behind.
type draft struct {
	*os.File
	name     string
	nameless bool
}

func newDraft(folder string) (*draft, error) {
	name := filepath.Join(folder, ".geotour-"+rand.Text()+".tmp")
	if file, err := createNameless(folder); err == nil {
		return &draft{File: file, name: name, nameless: true}, nil
	}
	// os.CreateTemp would leave the file readable by its owner alone, whatever the umask.
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	return &draft{File: file, name: name}, err
}

func (d *draft) replace(target string) error {
	if d.nameless {
		if err := giveName(d.File, d.name); err != nil {
			return err
		}
	}
	if err := d.Close(); err != nil {
		return err
	}
	return os.Rename(d.name, target)
}

// discard removes a draft, unless it has replaced its target.
func discard(file *draft) {
	_ = file.Close()
	_ = os.Remove(file.name)
}
