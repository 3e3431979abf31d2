// The ascent of the search for one tour and its choice of candidates, in plain C. Go twins: ascent.go and
// candidates.go in vrp/search/internal/lk, whose ascent_gpu.go launches them, and package mst.
#include "go/mst.h"
#include "lanes.cuh"
#include "lk/graph.cuh"

// Go twin: mst.Key.
DEVICE uint64_t key_of(int64_t leg, int index) {
    uint32_t bits = bits_of_float((float)leg);
    return (uint64_t)(bits ^ ((uint32_t)((int32_t)bits >> 31) | 1u << 31)) << 32 | (uint32_t)index;
}

DEVICE int index_of(uint64_t key) { return (int32_t)key; }

// Borůvka's method goes by levels. Each has, by node, the component that it is in, which goes by the name of one of its
// nodes, and by component the key of the cheapest edge that leaves it.
#define FOREST_PARAMETERS \
    GLOBAL const Edge *edges, GLOBAL int64_t *penalty, GLOBAL int32_t *components, GLOBAL uint64_t *cheapest, \
        int64_t nodes

ITEM_KERNEL lk_ascent_begin(FOREST_PARAMETERS, GLOBAL int32_t *degree) {
    int64_t node = item_index();
    if (node >= nodes) return;
    components[node] = node;
    cheapest[node] = NO_KEY;
    degree[node] = 0;
}

DEVICE void lower(GLOBAL uint64_t *least, uint64_t key) {
    if (key < *least) atomic_min64(least, key);
}

// An item is an edge, which is shown to its two components.
ITEM_KERNEL lk_ascent_offer(FOREST_PARAMETERS, int64_t level, int64_t edge_count) {
    if (item_index() >= edge_count) return;
    Edge edge = edges[item_index()];
    int a = components[level * nodes + edge.a], b = components[level * nodes + edge.b];
    if (a == b) return;
    uint64_t key = key_of(edge.leg + penalty[edge.a] + penalty[edge.b], item_index());
    lower(&cheapest[level * nodes + a], key);
    lower(&cheapest[level * nodes + b], key);
}

// Hangs each component below the one across its cheapest edge. Of two that chose each other, the lower stays on top.
// The components on top are counted by level.
ITEM_KERNEL lk_ascent_hook(FOREST_PARAMETERS, int64_t level, GLOBAL int32_t *above, GLOBAL int32_t *degree,
                           GLOBAL int32_t *tops) {
    int64_t component = item_index(), at = level * nodes;
    if (component >= nodes || components[at + component] != component) return;
    uint64_t key = cheapest[at + component];
    if (key != NO_KEY) {
        Edge edge = edges[index_of(key)];
        int other = components[at + edge.a] + components[at + edge.b] - component;
        if (other < component || cheapest[at + other] != key) {
            above[component] = other;
            atomic_add32(&degree[edge.a], 1);
            atomic_add32(&degree[edge.b], 1);
            return;
        }
    }
    above[component] = component;
    atomic_add32(&tops[level], 1);
}

// Makes the next level. All threads shorten the links as they follow them, which never changes where they end.
ITEM_KERNEL lk_ascent_unite(FOREST_PARAMETERS, int64_t level, GLOBAL volatile int32_t *above) {
    int64_t node = item_index();
    if (node >= nodes) return;
    int component = components[level * nodes + node];
    for (int next = above[component]; next != component; next = above[component]) {
        int further = above[next];
        if (further != next) above[component] = further;
        component = further;
    }
    components[(level + 1) * nodes + node] = component;
    cheapest[(level + 1) * nodes + node] = NO_KEY;
}

