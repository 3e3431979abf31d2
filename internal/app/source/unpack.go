package source

import (
	"archive/zip"
	"bufio"
	"compress/bzip2"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"geotour/internal/fault"
	"geotour/internal/memory"
)

func (s *File) unpack() error {
	if err := refuseForeign(s.name()); err != nil {
		return err
	}
	info, err := s.file.Stat()
	if err != nil {
		return err
	}
	if info.Size() > maxFile {
		return fault.TooLarge("the file has %s, and the limit is %s",
			humanize.Bytes(uint64(info.Size())), humanize.Bytes(maxFile))
	}
	s.packed = &countedFile{file: s.file}
	s.Reader = bufio.NewReaderSize(s.packed, bufferBytes)
	content, err := s.content(info.Size())
	if err != nil {
		return s.explain(err)
	}
	s.yield(content)
	return nil
}

const (
	bufferBytes       = 64 << 10
	compoundFileMagic = "\xd0\xcf\x11\xe0"
)

var bzip2Start = regexp.MustCompile(`^BZh[1-9]1AY&SY`)

// foreignPackings are named by their first bytes.
var foreignPackings = map[string]string{
	"\xfd7zXZ": "xz", "\x28\xb5\x2f\xfd": "zstd", "7z\xbc\xaf": "7-Zip", "Rar!\x1a": "RAR",
}

// content takes the packing off the file, if it has any.
func (s *File) content(size int64) (io.Reader, error) {
	for magic, packing := range foreignPackings {
		if s.StartsWith(magic) {
			return nil, fmt.Errorf("the file is packed with %s; "+
				"unpack it first, as geotour reads only gzip, bzip2 and zip", packing)
		}
	}
	switch start, _ := s.Peek(16); { // the next read meets the error again
	case s.StartsWith("\x1f\x8b"):
		return gzip.NewReader(s.Reader)
	case s.StartsWith(compoundFileMagic):
		return nil, errors.New("this is an old Excel file, or one with a password; save it as .xlsx without one")
	case bzip2Start.Match(start):
		return bzip2.NewReader(s.Reader), nil
	case s.StartsWith("PK\x03\x04"):
		return s.openZip(size)
	}
	return s.Reader, nil
}

// yield makes the source give that content from its start, as bytes and within the limits.
func (s *File) yield(content io.Reader) {
	var (
		growth  memory.Watch
		failure error // kept, as a Peek forgets it and bzip2 would read on
	)
	s.Head, s.lines = nil, 0
	s.Reader = bufio.NewReaderSize(readerFunc(func(p []byte) (int, error) {
		switch {
		case failure != nil:
			return 0, failure
		case s.Context.Err() != nil:
			return 0, s.Context.Err()
		case s.unpacked > maxFile:
			return 0, fault.TooLarge("the file has over %s, which is the limit", humanize.Bytes(maxFile))
		case s.unpacked > max(spareBytes+s.Earned(), maxPacking*s.packed.bytes):
			return 0, fault.TooLarge("the archive unpacks to over %d times its size, which is the limit; "+
				"if that is right, unpack it first", maxPacking)
		}
		if err := growth.Check("reading on"); err != nil {
			return 0, err
		}
		n, err := content.Read(p)
		s.unpacked += n
		failure = err
		return n, err
	}), bufferBytes)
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

// Rewind starts the file again, as bytes.
func (s *File) Rewind() error {
	if _, err := s.file.Seek(0, io.SeekStart); err != nil {
		return fmt.Errorf("this has to be read twice, which a pipe does not allow: %w", WithoutPath(err))
	}
	*s = File{Ref: s.Ref, Context: s.Context, file: s.file, Earned: s.Earned}
	return s.unpack()
}

func refuseForeign(name string) error {
	if extension := strings.ToLower(filepath.Ext(name)); slices.Contains(foreignExtensions, extension) {
		return fmt.Errorf("geotour does not read %s files; %s", extension, UseQGIS)
	}
	return nil
}

// openZip opens the one file of a zip archive, or the main one of a KMZ.
func (s *File) openZip(size int64) (io.Reader, error) {
	archive, err := zip.NewReader(s.packed, size)
	if err != nil {
		return nil, fmt.Errorf("the archive is damaged or cut short: %w", err)
	}
	members := slices.DeleteFunc(archive.File, func(f *zip.File) bool {
		return f.FileInfo().IsDir() || strings.HasPrefix(path.Base(f.Name), ".")
	})
	if isWorkbook(members) {
		return s.openWorkbook(members, size)
	}
	if s.kmz, err = asKMZ(s.name(), members); err != nil {
		return nil, err
	}
	if s.kmz != nil {
		return s.kmz.documents[0].Open()
	}
	for _, member := range members {
		if err := refuseForeign(member.Name); err != nil {
			return nil, err
		}
	}
	if len(members) != 1 {
		return nil, fmt.Errorf("the archive holds %d files, not one; unpack the one to read", len(members))
	}
	if strings.EqualFold(path.Ext(members[0].Name), ".xlsx") {
		return nil, errors.New("the archive holds a workbook; unpack it first")
	}
	return members[0].Open()
}
