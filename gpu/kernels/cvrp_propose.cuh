// A warp makes one proposal. Go twins: propose.go, two_opt_star.go, ruin.go, recreate.go and depot_legs.go in
// vrp/search/internal/cvrp. All lanes draw the same random numbers and take the same branches; they part only to look
// at a list or to edit its nodes.
#pragma once

#include "cvrp_draft.cuh"
#include "go/anneal.h"

#define MAX_ANCHORS (2 * MAX_STRINGS)
// A string reaches so many nodes to either side of its stop, with the one that stays beyond it.
#define REACH (LONGEST_STRING + MOST_KEPT)

static_assert(PLACED == LANES && PROBES == LANES && MAX_INSERTIONS <= LANES, "each has a lane");
static_assert(MAX_REMOVED <= LANES && LONGEST_STRING + 2 <= LANES && MOST_EXCESS <= LONGEST_STRING, "the same");

// A proposal's lists of nodes, in shared memory.
typedef struct Lists {
    int32_t removed[MAX_REMOVED], anchors[MAX_ANCHORS];
    union {
        int32_t stretch[2 * REACH + 1]; // of a route, with a string's stop in the middle
        int32_t insertions[MAX_INSERTIONS];
    };
} Lists;

typedef struct Proposer {
    Draft draft;
    LOCAL Lists *lists;
    uint64_t random;
    int64_t spacing, limit;
    int removed_count, anchor_count;
} Proposer;

typedef struct Tail {
    int64_t load, length;
    int stops;
} Tail;

DEVICE Tail measure_tail(const Draft *d, int at, Side s) {
    Tail t = {0, 0, 0};
    while (at < d->model.stops && t.stops <= MAX_CARRIED) {
        const Node n = d->plan_nodes[at];
        t.load += d->model.stop_data[at].demand;
        t.length += leg_of(&n, s);
        t.stops++;
        at = step_of(&n, s);
    }
    return t;
}

DEVICE void point_node(Warp warp, Draft *d, int at, Side s, int other, int64_t leg) {
    Found f = find_node(d, at);
    point(&f.node, s, other, leg);
    set_nodes(warp, d, f, lane_index() == 0);
}

// A tail has no edits yet, so it is read from the plan. Each lane keeps one of the nodes that they all pass.
DEVICE void carry(Warp warp, Draft *d, int onto, Side s, int at, Side way, int64_t leg, int route) {
    const int stops = d->model.stops, depot = stops + route;
    point_node(warp, d, onto, s, at < stops ? at : depot, leg);
    while (at < stops) {
        int own = at, own_onto = onto, passed = 0;
        int64_t own_leg = leg;
        ROLLED for (; at < stops && passed < LANES; passed++) {
            if (lane_index() == passed) own = at, own_onto = onto, own_leg = leg;
            const Node n = d->plan_nodes[at];
            onto = at;
            at = step_of(&n, way), leg = leg_of(&n, way);
        }
        Found f = find_node(d, own);
        const int on = step_of(&f.node, way);
        point(&f.node, s, on < stops ? on : depot, leg_of(&f.node, way));
        point(&f.node, opposite(s), own_onto, own_leg);
        f.node.route = route;
        set_nodes(warp, d, f, lane_index() < passed);
    }
    point_node(warp, d, depot, opposite(s), onto, leg);
}