// Finds each leaf's second edge, and the key of the dearest of those. Go twin: completeTree.
ITEM_KERNEL lk_ascent_complete(FOREST_PARAMETERS, GLOBAL const int32_t *degree, GLOBAL const int32_t *first,
                               GLOBAL const Candidate *adjacency, GLOBAL int32_t *second, GLOBAL uint64_t *dearest) {
    int64_t leaf = item_index();
    if (leaf >= nodes || degree[leaf] != 1) return;
    Edge own = edges[index_of(cheapest[leaf])];
    Candidate best = {0, INT64_MAX};
    for (int k = first[leaf]; k < first[leaf + 1]; k++) {
        Candidate other = adjacency[k];
        other.leg += penalty[leaf] + penalty[other.node];
        if (other.leg < best.leg && other.node != own.a + own.b - leaf) best = other;
    }
    second[leaf] = best.node;
    uint64_t key = key_of(best.leg, leaf);
    if (key > *dearest) atomic_max64(dearest, key);
}

// Moves each node's penalty, and notes its pull by rank. Two nodes have one more edge: the given ends of a path, or
// for NONE those that lk_ascent_complete found.
ITEM_KERNEL lk_ascent_move(FOREST_PARAMETERS, GLOBAL const int32_t *degree, GLOBAL const int32_t *second,
                           GLOBAL const uint64_t *dearest, int64_t start, int64_t finish, GLOBAL double *pull,
                           GLOBAL const double *reach, double step, GLOBAL const int32_t *ranks,
                           GLOBAL int64_t *pulls) {
    int64_t node = item_index();
    if (node >= nodes) return;
    if (start == NONE) {
        start = index_of(*dearest);
        finish = second[start];
    }
    int surplus = degree[node] + (node == start) + (node == finish) - 2;
    pull[node] = MOMENTUM * pull[node] + FRESH_PULL * surplus;
    penalty[node] += (int64_t)(step * reach[node] * pull[node]);
    pulls[ranks[node]] = (int64_t)(pull[node] * PULL_UNIT);
}

// Replaces the values of each part by the sum of those up to them in the part, and notes the part's total.
GROUP_KERNEL lk_ascent_sum(GLOBAL int64_t *values, int64_t count, int64_t part_size, GLOBAL int64_t *totals) {
    DECLARE_WARP(LANES);
    int64_t lo = group_index() * part_size, hi = lo + part_size < count ? lo + part_size : count, sum = 0;
    for (; lo < hi; lo += LANES) {
        int64_t at = lo + lane_index(), own = sum + lanes_running_sum(at < hi ? values[at] : 0);
        if (at < hi) values[at] = own;
        sum = lanes_from64(own, LANES - 1);
    }
    if (lane_index() == 0) totals[group_index()] = sum;
}

// Returns the sum of the first values, once lk_ascent_sum has gone over them and over their totals.
DEVICE int64_t sum_of_first(GLOBAL const int64_t *values, GLOBAL const int64_t *totals, int count) {
    if (count == 0) return 0;
    int part = (count - 1) / SUMMED_TOGETHER;
    return values[count - 1] + (part > 0 ? totals[part - 1] : 0);
}

// An item is a cluster. Its shift begins at its first rank and is taken back after its last. Go twin: Runs.Shift.
ITEM_KERNEL lk_ascent_shift(GLOBAL const Run *runs, int64_t count, GLOBAL const int64_t *pulls,
                            GLOBAL const int64_t *totals, double step, GLOBAL int64_t *shifts) {
    if (item_index() >= count) return;
    Run run = runs[item_index()];
    int64_t pull = sum_of_first(pulls, totals, run.hi) - sum_of_first(pulls, totals, run.lo);
    pull = max_int64_t(-STRONGEST_PULL * PULL_UNIT, min_int64_t(pull, STRONGEST_PULL * PULL_UNIT));
    int64_t shift = (int64_t)(step * run.moat * (double)pull / (PULL_UNIT / SHIFT_UNIT));
    atomic_add64(&shifts[run.lo], shift);
    atomic_add64(&shifts[run.hi], -shift);
}

