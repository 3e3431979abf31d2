// A stable radix sort of pairs, from the lowest digit up. Plain twin: slices.SortStableFunc.
//
// A pair's key is, from the top: how far its saving lies below `highest`, then i and j in `stop_bits`
// each. A block takes a tile of the pairs, and each of its warps one stretch of the tile.
#pragma once

#include "savings/routes.cuh"

#define DIGITS (1 << DEVICE_DIGIT_BITS)
#define TILE_THREADS THREADS_UP_TO(SORT_THREADS)
#define SORT_WARPS (TILE_THREADS / LANES)
static_assert(DIGITS <= TILE_THREADS, "each has a thread");

typedef struct Digit {
    int64_t highest;
    int stop_bits, shift;
} Digit;

DEVICE int digit_of(const Digit *d, const Pair *p) {
    uint64_t below = d->highest - p->saving;
    if (d->shift >= 2 * d->stop_bits) return (below >> (d->shift - 2 * d->stop_bits)) % DIGITS;
    return (((below << d->stop_bits | p->i) << d->stop_bits | p->j) >> d->shift) % DIGITS;
}

typedef struct Tile {
    uint32_t next[SORT_WARPS][DIGITS]; // first counts, then where each warp's next pair of a digit goes
    uint32_t warp_sums[SORT_WARPS];
} Tile;

DEVICE int stretch(int length) { return (length + TILE_THREADS - 1) / TILE_THREADS * LANES; }

// Counts each stretch's digits. Thread d below DIGITS gets the tile's total of digit d.
DEVICE uint32_t count_digits(LOCAL Tile *t, GLOBAL const Pair *pairs, int length, Digit digit) {
    LOCAL uint32_t *mine = t->next[group_in_block()];
    for (int d = lane_index(); d < DIGITS; d += LANES) mine[d] = 0;
    lanes_sync();
    int first = group_in_block() * stretch(length), last = min(first + stretch(length), length);
#pragma unroll 4
    for (int k = first + lane_index(); k < last; k += LANES) shared_count(&mine[digit_of(&digit, &pairs[k])], 1);
    block_sync();
    uint32_t total = 0;
    if (thread_in_block() < DIGITS) {
        for (int group = 0; group < SORT_WARPS; group++) total += t->next[group][thread_in_block()];
    }
    return total;
}

// Returns the sum of the values of the threads before this one.
DEVICE uint32_t sum_before(Warp warp, LOCAL Tile *t, uint32_t value) {
    uint32_t through = lanes_running_sum32(value);
    if (lane_index() == LANES - 1) t->warp_sums[group_in_block()] = through;
    block_sync();
    uint32_t warps_before = lanes_running_sum32(lane_index() < group_in_block() ? t->warp_sums[lane_index()] : 0);
    block_sync();
    return (uint32_t)lanes_from(warps_before, LANES - 1) + through - value;
}

// Moves the counted pairs. Thread d below DIGITS says where the tile's pairs of digit d start.
DEVICE void scatter(Warp warp, LOCAL Tile *t, GLOBAL const Pair *pairs, int length, Digit digit, uint32_t start,
                    GLOBAL Pair *out) {
    if (thread_in_block() < DIGITS) {
        for (int group = 0; group < SORT_WARPS; group++) {
            uint32_t counted = t->next[group][thread_in_block()];
            t->next[group][thread_in_block()] = start;
            start += counted;
        }
    }
    block_sync();
    LOCAL uint32_t *mine = t->next[group_in_block()];
    int first = group_in_block() * stretch(length), last = min(first + stretch(length), length);
    for (int end = GROUPS_IN_STEP ? first + stretch(length) : last; first < end; first += LANES) {
        bool real = first + lane_index() < last;
        Pair p = pairs[real ? first + lane_index() : GROUPS_IN_STEP ? 0 : first];
        int d = digit_of(&digit, &p);
        uint32_t alike = lanes_where(real);
        UNROLLED for (int bit = 0; bit < DEVICE_DIGIT_BITS; bit++) {
            uint32_t set = lanes_where(d >> bit & 1);
            alike &= d >> bit & 1 ? set : ~set;
        }
        if (real) out[mine[d] + count_before_lane(alike)] = p;
        lanes_sync();
        if (real && count_before_lane(alike) == 0) mine[d] += count_bits(alike);
        lanes_sync();
    }
}

