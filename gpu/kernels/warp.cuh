// What the 32 lanes of a warp do together. Every lane has to make each call.
#pragma once

constexpr int LANES = 32;
constexpr unsigned ALL_LANES = 0xffffffff;

__device__ inline int lane_index() { return threadIdx.x % LANES; }
__device__ inline int warp_index() { return threadIdx.x / LANES; }

// Counts the lanes of a mask that come before this one.
__device__ inline int lanes_before(unsigned mask) { return __popc(mask & ((1u << lane_index()) - 1)); }

// Returns the sum of the values of this lane and those before it.
__device__ inline unsigned running_sum(unsigned value) {
    for (int distance = 1; distance < LANES; distance *= 2) {
        unsigned earlier = __shfl_up_sync(ALL_LANES, value, distance);
        if (lane_index() >= distance) value += earlier;
    }
    return value;
}

// Gives each lane that wants one the next place of a list, with one atomic for the warp.
__device__ inline unsigned claim_place(unsigned *length, bool wanted) {
    unsigned mask = __ballot_sync(ALL_LANES, wanted), first = 0;
    if (lane_index() == 0 && mask) first = atomicAdd(length, __popc(mask));
    return __shfl_sync(ALL_LANES, first, 0) + lanes_before(mask);
}

template <typename T>
__device__ T from_lane(T value, int lane) {
    return __shfl_sync(ALL_LANES, value, lane);
}

// Returns the first lane for which something holds, or -1.
__device__ inline int first_lane(bool holds) { return __ffs(__ballot_sync(ALL_LANES, holds)) - 1; }

template <typename T>
__device__ T least_of_lanes(T value) {
    for (int distance = 1; distance < LANES; distance *= 2) {
        T other = __shfl_xor_sync(ALL_LANES, value, distance);
        value = other < value ? other : value;
    }
    return value;
}

template <typename T>
__device__ T sum_of_lanes(T value) {
    for (int distance = 1; distance < LANES; distance *= 2) value += __shfl_xor_sync(ALL_LANES, value, distance);
    return value;
}
