// Makes one tour of a member's offers. Go twin: merge.go.
//
// The offers that are taken nest. Each reorders the pieces between its first and last cut, so a position finds its
// turn through the innermost piece that it lies in, and then through those round that.
#pragma once

#include "lk/child.cuh"

typedef struct MergeScratch {
    int32_t positions[MOST_CHILD_CUTS];
    int16_t mates[2 * MOST_CHILD_CUTS]; // by tip, as in a child
} MergeScratch;

// Returns the first cut of an offer that is no lower than a position, which is at most its last.
DEVICE GLOBAL const OfferedCut *cut_from(GLOBAL const OfferedCut *cuts, GLOBAL const Offer *offer, int position) {
    GLOBAL const OfferedCut *cut = cuts + offer->first;
    for (int span = offer->count; span > 1; span -= span / 2) {
        if (cut[span / 2 - 1].position < position) cut += span / 2;
    }
    return cut;
}

DEVICE bool crosses(GLOBAL const OfferedCut *cuts, GLOBAL const Offer *a, GLOBAL const Offer *b) {
    if (a->lo > b->hi || b->lo > a->hi) return false;
    GLOBAL const Offer *outer = a->lo <= b->lo ? a : b, *inner = a->lo <= b->lo ? b : a;
    return cut_from(cuts, outer, inner->lo)->position <= inner->hi;
}

DEVICE bool comes_before(GLOBAL const Offer *a, GLOBAL const Offer *b) {
    return a->gain > b->gain || (a->gain == b->gain && a->slot < b->slot);
}

// Other groups may be deciding it.
DEVICE int state_of(GLOBAL const Offer *offer) { return *(GLOBAL const volatile int32_t *)&offer->state; }

// Decides an offer as far as the better ones that cross it are decided, and tells whether it is. That gives the
// outcome of taking them one by one, in whatever order the groups come.
DEVICE bool decide(Warp warp, const Round *round, int member, int index) {
    GLOBAL Offer *offers = offers_of(round, member), *own = offers + index;
    int count = round->members[member].offers;
    bool loses = false, waits = false;
    for (GLOBAL const Offer *rival = offers + lane_index(); rival < offers + count; rival += LANES) {
        if (!comes_before(rival, own) || !crosses(cuts_of(round, member), own, rival)) continue;
        int state = state_of(rival);
        loses |= state == TAKEN;
        waits |= state == UNDECIDED;
    }
    uint32_t losing = lanes_where(loses), waiting = lanes_where(waits);
    int state = losing ? REFUSED : waiting ? UNDECIDED : TAKEN;
    if (lane_index() == 0) own->state = state;
    lanes_sync();
    return state != UNDECIDED;
}

// Returns the cut after which the innermost piece round an offer begins, or NONE.
DEVICE int outer_cut(Warp warp, const Round *round, int member, GLOBAL const Offer *own) {
    GLOBAL const Offer *offers = offers_of(round, member);
    int count = round->members[member].offers, outer = NONE;
    for (GLOBAL const Offer *other = offers + lane_index(); other < offers + count; other += LANES) {
        if (other->state != TAKEN || other->lo >= own->lo || other->hi <= own->hi) continue;
        int position = cut_from(cuts_of(round, member), other, own->lo)[-1].position;
        outer = position > outer ? position : outer;
    }
    return lanes_max(outer);
}

DEVICE void load_tips(const Ring *r, GLOBAL const OfferedCut *cuts, int count, LOCAL MergeScratch *scratch) {
    lanes_sync();
    for (int k = lane_index(); k < count; k += LANES) scratch->positions[k] = cuts[k].position;
    lanes_sync();
    for (int tip = lane_index(); tip < 2 * count; tip += LANES) {
        int mate = cuts[tip / 2].mates[tip % 2];
        scratch->mates[tip] = 2 * lower_bound(scratch->positions, count, leg_index(r, mate)) + 1 - side_of(mate);
    }
    lanes_sync();
}

// Writes the stretches of an offer that is taken, by the positions of its cuts.
DEVICE void lay_out(Warp warp, const Round *round, int member, GLOBAL const Offer *offer, GLOBAL Stretch *stretches,
                    LOCAL MergeScratch *scratch) {
    Ring ring = ring_of(round, member);
    int outer = outer_cut(warp, round, member, offer), last = offer->count - 1;
    load_tips(&ring, cuts_of(round, member) + offer->first, offer->count, scratch);
    if (lane_index() != 0) return;
    for (int entry = scratch->mates[0], turn = offer->lo + 1; entry != 2 * last + 1;) {
        bool up = entry % 2;
        int cut = (entry - 1) / 2, lo = scratch->positions[cut] + 1, hi = scratch->positions[cut + 1];
        Stretch stretch = {turn - (up ? lo : ~hi), up ? 0 : -1, outer, offer->first + cut};
        stretches[lo - 1] = stretch;
        turn += hi - lo + 1;
        entry = scratch->mates[up ? entry + 1 : entry - 1];
    }
    Stretch after = {0, 0, outer, offer->first + last};
    stretches[offer->hi] = after;
}

// Sets a bit, and returns 1 if it was clear.
DEVICE int set_bit(GLOBAL uint32_t *words, int index) {
    uint32_t bit = 1u << index % WORD_NODES;
    return (atomic_or32(&words[index / WORD_NODES], bit) & bit) == 0;
}

// Lets the nodes wait again whose legs an offer would change.
DEVICE void wake(Warp warp, const Round *round, int member, GLOBAL const Offer *offer) {
    Ring ring = ring_of(round, member);
    GLOBAL const OfferedCut *cuts = cuts_of(round, member) + offer->first;
    int woken = 0;
    for (int tip = lane_index(); tip < 2 * offer->count; tip += LANES) {
        woken += set_bit(waiting_of(round, member), node_at(&ring, cuts[tip / 2].mates[tip % 2]));
    }
    woken = lanes_sum(woken);
    if (lane_index() == 0) atomic_add32(&round->members[member].waiting, woken);
}

// Returns the highest set bit before a word, or NONE.
DEVICE int last_bit_before(Warp warp, GLOBAL const uint32_t *words, int word) {
    for (int top = word - 1; top >= 0; top -= LANES) {
        int at = top - lane_index();
        uint32_t bits = at >= 0 ? words[at] : 0, found = lanes_where(bits != 0);
        if (found) return lanes_from(at * WORD_NODES + highest_bit(bits), lowest_bit(found));
    }
    return NONE;
}

// Moves a position into the member's other ring. It takes the last cut before it, and whether there is one after it.
DEVICE void move_cell(const Graph *g, const Round *round, int member, GLOBAL const Stretch *stretches, int position,
                      int before, bool cut_after) {
    Ring from = ring_of(round, member), to = ring_on_side(round, member, round->members[member].side ^ 1);
    int node = from.nodes[position], turn = position, down = 0;
    for (int cut = before; cut != NONE;) {
        Stretch stretch = stretches[cut];
        turn = stretch.base + (turn ^ stretch.flip);
        down ^= stretch.flip & 1;
        cut = stretch.outer;
    }
    int ahead = position - down; // the position of the leg that leads on
    int64_t leg = from.legs[ahead];
    if (down ? before == ahead : cut_after) {
        int mate = cuts_of(round, member)[stretches[ahead].cut].mates[down];
        leg = leg_cost(g, node, node_at(&from, mate));
    }
    to.nodes[turn] = node;
    to.legs[turn] = leg;
    to.positions[node] = turn;
}
