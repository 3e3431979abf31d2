// The language layer for CUDA. device.cuh and lanes.cuh say what each part means, and opencl.cuh is the other layer.
#pragma once

#include <assert.h>
#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define DEVICE static __device__ __forceinline__
#define OUTLINED static __device__ __noinline__
#define GLOBAL
#define LOCAL
#define SHARED __shared__
#define ALIGNED(bytes) __align__(bytes)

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

#define SIZED_KERNEL(threads) KERNEL __launch_bounds__(threads)
#define BOUNDED_KERNEL(threads) KERNEL __launch_bounds__(threads)
#define RESIDENT_KERNEL(threads, blocks) KERNEL __launch_bounds__(threads, blocks)
#define THREADS_UP_TO(threads) (threads)
#define GROUPS_UP_TO(groups) (groups)
#define GROUPS_IN_STEP false
#define HAS_LARGE_BLOCKS
#define SETTLED(name, value)                             \
    ({                                                   \
        int32_t settled;                                 \
        asm("mov.b32 %0, " #name ";" : "=r"(settled));   \
        settled;                                         \
    })

DEVICE uint32_t thread_in_block(void) { return threadIdx.x; }
DEVICE uint32_t block_size(void) { return blockDim.x; }
DEVICE uint32_t block_index(void) { return blockIdx.x; }
DEVICE uint32_t block_count(void) { return gridDim.x; }
DEVICE void block_sync(void) { __syncthreads(); }

DEVICE int count_bits(uint32_t bits) { return __popc(bits); }
DEVICE int lowest_bit(uint32_t bits) { return __ffs(bits) - 1; }
DEVICE int highest_bit(uint32_t bits) { return 31 - __clz(bits); }
DEVICE int leading_zeros(uint32_t bits) { return __clz(bits); }
DEVICE int trailing_zeros64(uint64_t bits) { return bits == 0 ? 64 : __ffsll(bits) - 1; }
DEVICE uint64_t multiply_high(uint64_t a, uint64_t b) { return __umul64hi(a, b); }
DEVICE uint32_t bits_of_float(float x) { return __float_as_uint(x); }
DEVICE float float_of_bits(uint32_t bits) { return __uint_as_float(bits); }
DEVICE int64_t bits_of_double(double x) { return __double_as_longlong(x); }
DEVICE double double_of_bits(int64_t bits) { return __longlong_as_double(bits); }

DEVICE int32_t atomic_add32(int32_t *to, int32_t value) { return atomicAdd(to, value); }
DEVICE uint32_t atomic_count(uint32_t *to, uint32_t value) { return atomicAdd(to, value); }
DEVICE uint32_t atomic_or32(uint32_t *to, uint32_t bits) { return atomicOr(to, bits); }
DEVICE int64_t atomic_add64(int64_t *to, int64_t value) { return atomicAdd((unsigned long long *)to, value); }
DEVICE void atomic_min64(uint64_t *to, uint64_t value) { atomicMin((unsigned long long *)to, value); }
DEVICE void atomic_max64(uint64_t *to, uint64_t value) { atomicMax((unsigned long long *)to, value); }
DEVICE void shared_count(uint32_t *to, uint32_t value) { atomicAdd(to, value); }
DEVICE void shared_or(uint32_t *to, uint32_t bits) { atomicOr(to, bits); }

#define ALL_LANES 0xffffffff

// Lanes exchange values through their registers, so a Warp holds nothing.
typedef int Warp;
#define DECLARE_WARP(threads) __attribute__((unused)) const Warp warp = 0

DEVICE int lane_index(void) { return threadIdx.x % LANES; }
DEVICE void lanes_sync(void) { __syncwarp(); }
DEVICE uint32_t lanes_where(bool holds) { return __ballot_sync(ALL_LANES, holds); }
DEVICE int lanes_any(int holds) { return __any_sync(ALL_LANES, holds); }
DEVICE int32_t lanes_from(int32_t value, int lane) { return __shfl_sync(ALL_LANES, value, lane); }
DEVICE int64_t lanes_from64(int64_t value, int lane) { return __shfl_sync(ALL_LANES, value, lane); }
DEVICE int lanes_first(bool holds) { return lowest_bit(lanes_where(holds)); }

#define REDUCTION(name, type, both)                                   \
    DEVICE type name(type value) {                                    \
        for (int distance = 1; distance < LANES; distance *= 2) {     \
            type other = __shfl_xor_sync(ALL_LANES, value, distance); \
            value = both;                                             \
        }                                                             \
        return value;                                                 \
    }
REDUCTION(lanes_sum, int64_t, value + other)
REDUCTION(lanes_sum32, int32_t, value + other)
REDUCTION(lanes_max, int64_t, other > value ? other : value)
REDUCTION(lanes_min, int64_t, other < value ? other : value)
REDUCTION(lanes_min32, int32_t, other < value ? other : value)
REDUCTION(lanes_min_unsigned, uint64_t, other < value ? other : value)

#define RUNNING_SUM(name, type)                                        \
    DEVICE type name(type value) {                                     \
        for (int distance = 1; distance < LANES; distance *= 2) {      \
            type earlier = __shfl_up_sync(ALL_LANES, value, distance); \
            if (lane_index() >= distance) value += earlier;            \
        }                                                              \
        return value;                                                  \
    }
RUNNING_SUM(lanes_running_sum, int64_t)
RUNNING_SUM(lanes_running_sum32, uint32_t)

#define CARRIED(bits)                                                                            \
    DEVICE int##bits##_t carry_sum##bits(int##bits##_t *carry, int##bits##_t value, bool live) { \
        value = *carry + lanes_running_sum(live ? value : 0);                                    \
        *carry = __shfl_sync(ALL_LANES, value, LANES - 1);                                       \
        return value;                                                                            \
    }                                                                                            \
    DEVICE int##bits##_t carry_max##bits(int##bits##_t *carry, int##bits##_t value, bool live) { \
        for (int distance = 1; distance < LANES; distance *= 2) {                                \
            int##bits##_t earlier = __shfl_up_sync(ALL_LANES, value, distance);                  \
            if (lane_index() >= distance && earlier > value) value = earlier;                    \
        }                                                                                        \
        value = value > *carry ? value : *carry;                                                 \
        *carry = __shfl_sync(ALL_LANES, value, LANES - 1);                                       \
        return value;                                                                            \
    }
CARRIED(32)
CARRIED(64)
