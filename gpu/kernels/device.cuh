// What kernels in plain C need of the card's language, be it CUDA or OpenCL. All else in them is C.
//
//   DEVICE, OUTLINED     a function that is inlined, or is not
//   GLOBAL, LOCAL        a pointer into a buffer, or into a variable that is SHARED by the threads of a block. Only
//                        a kernel's parameters have to say so.
//   SIZED_KERNEL         runs in blocks of so many threads, and a BOUNDED_KERNEL in those of no more. Of a
//                        RESIDENT_KERNEL, so many blocks should fit a multiprocessor.
//   THREADS_UP_TO        the threads of a block that can do with fewer. The number of blocks stays.
//   HAS_LARGE_BLOCKS     is defined where a kernel with few registers may have 512 threads in a block
//   GROUPS_UP_TO         the groups of a block whose groups work on their own. The number of groups stays.
//   GROUPS_IN_STEP       whether all groups of a block have to make the same calls of lanes.cuh
//   SETTLED              a value of 32 bits that one job never changes. gpu.Session.Settle puts a number in place of
//                        its name, so the driver's compiler drops the code for all others; but not if IS_GENERAL.
//   block_sync           a barrier that all threads of a block have to reach
//   atomic_*, shared_*   change a value in a buffer, or a SHARED one. Those that return a value return the one before.
#pragma once

#ifndef LANES // which may be 1 for code that is generated from Go
#define LANES 32
#endif

#ifdef __OPENCL_VERSION__
#include "opencl.cuh"
#else
#include "cuda.cuh"
#endif

#ifdef IS_GENERAL
#undef SETTLED
#define SETTLED(name, value) (value)
#endif

#define UNROLLED _Pragma("unroll")
#define ROLLED _Pragma("unroll 1") // the searches wait more for their own code than for their loops

#define HAS_SIZE(type, bytes) static_assert(sizeof(type) == bytes, #type " differs from Go's")
#define HAS_OFFSET(type, field, bytes) static_assert(offsetof(type, field) == bytes, #type " differs from Go's")

// An ITEM_KERNEL has a thread for each item, in blocks of any size, and some to spare.
#define ITEM_KERNEL KERNEL

DEVICE int64_t item_index(void) { return (int64_t)block_index() * block_size() + thread_in_block(); }

// Go's min and max, for numbers that are not NaN.
#define MIN_AND_MAX(type)                                            \
    DEVICE type min_##type(type a, type b) { return a < b ? a : b; } \
    DEVICE type max_##type(type a, type b) { return a > b ? a : b; }
MIN_AND_MAX(int32_t)
MIN_AND_MAX(int64_t)
MIN_AND_MAX(double)

// The high and the low half of a product.
typedef struct {
    uint64_t r0, r1;
} multiply_wide_results;

DEVICE multiply_wide_results multiply_wide(uint64_t a, uint64_t b) {
    return MAKE(multiply_wide_results){multiply_high(a, b), a * b};
}