// The first lanes each try one 2-opt* move, while the last measures the seed's own tail.
DEVICE bool two_opt_star(Warp warp, Proposer *p, int seed) {
    Draft *d = &p->draft;
    const Model *m = &d->model;
    Side s = random_below(&p->random, 2) == 0 ? FORWARD : BACKWARD;
    int k = (random_below(&p->random, STAR_MOVES) + lane_index()) % STAR_MOVES;
    int other = m->nearest[(int64_t)seed * LISTED + k / 2];
    Side way = k % 2 ? opposite(s) : s;
    const Node mine = d->plan_nodes[seed], theirs = d->plan_nodes[other];
    int follower = step_of(&mine, s), behind = step_of(&theirs, opposite(way));
    int64_t joined = between(m, s == FORWARD ? seed : other, s == FORWARD ? other : seed);
    int64_t closed = leg_between(m, s == FORWARD ? behind : follower, s == FORWARD ? follower : behind);
    int64_t star_change = joined + closed - leg_of(&mine, s) - leg_of(&theirs, opposite(way));
    bool promising = lane_index() < STAR_MOVES && theirs.route != mine.route && (way == s || m->symmetric) &&
                     star_change <= p->limit + p->spacing / SPACING_UNIT;
    if (!lanes_any(promising)) return false;

    bool last = lane_index() == LANES - 1;
    Tail tail = measure_tail(d, last ? follower : promising ? other : m->stops, last ? s : way);
    Tail own = {lanes_from64(tail.load, LANES - 1), lanes_from64(tail.length, LANES - 1),
                lanes_from(tail.stops, LANES - 1)};
    Slack a = d->plan_slacks[mine.route], b = d->plan_slacks[theirs.route];
    int64_t grown = joined - leg_of(&mine, s) + tail.length - own.length;
    slack_add(&a, tail.load - own.load, grown, tail.stops - own.stops);
    slack_add(&b, own.load - tail.load, star_change - grown, own.stops - tail.stops);
    int lane = lanes_first(promising && own.stops + tail.stops <= MAX_CARRIED && !overfilled(m, &a, MOST_EXCESS) &&
                           !overfilled(m, &b, MOST_EXCESS));
    if (lane < 0) return false;

    int other_route = lanes_from(theirs.route, lane);
    way = (Side)lanes_from((int)way, lane);
    set_slack(d, mine.route, a, lane);
    set_slack(d, other_route, b, lane);
    carry(warp, d, seed, s, lanes_from(other, lane), way, lanes_from64(joined, lane), mine.route);
    carry(warp, d, lanes_from(behind, lane), way, follower, s, lanes_from64(closed, lane), other_route);
    d->change = lanes_from64(star_change, lane);
    return true;
}

// Removes so many stops of the stretch from one place on. Each has a lane, as have the nodes before and after them.
DEVICE void remove_string(Warp warp, Proposer *p, int first, int length, int route) {
    Draft *d = &p->draft;
    LOCAL const int32_t *string = &p->lists->stretch[first];
    const int k = min(lane_index(), length + 1) - 1, at = string[k], before = string[-1], after = string[length];
    const bool is_removed = k >= 0 && k < length;
    const int64_t demand = is_removed ? d->model.stop_data[at].demand : 0;
    Found f = find_node(d, at);
    Slack r = slack_of(d, route);
    const int64_t leg = leg_between(&d->model, before, after);
    const int64_t change = leg - lanes_sum(lane_index() <= length ? f.node.to_next : 0);
    slack_add(&r, -lanes_sum(demand), change, -length);
    r.mark = RUINED;
    d->change += change;

    if (is_removed) f.node.route = d->model.routes, p->lists->removed[p->removed_count + k] = at;
    p->removed_count += length;
    if (before < d->model.stops && lane_index() == 0) p->lists->anchors[p->anchor_count] = before;
    p->anchor_count += before < d->model.stops;
    if (at == before) point(&f.node, FORWARD, after, leg);
    if (at == after) point(&f.node, BACKWARD, before, leg);
    set_nodes(warp, d, f, lane_index() <= length + (after != before));
    set_slack(d, route, r, 0);
}

// Lists so many stops round one in the stretch, with a node at each end, and returns the place of the first. Up to
// `back` of them come before it, unless the route ends too soon.
DEVICE int list_stretch(Proposer *p, const Node *middle, int stops, int back) {
    const Draft *d = &p->draft;
    LOCAL int32_t *stretch = p->lists->stretch;
    int first = REACH, last = REACH, before = middle->prev, after = middle->next;
    lanes_sync();
    if (lane_index() == 0) stretch[REACH] = middle->tag;
    ROLLED for (int listed = 1; listed < stops; listed++) {
        const bool goes_back = (listed <= back && before < d->model.stops) || after >= d->model.stops;
        const Node n = node_at(d, goes_back ? before : after);
        first -= goes_back, last += !goes_back;
        if (lane_index() == 0) stretch[goes_back ? first : last] = n.tag;
        before = goes_back ? n.prev : before;
        after = goes_back ? after : n.next;
    }
    if (lane_index() == 0) stretch[first - 1] = before, stretch[last + 1] = after;
    lanes_sync();
    return first;
}

