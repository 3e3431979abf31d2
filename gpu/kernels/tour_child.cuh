// A tour with an AB-cycle applied, whose subtours are spliced. Go twin: child.go.
#pragma once

#include "tour_ring.cuh"

#define MOST_CYCLE_LEGS 400
#define MOST_SUBTOURS 32
#define SPLICE_WINDOW 256
#define MOST_SPLICES (MOST_SUBTOURS - 1)
// No offer has more cuts.
#define MOST_CHILD_CUTS (MOST_CYCLE_LEGS + 2 * MOST_SPLICES)
#define UNSEEN 0xff

// A Patch gives an end the mate that a splice has joined it to.
typedef struct Patch {
    int32_t end, mate;
} Patch;

// Piece k ends at cut k. Tip 2k is the end below that cut, and tip 2k + 1 the one above.
typedef struct ChildRoom {
    int32_t list[MOST_CHILD_CUTS]; // the ends of the cycle, then their tips, and at last the cuts of the offer
    int32_t cuts[MOST_CYCLE_LEGS];
    int16_t mates[2 * MOST_CYCLE_LEGS]; // by tip
    uint8_t labels[MOST_CYCLE_LEGS];    // by piece
    int32_t sizes[MOST_SUBTOURS];       // by label
    Patch patches[4 * MOST_SPLICES];    // the latest counts
} ChildRoom;

typedef struct Child {
    Graph graph;
    Ring ring;
    GLOBAL const Candidate *candidates;
    LOCAL ChildRoom *room;
    int pieces, patches;
} Child;

typedef struct Splice {
    int64_t gain;
    int64_t ends; // a in the upper half and b in the lower
} Splice;

// Returns the index of the first of some rising values that is no lower than the given one, or their count.
DEVICE int lower_bound(LOCAL const int32_t *values, int count, int value) {
    int at = 0;
    for (int span = count; span > 1; span -= span / 2) {
        if (values[at + span / 2 - 1] < value) at += span / 2;
    }
    return at + (values[at] < value);
}

DEVICE int piece_of(const Child *c, int position) {
    return wrap(lower_bound(c->room->cuts, c->pieces, position), c->pieces);
}

DEVICE int first_of_piece(const Child *c, int piece) {
    return wrap(c->room->cuts[wrap(piece - 1, c->pieces)] + 1, c->ring.size);
}

DEVICE int size_of_piece(const Child *c, int piece) {
    return wrap(c->room->cuts[piece] - first_of_piece(c, piece), c->ring.size) + 1;
}

// Returns the other end of the child's leg at an end.
DEVICE int mate_of(const Child *c, int end) {
    for (int k = c->patches - 1; k >= 0; k--) {
        if (c->room->patches[k].end == end) return c->room->patches[k].mate;
    }
    int position = leg_index(&c->ring, end), cut = piece_of(c, position);
    if (c->room->cuts[cut] != position) return facing(&c->ring, end);
    int tip = c->room->mates[2 * cut + 1 - side_of(end)], below = end_at(c->room->cuts[tip / 2], 1);
    return tip % 2 ? facing(&c->ring, below) : below;
}

// Sorts the cuts of the cycle in the list, and joins their tips.
DEVICE void apply_cycle(Child *c, int legs) {
    LOCAL ChildRoom *room = c->room;
    c->pieces = legs;
    c->patches = 0;
    for (int k = lane_index(); k < legs; k += LANES) {
        int position = leg_index(&c->ring, room->list[k]), rank = 0;
        for (int other = 0; other < legs; other++) rank += leg_index(&c->ring, room->list[other]) < position;
        room->cuts[rank] = position;
    }
    lanes_sync();
    for (int k = lane_index(); k < legs; k += LANES) {
        int end = room->list[k];
        room->list[k] = 2 * piece_of(c, leg_index(&c->ring, end)) + 1 - side_of(end);
        room->labels[k] = UNSEEN;
    }
    lanes_sync();
    for (int k = lane_index(); k < legs; k += LANES) {
        int from = room->list[k] ^ 1, to = room->list[wrap(k + 1, legs)];
        room->mates[from] = to;
        room->mates[to] = from;
    }
    room->sizes[lane_index()] = 0;
    lanes_sync();
}

