// The kernel of vrp/internal/neighbours. Go twins: query.go, and the tree of internal/kd.
#include "go/kd.h"
#include "go/neighbours.h"

#define DEEPEST 24 // levels of a tree of geo.MaxPlaces, and some to spare

DEVICE double sum_of_squares(double x, double y, double z) { return x * x + y * y + z * z; }

DEVICE double square_between(const double *a, const double *b) {
    return sum_of_squares(a[0] - b[0], a[1] - b[1], a[2] - b[2]);
}

DEVICE double outside(GLOBAL const Box *box, const double *at, int axis) {
    return fmax(fmax(box->lo[axis] - at[axis], at[axis] - box->hi[axis]), 0.0);
}

DEVICE double square_to_box(GLOBAL const Box *box, const double *at) {
    return sum_of_squares(outside(box, at, 0), outside(box, at, 1), outside(box, at, 2));
}

DEVICE Rank last(void) { return MAKE(Rank){INFINITY, UINT32_MAX}; }

typedef struct Shortlist {
    Rank *ranks;
    int size, limit;
    Rank worst;
} Shortlist;

DEVICE void reset(Shortlist *list, int limit) { list->size = 0, list->limit = limit, list->worst = last(); }
DEVICE bool wants(const Shortlist *list, const Rank *r) { return rank_before(*r, list->worst); }

DEVICE void add(Shortlist *list, const Rank *r) {
    list->size = min(list->size + 1, list->limit);
    int at = list->size - 1;
    for (; at > 0 && rank_before(*r, list->ranks[at - 1]); at--) list->ranks[at] = list->ranks[at - 1];
    list->ranks[at] = *r;
    if (list->size == list->limit) list->worst = list->ranks[list->size - 1];
}

typedef struct Query {
    GLOBAL const Entry *entries;
    GLOBAL const Box *boxes;
    Node root;
    int32_t self;
    double at[3];
    int quadrant, across, along;
    double at_across, at_along;
    Shortlist best;
} Query;

DEVICE bool meets(const Query *q, GLOBAL const double *lo, GLOBAL const double *hi) {
    switch (q->quadrant) {
    case 0: return hi[q->across] > q->at_across && hi[q->along] >= q->at_along;
    case 1: return lo[q->across] <= q->at_across && hi[q->along] > q->at_along;
    case 2: return lo[q->across] < q->at_across && lo[q->along] <= q->at_along;
    case 3: return hi[q->across] >= q->at_across && lo[q->along] < q->at_along;
    default: return true;
    }
}

DEVICE Rank bound(const Query *q, const Node *node) {
    GLOBAL const Box *box = &q->boxes[node->index];
    int32_t offset = min(max(q->self, node->first), node->end - 1) - q->self;
    if (offset == 0 && q->quadrant == EVERYWHERE) return MAKE(Rank){0, 0};
    if (!meets(q, box->lo, box->hi)) return last();
    return MAKE(Rank){square_to_box(box, q->at), neighbours_tie_of(offset)};
}

DEVICE void take(Query *q, const Node *leaf) {
    for (int32_t other = leaf->first; other < leaf->end; other++) {
        GLOBAL const double *there = q->entries[other].at;
        Rank r = {square_between(there, q->at), neighbours_tie_of(other - q->self)};
        if (wants(&q->best, &r) && other != q->self && meets(q, there, there)) add(&q->best, &r);
    }
}

// The further halves wait on a stack, where Go recurses.
DEVICE void visit(Query *q) {
    Node waiting[DEEPEST];
    Rank bounds[DEEPEST];
    waiting[0] = q->root, bounds[0] = MAKE(Rank){0, 0};
    for (int depth = 1; depth > 0;) {
        Node node = waiting[--depth];
        Rank to_node = bounds[depth];
        while (wants(&q->best, &to_node) && !node_is_leaf(node)) {
            const node_halves_results halves = node_halves(node);
            Node low = halves.r0, high = halves.r1;
            Rank to_low = bound(q, &low), to_high = bound(q, &high);
            bool high_first = rank_before(to_high, to_low);
            waiting[depth] = high_first ? low : high;
            bounds[depth++] = high_first ? to_low : to_high;
            node = high_first ? high : low, to_node = high_first ? to_high : to_low;
        }
        if (wants(&q->best, &to_node)) take(q, &node);
    }
}

DEVICE void search(Query *q, int wanted, GLOBAL int32_t *out) {
    reset(&q->best, wanted);
    visit(q);
    for (int k = 0; k < wanted; k++) {
        out[k] = k < q->best.size ? q->entries[q->self + rank_offset(q->best.ranks[k])].place : NONE;
    }
}

DEVICE void fill(Query *q, int nearest, int per_quadrant, GLOBAL int32_t *out) {
    for (int axis = 0; axis < 3; axis++) q->at[axis] = q->entries[q->self].at[axis];
    q->across = 0, q->along = 1;
    if (q->boxes[1].lo[2] != q->boxes[1].hi[2]) {
        double x = fabs(q->at[0]), y = fabs(q->at[1]), z = fabs(q->at[2]);
        if (x > y && x > z) q->across = 2;
        else if (y > z) q->along = 2;
    }
    q->at_across = q->entries[q->self].at[q->across], q->at_along = q->entries[q->self].at[q->along];
    for (q->quadrant = EVERYWHERE; q->quadrant < QUADRANTS; q->quadrant++) {
        int wanted = q->quadrant == EVERYWHERE ? nearest : per_quadrant;
        if (wanted > 0) search(q, wanted, out);
        out += wanted;
    }
}

// A thread fills the list of one entry. Those of a warp lie together, and so walk much the same nodes.
SIZED_KERNEL(BLOCK_THREADS)
neighbours_lists(GLOBAL const Entry *entries, int64_t n, GLOBAL const Box *boxes, int64_t first, int64_t end,
                 int64_t nearest, int64_t per_quadrant, GLOBAL int32_t *lists) {
    int64_t self = first + (int64_t)block_index() * BLOCK_THREADS + thread_in_block();
    if (self >= end) return;
    Rank ranks[MOST];
    Query q = {entries, boxes, {1, 0, (int32_t)n}, (int32_t)self};
    q.best.ranks = ranks;
    fill(&q, nearest, per_quadrant, lists + entries[self].place * (nearest + QUADRANTS * per_quadrant));
}
