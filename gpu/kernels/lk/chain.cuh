// The chains of Lin and Kernighan. Go twin: chain.go.
//
// During a chain the turns run from the loose node, at 0, to the anchor. The lanes price the moves side by side, and
// choose the one that the Go code comes to.
#pragma once

#include "lk/draft.cuh"

#define MOST_MOVES 32 // of a chain: its depth, and one that gains
#define MOST_TOUCHED (2 * MOST_CUTS * MOST_MOVES)

typedef struct ChainScratch {
    Pieces pieces, before;
    int32_t touched[MOST_TOUCHED];
} ChainScratch;

typedef struct Chainer {
    Draft draft;
    GLOBAL const Candidate *candidates;
    LOCAL ChainScratch *scratch;
    int chain, steps, depth, homing, touched;
} Chainer;

// A Parting is a cut of a move. It parts the path before a turn.
typedef struct Parting {
    int end, turn;
    int after; // 1 if it frees the node after the one that the new leg leads to
} Parting;

typedef struct Move {
    Parting second, third;
    int cuts; // 0 for no move
    bool gains;
    int64_t promise;
} Move;

// An Opening is a second cut. Go twin: cut.
typedef struct Opening {
    Parting at;
    int freed;    // NONE if there is no such cut
    int64_t open; // the chain's gain without a leg back to the anchor
} Opening;

DEVICE Chainer new_chainer(Graph graph, Ring ring, GLOBAL const Candidate *candidates, LOCAL ChainScratch *scratch) {
    Chainer c = {{graph, ring, scratch->pieces.all, 0}, candidates, scratch, 0, 0, 0, 0, 0};
    return c;
}

DEVICE void begin_draft(Chainer *c, int depth, int homing) {
    reset_draft(&c->draft);
    c->chain = c->steps = 0;
    c->depth = depth;
    c->homing = homing;
}

DEVICE void begin_chain(Chainer *c) {
    c->chain++;
    c->touched = 0;
}

DEVICE Candidate candidate_of(const Chainer *c, int node, int index) {
    return c->candidates[(int64_t)node * MOST_CANDIDATES + index];
}

DEVICE Parting parting_from_lane(Warp warp, Parting p, int lane) {
    Parting copy = {lanes_from(p.end, lane), lanes_from(p.turn, lane), lanes_from(p.after, lane)};
    return copy;
}

// Counts the turns anew, from the node across the leg at an end.
DEVICE void view_from(const Draft *d, int anchor) {
    LOCAL const Piece *home = piece_at(d, position_of(anchor));
    int origin = turn_in(d, home, position_of(anchor));
    int direction = side_of(anchor) ? home->step : -home->step;
    lanes_sync();
    for (LOCAL Piece *piece = d->pieces + lane_index(); piece < d->pieces + d->count; piece += LANES) {
        piece->turn = wrap((piece->turn - origin) * direction - 1, d->ring.size);
        piece->step *= direction;
    }
    lanes_sync();
}

// Returns this lane's second cut: two lanes have each candidate of the loose node.
DEVICE Opening open_second(const Chainer *c, int anchor, int64_t gain) {
    const Draft *d = &c->draft;
    Opening none = {{0, 0, 0}, NONE, 0};
    if (lane_index() >= 2 * MOST_CANDIDATES) return none;
    Link first = link_at(d, piece_at(d, position_of(anchor)), anchor);
    Candidate joined = candidate_of(c, node_at(&d->ring, first.far), lane_index() / 2);
    int64_t left = gain + first.leg - joined.leg;
    if (left <= 0) return none;
    int position = d->ring.positions[joined.node];
    LOCAL const Piece *piece = piece_at(d, position);
    int turn = turn_in(d, piece, position), after = 1 - lane_index() % 2;
    if (turn == 1 || turn == d->ring.size - 1) return none;
    int end = end_towards(piece, position, after);
    Link removed = link_at(d, piece, end);
    if (removed.chain == c->chain || removed.leg == BOND) return none;
    Opening second = {{end, turn + after, after}, node_at(&d->ring, removed.far), left + removed.leg};
    return second;
}

// Returns the best move that joins the node that a second cut frees to one of its candidates. Go twin: thirdCut.
DEVICE Move close_third(const Chainer *c, Opening second, int candidate, int anchor_node) {
    const Draft *d = &c->draft;
    Move best = {second.at, {0, 0, 0}, 0, false, BOND};
    Candidate joined = candidate_of(c, second.freed, candidate);
    int64_t left = second.open - joined.leg;
    if (left <= 0) return best;
    int position = d->ring.positions[joined.node];
    LOCAL const Piece *piece = piece_at(d, position);
    int turn = turn_in(d, piece, position), loose_turn = second.at.turn - 1 + second.at.after;
    if (loose_turn - 1 <= turn && turn <= loose_turn + 1) return best;
    int after = turn < second.at.turn;
    int sides = second.at.after ? after + (after && turn > 0) : 1;
    for (; sides > 0 && !best.gains; sides--, after ^= 1) {
        int end = end_towards(piece, position, after);
        Link removed = link_at(d, piece, end);
        if (removed.chain == c->chain || removed.leg == BOND) continue;
        int freed = node_at(&d->ring, removed.far);
        int64_t cheapest = candidate_of(c, freed, 0).leg;
        int64_t open = left + removed.leg, home = leg_cost(&d->graph, freed, anchor_node);
        int64_t promise = open - home / HOMING_STEPS * c->homing;
        if (open > home || (promise > best.promise && open > cheapest)) {
            Move better = {second.at, {end, turn + after, after}, MOST_CUTS, open > home, promise};
            best = better;
        }
    }
    return best;
}