DEVICE void label_subtour(const Child *c, int piece, int label) {
    int size = 0;
    for (int exit = 2 * piece; c->room->labels[piece] == UNSEEN;) {
        c->room->labels[piece] = label;
        size += size_of_piece(c, piece);
        int entry = c->room->mates[exit];
        piece = wrap((entry + 1) / 2, c->pieces);
        exit = entry % 2 ? 2 * piece : wrap(entry - 1, 2 * c->pieces);
    }
    c->room->sizes[label] = size;
}

// Returns their number, or one more than MOST_SUBTOURS.
DEVICE int label_subtours(const Child *c) {
    int subtours = 0;
    for (int piece = 0; piece < c->pieces && subtours <= MOST_SUBTOURS && lane_index() == 0; piece++) {
        if (c->room->labels[piece] != UNSEEN) continue;
        if (subtours < MOST_SUBTOURS) label_subtour(c, piece, subtours);
        subtours++;
    }
    lanes_sync();
    return lanes_from(subtours, 0);
}

DEVICE int smallest_subtour(const Child *c) {
    int size = c->room->sizes[lane_index()];
    return lanes_min((int64_t)(size > 0 ? size : c->ring.size) * LANES + lane_index()) % LANES;
}

// Returns the node across the child's leg at an end, with the cost of that.
DEVICE Candidate across(const Child *c, int end) {
    int mate = mate_of(c, end);
    Candidate far = {node_at(&c->ring, mate), leg_at(&c->ring, end)};
    if (mate != facing(&c->ring, end)) far.leg = leg_cost(&c->graph, node_at(&c->ring, end), far.node);
    return far;
}

// Prices the four ways to add a leg of some cost between two positions.
DEVICE void try_splices(const Child *c, int here, int there, int64_t leg, Splice *best) {
    Candidate far_a[2], far_b[2];
    UNROLLED for (int side = 0; side < 2; side++) {
        far_a[side] = across(c, end_at(here, side));
        far_b[side] = across(c, end_at(there, side));
    }
    UNROLLED for (int way = 0; way < 4; way++) {
        Candidate a = far_a[way / 2], b = far_b[way % 2];
        int64_t gain = a.leg + b.leg - leg - leg_cost(&c->graph, a.node, b.node);
        int64_t ends = (int64_t)end_at(here, way / 2) << 32 | end_at(there, way % 2);
        if (a.leg != BOND && b.leg != BOND && (gain > best->gain || (gain == best->gain && ends < best->ends))) {
            best->gain = gain;
            best->ends = ends;
        }
    }
}

// Tries the candidates of a position in a piece that lead to another subtour.
DEVICE void splice_from(const Child *c, int position, int first, int size, int label, Splice *best) {
    GLOBAL const Candidate *candidates = c->candidates + (int64_t)c->ring.nodes[position] * MOST_CANDIDATES;
    uint32_t outside = 0;
    UNROLLED for (int k = 0; k < MOST_CANDIDATES; k++) {
        Candidate joined = candidates[k];
        int along = wrap(c->ring.positions[joined.node] - first, c->ring.size);
        outside |= (uint32_t)(along >= size && joined.leg != NO_LEG) << k;
    }
    // Sifting them first lets the lanes price their splices at the same time.
    for (uint32_t left = outside; left; left &= left - 1) {
        int there = c->ring.positions[candidates[lowest_bit(left)].node];
        if (c->room->labels[piece_of(c, there)] == label) outside ^= 1u << lowest_bit(left);
    }
    for (; outside; outside &= outside - 1) {
        Candidate joined = candidates[lowest_bit(outside)];
        try_splices(c, position, c->ring.positions[joined.node], joined.leg, best);
    }
}

