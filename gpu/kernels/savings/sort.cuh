// A stable radix sort of pairs, from the lowest digit up. Plain twin: slices.SortStableFunc.
//
// A pair's key is, from the top: how far its saving lies below `highest`, then i and j in `stop_bits`
// each. A block takes a tile of the pairs, and each of its warps one stretch of the tile.
#pragma once

#include "savings/routes.cuh"

constexpr int DIGITS = 1 << DEVICE_DIGIT_BITS;
constexpr int SORT_WARPS = SORT_THREADS / LANES;

struct Digit {
    int64_t highest;
    int stop_bits, shift;

    __device__ int of(const Pair &p) const {
        uint64_t below = highest - p.saving;
        if (shift >= 2 * stop_bits) return (below >> (shift - 2 * stop_bits)) % DIGITS;
        return (((below << stop_bits | p.i) << stop_bits | p.j) >> shift) % DIGITS;
    }
};

struct Tile {
    unsigned next[SORT_WARPS][DIGITS];  // first counts, then where each warp's next pair of a digit goes
    unsigned warp_sums[SORT_WARPS];

    // Counts each stretch's digits. Thread d below DIGITS gets the tile's total of digit d.
    __device__ unsigned count(const Pair *pairs, int length, Digit digit) {
        unsigned *mine = next[group_in_block()];
        for (int d = lane_index(); d < DIGITS; d += LANES) mine[d] = 0;
        __syncwarp();
        int first = group_in_block() * stretch(length), last = min(first + stretch(length), length);
#pragma unroll 4
        for (int k = first + lane_index(); k < last; k += LANES) atomicAdd(&mine[digit.of(pairs[k])], 1);
        __syncthreads();
        unsigned total = 0;
        if (threadIdx.x < DIGITS) {
            for (int warp = 0; warp < SORT_WARPS; warp++) total += next[warp][threadIdx.x];
        }
        return total;
    }

    // Returns the sum of the values of the threads before this one.
    __device__ unsigned sum_before(unsigned value) {
        unsigned through = lanes_running_sum32(value);
        if (lane_index() == LANES - 1) warp_sums[group_in_block()] = through;
        __syncthreads();
        unsigned warps_before = lanes_running_sum32(lane_index() < group_in_block() ? warp_sums[lane_index()] : 0);
        __syncthreads();
        return __shfl_sync(ALL_LANES, warps_before, LANES - 1) + through - value;
    }

    // Moves the counted pairs. Thread d below DIGITS says where the tile's pairs of digit d start.
    __device__ void scatter(const Pair *pairs, int length, Digit digit, unsigned start, Pair *out) {
        if (threadIdx.x < DIGITS) {
            for (int warp = 0; warp < SORT_WARPS; warp++) {
                unsigned counted = next[warp][threadIdx.x];
                next[warp][threadIdx.x] = start;
                start += counted;
            }
        }
        __syncthreads();
        unsigned *mine = next[group_in_block()];
        int first = group_in_block() * stretch(length), last = min(first + stretch(length), length);
        for (; first < last; first += LANES) {
            bool real = first + lane_index() < last;
            Pair p = pairs[real ? first + lane_index() : first];
            int d = digit.of(p);
            unsigned alike = __ballot_sync(ALL_LANES, real);
#pragma unroll
            for (int bit = 0; bit < DEVICE_DIGIT_BITS; bit++) {
                unsigned set = __ballot_sync(ALL_LANES, d >> bit & 1);
                alike &= d >> bit & 1 ? set : ~set;
            }
            if (real) out[mine[d] + count_before_lane(alike)] = p;
            __syncwarp();
            if (real && count_before_lane(alike) == 0) mine[d] += __popc(alike);
            __syncwarp();
        }
    }

    static __device__ int stretch(int length) { return (length + SORT_THREADS - 1) / SORT_THREADS * LANES; }
};

__device__ inline int tile_length(int64_t tile, int64_t pairs) {
    int64_t left = pairs - tile * SORT_TILE;
    return left < SORT_TILE ? left : SORT_TILE;
}

// One pass over many pairs is savings_sort_count on every tile, savings_sort_scan, then savings_sort_scatter on every
// tile. `counts` has a row for each digit: one number for each tile, then the digit's total.

KERNEL __launch_bounds__(SORT_THREADS)
    savings_sort_count(const Pair *pairs, int64_t length, unsigned *counts, int64_t tiles, int64_t first_tile,
                       int64_t highest, int64_t stop_bits, int64_t shift) {
    __shared__ Tile shared;
    int64_t tile = first_tile + blockIdx.x;
    Digit digit{highest, (int)stop_bits, (int)shift};
    unsigned total = shared.count(pairs + tile * SORT_TILE, tile_length(tile, length), digit);
    if (threadIdx.x < DIGITS) counts[threadIdx.x * (tiles + 1) + tile] = total;
}

// Block d turns the counts of digit d into the sum of those before each.
KERNEL __launch_bounds__(SORT_THREADS) savings_sort_scan(unsigned *counts, int64_t tiles) {
    __shared__ Tile shared;
    unsigned *row = counts + blockIdx.x * (tiles + 1);
    int64_t share = (tiles + SORT_THREADS - 1) / SORT_THREADS, first = threadIdx.x * share;
    int64_t last = first + share < tiles ? first + share : tiles;
    unsigned sum = 0;
    for (int64_t tile = first; tile < last; tile++) sum += row[tile];
    unsigned start = shared.sum_before(sum);
    for (int64_t tile = first; tile < last; tile++) {
        unsigned counted = row[tile];
        row[tile] = start;
        start += counted;
    }
    if (threadIdx.x == SORT_THREADS - 1) row[tiles] = start;
}

KERNEL __launch_bounds__(SORT_THREADS)
    savings_sort_scatter(const Pair *pairs, int64_t length, const unsigned *counts, int64_t tiles, int64_t first_tile,
                         int64_t highest, int64_t stop_bits, int64_t shift, Pair *out) {
    __shared__ Tile shared;
    int64_t tile = first_tile + blockIdx.x;
    Digit digit{highest, (int)stop_bits, (int)shift};
    const unsigned *row = counts + threadIdx.x % DIGITS * (tiles + 1);
    bool has_digit = threadIdx.x < DIGITS;
    unsigned start = shared.sum_before(has_digit ? row[tiles] : 0) + (has_digit ? row[tile] : 0);
    shared.count(pairs + tile * SORT_TILE, tile_length(tile, length), digit);
    shared.scatter(pairs + tile * SORT_TILE, tile_length(tile, length), digit, start, out);
}

// All passes over a few pairs, in one block. They go back and forth between `pairs` and `spare`.
KERNEL __launch_bounds__(SORT_THREADS)
    savings_sort_few(Pair *pairs, int64_t length, Pair *spare, int64_t highest, int64_t stop_bits, int64_t shift,
                     int64_t passes) {
    __shared__ Tile shared;
    for (int pass = 0; pass < passes; pass++) {
        Digit digit{highest, (int)stop_bits, (int)shift + pass * DEVICE_DIGIT_BITS};
        const Pair *from = pass % 2 ? spare : pairs;
        unsigned start = shared.sum_before(shared.count(from, length, digit));
        shared.scatter(from, length, digit, start, pass % 2 ? pairs : spare);
        __syncthreads();
    }
}
