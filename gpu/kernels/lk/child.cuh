// A tour with an AB-cycle applied, whose subtours are spliced. Go twin: child.go.
#pragma once

#include "lk/ring.cuh"

#define MOST_SPLICES (MOST_SUBTOURS - 1)
// No offer has more cuts.
#define MOST_CHILD_CUTS (MOST_CYCLE_LEGS + 2 * MOST_SPLICES)
#define UNSEEN 0xff
#define SPLICE_WAYS 4
#define PRICED_TOGETHER (LANES / SPLICE_WAYS)
#define FILTER_BITS (LANES * WORD_NODES)

// A Patch gives an end the mate that a splice has joined it to.
typedef struct Patch {
    int32_t end, mate;
} Patch;

// Piece k ends at cut k. Tip 2k is the end below that cut, and tip 2k + 1 the one above.
typedef struct ChildScratch {
    // The ends of the cycle, and then their tips; for a splice, the splicers up to each piece; at last the offer's
    // cuts.
    int32_t list[MOST_CHILD_CUTS];
    int32_t cuts[MOST_CYCLE_LEGS];
    int16_t mates[2 * MOST_CYCLE_LEGS]; // by tip
    uint8_t labels[MOST_CYCLE_LEGS];    // by piece
    int32_t sizes[LANES];               // by label
    Patch patches[4 * MOST_SPLICES];    // the latest counts
    uint32_t patched[LANES];            // a bit for each end that may have a patch
    union {
        int32_t unsorted[MOST_CYCLE_LEGS]; // the cuts
        // The candidates to price, each as a position times MOST_CANDIDATES plus its index.
        int32_t leads[LANES * MOST_CANDIDATES + PRICED_TOGETHER];
    };
} ChildScratch;

// Go twin: childBounds.
typedef struct Bounds {
    int cycle_legs, subtours, splicers;
} Bounds;

