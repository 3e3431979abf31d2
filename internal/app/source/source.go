// Package source opens the files that users give: it unpacks and decodes them within limits, tells what they hold,
// and reads the numbers, shapes and names of a CRS that all formats share.
package source

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"geotour/internal/fault"
)

// The limits of a file, in bytes.
const (
	// maxRecord bounds the bytes of one row, feature or element, as parsers take many times that to hold it.
	// A route of a plan and a line of a TSPLIB matrix may have maxLongRecord.
	maxRecord     = 16 << 20
	maxLongRecord = 512 << 20
	maxFile       = 200e9
	// An archive may give maxPacking bytes for each one read, or else spareBytes and what its stops and costs
	// earn: those can be so much alike that they pack far better.
	maxPacking     = 200
	EarnedByStop   = 64 << 10
	EarnedByNumber = 64
	// headSize is how much of a text can be looked at before it is read: enough for the header of the
	// widest cost table.
	headSize = 2 << 20
)

var spareBytes = 64_000_000

// UseQGIS is the advice for what only QGIS reads.
const UseQGIS = "open it in QGIS and run the geotour plugin, or export it as CSV or GeoJSON in EPSG:4326"

// foreignExtensions name formats that are left to QGIS.
var foreignExtensions = []string{
	".shp", ".shx", ".dbf", ".gpkg", ".sqlite", ".gdb", ".fgb", ".gml", ".mif", ".dxf", ".parquet",
	".xls", ".xlsb", ".ods", ".qgs", ".qgz", ".tif", ".tiff",
}

// File is an open file, unpacked. Reading it fails once the job is cancelled.
type File struct {
	*bufio.Reader
	Ref
	Context context.Context
	file    *os.File
	// Earned returns the bytes that the content accounts for, however well it is packed.
	Earned func() int
	// packed and unpacked count the bytes that have been read.
	packed    *countedFile
	unpacked  int
	kmz       *kmz      // nil for other files
	book      *workbook // likewise
	sheetName string    // of the book
	CRS       string    // as the content names it

	LongRecords bool
	Head        []byte // the first bytes of a text, until it is read; nil for other content
	record      MemoryGuard
	unbroken    int  // bytes since the last call of endRecord
	lines       int  // line feeds that the parser has been offered
	lastByte    byte // of those offered
}

// With opens a file for read, and puts the file's name before any error. Whatever keeps a file
// from being read is the user's to correct, so those errors are fault.ErrInput.
func With[T any](ctx context.Context, input Ref, read func(*File) (T, error)) (result T, err error) {
	defer fault.Recover(&err)
	name, sheetName := input.Path, ""
	file, err := os.Open(name)
	if parts := sheetPath.FindStringSubmatch(name); parts != nil && err != nil {
		name, sheetName = parts[1], parts[2]
		file, err = os.Open(name)
	}
	if err == nil {
		defer func() { _ = file.Close() }() // only read
		s := &File{Ref: input, Context: ctx, file: file, sheetName: sheetName, Earned: func() int { return 0 }}
		if err = s.unpack(); err == nil {
			result, err = read(s)
			err = s.explain(err)
		}
		if s.book != nil && s.book.sheets != nil && s.sheetName != "" {
			name += "#" + s.sheetName
		}
	}
	var none T
	switch {
	case ctx.Err() != nil:
		return none, ctx.Err()
	case err == nil:
		return result, nil
	case errors.Is(err, fault.ErrTooLarge):
		return none, fmt.Errorf("%s: %w", name, err)
	}
	return none, fault.Input("%s: %w", name, WithoutPath(err))
}

// WithoutPath leaves the cause of a system error, for messages that name the file themselves.
func WithoutPath(err error) error {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return failure.Err
	}
	if failure, ok := errors.AsType[*os.LinkError](err); ok {
		return failure.Err
	}
	return err
}

func (s *File) explain(err error) error {
	switch {
	case errors.Is(err, encoding.ErrInvalidUTF8):
		return fmt.Errorf("line %d is not UTF-8 text; %s", s.lines+1, s.encodingAdvice())
	case errors.Is(err, io.ErrUnexpectedEOF) && s.lines > 0:
		return fmt.Errorf("the file is cut short in line %d", s.lines+1)
	case errors.Is(err, io.ErrUnexpectedEOF):
		return errors.New("the file is cut short")
	}
	return err
}

// name returns the file's name in lower case, as it would be unpacked.
func (s *File) name() string {
	return strings.TrimSuffix(strings.TrimSuffix(strings.ToLower(s.file.Name()), ".gz"), ".bz2")
}

