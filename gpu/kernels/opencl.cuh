// The language layer for OpenCL. device.cuh and lanes.cuh say what each part means, and cuda.cuh is the other layer.
#pragma once

#pragma OPENCL FP_CONTRACT OFF
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

typedef char int8_t;
typedef short int16_t;
typedef int int32_t;
typedef long int64_t;
typedef uchar uint8_t;
typedef ushort uint16_t;
typedef uint uint32_t;
typedef ulong uint64_t;
#define INT64_MAX LONG_MAX
#define UINT32_MAX UINT_MAX
#define UINT64_MAX ULONG_MAX
#define static_assert _Static_assert
#ifndef offsetof
#define offsetof __builtin_offsetof
#endif

#define DEVICE static inline
#define OUTLINED static __attribute__((noinline))
#define GLOBAL __global
#define LOCAL __local
#define SHARED __local
#define ALIGNED(bytes) __attribute__((aligned(bytes)))
#define KERNEL __kernel void
#define MAKE(type) (type)
#define ZERO(type) ((type){0})

// The driver reads the size, and shapes the launch by it. It also defines MOST_THREADS.
#define SIZED_KERNEL(threads) __kernel __attribute__((reqd_work_group_size(threads, 1, 1))) void
#define BOUNDED_KERNEL(threads) KERNEL
#define RESIDENT_KERNEL(threads, blocks) SIZED_KERNEL(threads)
#define THREADS_UP_TO(threads) ((threads) < MOST_THREADS ? (threads) : MOST_THREADS)
#define GROUPS_UP_TO(groups) 1 // as the only barrier is that of a whole block
#define GROUPS_IN_STEP true
#define SETTLED(name, value) (name)

DEVICE uint32_t thread_in_block(void) { return get_local_id(0); }
DEVICE uint32_t block_size(void) { return get_local_size(0); }
DEVICE uint32_t block_index(void) { return get_group_id(0); }
DEVICE uint32_t block_count(void) { return get_num_groups(0); }
DEVICE void block_sync(void) { barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE); }

DEVICE int count_bits(uint32_t bits) { return popcount(bits); }
DEVICE int highest_bit(uint32_t bits) { return 31 - (int)clz(bits); }
DEVICE int lowest_bit(uint32_t bits) { return highest_bit(bits & -bits); }
DEVICE int leading_zeros(uint32_t bits) { return clz(bits); }
DEVICE int trailing_zeros64(uint64_t bits) { return popcount(~bits & (bits - 1)); }
DEVICE uint64_t multiply_high(uint64_t a, uint64_t b) { return mul_hi(a, b); }
DEVICE uint32_t bits_of_float(float x) { return as_uint(x); }
DEVICE float float_of_bits(uint32_t bits) { return as_float(bits); }
DEVICE int64_t bits_of_double(double x) { return as_long(x); }
DEVICE double double_of_bits(int64_t bits) { return as_double(bits); }

DEVICE int32_t atomic_add32(int32_t *to, int32_t value) { return atomic_add((GLOBAL int32_t *)to, value); }
DEVICE uint32_t atomic_count(GLOBAL uint32_t *to, uint32_t value) { return atomic_add(to, value); }
DEVICE uint32_t atomic_or32(GLOBAL uint32_t *to, uint32_t bits) { return atomic_or(to, bits); }
DEVICE void shared_count(LOCAL uint32_t *to, uint32_t value) { atomic_add(to, value); }
DEVICE void shared_or(LOCAL uint32_t *to, uint32_t bits) { atomic_or(to, bits); }

#ifdef HAS_ATOMICS64 // by the driver
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
DEVICE int64_t atomic_add64(int64_t *to, int64_t value) { return atom_add((GLOBAL int64_t *)to, value); }
DEVICE void atomic_min64(uint64_t *to, uint64_t value) { atom_min((GLOBAL uint64_t *)to, value); }
DEVICE void atomic_max64(uint64_t *to, uint64_t value) { atom_max((GLOBAL uint64_t *)to, value); }
#endif

