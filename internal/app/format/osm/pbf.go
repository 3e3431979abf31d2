package osm

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"

	"github.com/paulmach/osm"

	"geotour/backend"
	"geotour/internal/app/source"
)

// The limits of the format, in bytes.
const (
	maxBlobHeader = 64 << 10
	maxBlob       = 32 << 20
)

var knownFeatures = []string{"OsmSchema-V0.6", "DenseNodes", "HistoricalInformation"}

// pbfBlob is a block of the file: its Blob message, and after inflate its content.
type pbfBlob struct {
	offset int
	kind   string
	data   []byte
	err    error

	inflating sync.WaitGroup
}

// scanPBF stands in for osmpbf.Scanner, whose goroutines panic on a damaged block and so
// end the process.
func scanPBF(s *source.File, kind osm.Type, visit func(*osmObject) error) error {
	history := &osmHistory{visit: visit}
	offset, more := 0, true
	var ahead []*pbfBlob // being inflated while the first is decoded
	for {
		const mostAhead = 8
		for more && len(ahead) <= min(2*backend.Cores(), mostAhead) {
			blob := &pbfBlob{offset: offset}
			ahead = append(ahead, blob)
			more = blob.read(s, &offset)
			if more {
				blob.inflating.Go(blob.inflate)
			}
		}
		blob := ahead[0]
		ahead = ahead[1:]
		blob.inflating.Wait()
		err := blob.err
		if err == nil {
			err = blob.decode(kind, history.add)
		}
		switch {
		case errors.Is(err, io.EOF):
			return history.finish()
		case errors.Is(err, errDamagedPBF):
			return fmt.Errorf("%w after byte %d", err, blob.offset)
		case err != nil:
			return err
		}
	}
}

// read reports whether there was a blob, and moves the offset past it.
func (b *pbfBlob) read(r io.Reader, offset *int) bool {
	take := func(size, limit uint64) (data []byte) {
		if b.err == nil && size > limit {
			b.err = errDamagedPBF
		}
		if b.err == nil {
			data = make([]byte, size)
			if _, b.err = io.ReadFull(r, data); errors.Is(b.err, io.EOF) && *offset > b.offset {
				b.err = io.ErrUnexpectedEOF
			}
			*offset += len(data)
		}
		return data
	}
	prefix := take(4, 4)
	if b.err != nil {
		return false
	}
	var size uint64
	for field, value := range protoFields(take(uint64(binary.BigEndian.Uint32(prefix)), maxBlobHeader), &b.err) {
		switch field {
		case 1:
			b.kind = string(value)
		case 3:
			size, _ = binary.Uvarint(value)
		}
	}
	b.data = take(size, maxBlob)
	return b.err == nil
}

func (b *pbfBlob) inflate() {
	var content bytes.Buffer
	for field, value := range protoFields(b.data, &b.err) {
		switch field {
		case 1:
			b.data = value
			return
		case 2:
			size, _ := binary.Uvarint(value)
			content.Grow(int(min(size, maxBlob)) + bytes.MinRead)
		case 3:
			r, err := zlib.NewReader(bytes.NewReader(value))
			if err == nil {
				_, err = content.ReadFrom(io.LimitReader(r, maxBlob+1))
			}
			if b.data = content.Bytes(); err != nil || len(b.data) > maxBlob {
				b.err = errDamagedPBF
			}
			return
		case 4, 5, 6, 7:
			b.err = errors.New("the PBF is not compressed with zlib; convert it with osmium cat")
			return
		}
	}
	b.err = errDamagedPBF
}

func (b *pbfBlob) decode(kind osm.Type, visit func(*osmObject) error) (err error) {
	switch b.kind {
	case "OSMData":
		return decodePBFBlock(b.data, kind, visit)
	case "OSMHeader":
		for field, value := range protoFields(b.data, &err) {
			if feature := string(value); field == 4 && !slices.Contains(knownFeatures, feature) {
				return fmt.Errorf("the PBF needs the feature %s, which geotour lacks", source.Quote(feature))
			}
		}
		return err
	}
	return errDamagedPBF
}
