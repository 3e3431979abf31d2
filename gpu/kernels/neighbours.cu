// The kernel of vrp/internal/neighbours. Go twins: query.go, and the tree of internal/kd.
#include "go/kd.h"
#include "go/neighbours.h"

constexpr int DEEPEST = 24; // levels of a tree of geo.MaxPlaces, and some to spare

DEVICE double sum_of_squares(double x, double y, double z) { return x * x + y * y + z * z; }

DEVICE double square_between(const double *a, const double *b) {
    return sum_of_squares(a[0] - b[0], a[1] - b[1], a[2] - b[2]);
}

DEVICE double outside(const Box &box, const double *at, int axis) {
    return fmax(fmax(box.lo[axis] - at[axis], at[axis] - box.hi[axis]), 0.0);
}

DEVICE double square_to_box(const Box &box, const double *at) {
    return sum_of_squares(outside(box, at, 0), outside(box, at, 1), outside(box, at, 2));
}

DEVICE Rank last() { return {INFINITY, UINT32_MAX}; }

struct Shortlist {
    Rank *ranks;
    int size, limit;
    Rank worst;

    __device__ void reset(int new_limit) { size = 0, limit = new_limit, worst = last(); }
    __device__ bool wants(const Rank &r) const { return rank_before(r, worst); }

    __device__ void add(const Rank &r) {
        size = min(size + 1, limit);
        int at = size - 1;
        for (; at > 0 && rank_before(r, ranks[at - 1]); at--) ranks[at] = ranks[at - 1];
        ranks[at] = r;
        if (size == limit) worst = ranks[size - 1];
    }
};

struct Query {
    const Entry *entries;
    const Box *boxes;
    Node root;
    int32_t self;
    double at[3];
    int quadrant, across, along;
    double at_across, at_along;
    Shortlist best;

    __device__ void fill(int nearest, int per_quadrant, int32_t *out) {
        for (int axis = 0; axis < 3; axis++) at[axis] = entries[self].at[axis];
        across = 0, along = 1;
        if (boxes[1].lo[2] != boxes[1].hi[2]) {
            double x = fabs(at[0]), y = fabs(at[1]), z = fabs(at[2]);
            if (x > y && x > z) across = 2;
            else if (y > z) along = 2;
        }
        at_across = entries[self].at[across], at_along = entries[self].at[along];
        for (quadrant = EVERYWHERE; quadrant < QUADRANTS; quadrant++) {
            int wanted = quadrant == EVERYWHERE ? nearest : per_quadrant;
            if (wanted > 0) search(wanted, out);
            out += wanted;
        }
    }

    __device__ void search(int wanted, int32_t *out) {
        best.reset(wanted);
        visit();
        for (int k = 0; k < wanted; k++) {
            out[k] = k < best.size ? entries[self + rank_offset(best.ranks[k])].place : NONE;
        }
    }

    // The further halves wait on a stack, where Go recurses.
    __device__ void visit() {
        Node waiting[DEEPEST];
        Rank bounds[DEEPEST];
        waiting[0] = root, bounds[0] = {0, 0};
        for (int depth = 1; depth > 0;) {
            Node node = waiting[--depth];
            Rank to_node = bounds[depth];
            while (best.wants(to_node) && !node_is_leaf(node)) {
                const auto halves = node_halves(node);
                Node low = halves.r0, high = halves.r1;
                Rank to_low = bound(low), to_high = bound(high);
                bool high_first = rank_before(to_high, to_low);
                waiting[depth] = high_first ? low : high;
                bounds[depth++] = high_first ? to_low : to_high;
                node = high_first ? high : low, to_node = high_first ? to_high : to_low;
            }
            if (best.wants(to_node)) take(node);
        }
    }

    __device__ void take(const Node &leaf) {
        for (int32_t other = leaf.first; other < leaf.end; other++) {
            const double *there = entries[other].at;
            Rank r = {square_between(there, at), neighbours_tie_of(other - self)};
            if (best.wants(r) && other != self && meets(there, there)) best.add(r);
        }
    }

    __device__ Rank bound(const Node &node) const {
        const Box &box = boxes[node.index];
        int32_t offset = min(max(self, node.first), node.end - 1) - self;
        if (offset == 0 && quadrant == EVERYWHERE) return {0, 0};
        if (!meets(box.lo, box.hi)) return last();
        return {square_to_box(box, at), neighbours_tie_of(offset)};
    }

    __device__ bool meets(const double *lo, const double *hi) const {
        switch (quadrant) {
        case 0: return hi[across] > at_across && hi[along] >= at_along;
        case 1: return lo[across] <= at_across && hi[along] > at_along;
        case 2: return lo[across] < at_across && lo[along] <= at_along;
        case 3: return hi[across] >= at_across && lo[along] < at_along;
        default: return true;
        }
    }
};

// A thread fills the list of one entry. Those of a warp lie together, and so walk much the same nodes.
KERNEL __launch_bounds__(BLOCK_THREADS)
    neighbours_lists(const Entry *entries, int64_t n, const Box *boxes, int64_t first, int64_t end, int64_t nearest,
                     int64_t per_quadrant, int32_t *lists) {
    int64_t self = first + (int64_t)blockIdx.x * BLOCK_THREADS + threadIdx.x;
    if (self >= end) return;
    Rank ranks[MOST];
    Query q = {entries, boxes, {1, 0, (int32_t)n}, (int32_t)self};
    q.best.ranks = ranks;
    q.fill(nearest, per_quadrant, lists + entries[self].place * (nearest + QUADRANTS * per_quadrant));
}