DEVICE void remove_around(Warp warp, Proposer *p, int stop) {
    const Draft *d = &p->draft;
    const Model *m = &d->model;
    const Node start = node_at(d, stop);
    const Slack r = slack_of(d, start.route);
    int on_route = m->empty_stops - r.stops;
    int length = 1 + random_below(&p->random, min(on_route, m->longest_string));
    while (length < MOST_EXCESS && overfilled(m, &r, length)) length++;
    length = min(min(length, on_route), m->most_removed - p->removed_count);
    if (length == 0 || is_full(d, length + 2)) return;
    int kept = 0;
    if (length > 1 && length < on_route && random_below(&p->random, 100) < SPLIT_SHARE) {
        kept = 1 + random_below(&p->random, min(on_route - length, MOST_KEPT));
    }
    int first = list_stretch(p, &start, length + kept, random_below(&p->random, length + kept));
    int part = kept > 0 ? 1 + random_below(&p->random, length - 1) : length;
    ROLLED for (; length > 0; part = length) {
        remove_string(warp, p, first, part, start.route);
        first += part + kept;
        length -= part;
    }
}

// Returns the seed's nearest stop, from one place of its list on, whose route is not ruined; or -1.
DEVICE int next_intact(Warp warp, const Draft *d, int seed, int *from) {
    ROLLED for (; *from < LISTED; *from += LANES) {
        bool within = *from + lane_index() < LISTED;
        int stop = d->model.nearest[(int64_t)seed * LISTED + (within ? *from + lane_index() : 0)];
        int lane = lanes_first(within && slack_of(d, node_at(d, stop).route).mark != RUINED);
        if (lane >= 0) {
            *from += lane + 1;
            return lanes_from(stop, lane);
        }
    }
    return -1;
}

DEVICE void ruin(Warp warp, Proposer *p, int seed) {
    const Draft *d = &p->draft;
    int strings = 1 + random_below(&p->random, d->model.most_strings);
    if (random_below(&p->random, 100) >= ALONE_SHARE || d->slack_count > 0) strings = max(strings, 2);
    for (int stop = seed, from = 0; stop >= 0; stop = --strings > 0 ? next_intact(warp, d, seed, &from) : -1) {
        remove_around(warp, p, stop);
    }
}

DEVICE void order_removed(Warp warp, Proposer *p) {
    int way = random_below(&p->random, ORDER_DRAWS);
    uint32_t salt = random_next(&p->random);
    const int stop = lane_index() < p->removed_count ? p->lists->removed[lane_index()] : 0;
    GLOBAL const StopData *f = &p->draft.model.stop_data[stop];
    int64_t key = way < RANDOM_BELOW ? 0 : way < HEAVIEST_BELOW ? -f->demand : way < FURTHEST_BELOW ? -f->out : f->out;
    uint32_t chance = ((uint32_t)stop ^ salt) * (uint32_t)GOLDEN_RATIO32 >> (32 - CHANCE_BITS);
    key = (int64_t)((uint64_t)key << (CHANCE_BITS + INDEX_BITS + 1)) >> 1 | chance << INDEX_BITS | lane_index();
    int rank = 0;
    for (int k = 0; k < p->removed_count; k++) rank += lanes_from64(key, k) < key;
    lanes_sync();
    if (lane_index() < p->removed_count) p->lists->removed[rank] = stop;
    lanes_sync();
}

// Appends the node of each lane that wants it to so many insertions, up to a limit, and returns their number.
DEVICE int add_insertions(Warp warp, Proposer *p, int at, bool wanted, int count, int most) {
    const uint32_t mask = lanes_where(wanted);
    const int place = count + count_before_lane(mask);
    if (wanted && place < most) p->lists->insertions[place] = at;
    return min(count + count_bits(mask), most);
}

