package format

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"strconv"

	"github.com/x448/float16"

	"geotour/geo"
	"geotour/internal/memory"
)

const npyMagic = "\x93NUMPY"

var (
	npyType    = regexp.MustCompile(`['"]descr['"]\s*:\s*['"]([<>|])(\w\d+)['"]`)
	npyShape   = regexp.MustCompile(`['"]shape['"]\s*:\s*(\(\s*(\d+)L?\s*,\s*(\d+)L?\s*,?\s*\))`)
	npyFortran = regexp.MustCompile(`['"]fortran_order['"]\s*:\s*True`)
)

// npyCell is a type of number that a matrix may hold.
type npyCell struct {
	size  int
	value func(binary.ByteOrder, []byte) float64
}

var npyCells = map[string]npyCell{
	"f8": {8, func(o binary.ByteOrder, b []byte) float64 { return math.Float64frombits(o.Uint64(b)) }},
	"f4": {4, func(o binary.ByteOrder, b []byte) float64 { return float64(math.Float32frombits(o.Uint32(b))) }},
	"f2": {2, func(o binary.ByteOrder, b []byte) float64 { return float64(float16.Frombits(o.Uint16(b)).Float32()) }},
	"i8": {8, func(o binary.ByteOrder, b []byte) float64 { return float64(int64(o.Uint64(b))) }},
	"i4": {4, func(o binary.ByteOrder, b []byte) float64 { return float64(int32(o.Uint32(b))) }},
	"i2": {2, func(o binary.ByteOrder, b []byte) float64 { return float64(int16(o.Uint16(b))) }},
	"i1": {1, func(_ binary.ByteOrder, b []byte) float64 { return float64(int8(b[0])) }},
	"u8": {8, func(o binary.ByteOrder, b []byte) float64 { return float64(o.Uint64(b)) }},
	"u4": {4, func(o binary.ByteOrder, b []byte) float64 { return float64(o.Uint32(b)) }},
	"u2": {2, func(o binary.ByteOrder, b []byte) float64 { return float64(o.Uint16(b)) }},
	"u1": {1, func(_ binary.ByteOrder, b []byte) float64 { return float64(b[0]) }},
}

// readNPY reads NumPy's file of an n by n matrix, a row at a time.
func readNPY(s *source, n int) (*geo.Table, error) {
	description, err := readNPYHeader(s)
	if err != nil {
		return nil, err
	}
	kind, shape := npyType.FindStringSubmatch(description), npyShape.FindStringSubmatch(description)
	if kind == nil || shape == nil || npyCells[kind[2]].size == 0 {
		return nil, fmt.Errorf("this is no matrix of floats or integers, but %.100q", description)
	}
	if size := strconv.Itoa(n); shape[2] != size || shape[3] != size {
		return nil, fmt.Errorf("the matrix has the shape %s, but there are %d stops; a .npy file has no ids, and needs a row and a column for each stop in turn", shape[1], n)
	}
	var order binary.ByteOrder = binary.LittleEndian
	if kind[1] == ">" {
		order = binary.BigEndian
	}
	down, across := n, 1
	if npyFortran.MatchString(description) {
		down, across = 1, n
	}
	var claim memory.Claim
	defer claim.Release()
	lengths, err := newLengths(&claim, n)
	if err != nil {
		return nil, err
	}
	cell := npyCells[kind[2]]
	row := make([]byte, n*cell.size)
	for i := range n {
		if err := readFull(s, row); err != nil {
			return nil, err
		}
		for j := range n {
			lengths[i*down+j*across] = cell.value(order, row[j*cell.size:])
		}
	}
	if _, err := s.ReadByte(); err != nil && !errors.Is(err, io.EOF) { // an archive's checksum comes last
		return nil, err
	}
	if err := checkHalves(n, lengths); err != nil {
		return nil, err
	}
	return geo.NewTable(s.ctx, n, lengths)
}

// readNPYHeader returns the Python dictionary that describes the array.
func readNPYHeader(s *source) (string, error) {
	start, size := make([]byte, len(npyMagic)+2), make([]byte, 4)
	if err := readFull(s, start); err != nil {
		return "", err
	}
	sizeBytes := 4
	if major := start[len(npyMagic)]; major == 1 {
		sizeBytes = 2
	}
	if err := readFull(s, size[:sizeBytes]); err != nil {
		return "", err
	}
	description := make([]byte, min(binary.LittleEndian.Uint32(size), math.MaxUint16))
	err := readFull(s, description)
	return string(description), err
}

func readFull(r io.Reader, into []byte) error {
	_, err := io.ReadFull(r, into)
	if errors.Is(err, io.EOF) {
		return io.ErrUnexpectedEOF
	}
	return err
}
