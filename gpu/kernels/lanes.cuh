// What the lanes of a group do together, for kernels in plain C. Every lane has to make each call of lanes_*.
#pragma once

#include "device.cuh"

#define LANES 32
#define ALL_LANES 0xffffffff

// A GROUP_KERNEL runs in blocks of one group.
#define GROUP_KERNEL KERNEL __launch_bounds__(LANES)

DEVICE int lane_index(void) { return threadIdx.x % LANES; }
DEVICE int group_in_block(void) { return threadIdx.x / LANES; }
DEVICE int group_index(void) { return blockIdx.x; }

// Orders the lanes' reads and writes before it against those after it.
DEVICE void lanes_sync(void) { __syncwarp(); }

// Returns a bit for each lane for which something holds.
DEVICE uint32_t lanes_where(bool holds) { return __ballot_sync(ALL_LANES, holds); }

DEVICE int32_t lanes_from(int32_t value, int lane) { return __shfl_sync(ALL_LANES, value, lane); }
DEVICE int64_t lanes_from64(int64_t value, int lane) { return __shfl_sync(ALL_LANES, value, lane); }

// Returns the first lane for which something holds, or -1.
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

// These return the sum of the values of this lane and those before it.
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

// These run on from a carry, which they leave at the last lane's result.
// Lanes that are not live repeat the last live one.
#define CARRIED(bits)                                                                                       \
    DEVICE int##bits##_t carry_sum##bits(int##bits##_t *carry, int##bits##_t value, bool live) {            \
        value = *carry + lanes_running_sum(live ? value : 0);                                               \
        *carry = __shfl_sync(ALL_LANES, value, LANES - 1);                                                  \
        return value;                                                                                       \
    }                                                                                                       \
    DEVICE int##bits##_t carry_max##bits(int##bits##_t *carry, int##bits##_t value, bool live) {            \
        for (int distance = 1; distance < LANES; distance *= 2) {                                           \
            int##bits##_t earlier = __shfl_up_sync(ALL_LANES, value, distance);                             \
            if (lane_index() >= distance && earlier > value) value = earlier;                               \
        }                                                                                                   \
        value = value > *carry ? value : *carry;                                                            \
        *carry = __shfl_sync(ALL_LANES, value, LANES - 1);                                                  \
        return value;                                                                                       \
    }
CARRIED(32)
CARRIED(64)

// Go's copy, of words that may overlap.
DEVICE void lanes_copy(int32_t *to, const int32_t *from, int words) {
    for (int done = 0; done < words; done += LANES) {
        int k = done + lane_index(), at = to > from ? words - 1 - k : k;
        lanes_sync();
        int32_t word = k < words ? from[at] : 0;
        lanes_sync();
        if (k < words) to[at] = word;
    }
    lanes_sync();
}

// Keeps the bits of the lanes before this one.
DEVICE uint32_t bits_before_lane(uint32_t bits) { return bits & ((1u << lane_index()) - 1); }
DEVICE int count_before_lane(uint32_t bits) { return count_bits(bits_before_lane(bits)); }