DEVICE bool has_room(const Draft *d, int route, int64_t demand) {
    Slack r = slack_of(d, route);
    return !slack_refuses(&r, demand);
}

// Each lane looks at one of the stop's nearest, and at a depot or an anchor.
DEVICE int list_insertions(Warp warp, Proposer *p, int near, int64_t demand) {
    const Draft *d = &p->draft;
    const int lane = lane_index(), anchor = lane - d->slack_count;
    const bool has_far = anchor < p->anchor_count;
    const int far = anchor < 0 ? d->model.stops + d->edits->route[lane] : has_far ? p->lists->anchors[anchor] : near;
    const int near_route = node_at(d, near).route, far_route = node_at(d, far).route;
    const bool near_takes = has_room(d, near_route, demand), far_takes = has_room(d, far_route, demand);
    const int blink = random_below(&p->random, BLINK_ODDS);
    int count = add_insertions(warp, p, near, near_takes && lane != blink, 0, NEAR_INSERTIONS);
    count = add_insertions(warp, p, far, far_takes && has_far, count, MAX_INSERTIONS);
    lanes_sync();
    return count;
}

#define KEY_STEP (1 << INSERTION_BITS)

// Where a stop is to go.
typedef struct Insertion {
    int64_t price; // with the fine
    int from, to, route;
    Legs legs;
} Insertion;

// Returns the insertion of the lane whose key is the lowest. A key is a price times KEY_STEP, plus a number of that lane.
DEVICE Insertion lowest_insertion(Warp warp, const Insertion *own, int64_t key) {
    key = lanes_min(key);
    const int lane = key & (LANES - 1);
    return MAKE(Insertion){key >> INSERTION_BITS, lanes_from(own->from, lane), lanes_from(own->to, lane),
                           lanes_from(own->route, lane),
                           {lanes_from64(own->legs.in, lane), lanes_from64(own->legs.on, lane)}};
}

// A lane tries one side of one insertion. If none is within the limit, neither is the price.
DEVICE Insertion cheapest_insertion(Warp warp, Proposer *p, int stop, const StopData *f, int count) {
    const Draft *d = &p->draft;
    int64_t key = (p->limit - d->change + 1) * KEY_STEP;
    Insertion own = ZERO(Insertion);
    ROLLED for (int k = lane_index(); k < 2 * count; k += LANES) {
        const Node n = node_at(d, p->lists->insertions[k >> 1]);
        const int from = k & 1 ? n.prev : n.tag, to = k & 1 ? n.tag : n.next;
        Slack r = slack_of(d, n.route);
        const int64_t fine = d->model.give > 0 ? slack_fine_with(&r, f->demand, d->model.give) : 0;
        const Legs legs = legs_through(&d->model, from, stop, f, to);
        const int64_t added = legs.in + legs.on - (k & 1 ? n.from_prev : n.to_next), price = added + fine;
        if (added <= r.length && price * KEY_STEP + k < key) {
            key = price * KEY_STEP + k;
            own = MAKE(Insertion){price, from, to, n.route, legs};
        }
    }
    return lowest_insertion(warp, &own, key);
}

DEVICE Insertion at_cheaper_end(const Model *m, int stop, const StopData *f, const Node *depot) {
    const Legs legs = legs_through(m, depot->prev, stop, f, depot->next);
    const int64_t as_first = f->out + legs.on - depot->to_next, as_last = legs.in + f->back - depot->from_prev;
    if (as_last < as_first) return MAKE(Insertion){as_last, depot->prev, depot->tag, depot->route, {legs.in, f->back}};
    return MAKE(Insertion){as_first, depot->tag, depot->next, depot->route, {f->out, legs.on}};
}

