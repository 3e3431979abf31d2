// Kicks and their repair. Go twins: kick.go, and moveEnd in path.go.
#pragma once

#include "lk/chain.cuh"

#define BRIDGE_CUTS 4
// The anchors that wait are different tips, so they fit into a circle of this size.
#define MOST_WAITING 256

typedef struct Anchors {
    LOCAL int32_t *nodes;
    int next, end;
} Anchors;

// Draws a node from one of count shares of the aim's weight. Go twin: aim.pick.
DEVICE int pick(GLOBAL const double *aim, int nodes, int share, int count, uint64_t *random) {
    double fraction = random_next(random) / 4294967296.0, weight = aim[nodes - 1] * (share + fraction) / count;
    int node = 0;
    for (int span = nodes; span > 1; span -= span / 2) {
        if (aim[node + span / 2 - 1] < weight) node += span / 2;
    }
    return node;
}

DEVICE int walk(const Chainer *c, int node, int steps, uint64_t *random) {
    const Ring *r = &c->draft.ring;
    for (int k = 0; k < steps; k++) {
        int index = random_below(random, MOST_CANDIDATES);
        Candidate next = candidate_of(c, node, index);
        node = next.leg != NO_LEG ? next.node : node_at(r, facing(r, end_at(r->positions[node], index & 1)));
    }
    return node;
}

// Makes a double bridge. One cut may be given, as a position; the next is at the node. Go twin: bridgeFrom.
DEVICE int64_t double_bridge(Warp warp, Chainer *c, int given, int node, uint64_t *random) {
    const Ring *r = &c->draft.ring;
    int steps = LONGEST_WALK >> random_below(random, MOST_HALVINGS + 1), first = given != NONE;
    int own = lane_index() == 0 ? given : NONE; // the first lanes each hold a cut
    for (int k = first; k < BRIDGE_CUTS; k++) {
        if (k > first) node = walk(c, node, steps, random);
        int position = wrap(r->positions[node] - 1 + random_below(random, 2), r->size);
        while (lanes_where(own == position) || r->legs[position] == BOND) position = wrap(position + 1, r->size);
        if (lane_index() == k) own = position;
    }
    int rank = 0;
    for (int k = 0; k < BRIDGE_CUTS; k++) rank += lanes_from(own, k) < own;
    int64_t gain = 0;
    for (int bridge = 0; bridge < 2; bridge++) {
        int lower = lowest_bit(lanes_where(own != NONE && rank == bridge));
        int upper = lowest_bit(lanes_where(own != NONE && rank == bridge + 2));
        gain += exchange(warp, c, end_at(lanes_from(own, lane_index() == 0 ? lower : upper), 1), 2);
    }
    return gain;
}

// Returns the position after which a leg of the dummy to a free end lies.
DEVICE int free_leg(const Draft *d, uint64_t *random) {
    int loose = end_at(d->ring.positions[d->graph.dummy], random_below(random, 2));
    return leg_index(&d->ring, leg_at(&d->ring, loose) == BOND ? loose ^ 1 : loose);
}

// Reverses some places of a directed graph, unless too few lie before an end of the path. It tells which.
DEVICE bool turn_round(Warp warp, Chainer *c, int node, uint64_t *random, int64_t *gain) {
    Draft *d = &c->draft;
    const Ring *r = &d->ring;
    int first = r->positions[node], others = d->graph.dummy / 2 - 1;
    first += r->legs[first] == BOND;
    int turned = 2 + random_below(random, (others < MOST_TURNED ? others : MOST_TURNED) - 1);
    int start = end_at((first + 2 * lane_index()) % r->size, 1);
    bool bonded = leg_at(r, start) == BOND, last = node_at(r, facing(r, start)) == d->graph.dummy;
    uint32_t stops = lanes_where(lane_index() <= turned && (bonded || last));
    if (stops) turned = lanes_from(lane_index() - bonded, lowest_bit(stops));
    if (turned < 2) return false;

    cut_at_each(warp, d, start, turned + 1);
    int to = facing(r, lanes_from(start, (lane_index() + turned - 1) % (turned + 1)));
    int64_t saved = 0;
    lanes_sync();
    if (lane_index() <= turned) {
        saved = leg_at(r, start) - join_tips(d, start, to, c->chain);
        c->scratch->touched[lane_index()] = node_at(r, start);
    }
    c->touched = turned + 1;
    *gain = lanes_sum(saved);
    return true;
}

// Disturbs a fresh draft near a node, and returns the gain.
DEVICE int64_t kick(Warp warp, Chainer *c, int node, GLOBAL const Candidate *likely_ends, int likely_count,
                    uint64_t *random) {
    const Graph *g = &c->draft.graph;
    int given = NONE;
    int64_t gain = 0;
    bool turned = false;
    begin_chain(c);
    if (has_free_end(g) && random_below(random, KICKS_PER_MOVE) == 0) {
        if (random_below(random, 2) == 0) node = likely_ends[random_below(random, likely_count)].node;
        given = free_leg(&c->draft, random);
    } else if (g->traits & IS_DIRECTED && random_below(random, KICKS_PER_TURN) == 0) {
        turned = turn_round(warp, c, node, random, &gain);
    }
    if (!turned) gain = double_bridge(warp, c, given, node, random);
    order_pieces(&c->draft);
    return gain;
}

// Adds the last chain's nodes to the anchors that wait.
DEVICE void wake_touched(Warp warp, const Chainer *c, Anchors *anchors) {
    for (int k = 0; k < c->touched; k++) {
        int node = c->scratch->touched[k];
        bool waits = false;
        for (int at = anchors->next + lane_index(); at < anchors->end; at += LANES) {
            waits |= anchors->nodes[at % MOST_WAITING] == node;
        }
        if (lanes_where(waits)) continue;
        if (lane_index() == 0) anchors->nodes[anchors->end % MOST_WAITING] = node;
        anchors->end++;
        lanes_sync();
    }
}

// Starts chains at the legs that the ring lacks. It takes and returns the gain over the ring.
DEVICE int64_t repair(Warp warp, Chainer *c, int64_t gain, LOCAL int32_t *scratch) {
    const Draft *d = &c->draft;
    Anchors anchors = {scratch, 0, 0};
    wake_touched(warp, c, &anchors);
    while (anchors.next < anchors.end && gain != 0 && c->steps < MOST_REPAIR_STEPS) {
        int position = d->ring.positions[anchors.nodes[anchors.next++ % MOST_WAITING]];
        int64_t won = 0;
        for (int side = 0; side < 2 && won == 0; side++) {
            int end = end_at(position, side), far = link_at(d, piece_at(d, position), end).far;
            if (!adjacent(&d->ring, position, position_of(far))) won = try_chain(warp, c, end);
        }
        if (won > 0) wake_touched(warp, c, &anchors);
        gain += won;
    }
    return gain;
}
