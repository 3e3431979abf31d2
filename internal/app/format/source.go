package format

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

const (
	// maxRecord bounds the bytes of one row, feature or element, as parsers take many times that to hold it.
	// A route of a plan and a line of a TSPLIB matrix may have maxLongRecord.
	maxRecord     = 16 << 20
	maxLongRecord = 512 << 20
	maxFile       = 200e9
	// An archive may give maxPacking bytes for each one read, or else spareBytes and what its stops and costs
	// earn: those can be so much alike that they pack far better.
	maxPacking                   = 200
	earnedByStop, earnedByNumber = 64 << 10, 64
	// headSize is how much of a text can be looked at before it is read: enough for the header of the
	// widest cost table.
	headSize = 2 << 20
)

var spareBytes = 64_000_000

const useQGIS = "open it in QGIS and run the geotour plugin, or export it as CSV or GeoJSON in EPSG:4326"

// foreignExtensions name formats that are left to QGIS.
var foreignExtensions = []string{
	".shp", ".shx", ".dbf", ".gpkg", ".sqlite", ".gdb", ".fgb", ".gml", ".mif", ".dxf", ".parquet",
	".xls", ".xlsb", ".ods", ".qgs", ".qgz", ".tif", ".tiff",
}

// source is an open file, unpacked. Reading it fails once the job is cancelled.
type source struct {
	*bufio.Reader
	inputFile
	ctx  context.Context
	file *os.File
	// earned returns the bytes that the content accounts for, however well it is packed.
	earned func() int
	// packed and unpacked count the bytes that have been read.
	packed    *countedFile
	unpacked  int
	kmz       *kmz      // nil for other files
	book      *workbook // likewise
	sheetName string    // of the book
	crs       string    // as the content names it

	longRecords bool
	isText      bool
	record      memoryGuard
	unbroken    int  // bytes since the last call of endRecord
	lines       int  // line feeds that the parser has been offered
	lastByte    byte // of those offered
}

// withSource opens a file for read, and puts the file's name before any error. Whatever keeps a file
// from being read is the user's to correct, so those errors are fault.ErrInput.
func withSource[T any](ctx context.Context, input inputFile, read func(*source) (T, error)) (result T, err error) {
	defer fault.Recover(&err)
	name, sheetName := input.path, ""
	file, err := os.Open(name)
	if parts := sheetPath.FindStringSubmatch(name); parts != nil && err != nil {
		name, sheetName = parts[1], parts[2]
		file, err = os.Open(name)
	}
	if err == nil {
		defer func() { _ = file.Close() }() // only read
		s := &source{inputFile: input, ctx: ctx, file: file, sheetName: sheetName, earned: func() int { return 0 }}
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
	return none, fault.Input("%s: %w", name, withoutPath(err))
}

// withoutPath leaves the cause of a system error, for messages that name the file themselves.
func withoutPath(err error) error {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return failure.Err
	}
	if failure, ok := errors.AsType[*os.LinkError](err); ok {
		return failure.Err
	}
	return err
}

func (s *source) explain(err error) error {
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
func (s *source) name() string {
	return strings.TrimSuffix(strings.TrimSuffix(strings.ToLower(s.file.Name()), ".gz"), ".bz2")
}

// asText makes the source yield UTF-8 without a byte order mark, and returns its first bytes.
func (s *source) asText() ([]byte, error) {
	start, _ := s.Peek(s.Size()) // the next read meets the error again
	decoder, err := s.decoder(start)
	if err != nil {
		return nil, err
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
		if s.longRecords {
			limit = maxLongRecord
		}
		if s.unbroken += n; s.unbroken > limit {
			return 0, fault.TooLarge("a row, feature or element near line %d is longer than %d MB", s.lines+1, limit>>20)
		}
		s.record.used += uint64(s.bytesToParse(p[:n]))
		if err := s.record.check(); err != nil {
			return 0, err
		}
		if n > 0 {
			s.lines, s.lastByte = s.lines+bytes.Count(p[:n], []byte{'\n'}), p[n-1]
		}
		return n, err
	}), size)
	s.isText = true
	head, err := s.Peek(size)
	switch {
	case bytes.IndexByte(head[:min(len(head), 1024)], 0) >= 0:
		return nil, fmt.Errorf("this has a NUL byte, so it is neither UTF-8 text nor a format that geotour reads; %s; UTF-16 needs --encoding utf-16le", useQGIS)
	case err != nil && !errors.Is(err, io.EOF):
		return nil, err
	case len(bytes.TrimSpace(head)) == 0:
		return nil, errors.New("the file is empty")
	}
	return head, nil
}

// bytesToParse bounds what a parser takes to hold a piece of a record, in slices that grow by copying.
func (s *source) bytesToParse(text []byte) int {
	if s.longRecords {
		return 3 * len(text)
	}
	cells := 0
	for _, separator := range []byte(",;\t|") {
		cells += bytes.Count(text, []byte{separator})
	}
	return 12*len(text) + 200*cells
}

// endRecord notes that the parser has let go of what it read so far.
func (s *source) endRecord() { s.unbroken, s.record.used = 0, 0 }

// line returns the line of the next byte, given the bytes that a parser has taken and not used.
func (s *source) line(unused []byte) int {
	buffered, _ := s.Peek(s.Buffered()) // cannot fail
	return 1 + s.lines - bytes.Count(buffered, []byte{'\n'}) - bytes.Count(unused, []byte{'\n'})
}

// eachLine calls use with each line that has text, trimmed, and puts the line's number before an error.
// It stops early for errDone.
func (s *source) eachLine(use func(line string, number int) error) error {
	for number := 1; ; number++ {
		line, errRead := s.ReadString('\n')
		if errRead != nil && !errors.Is(errRead, io.EOF) {
			return errRead
		}
		s.endRecord()
		if line = strings.TrimSpace(line); line != "" {
			if err := use(line, number); errors.Is(err, errDone) {
				return nil
			} else if err != nil {
				return atLine(number, "%w", err)
			}
		}
		if errRead != nil {
			return nil //nolint:nilerr // the end of the file
		}
	}
}

var errDone = errors.New("done")

func (s *source) startsWith(magic string) bool {
	head, _ := s.Peek(len(magic)) // the next read meets the error again
	return string(head) == magic
}

func (s *source) atEnd() bool {
	_, err := s.Peek(1)
	return err != nil
}

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(p []byte) (int, error) { return f(p) }