// A lane tries one route.
DEVICE Insertion try_depot_legs(Warp warp, Proposer *p, int stop, const StopData *f, Insertion near) {
    const Draft *d = &p->draft;
    const Model *m = &d->model;
    const int route = anneal_probe(random_below(&p->random, m->routes), lane_index(), m->routes);
    Slack r = slack_of(d, route);
    const Node depot = node_at(d, m->stops + route);
    const int64_t fine = m->give > 0 ? slack_fine_with(&r, f->demand, m->give) : 0;
    const bool takes = !slack_refuses(&r, f->demand) && fine < near.price;
    if (!lanes_any(takes)) return near;
    const Insertion own = at_cheaper_end(m, stop, f, &depot);
    const bool beats = takes && own.price <= r.length && own.price + fine < near.price;
    if (!lanes_any(beats)) return near;
    return lowest_insertion(warp, &own, (beats ? own.price + fine : near.price) * KEY_STEP + lane_index());
}

// The stop and its new neighbours each have a lane.
DEVICE void insert(Warp warp, Proposer *p, int stop, int64_t demand, const Insertion *best) {
    Draft *d = &p->draft;
    const int at = lane_index() == 1 ? best->from : lane_index() == 2 ? best->to : stop;
    Slack r = slack_of(d, best->route);
    Found f = find_node(d, at);
    if (at == best->from) point(&f.node, FORWARD, stop, best->legs.in);
    if (at == best->to) point(&f.node, BACKWARD, stop, best->legs.on);
    if (at == stop) f.node = MAKE(Node){best->from, best->to, best->route, stop, best->legs.in, best->legs.on};
    set_nodes(warp, d, f, lane_index() < 2 + (best->from != best->to));

    const int64_t fine = d->model.give > 0 ? slack_fine_with(&r, demand, d->model.give) : 0;
    slack_add(&r, demand, best->price - fine, 1);
    set_slack(d, best->route, r, 0);
    d->change += best->price - fine;
    p->limit -= fine;
}

// Each lane holds one of the stop's nearest.
DEVICE bool reinsert(Warp warp, Proposer *p, int stop, int near) {
    Draft *d = &p->draft;
    if (is_full(d, 0)) return false;
    StopData f = d->model.stop_data[stop];
    Insertion best = cheapest_insertion(warp, p, stop, &f, list_insertions(warp, p, near, f.demand));
    if (stop_data_is_dear(&f, best.price)) best = try_depot_legs(warp, p, stop, &f, best);
    if (d->change + best.price > p->limit) return false;
    insert(warp, p, stop, f.demand, &best);
    return true;
}

// Returns this lane's among the nearest of a removed stop, if there are so many.
DEVICE int near_removed(const Proposer *p, int k) {
    const int stop = k < p->removed_count ? p->lists->removed[k] : 0;
    return p->draft.model.nearest[(int64_t)stop * LISTED + lane_index()];
}

// The nearest of the next stop are on their way while one is put back.
DEVICE bool recreate(Warp warp, Proposer *p) {
    order_removed(warp, p);
    int near = near_removed(p, 0);
    ROLLED for (int k = 0; k < p->removed_count; k++) {
        const int next_near = near_removed(p, k + 1);
        if (!reinsert(warp, p, p->lists->removed[k], near)) return false;
        near = next_near;
    }
    return true;
}

DEVICE bool propose(Warp warp, Proposer *p, Round *r, int64_t index) {
    const Draft *d = &p->draft;
    const round_begin_results begun = round_begin(r, index, d->model.stops);
    const int seed = begun.r1;
    p->random = begun.r0;
    p->spacing = d->model.stop_data[seed].spacing;
    p->limit = round_threshold(r, p->spacing, random_next(&p->random));
    if (random_below(&p->random, 100) < TWO_OPT_STAR_SHARE) {
        if (!two_opt_star(warp, p, seed)) return false;
        if (d->change + more_fines(warp, d) <= p->limit && is_valid(warp, d)) return true;
    }
    ruin(warp, p, seed);
    if (lanes_where(lane_index() < d->slack_count && overfilled(&d->model, &d->edits->slacks[lane_index()], 0))) {
        return false;
    }
    p->limit -= more_fines(warp, d);
    return recreate(warp, p) && d->change <= p->limit && is_valid(warp, d);
}
