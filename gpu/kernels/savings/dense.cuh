// The stages of dense savings. Go twins: vrp/savings/dense.go and dense_host.go.
// Where a kernel takes a first row, each block does one row of the grid.
#pragma once

#include "savings/routes.cuh"

#define ROW_THREADS THREADS_UP_TO(DENSE_THREADS)

typedef struct Grid {
    int64_t places, symmetric;
} Grid;

DEVICE int first_column(const Grid *g, int row) { return g->symmetric ? row + 1 : 0; }

DEVICE int64_t cell_at(const Grid *g, int64_t row, int column) {
    return row * g->places - (g->symmetric ? row * (row + 1) / 2 : 0) + column - first_column(g, row);
}

// Pairs near the antipode are listed in `marked`, as i << PLACE_BITS | j, for the host to cost.
SIZED_KERNEL(ROW_THREADS)
savings_dense_distances(GLOBAL int64_t *table, int64_t places, int64_t first_row, GLOBAL const Site *sites,
                        int64_t rule, double scale, GLOBAL uint32_t *marked, GLOBAL uint32_t *marked_length) {
    Grid grid = {places, true};
    int i = first_row + block_index();
    for (int j = first_column(&grid, i) + thread_in_block(); j < places; j += ROW_THREADS) {
        int64_t cost = formula_cost(sites[i], sites[j], rule, scale);
        table[cell_at(&grid, i, j)] = cost;
        if (cost == MARKED) marked[atomic_count(marked_length, 1)] = (uint32_t)i << PLACE_BITS | j;
    }
}

// Writes the host's costs of the marked pairs.
ITEM_KERNEL savings_dense_patch(GLOBAL int64_t *table, int64_t places, GLOBAL const uint32_t *marked,
                                GLOBAL const int64_t *costs, int64_t length) {
    int64_t k = item_index();
    Grid grid = {places, true};
    if (k < length) table[cell_at(&grid, marked[k] >> PLACE_BITS, (uint16_t)marked[k])] = costs[k];
}

SIZED_KERNEL(ROW_THREADS)
savings_dense_savings(GLOBAL const int64_t *__restrict__ table, int64_t places, int64_t symmetric, int64_t first_row,
                      GLOBAL const int64_t *__restrict__ back, GLOBAL const int64_t *__restrict__ out,
                      GLOBAL Pair *__restrict__ pairs) {
    Grid grid = {places, symmetric};
    int i = first_row + block_index();
    for (int j = first_column(&grid, i) + thread_in_block(); j < places; j += ROW_THREADS) {
        int64_t cell = cell_at(&grid, i, j);
        pairs[cell] = MAKE(Pair){savings_saving_of(back[i], out[j], i == j ? UNREACHABLE : table[cell]), i, j};
    }
}

// Counts the pairs that do not come before the next one.
ITEM_KERNEL savings_dense_check(GLOBAL const Pair *pairs, int64_t length, GLOBAL uint32_t *faults) {
    int64_t k = item_index();
    if (k < length && !comes_before(&pairs[k], &pairs[k + 1])) atomic_count(faults, 1);
}

DEVICE bool joinable(const Pair *p, GLOBAL const uint8_t *roles, GLOBAL const Route *ends, const Limits *limits) {
    return roles[p->i] & TAIL && roles[p->j] & HEAD && ends[p->i].end.other != p->j &&
           allow(limits, &ends[p->i].end, &ends[p->j].end, p->saving);
}

// Keeps the pairs that can be joined, in any order.
ITEM_KERNEL savings_dense_filter(GLOBAL const Pair *pairs, int64_t length, int64_t floor, GLOBAL const uint8_t *roles,
                                 GLOBAL const Route *ends, int64_t max_load, int64_t max_length, int64_t max_stops,
                                 GLOBAL Pair *kept, GLOBAL uint32_t *kept_length) {
    DECLARE_WARP(ROW_THREADS);
    int64_t k = item_index();
    Pair p = pairs[k < length ? k : 0];
    const Limits limits = {max_load, max_length, max_stops};
    bool keep = k < length && p.saving >= floor && joinable(&p, roles, ends, &limits);
    uint32_t place = claim_place(warp, kept_length, keep);
    if (keep) kept[place] = p;
}
