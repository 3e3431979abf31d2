package roads

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"encoding/json"
	"errors"
	"hash/crc32"
	"io"
	"reflect"
	"slices"
	"unsafe"

	"geotour/backend"
	"geotour/internal/geodesy"
	"geotour/internal/kd"
)

// StoredFormat numbers the layout of a stored network, and the rules by which one is made. Raise it with any change to
// either: only the same format on the same kind of machine can be read.
const StoredFormat = 3

// A stored network is its arrays as they lie in memory, each after its length, and then a checksum of all that.

// storedHead is what a network has beside arrays.
type storedHead struct {
	Metric                      geodesy.Metric
	Scale, Metres               float64
	Fastest, IsPlain, HasLevels bool
	Warnings                    []string
}

func (n *Network) arrays(head *[]byte) []any {
	return append([]any{
		head, &n.points, &n.positions, &n.junctions, &n.links, &n.shape, &n.along,
		&n.index.runs, &n.index.tree.Entries, &n.index.tree.Boxes,
		&n.island, &n.part, &n.standing, &n.isInMain,
		&n.arms.starts, &n.arms.items, &n.firstNode, &n.turns.starts, &n.turns.items, &n.arrivals,
		&n.exits, &n.refusals,
	}, n.hierarchy.Arrays()...)
}

func bytesOf(array reflect.Value) []byte {
	return unsafe.Slice((*byte)(array.UnsafePointer()), array.Len()*int(array.Type().Elem().Size()))
}

var checksums = crc32.MakeTable(crc32.Castagnoli)

// storedChunk is how many bytes go between two looks for a cancel, and stay in the processor's cache for the checksum.
const storedChunk = 1 << 20

// StoredSize returns about how many bytes Store writes.
func (n *Network) StoredSize() (size int64) {
	for _, pointer := range n.arrays(new([]byte)) {
		size += int64(len(bytesOf(reflect.ValueOf(pointer).Elem())))
	}
	return size
}

// Store writes what Load reads.
func (n *Network) Store(run *backend.Run, w io.Writer) error {
	head, err := json.Marshal(storedHead{
		Metric: n.Metric, Scale: n.scale, Metres: n.metres, Fastest: n.fastest, IsPlain: n.isPlain,
		HasLevels: n.hasLevels, Warnings: n.warnings,
	})
	sum := crc32.New(checksums)
	write := func(data []byte) {
		for chunk := range slices.Chunk(data, storedChunk) {
			if err = cmp.Or(err, run.Err()); err == nil {
				_, err = io.MultiWriter(sum, w).Write(chunk)
			}
		}
	}
	for _, pointer := range n.arrays(&head) {
		array := reflect.ValueOf(pointer).Elem()
		write(binary.LittleEndian.AppendUint64(nil, uint64(array.Len())))
		write(bytesOf(array))
	}
	write(sum.Sum(nil))
	return err
}

var errDamaged = errors.New("the stored network is damaged")

// Load reads a stored network of so many bytes.
func Load(run *backend.Run, r io.Reader, size int64) (*Network, error) {
	err := run.ClaimMemory("the stored road network", uint64(size))
	sum := crc32.New(checksums)
	read := func(data []byte) {
		for chunk := range slices.Chunk(data, storedChunk) {
			if err = cmp.Or(err, run.Err()); err == nil {
				_, err = io.ReadFull(io.TeeReader(r, sum), chunk)
			}
		}
		size -= int64(len(data))
	}
	n := &Network{network: new(network)}
	n.index = &index{network: n.network, tree: new(kd.Tree)}
	var text []byte
	for _, pointer := range n.arrays(&text) {
		array, prefix := reflect.ValueOf(pointer).Elem(), make([]byte, 8)
		read(prefix)
		count := binary.LittleEndian.Uint64(prefix)
		if err != nil || count > uint64(max(size, 0))/uint64(array.Type().Elem().Size()) {
			return nil, cmp.Or(err, errDamaged)
		}
		array.Set(reflect.MakeSlice(array.Type(), int(count), int(count)))
		read(bytesOf(array))
	}
	want, stated := sum.Sum(nil), make([]byte, sum.Size())
	read(stated)
	var head storedHead
	if err != nil || !bytes.Equal(stated, want) || json.Unmarshal(text, &head) != nil {
		return nil, cmp.Or(err, errDamaged)
	}
	n.surface, n.scale, n.metres, n.warnings = newSurface(head.Metric), head.Scale, head.Metres, head.Warnings
	n.fastest, n.isPlain, n.hasLevels = head.Fastest, head.IsPlain, head.HasLevels
	return n, nil
}