// Returns the lane of the set bit that has so many others before it, or NONE.
DEVICE int nth_lane(uint32_t lanes, int before) {
    for (int k = 0; k < before; k++) lanes &= lanes - 1;
    return lanes ? lowest_bit(lanes) : NONE;
}

// Returns the first move that makes the chain gain, or else the one of most promise.
DEVICE Move best_move(Warp warp, const Chainer *c, int anchor, int64_t gain) {
    const int together = LANES / MOST_CANDIDATES; // second cuts
    int anchor_node = node_at(&c->draft.ring, anchor);
    Opening own = open_second(c, anchor, gain);
    bool closes = own.freed != NONE && !own.at.after && own.open > leg_cost(&c->draft.graph, own.freed, anchor_node);
    uint32_t closing = lanes_where(closes), pending = lanes_where(own.freed != NONE);
    if (closing) pending &= (1u << lowest_bit(closing)) - 1;

    Move best = {{0, 0, 0}, {0, 0, 0}, 0, false, BOND};
    while (pending && !best.gains) {
        int source = nth_lane(pending, lane_index() / MOST_CANDIDATES), from = source == NONE ? 0 : source;
        Opening second = {parting_from_lane(warp, own.at, from), lanes_from(own.freed, from),
                          lanes_from64(own.open, from)};
        Move move = {second.at, {0, 0, 0}, 0, false, BOND};
        if (source != NONE) move = close_third(c, second, lane_index() % MOST_CANDIDATES, anchor_node);
        uint32_t winners = lanes_where(move.gains);
        best.gains = winners != 0;
        if (!best.gains) {
            int64_t most = lanes_max(move.promise);
            winners = lanes_where(move.promise == most && most > best.promise);
            if (winners) best.promise = most;
        }
        if (winners) {
            best.second = parting_from_lane(warp, move.second, lowest_bit(winners));
            best.third = parting_from_lane(warp, move.third, lowest_bit(winners));
            best.cuts = MOST_CUTS;
        }
        for (int k = 0; k < together; k++) pending &= pending - 1;
    }
    if (closing && !best.gains) {
        best.second = parting_from_lane(warp, own.at, lowest_bit(closing));
        best.cuts = 2;
        best.gains = true;
    }
    return best;
}

// Removes the legs at the ends that the first lanes hold, and joins the far side of each to the next end. It returns
// what that saves, and notes the nodes as touched. Go twins: exchange and apply.
DEVICE int64_t exchange(Warp warp, Chainer *c, int end, int cuts) {
    Draft *d = &c->draft;
    bool takes_part = lane_index() < cuts;
    cut_at_each(warp, d, end, cuts);
    Link removed = {0, 0, 0};
    if (takes_part) removed = link_at(d, piece_at(d, position_of(end)), end);
    int loose = lanes_from(removed.far, lane_index() == 0 ? cuts - 1 : lane_index() - 1);
    lanes_sync();
    int64_t gain = 0;
    if (takes_part) {
        gain = removed.leg - join_tips(d, loose, end, c->chain);
        c->scratch->touched[c->touched + 2 * lane_index()] = node_at(&d->ring, end);
        c->scratch->touched[c->touched + 2 * lane_index() + 1] = node_at(&d->ring, loose);
    }
    c->touched += 2 * cuts;
    lanes_sync();
    return lanes_sum(gain);
}

// Gives the pieces their turns after a move. Its cuts part a head and a middle from the rest, which stays.
DEVICE void reorder(const Draft *d, Move move) {
    int second = move.second.turn, third = move.cuts == MOST_CUTS ? move.third.turn : second;
    int head = third < second ? third : second, middle = second + third - 2 * head;
    bool loops = move.second.after;
    bool swaps = !loops || move.third.after;
    bool turns_head = loops ? !swaps : third <= second;
    bool turns_middle = loops ? !swaps : third > second;
    for (LOCAL Piece *piece = d->pieces + lane_index(); piece < d->pieces + d->count; piece += LANES) {
        if (piece->turn >= head + middle) continue;
        bool in_head = piece->turn < head;
        int size = in_head ? head : middle, within = in_head ? piece->turn : piece->turn - head;
        if (in_head ? turns_head : turns_middle) {
            within = size - 1 - within;
            piece->step = -piece->step;
        }
        piece->turn = within + (in_head == swaps ? head + middle - size : 0);
    }
    lanes_sync();
}

// Starts a chain by removing the leg at an end. It returns the gain, or 0 with the draft as it was.
DEVICE int64_t try_chain(Warp warp, Chainer *c, int anchor) {
    Draft *d = &c->draft;
    int count_before = d->count, moves = 0;
    int64_t gain = 0;
    begin_chain(c);
    view_from(d, anchor);
    for (; d->count + MOST_CUTS <= MOST_PIECES; moves++) {
        c->steps++;
        Move move = best_move(warp, c, anchor, gain);
        if (!move.gains && (move.cuts == 0 || moves == c->depth)) break;
        if (moves == 0 && !move.gains) copy_pieces(c->scratch->before.all, d->pieces, d->count);
        int end = lane_index() == 0 ? anchor : lane_index() == 1 ? move.second.end : move.third.end;
        gain += exchange(warp, c, end, move.cuts);
        reorder(d, move);
        if (move.gains) return gain;
    }
    if (moves > 0) {
        copy_pieces(d->pieces, c->scratch->before.all, count_before);
        d->count = count_before;
    }
    return 0;
}