// Looks from the nodes of a subtour that lie near its cuts, which are dealt to the lanes in turn.
DEVICE Splice best_splice(const Child *c, int label) {
    Splice best = {-NO_LEG, 0};
    int piece = NONE, size = 0, looking = 0; // of the piece's nodes
    for (int offset = lane_index(); lanes_where(piece < c->pieces); offset += LANES) {
        while (offset >= looking && piece < c->pieces) {
            offset -= looking;
            piece++;
            size = piece < c->pieces && c->room->labels[piece] == label ? size_of_piece(c, piece) : 0;
            looking = size < 2 * SPLICE_WINDOW ? size : 2 * SPLICE_WINDOW;
        }
        if (piece == c->pieces) continue;
        int first = first_of_piece(c, piece), step = offset < SPLICE_WINDOW ? offset : offset + size - looking;
        splice_from(c, wrap(first + step, c->ring.size), first, size, label, &best);
    }
    Splice overall = {lanes_max(best.gain), 0};
    overall.ends = lanes_min(best.gain == overall.gain ? best.ends : INT64_MAX);
    return overall;
}

DEVICE void apply_splice(Child *c, Splice splice, int label) {
    LOCAL ChildRoom *room = c->room;
    int a = splice.ends >> 32, b = (int32_t)splice.ends, far_a = mate_of(c, a), far_b = mate_of(c, b);
    int into = room->labels[piece_of(c, position_of(b))];
    lanes_sync();
    if (lane_index() == 0) {
        Patch patches[4] = {{a, b}, {b, a}, {far_a, far_b}, {far_b, far_a}};
        UNROLLED for (int k = 0; k < 4; k++) room->patches[c->patches + k] = patches[k];
        room->sizes[into] += room->sizes[label];
        room->sizes[label] = 0;
    }
    c->patches += 4;
    for (int piece = lane_index(); piece < c->pieces; piece += LANES) {
        if (room->labels[piece] == label) room->labels[piece] = into;
    }
    lanes_sync();
}

// Applies the cycle in the list, which gains so much, and splices the subtours. It returns the gain in all, or no more
// than hopeless if it gives up.
DEVICE int64_t make_child(Child *c, int legs, int64_t gain, int64_t hopeless) {
    apply_cycle(c, legs);
    int subtours = label_subtours(c);
    if (subtours > MOST_SUBTOURS) return -NO_LEG;
    for (; subtours > 1 && gain > hopeless; subtours--) {
        int label = smallest_subtour(c);
        Splice splice = best_splice(c, label);
        if (splice.gain == -NO_LEG) return -NO_LEG;
        apply_splice(c, splice, label);
        gain += splice.gain;
    }
    return gain;
}

// Returns the position of a patch's cut, or NONE if the cycle or another patch stands for that.
DEVICE int cut_of_patch(const Child *c, int index) {
    int end = c->room->patches[index].end, position = position_of(end);
    if (side_of(end) == 0 || c->room->cuts[piece_of(c, position)] == position) return NONE;
    for (int k = 0; k < index; k++) {
        if (c->room->patches[k].end == end) return NONE;
    }
    return position;
}

// Lists, in no order, the positions after which the child lacks the ring's leg. It returns their number.
DEVICE int list_cuts(const Child *c) {
    int count = 0;
    for (int first = 0; first < c->pieces + c->patches; first += LANES) {
        int k = first + lane_index(), position = NONE;
        if (k < c->pieces) {
            position = c->room->cuts[k];
        } else if (k < c->pieces + c->patches) {
            position = cut_of_patch(c, k - c->pieces);
        }
        bool lacks = position != NONE && mate_of(c, end_at(position, 1)) != facing(&c->ring, end_at(position, 1));
        uint32_t lacking = lanes_where(lacks);
        if (lacks) c->room->list[count + count_bits(bits_before_lane(lacking))] = position;
        count += count_bits(lacking);
    }
    lanes_sync();
    return count;
}

// Offers the cuts in the list.
DEVICE void offer_child(const Child *c, const Round *round, int member, Offer offer) {
    offer.first = reserve_cuts(round, member, offer.count);
    for (int k = lane_index(); k < offer.count; k += LANES) {
        int position = c->room->list[k], below = end_at(position, 1), rank = 0;
        for (int other = 0; other < offer.count; other++) rank += c->room->list[other] < position;
        Cut cut = {position, {mate_of(c, below), mate_of(c, facing(&c->ring, below))}};
        cuts_of(round, member)[offer.first + rank] = cut;
    }
    list_offer(round, member, offer);
}
