// Package ctest has the C that the library's tests need, as Go's test files cannot hold any.
package ctest

// #include <malloc.h>
// #include <stdint.h>
//
// int32_t sum_of_keys(void *data, float *keys, int32_t n, double *cost) {
//     for (*cost = 0; n > 0; n--) *cost += keys[n - 1];
//     return 0;
// }
//
// static size_t heap_bytes(void) {
//     struct mallinfo2 heap = mallinfo2();
//     return heap.uordblks + heap.hblkhd;
// }
import "C"

import "unsafe"

// Decoder returns a geotour_decoder whose cost is the sum of the keys.
func Decoder() unsafe.Pointer { return C.sum_of_keys }

// HeapBytes returns what malloc has handed out, to GEOS and the driver too.
func HeapBytes() int { return int(C.heap_bytes()) }
