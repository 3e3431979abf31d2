// The stages of dense savings. Go twins: vrp/savings/dense.go and dense_host.go.
// Where a kernel takes a first row, each block does one row of the grid.
#pragma once

#include "savings/routes.cuh"

struct Grid {
    int64_t places, symmetric;

    __device__ int first_column(int row) const { return symmetric ? row + 1 : 0; }

    __device__ int64_t cell(int64_t row, int column) const {
        return row * places - (symmetric ? row * (row + 1) / 2 : 0) + column - first_column(row);
    }
};

// Pairs near the antipode are listed in `marked`, as i << PLACE_BITS | j, for the host to cost.
KERNEL __launch_bounds__(DENSE_THREADS)
    savings_dense_distances(int64_t *table, int64_t places, int64_t first_row, const Site *sites, int64_t rule,
                            double scale, uint32_t *marked, unsigned *marked_length) {
    Grid grid{places, true};
    int i = first_row + blockIdx.x;
    for (int j = grid.first_column(i) + threadIdx.x; j < places; j += DENSE_THREADS) {
        int64_t cost = formula_cost(sites[i], sites[j], rule, scale);
        table[grid.cell(i, j)] = cost;
        if (cost == MARKED) marked[atomicAdd(marked_length, 1)] = (uint32_t)i << PLACE_BITS | j;
    }
}

// Writes the host's costs of the marked pairs.
KERNEL savings_dense_patch(int64_t *table, int64_t places, const uint32_t *marked, const int64_t *costs,
                           int64_t length) {
    int64_t k = item_index();
    if (k < length) table[Grid{places, true}.cell(marked[k] >> PLACE_BITS, (uint16_t)marked[k])] = costs[k];
}

KERNEL __launch_bounds__(DENSE_THREADS)
    savings_dense_savings(const int64_t *__restrict__ table, int64_t places, int64_t symmetric, int64_t first_row,
                          const int64_t *__restrict__ back, const int64_t *__restrict__ out, Pair *__restrict__ pairs) {
    Grid grid{places, symmetric};
    int i = first_row + blockIdx.x;
    for (int j = grid.first_column(i) + threadIdx.x; j < places; j += DENSE_THREADS) {
        int64_t cell = grid.cell(i, j);
        pairs[cell] = Pair{savings_saving_of(back[i], out[j], i == j ? UNREACHABLE : table[cell]), i, j};
    }
}

// Counts the pairs that do not come before the next one.
KERNEL savings_dense_check(const Pair *pairs, int64_t length, unsigned *faults) {
    int64_t k = item_index();
    if (k < length && !comes_before(pairs[k], pairs[k + 1])) atomicAdd(faults, 1);
}

__device__ inline bool joinable(const Pair &p, const uint8_t *roles, const Route *ends, const Limits &limits) {
    return roles[p.i] & TAIL && roles[p.j] & HEAD && ends[p.i].end.other != p.j &&
           allow(limits, ends[p.i].end, ends[p.j].end, p.saving);
}

// Keeps the pairs that can be joined, in any order.
KERNEL savings_dense_filter(const Pair *pairs, int64_t length, int64_t floor, const uint8_t *roles, const Route *ends,
                            int64_t max_load, int64_t max_length, int64_t max_stops, Pair *kept,
                            unsigned *kept_length) {
    int64_t k = item_index();
    Pair p = pairs[k < length ? k : 0];
    bool keep = k < length && p.saving >= floor && joinable(p, roles, ends, Limits{max_load, max_length, max_stops});
    unsigned place = claim_place(kept_length, keep);
    if (keep) kept[place] = p;
}
