// A group's changed copy of a ring: a few pieces, in the order of their positions. Go twin: draft.go.
#pragma once

#include "lk/ring.cuh"

typedef struct Piece {
    // By side, the leg that leaves it, the end that this leads to, and the chain that added it.
    int64_t legs[2];
    int32_t mates[2];
    uint16_t chains[2];
    int32_t lo;   // its lowest position
    int32_t turn; // of that position in the draft's tour
    int32_t step; // in turns, from one position to the next
} Piece;

// A last piece, which begins at the ring's size, marks the end.
typedef struct Pieces {
    Piece all[MOST_PIECES + 1];
} Pieces;

// All lanes hold the same Draft.
typedef struct Draft {
    Graph graph;
    Ring ring;
    LOCAL Piece *pieces;
    int count;
} Draft;

// A Link is the tour's leg at an end.
typedef struct Link {
    int64_t leg;
    int far, chain;
} Link;

DEVICE void reset_draft(Draft *d) {
    int last = d->ring.size - 1;
    lanes_sync();
    if (lane_index() == 0) {
        int64_t leg = d->ring.legs[last];
        Piece whole = {{leg, leg}, {end_at(last, 1), end_at(0, 0)}, {0, 0}, 0, 0, 1};
        d->pieces[0] = whole;
        d->pieces[1].lo = d->ring.size;
    }
    d->count = 1;
    lanes_sync();
}

DEVICE void copy_pieces(LOCAL Piece *to, LOCAL const Piece *from, int count) {
    lanes_sync();
    for (int k = lane_index(); k <= count; k += LANES) to[k] = from[k];
    lanes_sync();
}

DEVICE LOCAL Piece *piece_at(const Draft *d, int position) {
    LOCAL Piece *piece = d->pieces;
    for (int span = d->count; span > 1; span -= span / 2) {
        if (piece[span / 2].lo <= position) piece += span / 2;
    }
    return piece;
}

DEVICE int turn_in(const Draft *d, LOCAL const Piece *piece, int position) {
    return wrap(piece->turn + piece->step * (position - piece->lo), d->ring.size);
}

// Returns the end of a position in a piece that faces the next turn, if after is 1, or else the one before.
DEVICE int end_towards(LOCAL const Piece *piece, int position, int after) {
    return end_at(position, after ^ (piece->step < 0));
}

DEVICE bool is_tip(LOCAL const Piece *piece, int end) {
    return position_of(end) + side_of(end) == piece[side_of(end)].lo;
}

DEVICE Link link_at(const Draft *d, LOCAL const Piece *piece, int end) {
    int side = side_of(end);
    if (is_tip(piece, end)) {
        Link joined = {piece->legs[side], piece->mates[side], piece->chains[side]};
        return joined;
    }
    Link kept = {d->ring.legs[position_of(end) + side - 1], end + 2 * side - 1, 0};
    return kept;
}

DEVICE void set_tip(LOCAL Piece *piece, int side, int mate, int64_t leg, int chain) {
    piece->mates[side] = mate;
    piece->legs[side] = leg;
    piece->chains[side] = chain;
}

// Makes an end the tip of a piece.
DEVICE void cut_at(Draft *d, int end) {
    LOCAL Piece *piece = piece_at(d, position_of(end));
    if (is_tip(piece, end)) return;
    int index = piece - d->pieces, above = position_of(end) + side_of(end);
    int64_t leg = d->ring.legs[above - 1];
    for (int top = d->count; top >= index; top -= LANES) {
        int k = top - lane_index();
        Piece moved = d->pieces[k >= index ? k : index];
        lanes_sync();
        if (k >= index) d->pieces[k + 1] = moved;
        lanes_sync();
    }
    if (lane_index() == 0) {
        piece[1].turn = turn_in(d, piece, above);
        piece[1].lo = above;
        set_tip(piece, 1, end_at(above, 0), leg, 0);
        set_tip(piece + 1, 0, end_at(above - 1, 1), leg, 0);
    }
    d->count++;
    lanes_sync();
}

// Cuts at the ends that the first lanes hold.
DEVICE void cut_at_each(Warp warp, Draft *d, int end, int lanes) {
    for (int lane = 0; lane < lanes; lane++) cut_at(d, lanes_from(end, lane));
}

// Joins two tips, and returns the cost of the leg. Lanes may do so side by side.
DEVICE int64_t join_tips(const Draft *d, int a, int b, int chain) {
    int64_t leg = leg_cost(&d->graph, node_at(&d->ring, a), node_at(&d->ring, b));
    set_tip(piece_at(d, position_of(a)), side_of(a), b, leg, chain);
    set_tip(piece_at(d, position_of(b)), side_of(b), a, leg, chain);
    return leg;
}

// Works out the turns of the pieces, which must form one tour.
DEVICE void order_pieces(const Draft *d) {
    lanes_sync();
    for (int k = 0, entry = end_at(0, 0), turn = 0; k < d->count && lane_index() == 0; k++) {
        LOCAL Piece *piece = piece_at(d, position_of(entry));
        int size = piece[1].lo - piece->lo, down = side_of(entry);
        piece->step = down ? -1 : 1;
        piece->turn = down ? turn + size - 1 : turn;
        turn += size;
        entry = piece->mates[down ^ 1];
    }
    lanes_sync();
}

// Returns the cut above a piece, with the position NONE if there is no such piece or the ring's leg is still there.
DEVICE OfferedCut cut_above(const Draft *d, int index) {
    OfferedCut cut = {NONE, {NONE, NONE}};
    if (index >= d->count) return cut;
    int position = d->pieces[index + 1].lo - 1;
    cut.mates[0] = d->pieces[index].mates[1];
    cut.mates[1] = d->pieces[wrap(index + 1, d->count)].mates[0];
    if (cut.mates[0] != facing(&d->ring, end_at(position, 1))) cut.position = position;
    return cut;
}

DEVICE bool brings_new_leg(const Ring *r, OfferedCut cut) {
    return !adjacent(r, cut.position, position_of(cut.mates[0])) ||
           !adjacent(r, wrap(cut.position + 1, r->size), position_of(cut.mates[1]));
}

// Offers the draft, unless it is the same tour as the ring. Go twin: draft.joins.
DEVICE void offer_draft(Warp warp, const Draft *d, const Round *round, int member, Offer offer) {
    uint32_t differs = 0;
    offer.count = 0;
    for (int first = 0; first < d->count; first += LANES) {
        OfferedCut cut = cut_above(d, first + lane_index());
        offer.count += count_bits(lanes_where(cut.position != NONE));
        differs |= lanes_where(cut.position != NONE && brings_new_leg(&d->ring, cut));
    }
    if (!differs) return;
    offer.first = reserve_cuts(warp, round, member, offer.count);
    GLOBAL OfferedCut *out = cuts_of(round, member) + offer.first;
    for (int first = 0; first < d->count; first += LANES) {
        OfferedCut cut = cut_above(d, first + lane_index());
        uint32_t kept = lanes_where(cut.position != NONE);
        if (cut.position != NONE) out[count_before_lane(kept)] = cut;
        out += count_bits(kept);
    }
    list_offer(round, member, offer);
}
