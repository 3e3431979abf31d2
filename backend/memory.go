package backend

import (
	"unsafe"

	"github.com/dustin/go-humanize"

	"geotour/internal/fault"
	"geotour/internal/hugepage"
)

// Below mapFrom bytes, the Go heap is quicker than a mapping.
const mapFrom = 4 << 20

// Make returns n zero values, which must hold no pointers and live until the run is closed. Large slices
// lie outside the Go heap, so that a refusal is an error and the host program gets the memory back at once.
func Make[T any](r *Run, n int) ([]T, error) {
	var item T
	size := n * int(unsafe.Sizeof(item))
	if size < mapFrom {
		return make([]T, n), nil
	}
	mapping, err := mapZeros(size)
	if err != nil {
		return nil, fault.TooLarge("the system refuses %s of memory: %w", humanize.Bytes(uint64(size)), err)
	}
	hugepage.Advise(mapping)
	r.mappings = append(r.mappings, mapping)
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(mapping))), n), nil
}

// ClaimMemory refuses work that needs more bytes than are free, with a message that begins with what. Otherwise
// other runs cannot count on them until this one is closed.
func (r *Run) ClaimMemory(what string, bytes uint64) error { return r.claim.Take(what, bytes) }