// asText makes the source yield UTF-8 without a byte order mark.
func (s *File) asText() error {
	start, _ := s.Peek(s.Size()) // the next read meets the error again
	decoder, err := s.decoder(start)
	if err != nil {
		return err
	}
	text := transform.NewReader(s.Reader, transform.Chain(unicode.BOMOverride(decoder), encoding.UTF8Validator))
	returnsOnly := bytes.Count(start, []byte{'\r'}) > 2*bytes.Count(start, []byte{'\n'}) // as Excel for Mac ends lines
	size := headSize
	if len(start) < s.Size() { // all of it; a byte takes three at most in UTF-8
		size = 3*len(start) + 4096
	}
	s.Reader = bufio.NewReaderSize(readerFunc(func(p []byte) (int, error) {
		n, err := text.Read(p)
		if returnsOnly {
			copy(p, bytes.ReplaceAll(p[:n], []byte{'\r'}, []byte{'\n'}))
		}
		limit := maxRecord
		if s.LongRecords {
			limit = maxLongRecord
		}
		if s.unbroken += n; s.unbroken > limit {
			return 0, fault.TooLarge("a row, feature or element near line %d is longer than %d MB",
				s.lines+1, limit>>20)
		}
		s.record.Used += uint64(s.bytesToParse(p[:n]))
		if err := s.record.Check(); err != nil {
			return 0, err
		}
		if n > 0 {
			s.lines, s.lastByte = s.lines+bytes.Count(p[:n], []byte{'\n'}), p[n-1]
		}
		return n, err
	}), size)
	head, err := s.Peek(size)
	switch {
	case bytes.IndexByte(head[:min(len(head), 1024)], 0) >= 0:
		return fmt.Errorf("this has a NUL byte, so it is neither UTF-8 text nor a format that geotour reads; %s; "+
			"UTF-16 needs --encoding utf-16le", UseQGIS)
	case err != nil && !errors.Is(err, io.EOF):
		return err
	case len(bytes.TrimSpace(head)) == 0:
		return errors.New("the file is empty")
	}
	s.Head = head
	return nil
}

// bytesToParse bounds what a parser takes to hold a piece of a record, in slices that grow by copying.
func (s *File) bytesToParse(text []byte) int {
	const forLongByte, forByte, forCell = 3, 12, 200
	if s.LongRecords {
		return forLongByte * len(text)
	}
	cells := 0
	for _, separator := range []byte(",;\t|") {
		cells += bytes.Count(text, []byte{separator})
	}
	return forByte*len(text) + forCell*cells
}

// EndRecord notes that the parser has let go of what it read so far.
func (s *File) EndRecord() { s.unbroken, s.record.Used = 0, 0 }

// line returns the line of the next byte, given the bytes that a parser has taken and not used.
func (s *File) line(unused []byte) int {
	buffered, _ := s.Peek(s.Buffered()) // cannot fail
	return 1 + s.lines - bytes.Count(buffered, []byte{'\n'}) - bytes.Count(unused, []byte{'\n'})
}

// EachLine calls use with each line that has text, trimmed, and puts the line's number before an error.
// It stops early for errDone.
func (s *File) EachLine(use func(line string, number int) error) error {
	for number := 1; ; number++ {
		line, errRead := s.ReadString('\n')
		if errRead != nil && !errors.Is(errRead, io.EOF) {
			return errRead
		}
		s.EndRecord()
		if line = strings.TrimSpace(line); line != "" {
			if err := use(line, number); errors.Is(err, ErrDone) {
				return nil
			} else if err != nil {
				return AtLine(number, "%w", err)
			}
		}
		if errRead != nil {
			return nil //nolint:nilerr // the end of the file
		}
	}
}

// ErrDone ends EachLine early.
var ErrDone = errors.New("done")

// StartsWith reports whether those bytes come next.
func (s *File) StartsWith(magic string) bool {
	head, _ := s.Peek(len(magic)) // the next read meets the error again
	return string(head) == magic
}

// AtEnd reports whether no byte is left.
func (s *File) AtEnd() bool {
	_, err := s.Peek(1)
	return err != nil
}

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(p []byte) (int, error) { return f(p) }

// EndsWithinLine reports whether all is read, and the last line has no line feed.
func (s *File) EndsWithinLine() bool { return s.AtEnd() && s.lastByte != '\n' }

// IsBook reports whether the text is a sheet of a workbook.
func (s *File) IsBook() bool { return s.book != nil }

// AtLine returns an error that names a line.
func AtLine(line int, format string, args ...any) error {
	return fmt.Errorf("line %d: %w", line, fmt.Errorf(format, args...))
}
