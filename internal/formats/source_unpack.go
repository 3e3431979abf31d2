package formats

import (
	"archive/zip"
	"bufio"
	"compress/gzip"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"geotour/internal/fault"
	"geotour/internal/memory"
)

func (s *source) unpack() error {
	if err := refuseForeign(s.name()); err != nil {
		return err
	}
	info, err := s.file.Stat()
	if err != nil {
		return err
	}
	if info.Size() > maxFile {
		return fault.TooLarge("the file has %s, and the limit is %s", humanize.Bytes(uint64(info.Size())), humanize.Bytes(maxFile))
	}
	packed := &countedFile{file: s.file}
	s.Reader = bufio.NewReaderSize(packed, 64<<10)
	var inner io.Reader = s.Reader
	switch {
	case s.startsWith("\x1f\x8b"):
		inner, err = gzip.NewReader(inner)
	case s.startsWith("PK\x03\x04"):
		inner, err = onlyFileIn(packed, info.Size())
	}
	if err != nil {
		return s.explain(err)
	}
	var (
		unpacked int
		growth   memory.Watch
	)
	s.Reader = bufio.NewReaderSize(readerFunc(func(p []byte) (int, error) {
		switch {
		case s.ctx.Err() != nil:
			return 0, s.ctx.Err()
		case unpacked > maxFile:
			return 0, fault.TooLarge("the file has over %s, which is the limit", humanize.Bytes(maxFile))
		case unpacked > max(spareBytes+s.earned(), maxPacking*packed.bytes):
			return 0, fault.TooLarge("the archive unpacks to over %d times its size, which is the limit; if that is right, unpack it first", maxPacking)
		}
		if err := growth.Check("reading on"); err != nil {
			return 0, err
		}
		n, err := inner.Read(p)
		unpacked += n
		return n, err
	}), 64<<10)
	return nil
}

// countedFile counts the bytes that are read.
type countedFile struct {
	file  *os.File
	bytes int
}

func (f *countedFile) Read(p []byte) (int, error) { return f.count(f.file.Read(p)) }

func (f *countedFile) ReadAt(p []byte, at int64) (int, error) { return f.count(f.file.ReadAt(p, at)) }

func (f *countedFile) count(n int, err error) (int, error) {
	f.bytes += n
	return n, err
}

// rewind starts the file again, as bytes.
func (s *source) rewind() error {
	if _, err := s.file.Seek(0, io.SeekStart); err != nil {
		return fmt.Errorf("this has to be read twice, which a pipe does not allow: %w", withoutPath(err))
	}
	*s = source{ctx: s.ctx, file: s.file, earned: s.earned}
	return s.unpack()
}

func refuseForeign(name string) error {
	if extension := strings.ToLower(filepath.Ext(name)); slices.Contains(foreignExtensions, extension) {
		return fmt.Errorf("geotour does not read %s files; %s", extension, useQGIS)
	}
	return nil
}

// onlyFileIn opens the one file of a zip archive.
func onlyFileIn(file io.ReaderAt, size int64) (io.Reader, error) {
	archive, err := zip.NewReader(file, size)
	if err != nil {
		return nil, fmt.Errorf("the archive is damaged or cut short: %w", err)
	}
	members := slices.DeleteFunc(archive.File, func(f *zip.File) bool {
		return f.FileInfo().IsDir() || strings.HasPrefix(path.Base(f.Name), ".")
	})
	for _, member := range members {
		if err := refuseForeign(member.Name); err != nil {
			return nil, err
		}
	}
	if len(members) != 1 {
		return nil, fmt.Errorf("the archive holds %d files, not one; unpack the one to read", len(members))
	}
	return members[0].Open()
}
