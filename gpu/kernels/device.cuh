// What kernels in plain C need of the card's language. All else in them is C.
#pragma once

#include <assert.h>
#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define DEVICE static __device__ __forceinline__
#define OUTLINED static __device__ __noinline__
// A module that would take too long to compile defines this as OUTLINED.
#ifndef BULKY
#define BULKY DEVICE
#endif
// Where a pointer leads: into a buffer, or into a variable that is SHARED by the lanes of a group.
#define GLOBAL
#define LOCAL
#define SHARED __shared__
#define ALIGNED(bytes) __align__(bytes)
#define UNROLLED _Pragma("unroll")

// What C and C++ spell differently.
#ifdef __cplusplus
#define KERNEL extern "C" __global__ void
#define MAKE(type) type
#define ZERO(type) (type{})
#else
#define KERNEL void
#define MAKE(type) (type)
#define ZERO(type) ((type){0})
#endif

#define HAS_SIZE(type, bytes) static_assert(sizeof(type) == bytes, #type " differs from Go's")
#define HAS_OFFSET(type, field, bytes) static_assert(offsetof(type, field) == bytes, #type " differs from Go's")

// An ITEM_KERNEL has a thread for each item, in blocks of any size, and some to spare.
#define ITEM_KERNEL KERNEL

DEVICE int64_t item_index(void) { return (int64_t)blockIdx.x * blockDim.x + threadIdx.x; }

DEVICE int count_bits(uint32_t bits) { return __popc(bits); }
DEVICE int lowest_bit(uint32_t bits) { return __ffs(bits) - 1; }
DEVICE int highest_bit(uint32_t bits) { return 31 - __clz(bits); }
DEVICE int leading_zeros(uint32_t bits) { return __clz(bits); }
DEVICE int trailing_zeros64(uint64_t bits) { return bits == 0 ? 64 : __ffsll(bits) - 1; }
DEVICE uint32_t bits_of_float(float x) { return __float_as_uint(x); }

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
    return MAKE(multiply_wide_results){__umul64hi(a, b), a * b};
}

// Those that return a value return the one before.
DEVICE int32_t atomic_add32(GLOBAL int32_t *to, int32_t value) { return atomicAdd(to, value); }
DEVICE uint32_t atomic_or32(GLOBAL uint32_t *to, uint32_t bits) { return atomicOr(to, bits); }
DEVICE void atomic_add64(GLOBAL int64_t *to, int64_t value) { atomicAdd((unsigned long long *)to, value); }
DEVICE void atomic_min64(GLOBAL uint64_t *to, uint64_t value) { atomicMin((unsigned long long *)to, value); }
DEVICE void atomic_max64(GLOBAL uint64_t *to, uint64_t value) { atomicMax((unsigned long long *)to, value); }
