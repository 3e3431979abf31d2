// Pairs, route ends and limits of the savings method. Go twins: vrp/savings/savings.go and routes.go.
#pragma once

#include "costs.cuh"
#include "go/savings.h"
#include "lanes.cuh"

DEVICE bool comes_before(const Pair *p, const Pair *q) {
    return p->saving > q->saving || (p->saving == q->saving && (p->i < q->i || (p->i == q->i && p->j < q->j)));
}

DEVICE bool allow(const Limits *l, const End *a, const End *b, int64_t saving) {
    return a->load + b->load <= l->load && a->stops + b->stops <= l->stops &&
           a->booked + b->booked - saving <= l->length;
}

// Gives each lane that wants one the next place of a list, with one atomic for the warp.
DEVICE uint32_t claim_place(Warp warp, GLOBAL uint32_t *length, bool wanted) {
    uint32_t mask = lanes_where(wanted), first = 0;
    if (lane_index() == 0 && mask) first = atomic_count(length, count_bits(mask));
    return lanes_from(first, 0) + count_before_lane(mask);
}
