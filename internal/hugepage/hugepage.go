// Package hugepage asks for large memory pages, which are several times quicker to fill and to read at random.
package hugepage

import "unsafe"

// Size is the bytes of a large page.
const Size = 2 << 20

// Make returns n zero values on the Go heap.
func Make[T any](n int) []T {
	values := make([]T, n)
	Advise(values)
	return values
}

// Advise covers the whole large pages within the values. It is a hint, and changes no contents.
func Advise[T any](values []T) {
	var item T
	size := uintptr(len(values)) * unsafe.Sizeof(item)
	if size < 2*Size {
		return
	}
	start := unsafe.Pointer(unsafe.SliceData(values))
	skipped := -uintptr(start) % Size
	advise(unsafe.Slice((*byte)(unsafe.Add(start, skipped)), (size-skipped)/Size*Size))
}

// Cut takes n values off the front of a slice, so that many small slices share one allocation.
func Cut[T any](from *[]T, n int) []T {
	front := (*from)[:n:n]
	*from = (*from)[n:]
	return front
}
