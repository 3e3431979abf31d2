// The dense part of a bound: each node's cheapest edge out of its component. Go twins: vrp/exact/scout_space.go and
// scout_table.go.
#pragma once

#include "costs.cuh"
#include "exact_examine.cuh"

struct Round {
    int32_t nodes;
    const int64_t *penalty;
    const int32_t *component;
    const int64_t *ceiling;
};

struct Steps {
    int64_t longest_leg, fineness;

    __device__ int64_t refine(int64_t leg) const { return leg > longest_leg ? ABSENT : leg * fineness; }
};

struct SpaceScout {
    Steps steps;
    const Site *sites;
    int64_t rule;
    double scale;
    const Site *places;
    const Box *boxes;
    const Tag *tags;
    int32_t leaves;
    double slope, margin;
    int64_t limit;

    __device__ bool may_cost_less(double x, double y, double z, int64_t than) const {
        double chord = ((double)than / (double)steps.fineness + margin) / slope;
        return than > 0 && x * x + y * y + z * z <= chord * chord;
    }

    __device__ int64_t leg(int32_t a, int32_t b) const {
        const int64_t cost = formula_cost(sites[min(a, b)], sites[max(a, b)], rule, scale);
        return cost == MARKED ? limit : min(cost, limit);
    }

    __device__ bool may_hold_less(int32_t k, int32_t node, const Site &at, int64_t than) const {
        const Box &b = boxes[k];
        if (!may_cost_less(exact_outside(b.lo[0], b.hi[0], at.v[0]), exact_outside(b.lo[1], b.hi[1], at.v[1]),
                           exact_outside(b.lo[2], b.hi[2], at.v[2]), than))
            return false;
        if (than < b.far) return true;
        while (k < leaves) k *= 2;
        return (leg(node, (k - leaves) * LEAF_NODES) - b.width) * steps.fineness < than;
    }

    __device__ Exit exit_of(const Round &r, int32_t node) const {
        Exit best = {r.ceiling[node] - r.penalty[node], NONE};
        const int32_t component = r.component[node];
        const Site at = places[node];
        for (int32_t k = 1;;) {
            const Tag t = tags[k];
            if (t.component != component && may_hold_less(k, node, at, best.weight - t.penalty)) {
                if (k < leaves) {
                    k *= 2;
                    continue;
                }
                int32_t first = (k - leaves) * LEAF_NODES;
#pragma unroll 1
                for (int32_t other = first; other < min(first + LEAF_NODES, r.nodes); other++) {
                    const Site there = places[other];
                    if (r.component[other] == component || !may_cost_less(at.v[0] - there.v[0], at.v[1] - there.v[1],
                                                                  at.v[2] - there.v[2], best.weight - r.penalty[other]))
                        continue;
                    int64_t weight = steps.refine(leg(node, other)) + r.penalty[other];
                    if (weight < best.weight) best = {weight, other};
                }
            }
            k >>= __ffs(~k) - 1;
            if (k == 0) return {best.weight + r.penalty[node], best.to};
            k++;
        }
    }
};

// A thread looks for one node. Those of a warp follow each other on the tour, and so open much the same boxes.
KERNEL __launch_bounds__(BLOCK_THREADS)
    exact_exits_in_space(int64_t first, int64_t end, int64_t nodes, const int64_t *penalty, const int32_t *component,
                         const int64_t *ceiling, Exit *exits, int64_t longest_leg, int64_t fineness, const Site *sites,
                         int64_t rule, double scale, const Site *places, const Box *boxes, const Tag *tags,
                         int64_t leaves, double slope, double margin, int64_t limit) {
    int64_t node = first + (int64_t)blockIdx.x * BLOCK_THREADS + threadIdx.x;
    if (node >= end) return;
    SpaceScout scout = {{longest_leg, fineness}, sites, rule, scale, places, boxes, tags,
                        (int32_t)leaves, slope, margin, limit};
    exits[node] = scout.exit_of({(int32_t)nodes, penalty, component, ceiling}, (int32_t)node);
}

// A warp reads one node's row or column. Among equal exits the lowest node wins.
KERNEL __launch_bounds__(BLOCK_THREADS)
    exact_exits_in_table(int64_t first, int64_t end, int64_t nodes, const int64_t *penalty, const int32_t *component,
                         const int64_t *ceiling, Exit *exits, int64_t longest_leg, int64_t fineness,
                         const int64_t *cells, int64_t width, const int32_t *order, int64_t shift) {
    int64_t node = first + (int64_t)blockIdx.x * WARPS_IN_BLOCK + group_in_block();
    if (node >= end) return;
    const Steps steps = {longest_leg, fineness};
    const bool arrives = shift == 1 && node % 2 == 0;
    const int64_t stride = arrives ? width : 1;
    cells += order[node >> shift] * (arrives ? 1 : width);
    Exit best = {ceiling[node], NONE};
    for (int64_t other = arrives + (lane_index() << shift); other < nodes; other += LANES << shift) {
        int64_t weight = steps.refine(cells[order[other >> shift] * stride]) + penalty[node] + penalty[other];
        if (weight < best.weight && component[other] != component[node] && other >> shift != node >> shift) {
            best = {weight, other};
        }
    }
    int64_t least = lanes_min(best.weight);
    int64_t to = lanes_min(best.weight == least ? best.to : INT64_MAX);
    if (lane_index() == 0) exits[node] = {least, to};
}
