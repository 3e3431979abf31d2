// The AB-cycles of two tours, and what a child does to the diversity. Go twin: crossover.go.
#pragma once

#include "lk/child.cuh"

typedef struct Parents {
    Ring a, b;
    uint32_t salt;
} Parents;

// Returns the end by which a cycle leaves a node along one ring, having come in at an end of the other.
DEVICE int leave(const Ring *along, const Ring *other, uint32_t salt, int in) {
    int node = node_at(other, in), out = end_at(along->positions[node], side_of(in) ^ lk_coin(salt, node));
    return out ^ adjacent(other, position_of(in), other->positions[node_at(along, facing(along, out))]);
}

// Takes the end by which a cycle enters a leg of a, and returns that of the next such leg.
DEVICE int next_in_cycle(const Parents *p, int end) {
    int in_b = leave(&p->b, &p->a, p->salt, facing(&p->a, end));
    return leave(&p->a, &p->b, p->salt, facing(&p->b, in_b));
}

// Returns the legs that the cycle after a position takes from a; 0 if there is none, or if it is too long or has a
// leg at a lower position. Next has next_in_cycle by end.
DEVICE int cycle_legs(const Child *c, GLOBAL const int32_t *next, int position) {
    int first = end_at(position, 1), end = next[first];
    if (end == NONE) return 0;
    for (int legs = 1; legs <= c->bounds.cycle_legs; legs++, end = next[end]) {
        if (end == first) return legs;
        if (leg_index(&c->ring, end) < position) break;
    }
    return 0;
}

// Puts the ends of a cycle into the child's list, and returns what a saves by taking the legs of b.
DEVICE int64_t list_cycle(Warp warp, const Child *c, GLOBAL const int32_t *next, int position, int legs) {
    LOCAL int32_t *ends = c->scratch->list;
    lanes_sync();
    for (int k = 0, end = end_at(position, 1); k < legs && lane_index() == 0; k++, end = next[end]) ends[k] = end;
    lanes_sync();
    int64_t gain = 0;
    for (int k = lane_index(); k < legs; k += LANES) {
        int from = node_at(&c->ring, facing(&c->ring, ends[k])), to = node_at(&c->ring, ends[wrap(k + 1, legs)]);
        gain += leg_at(&c->ring, ends[k]) - leg_cost(&c->graph, from, to);
    }
    return lanes_sum(gain);
}

// Counts the other members that have a leg, with the lanes that have the same share of them.
DEVICE int others_with(const Round *round, int member, int a, int b, int share, int shares) {
    int others = 0;
    for (int other = share; other < round->count; other += shares) {
        Ring ring = ring_of(round, other);
        others += has_leg(&ring, a, b) && other != member;
    }
    return others;
}

// Returns how much more alike the tours become by the cuts in the child's list. Each has three legs to weigh: the
// one that goes, and those at its two ends. Four lanes share the members for one leg.
DEVICE int64_t entropy_loss(Warp warp, const Child *c, const Round *round, int member, int cuts,
                            GLOBAL const int32_t *commonness) {
    const int weighed = 3, shares = 4;
    int64_t loss = 0;
    for (int first = 0; first < weighed * cuts; first += LANES / shares) {
        int leg = first + lane_index() / shares, others = 0;
        bool goes = leg % weighed == 0;
        if (leg < weighed * cuts) {
            int below = end_at(c->scratch->list[leg / weighed], 1), above = facing(&c->ring, below);
            int end = leg % weighed == 2 ? above : below, far = goes ? above : mate_of(c, end);
            if (goes || end < far) {
                others = others_with(round, member, node_at(&c->ring, end), node_at(&c->ring, far),
                                     lane_index() % shares, shares);
            }
        }
        for (int distance = 1; distance < shares; distance *= 2) others += lanes_from(others, lane_index() ^ distance);
        if (lane_index() % shares == 0) loss += goes ? -commonness[others] : commonness[others];
    }
    return lanes_sum(loss);
}