DEVICE int tile_length(int64_t tile, int64_t pairs) {
    int64_t left = pairs - tile * SORT_TILE;
    return left < SORT_TILE ? left : SORT_TILE;
}

// One pass over many pairs is savings_sort_count on every tile, savings_sort_scan, then savings_sort_scatter on every
// tile. `counts` has a row for each digit: one number for each tile, then the digit's total.

SIZED_KERNEL(TILE_THREADS)
savings_sort_count(GLOBAL const Pair *pairs, int64_t length, GLOBAL uint32_t *counts, int64_t tiles,
                   int64_t first_tile, int64_t highest, int64_t stop_bits, int64_t shift) {
    SHARED Tile shared;
    int64_t tile = first_tile + block_index();
    Digit digit = {highest, (int)stop_bits, (int)shift};
    uint32_t total = count_digits(&shared, pairs + tile * SORT_TILE, tile_length(tile, length), digit);
    if (thread_in_block() < DIGITS) counts[thread_in_block() * (tiles + 1) + tile] = total;
}

// Block d turns the counts of digit d into the sum of those before each.
SIZED_KERNEL(TILE_THREADS) savings_sort_scan(GLOBAL uint32_t *counts, int64_t tiles) {
    DECLARE_WARP(TILE_THREADS);
    SHARED Tile shared;
    GLOBAL uint32_t *row = counts + block_index() * (tiles + 1);
    int64_t share = (tiles + TILE_THREADS - 1) / TILE_THREADS, first = thread_in_block() * share;
    int64_t last = first + share < tiles ? first + share : tiles;
    uint32_t sum = 0;
    for (int64_t tile = first; tile < last; tile++) sum += row[tile];
    uint32_t start = sum_before(warp, &shared, sum);
    for (int64_t tile = first; tile < last; tile++) {
        uint32_t counted = row[tile];
        row[tile] = start;
        start += counted;
    }
    if (thread_in_block() == TILE_THREADS - 1) row[tiles] = start;
}

SIZED_KERNEL(TILE_THREADS)
savings_sort_scatter(GLOBAL const Pair *pairs, int64_t length, GLOBAL const uint32_t *counts, int64_t tiles,
                     int64_t first_tile, int64_t highest, int64_t stop_bits, int64_t shift, GLOBAL Pair *out) {
    DECLARE_WARP(TILE_THREADS);
    SHARED Tile shared;
    int64_t tile = first_tile + block_index();
    Digit digit = {highest, (int)stop_bits, (int)shift};
    GLOBAL const uint32_t *row = counts + thread_in_block() % DIGITS * (tiles + 1);
    bool has_digit = thread_in_block() < DIGITS;
    uint32_t start = sum_before(warp, &shared, has_digit ? row[tiles] : 0) + (has_digit ? row[tile] : 0);
    count_digits(&shared, pairs + tile * SORT_TILE, tile_length(tile, length), digit);
    scatter(warp, &shared, pairs + tile * SORT_TILE, tile_length(tile, length), digit, start, out);
}

// All passes over a few pairs, in one block. They go back and forth between `pairs` and `spare`.
SIZED_KERNEL(TILE_THREADS)
savings_sort_few(GLOBAL Pair *pairs, int64_t length, GLOBAL Pair *spare, int64_t highest, int64_t stop_bits,
                 int64_t shift, int64_t passes) {
    DECLARE_WARP(TILE_THREADS);
    SHARED Tile shared;
    for (int pass = 0; pass < passes; pass++) {
        Digit digit = {highest, (int)stop_bits, (int)shift + pass * DEVICE_DIGIT_BITS};
        GLOBAL const Pair *from = pass % 2 ? spare : pairs;
        uint32_t start = sum_before(warp, &shared, count_digits(&shared, from, length, digit));
        scatter(warp, &shared, from, length, digit, start, pass % 2 ? pairs : spare);
        block_sync();
    }
}
