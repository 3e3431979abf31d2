// What kernels in plain C need of the card's language. All else in them is C.
#pragma once

#include <math.h>
#include <stdint.h>

#define DEVICE static __device__ __forceinline__
// Where a pointer leads: into a buffer, or into a variable that is SHARED by the lanes of a group.
#define GLOBAL
#define LOCAL
#define SHARED __shared__
#define ALIGNED(bytes) __align__(bytes)
#define UNROLLED _Pragma("unroll")

// An ITEM_KERNEL has a thread for each item, in blocks of any size, and some to spare.
#define ITEM_KERNEL extern "C" __global__ void

DEVICE int64_t item_index(void) { return (int64_t)blockIdx.x * blockDim.x + threadIdx.x; }

DEVICE int count_bits(uint32_t bits) { return __popc(bits); }
DEVICE int lowest_bit(uint32_t bits) { return __ffs(bits) - 1; }
DEVICE int highest_bit(uint32_t bits) { return 31 - __clz(bits); }
DEVICE uint32_t bits_of_float(float x) { return __float_as_uint(x); }

// Those that return a value return the one before.
DEVICE int32_t atomic_add32(GLOBAL int32_t *to, int32_t value) { return atomicAdd(to, value); }
DEVICE uint32_t atomic_or32(GLOBAL uint32_t *to, uint32_t bits) { return atomicOr(to, bits); }
DEVICE void atomic_add64(GLOBAL int64_t *to, int64_t value) { atomicAdd((unsigned long long *)to, value); }
DEVICE void atomic_min64(GLOBAL uint64_t *to, uint64_t value) { atomicMin((unsigned long long *)to, value); }
DEVICE void atomic_max64(GLOBAL uint64_t *to, uint64_t value) { atomicMax((unsigned long long *)to, value); }
