// A tour laid out in arrays, and the population of them. Go twins: ring.go and rounds_gpu.go.
#pragma once

#include "go/splitmix.h"
#include "lanes.cuh"
#include "lk/graph.cuh"

typedef struct Ring {
    GLOBAL int32_t *nodes;     // by position
    GLOBAL int64_t *legs;      // by position, to the next
    GLOBAL int32_t *positions; // by node
    int size;
} Ring;

DEVICE int end_at(int position, int side) { return 2 * position + side; }
DEVICE int position_of(int end) { return end >> 1; }
DEVICE int side_of(int end) { return end & 1; }

// Takes a number that is less than one turn outside 0 to size.
DEVICE int wrap(int number, int size) { return number < 0 ? number + size : number >= size ? number - size : number; }

DEVICE int facing(const Ring *r, int end) { return wrap(end + 2 * side_of(end) - 1, 2 * r->size); }
DEVICE int leg_index(const Ring *r, int end) { return position_of(side_of(end) ? end : facing(r, end)); }
DEVICE int node_at(const Ring *r, int end) { return r->nodes[position_of(end)]; }
DEVICE int64_t leg_at(const Ring *r, int end) { return r->legs[leg_index(r, end)]; }

DEVICE bool adjacent(const Ring *r, int position, int other) {
    int apart = position > other ? position - other : other - position;
    return apart == 1 || apart == r->size - 1;
}

DEVICE bool has_leg(const Ring *r, int a, int b) { return adjacent(r, r->positions[a], r->positions[b]); }

// The states of an offer.
enum { UNDECIDED, TAKEN, REFUSED };

// Each buffer has a part for each member.
typedef struct Round {
    GLOBAL DeviceMember *members;
    GLOBAL int32_t *nodes;
    GLOBAL int64_t *legs;
    GLOBAL int32_t *positions;
    GLOBAL uint32_t *waiting;
    GLOBAL Offer *offers;
    GLOBAL OfferedCut *cuts;
    int size, cut_capacity;
    int first, count, slots;
    uint64_t seed;
    int64_t number;
} Round;

// Go twin: deviceRounds.args. The offers and cuts count from the round's first member.
#define ROUND_PARAMETERS \
    GLOBAL DeviceMember *members, GLOBAL int32_t *ring_nodes, GLOBAL int64_t *ring_legs, \
        GLOBAL int32_t *ring_positions, GLOBAL uint32_t *waiting, GLOBAL Offer *offers, GLOBAL OfferedCut *cuts, \
        int64_t cut_capacity, int64_t first, int64_t count, int64_t slots, uint64_t seed, int64_t number
#define ROUND_ARGUMENTS \
    {members, ring_nodes, ring_legs, ring_positions, waiting, offers, cuts, (int)nodes, (int)cut_capacity, \
     (int)first, (int)count, (int)slots, seed, number}

DEVICE Ring ring_on_side(const Round *round, int member, int side) {
    int64_t at = (int64_t)(2 * member + side) * round->size;
    Ring ring = {round->nodes + at, round->legs + at, round->positions + at, round->size};
    return ring;
}

DEVICE Ring ring_of(const Round *round, int member) { return ring_on_side(round, member, round->members[member].side); }

DEVICE int words_of(const Round *round) { return (round->size + WORD_NODES - 1) / WORD_NODES; }

DEVICE GLOBAL uint32_t *waiting_of(const Round *round, int member) {
    return round->waiting + (int64_t)member * words_of(round);
}

DEVICE GLOBAL Offer *offers_of(const Round *round, int member) {
    return round->offers + (int64_t)(member - round->first) * round->slots;
}

DEVICE GLOBAL OfferedCut *cuts_of(const Round *round, int member) {
    return round->cuts + (int64_t)(member - round->first) * round->cut_capacity;
}

DEVICE uint64_t random_of(const Round *round, int member, int slot) {
    return splitmix_stream(round->seed, round->number, (int64_t)member * round->slots + slot);
}

// Returns the first of so many cuts that no other offer has.
DEVICE int reserve_cuts(Warp warp, const Round *round, int member, int count) {
    int first = lane_index() == 0 ? atomic_add32(&round->members[member].cuts, count) : 0;
    return lanes_from(first, 0);
}

// Lists an offer whose cuts are written. The order of the list does not matter.
DEVICE void list_offer(const Round *round, int member, Offer offer) {
    lanes_sync();
    if (lane_index() != 0) return;
    offer.lo = cuts_of(round, member)[offer.first].position;
    offer.hi = cuts_of(round, member)[offer.first + offer.count - 1].position;
    offer.state = UNDECIDED;
    offers_of(round, member)[atomic_add32(&round->members[member].offers, 1)] = offer;
}