typedef struct Child {
    Bounds bounds;
    Graph graph;
    Ring ring;
    GLOBAL const Candidate *candidates;
    LOCAL ChildScratch *scratch;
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

// Counts the values that are lower than one of them.
DEVICE int rank_among(LOCAL const int32_t *values, int count, int index) {
    int rank = 0;
    for (int other = 0; other < count; other++) rank += values[other] < values[index];
    return rank;
}

DEVICE int piece_of(const Child *c, int position) {
    return wrap(lower_bound(c->scratch->cuts, c->pieces, position), c->pieces);
}

DEVICE int first_of_piece(const Child *c, int piece) {
    return wrap(c->scratch->cuts[wrap(piece - 1, c->pieces)] + 1, c->ring.size);
}

DEVICE int size_of_piece(const Child *c, int piece) {
    return wrap(c->scratch->cuts[piece] - first_of_piece(c, piece), c->ring.size) + 1;
}

// Returns the other end of the child's leg at an end.
DEVICE int mate_of(const Child *c, int end) {
    if (c->scratch->patched[end % FILTER_BITS / WORD_NODES] >> end % WORD_NODES & 1) {
        for (int k = c->patches - 1; k >= 0; k--) {
            if (c->scratch->patches[k].end == end) return c->scratch->patches[k].mate;
        }
    }
    int position = leg_index(&c->ring, end), cut = piece_of(c, position);
    if (c->scratch->cuts[cut] != position) return facing(&c->ring, end);
    int tip = c->scratch->mates[2 * cut + 1 - side_of(end)], below = end_at(c->scratch->cuts[tip / 2], 1);
    return tip % 2 ? facing(&c->ring, below) : below;
}

// Sorts the cuts of the cycle in the list, and joins their tips.
DEVICE void apply_cycle(Child *c, int legs) {
    LOCAL ChildScratch *scratch = c->scratch;
    c->pieces = legs;
    c->patches = 0;
    for (int k = lane_index(); k < legs; k += LANES) scratch->unsorted[k] = leg_index(&c->ring, scratch->list[k]);
    lanes_sync();
    for (int k = lane_index(); k < legs; k += LANES) {
        scratch->cuts[rank_among(scratch->unsorted, legs, k)] = scratch->unsorted[k];
    }
    lanes_sync();
    for (int k = lane_index(); k < legs; k += LANES) {
        int end = scratch->list[k];
        scratch->list[k] = 2 * piece_of(c, leg_index(&c->ring, end)) + 1 - side_of(end);
        scratch->labels[k] = UNSEEN;
    }
    lanes_sync();
    for (int k = lane_index(); k < legs; k += LANES) {
        int from = scratch->list[k] ^ 1, to = scratch->list[wrap(k + 1, legs)];
        scratch->mates[from] = to;
        scratch->mates[to] = from;
    }
    scratch->sizes[lane_index()] = 0;
    scratch->patched[lane_index()] = 0;
    lanes_sync();
}

DEVICE void label_subtour(const Child *c, int piece, int label) {
    int size = 0;
    for (int exit = 2 * piece; c->scratch->labels[piece] == UNSEEN;) {
        c->scratch->labels[piece] = label;
        size += size_of_piece(c, piece);
        int entry = c->scratch->mates[exit];
        piece = wrap((entry + 1) / 2, c->pieces);
        exit = entry % 2 ? 2 * piece : wrap(entry - 1, 2 * c->pieces);
    }
    c->scratch->sizes[label] = size;
}

// Returns their number, or one more than the bound.
DEVICE int label_subtours(Warp warp, const Child *c) {
    int subtours = 0;
    for (int piece = 0; piece < c->pieces && subtours <= c->bounds.subtours && lane_index() == 0; piece++) {
        if (c->scratch->labels[piece] != UNSEEN) continue;
        if (subtours < c->bounds.subtours) label_subtour(c, piece, subtours);
        subtours++;
    }
    lanes_sync();
    return lanes_from(subtours, 0);
}

DEVICE int smallest_subtour(Warp warp, const Child *c) {
    int size = c->scratch->sizes[lane_index()];
    return lanes_min((int64_t)(size > 0 ? size : c->ring.size) * LANES + lane_index()) % LANES;
}

// Returns the node across the child's leg at an end, with the cost of that.
DEVICE Candidate across(const Child *c, int end) {
    int mate = mate_of(c, end);
    Candidate far = {node_at(&c->ring, mate), leg_at(&c->ring, end)};
    if (mate != facing(&c->ring, end)) far.leg = leg_cost(&c->graph, node_at(&c->ring, end), far.node);
    return far;
}

// Prices one of the four ways to add the leg of a lead. Go twin: trySplices.
DEVICE void try_splice(const Child *c, int lead, int way, Splice *best) {
    int here = lead / MOST_CANDIDATES;
    Candidate joined = c->candidates[(int64_t)c->ring.nodes[here] * MOST_CANDIDATES + lead % MOST_CANDIDATES];
    int a = end_at(here, way / 2), b = end_at(c->ring.positions[joined.node], way % 2);
    Candidate far_a = across(c, a), far_b = across(c, b);
    if (far_a.leg == BOND || far_b.leg == BOND) return;
    int64_t gain = far_a.leg + far_b.leg - joined.leg - leg_cost(&c->graph, far_a.node, far_b.node);
    int64_t ends = (int64_t)a << 32 | b;
    if (gain > best->gain || (gain == best->gain && ends < best->ends)) {
        best->gain = gain;
        best->ends = ends;
    }
}

// Returns a bit for each candidate of a position that lies in another subtour. It looks for their pieces side by side,
// as each search waits for memory.
DEVICE uint32_t leads_from(const Child *c, int position, int label) {
    GLOBAL const Candidate *candidates = c->candidates + (int64_t)c->ring.nodes[position] * MOST_CANDIDATES;
    LOCAL const int32_t *cuts = c->scratch->cuts;
    int there[MOST_CANDIDATES], at[MOST_CANDIDATES];
    uint32_t leads = 0;
    UNROLLED for (int k = 0; k < MOST_CANDIDATES; k++) {
        Candidate joined = candidates[k];
        there[k] = joined.leg == NO_LEG ? position : c->ring.positions[joined.node];
        at[k] = 0;
    }
    for (int span = c->pieces; span > 1; span -= span / 2) {
        UNROLLED for (int k = 0; k < MOST_CANDIDATES; k++) at[k] += cuts[at[k] + span / 2 - 1] < there[k] ?
            span / 2 : 0;
    }
    UNROLLED for (int k = 0; k < MOST_CANDIDATES; k++) {
        int piece = wrap(at[k] + (cuts[at[k]] < there[k]), c->pieces);
        leads |= (uint32_t)(c->scratch->labels[piece] != label) << k;
    }
    return leads;
}

// Lists the splicers of a subtour up to each piece, and returns how many an end of a piece has at most.
DEVICE int count_splicers(Warp warp, const Child *c, int label) {
    int pieces = 0, sum = 0;
    for (int first = 0; first < c->pieces; first += LANES) {
        int piece = first + lane_index();
        pieces += count_bits(lanes_where(piece < c->pieces && c->scratch->labels[piece] == label));
    }
    int window = 2 * pieces < c->bounds.splicers ? c->bounds.splicers / (2 * pieces) : 1;
    for (int first = 0; first < c->pieces; first += LANES) {
        int piece = first + lane_index();
        int size = piece < c->pieces && c->scratch->labels[piece] == label ? size_of_piece(c, piece) : 0;
        int own = sum + lanes_running_sum(size < 2 * window ? size : 2 * window);
        if (piece < c->pieces) c->scratch->list[piece] = own;
        sum = lanes_from(own, LANES - 1);
    }
    lanes_sync();
    return window;
}

DEVICE int position_of_splicer(const Child *c, int splicer, int window) {
    int piece = lower_bound(c->scratch->list, c->pieces, splicer + 1);
    int step = splicer - (piece > 0 ? c->scratch->list[piece - 1] : 0);
    int position = step < window ? first_of_piece(c, piece) + step :
        c->scratch->cuts[piece] + 1 + splicer - c->scratch->list[piece];
    return wrap(position, c->ring.size);
}

// Adds the leads of each lane's position to so many that wait, and returns how many do then.
DEVICE int list_leads(Warp warp, const Child *c, int position, uint32_t leads, int waiting) {
    int end = waiting + lanes_running_sum(count_bits(leads));
    for (int at = end; leads; leads &= leads - 1) {
        c->scratch->leads[--at] = position * MOST_CANDIDATES + lowest_bit(leads);
    }
    lanes_sync();
    return lanes_from(end, LANES - 1);
}

// Looks from the nodes of a subtour that lie near its cuts. Few of their candidates lead out of it, so those are
// gathered until there is one way for each lane to price.
DEVICE Splice best_splice(Warp warp, const Child *c, int label) {
    Splice best = {-NO_LEG, 0};
    int window = count_splicers(warp, c, label), splicers = c->scratch->list[c->pieces - 1];
    for (int next = 0, waiting = 0; next < splicers || waiting > 0;) {
        if (next < splicers && waiting < PRICED_TOGETHER) {
            bool looks = next + lane_index() < splicers;
            int position = looks ? position_of_splicer(c, next + lane_index(), window) : NONE;
            waiting = list_leads(warp, c, position, looks ? leads_from(c, position, label) : 0, waiting);
            next += LANES;
        } else {
            int at = waiting - 1 - lane_index() / SPLICE_WAYS;
            if (at >= 0) try_splice(c, c->scratch->leads[at], lane_index() % SPLICE_WAYS, &best);
            waiting -= waiting < PRICED_TOGETHER ? waiting : PRICED_TOGETHER;
            lanes_sync();
        }
    }
    Splice overall = {lanes_max(best.gain), 0};
    overall.ends = lanes_min(best.gain == overall.gain ? best.ends : INT64_MAX);
    return overall;
}

DEVICE void apply_splice(Child *c, Splice splice, int label) {
    LOCAL ChildScratch *scratch = c->scratch;
    int a = splice.ends >> 32, b = (int32_t)splice.ends, far_a = mate_of(c, a), far_b = mate_of(c, b);
    int into = scratch->labels[piece_of(c, position_of(b))];
    lanes_sync();
    if (lane_index() == 0) {
        Patch patches[4] = {{a, b}, {b, a}, {far_a, far_b}, {far_b, far_a}};
        UNROLLED for (int k = 0; k < 4; k++) {
            scratch->patches[c->patches + k] = patches[k];
            scratch->patched[patches[k].end % FILTER_BITS / WORD_NODES] |= 1u << patches[k].end % WORD_NODES;
        }
        scratch->sizes[into] += scratch->sizes[label];
        scratch->sizes[label] = 0;
    }
    c->patches += 4;
    for (int piece = lane_index(); piece < c->pieces; piece += LANES) {
        if (scratch->labels[piece] == label) scratch->labels[piece] = into;
    }
    lanes_sync();
}

// Applies the cycle in the list, which gains so much, and splices the subtours. It returns the gain in all, or no more
// than hopeless if it gives up.
DEVICE int64_t make_child(Warp warp, Child *c, int legs, int64_t gain, int64_t hopeless) {
    apply_cycle(c, legs);
    int subtours = label_subtours(warp, c);
    if (subtours > c->bounds.subtours) return -NO_LEG;
    for (; subtours > 1 && gain > hopeless; subtours--) {
        int label = smallest_subtour(warp, c);
        Splice splice = best_splice(warp, c, label);
        if (splice.gain == -NO_LEG) return -NO_LEG;
        apply_splice(c, splice, label);
        gain += splice.gain;
    }
    return gain;
}

// Returns the position of a patch's cut, or NONE if the cycle or another patch stands for that.
DEVICE int cut_of_patch(const Child *c, int index) {
    int end = c->scratch->patches[index].end, position = position_of(end);
    if (side_of(end) == 0 || c->scratch->cuts[piece_of(c, position)] == position) return NONE;
    for (int k = 0; k < index; k++) {
        if (c->scratch->patches[k].end == end) return NONE;
    }
    return position;
}

// Lists, in no order, the positions after which the child lacks the ring's leg. It returns their number.
DEVICE int list_cuts(Warp warp, const Child *c) {
    int count = 0;
    for (int first = 0; first < c->pieces + c->patches; first += LANES) {
        int k = first + lane_index(), position = NONE;
        if (k < c->pieces) {
            position = c->scratch->cuts[k];
        } else if (k < c->pieces + c->patches) {
            position = cut_of_patch(c, k - c->pieces);
        }
        bool lacks = position != NONE && mate_of(c, end_at(position, 1)) != facing(&c->ring, end_at(position, 1));
        uint32_t lacking = lanes_where(lacks);
        if (lacks) c->scratch->list[count + count_before_lane(lacking)] = position;
        count += count_bits(lacking);
    }
    lanes_sync();
    return count;
}

// Offers the cuts in the list.
DEVICE void offer_child(Warp warp, const Child *c, const Round *round, int member, Offer offer) {
    offer.first = reserve_cuts(warp, round, member, offer.count);
    for (int k = lane_index(); k < offer.count; k += LANES) {
        int position = c->scratch->list[k], below = end_at(position, 1),
            rank = rank_among(c->scratch->list, offer.count, k);
        OfferedCut cut = {position, {mate_of(c, below), mate_of(c, facing(&c->ring, below))}};
        cuts_of(round, member)[offer.first + rank] = cut;
    }
    list_offer(round, member, offer);
}