ITEM_KERNEL lk_ascent_lift(FOREST_PARAMETERS, GLOBAL const int32_t *ranks, GLOBAL const int64_t *shifts,
                           GLOBAL const int64_t *totals) {
    int64_t node = item_index();
    if (node < nodes) penalty[node] += sum_of_first(shifts, totals, ranks[node] + 1) / SHIFT_UNIT;
}

// Returns the cost, with penalties, of the dearest edge on the tree's path between two nodes. Go twin: Forest.Dearest.
DEVICE int64_t dearest_between(GLOBAL const Edge *edges, GLOBAL const int64_t *penalty,
                               GLOBAL const int32_t *components, GLOBAL const uint64_t *cheapest, int64_t nodes, int a,
                               int b) {
    uint64_t most = 0;
    for (int64_t at = 0; components[at + a] != components[at + b]; at += nodes) {
        uint64_t from_a = cheapest[at + components[at + a]], from_b = cheapest[at + components[at + b]];
        most = from_a > most ? from_a : most;
        most = from_b > most ? from_b : most;
    }
    Edge edge = edges[index_of(most)];
    return edge.leg + penalty[edge.a] + penalty[edge.b];
}

// Puts a candidate behind those that cost no more, and returns the list's new length, which is at most capacity.
DEVICE int insert(Candidate *list, int count, int capacity, Candidate added) {
    int at = count;
    for (; at > 0 && list[at - 1].leg > added.leg; at--) {
        if (at < capacity) list[at] = list[at - 1];
    }
    if (at < capacity) list[at] = added;
    return count < capacity ? count + 1 : capacity;
}

DEVICE bool lists(const Candidate *list, int count, int node) {
    for (int k = 0; k < count; k++) {
        if (list[k].node == node) return true;
    }
    return false;
}

// An item is a node, and the graph's penalties are the ascent's. Go twin: guide.choose.
ITEM_KERNEL lk_ascent_choose(GRAPH_PARAMETERS, GLOBAL const Edge *edges, GLOBAL const int32_t *components,
                             GLOBAL const uint64_t *cheapest, GLOBAL const int32_t *first,
                             GLOBAL const Candidate *adjacency, GLOBAL const int64_t *spacing,
                             GLOBAL const int32_t *neighbours, int64_t nearest, int64_t width,
                             GLOBAL Candidate *candidates) {
    Graph graph = GRAPH_ARGUMENTS;
    int64_t node = item_index();
    if (node >= dummy) return;
    Candidate chosen[LEAST_ALPHA + MOST_BRIDGES], sorted[MOST_CANDIDATES];
    int count = 0, kept = 0;
    for (int k = first[node]; k < first[node + 1]; k++) {
        Candidate other = adjacency[k];
        if (other.leg == BOND) continue;
        other.leg += penalty[node] + penalty[other.node] - dearest_between(edges, penalty, components, cheapest,
                                                                           dummy, node, other.node);
        other.leg = other.leg > 0 ? other.leg : 0;
        count = insert(chosen, count, LEAST_ALPHA, other);
    }
    for (int k = nearest; k < width; k++) {
        int other = neighbours[node * width + k];
        if (other == NONE || lists(chosen, count, other)) continue;
        int64_t leg = plain_cost(&graph, node, other);
        if (leg > LONG_BRIDGE * spacing[node] && leg < UNREACHABLE * fineness) chosen[count++].node = other;
    }
    for (int k = 0; k < count; k++) {
        Candidate other = chosen[k];
        other.leg = plain_cost(&graph, node,
                               other.node) + lk_chain_penalty(penalty[node]) + lk_chain_penalty(penalty[other.node]);
        kept = insert(sorted, kept, MOST_CANDIDATES, other);
    }
    Candidate filler = {0, NO_LEG};
    for (int k = 0; k < MOST_CANDIDATES; k++) candidates[node * MOST_CANDIDATES + k] = k < kept ? sorted[k] : filler;
}