// Not every driver has subgroups, so a Warp is a word of shared memory for each lane.
typedef LOCAL int64_t *Warp;
#define DECLARE_WARP(threads)           \
    SHARED int64_t warp_words[threads]; \
    const Warp warp = warp_words + ((threads) > LANES ? thread_in_block() / LANES * LANES : 0)

DEVICE int lane_index(void) { return thread_in_block() % LANES; }
DEVICE void lanes_sync(void) {
    if (LANES > 1) block_sync();
}
DEVICE void warp_sync(void) {
    if (LANES > 1) barrier(CLK_LOCAL_MEM_FENCE);
}

// Each exchange writes, waits, reads and waits again, which leaves the words free for the next.
DEVICE uint32_t warp_where(Warp warp, bool holds) {
    if (LANES == 1) return holds;
    const uint64_t gather = 0x0102040810204080UL; // moves the low bits of 8 bytes into the top one
    ((LOCAL uchar *)warp)[lane_index()] = holds;
    warp_sync();
    uint32_t bits = 0;
    for (int k = 0; k < LANES / 8; k++) bits |= (uint32_t)(warp[k] * gather >> 56) << 8 * k;
    warp_sync();
    return bits;
}

DEVICE int64_t warp_from(Warp warp, int64_t value, int lane) {
    warp[lane_index()] = value;
    warp_sync();
    value = warp[lane & (LANES - 1)];
    warp_sync();
    return value;
}

// These combine the values of so many lanes.
#define REDUCTION(name, both)                                       \
    OUTLINED int64_t name##_of(LOCAL const int64_t *all, int lanes) { \
        int64_t value = all[0];                                     \
        for (int k = 1; k < lanes; k++) value = both;               \
        return value;                                               \
    }                                                               \
    DEVICE int64_t name(Warp warp, int64_t value, int lanes) {      \
        warp[lane_index()] = value;                                 \
        warp_sync();                                                \
        value = name##_of(warp, lanes);                             \
        warp_sync();                                                \
        return value;                                               \
    }
REDUCTION(warp_sum, (uint64_t)value + all[k])
REDUCTION(warp_max, max(value, all[k]))
REDUCTION(warp_min, min(value, all[k]))

DEVICE int64_t warp_carry(Warp warp, int64_t *carry, int64_t value) {
    *carry = warp_from(warp, value, LANES - 1);
    return value;
}

DEVICE int32_t warp_carry32(Warp warp, int32_t *carry, int32_t value) {
    *carry = warp_from(warp, value, LANES - 1);
    return value;
}

#define lanes_where(holds) warp_where(warp, holds)
#define lanes_any(holds) (lanes_where(holds) != 0)
#define lanes_first(holds) lowest_bit(lanes_where(holds))
#define lanes_from(value, lane) ((int32_t)warp_from(warp, value, lane))
#define lanes_from64(value, lane) warp_from(warp, value, lane)
#define lanes_sum(value) warp_sum(warp, value, LANES)
#define lanes_sum32(value) ((int32_t)lanes_sum(value))
#define lanes_max(value) warp_max(warp, value, LANES)
#define lanes_min(value) warp_min(warp, value, LANES)
#define lanes_min32(value) ((int32_t)lanes_min((int32_t)(value)))
#define lanes_running_sum(value) warp_sum(warp, value, lane_index() + 1)
#define lanes_running_sum32(value) ((uint32_t)lanes_running_sum(value))
#define CARRIED_SUM(carry, value, live) (*(carry) + lanes_running_sum((live) ? (value) : 0))
#define CARRIED_MAX(carry, value) max((int64_t)*(carry), warp_max(warp, value, lane_index() + 1))
#define carry_sum32(carry, value, live) warp_carry32(warp, carry, CARRIED_SUM(carry, value, live))
#define carry_sum64(carry, value, live) warp_carry(warp, carry, CARRIED_SUM(carry, value, live))
#define carry_max32(carry, value, live) warp_carry32(warp, carry, CARRIED_MAX(carry, value))
#define carry_max64(carry, value, live) warp_carry(warp, carry, CARRIED_MAX(carry, value))
