// A warp makes one proposal. Go twins: propose.go, two_opt_star.go, ruin.go and recreate.go in
// vrp/search/internal/cvrp. All lanes draw the same random numbers and take the same branches; they part only to look
// at a list.
#pragma once

#include "cvrp_draft.cuh"
#include "go/anneal.h"

static_assert(PLACED == LANES && PROBED_ROUTES == LANES && MAX_INSERTIONS <= LANES, "each has a lane");

typedef struct Tail {
    int64_t load, length;
    int stops;
} Tail;

typedef struct Proposer {
    Draft draft;
    LOCAL int32_t *scratch; // a number for each lane
    uint64_t random;
    int64_t spacing, limit;
    // Lane k holds the k-th removed stop and the k-th anchor.
    int removed, removed_count, anchor, anchor_count;
} Proposer;

DEVICE Tail measure_tail(const Draft *d, int at, Side s) {
    Tail t = {0, 0, 0};
    while (at < d->model.stops && t.stops <= MAX_CARRIED) {
        GLOBAL const Node *n = &d->plan_nodes[at];
        t.load += d->model.stop_data[at].demand;
        t.length += leg_of(n, s);
        t.stops++;
        at = step_of(n, s);
    }
    return t;
}

// Returns the slack that a lane has worked out for a route.
DEVICE Slack slack_of_lane(Warp warp, const Draft *d, int route, const Slack *r, int lane) {
    Slack copy = {lanes_from64(r->load, lane), lanes_from64(r->length, lane), lanes_from(r->stops, lane), UNTOUCHED,
                  d->plan_slacks[route].rate};
    return copy;
}

// A tail has no edits yet, so it is read from the plan and its nodes are written once.
DEVICE void carry(Draft *d, int onto, Side s, int at, Side way, int64_t cost, int route) {
    const Model *m = &d->model;
    point(d, onto, s, at < m->stops ? at : m->stops + route, cost, route);
    while (at < m->stops) {
        const Node n = d->plan_nodes[at];
        int on = step_of(&n, way) < m->stops ? step_of(&n, way) : m->stops + route;
        int64_t leg = leg_of(&n, way);
        const Node moved =
            s == FORWARD ? MAKE(Node){onto, on, route, 0, cost, leg} : MAKE(Node){on, onto, route, 0, leg, cost};
        add_node(d, at, &moved);
        onto = at;
        at = on;
        cost = leg;
    }
    lanes_sync();
    point(d, m->stops + route, opposite(s), onto, cost, route);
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
    int64_t joined = s == FORWARD ? between(m, seed, other) : between(m, other, seed);
    int64_t closed = s == FORWARD ? leg_between(m, behind, follower) : leg_between(m, follower, behind);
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
    set_slack(d, mine.route, slack_of_lane(warp, d, mine.route, &a, lane));
    set_slack(d, other_route, slack_of_lane(warp, d, other_route, &b, lane));
    carry(d, seed, s, lanes_from(other, lane), way, lanes_from64(joined, lane), mine.route);
    carry(d, lanes_from(behind, lane), way, follower, s, lanes_from64(closed, lane), other_route);
    d->change = lanes_from64(star_change, lane);
    return true;
}

DEVICE int remove_string(Proposer *p, int first, int length) {
    Draft *d = &p->draft;
    const Node start = node_at(d, first);
    int64_t cost = start.from_prev, load = 0;
    int after = first;
    for (int k = 0; k < length; k++) {
        if (lane_index() == p->removed_count++) p->removed = after;
        load += d->model.stop_data[after].demand;
        LOCAL Node *n = edit_node(d, after);
        if (lane_index() == 0) n->route = d->model.routes;
        lanes_sync();
        cost += n->to_next;
        after = n->next;
    }
    int64_t edge = leg_between(&d->model, start.prev, after);
    join_on(d, start.prev, FORWARD, after, edge, start.route);
    Slack r = slack_of(d, start.route);
    slack_add(&r, -load, edge - cost, -length);
    r.mark = RUINED;
    d->change += edge - cost;
    set_slack(d, start.route, r);
    if (start.prev < d->model.stops && lane_index() == p->anchor_count++) p->anchor = start.prev;
    return after;
}

DEVICE void remove_around(Proposer *p, int stop) {
    const Draft *d = &p->draft;
    const Model *m = &d->model;
    const Node start = node_at(d, stop);
    const Slack r = slack_of(d, start.route);
    int on_route = m->empty_stops - r.stops;
    int length = 1 + random_below(&p->random, min(on_route, m->longest_string));
    while (length < MOST_EXCESS && overfilled(m, &r, length)) length++;
    length = min(min(length, on_route), MAX_REMOVED - p->removed_count);
    if (length == 0 || is_full(d, length + 2)) return;
    int kept = 0;
    if (length > 1 && length < on_route && random_below(&p->random, 100) < SPLIT_SHARE) {
        kept = 1 + random_below(&p->random, min(on_route - length, MOST_KEPT));
    }
    int first = stop, before = start.prev, after = start.next, span = 1;
    for (int back = random_below(&p->random, length + kept); span <= back && before < m->stops; span++) {
        before = node_at(d, first = before).prev;
    }
    for (; span < length + kept && after < m->stops; span++) after = node_at(d, after).next;
    for (; span < length + kept; span++) before = node_at(d, first = before).prev;
    int part = kept > 0 ? 1 + random_below(&p->random, length - 1) : length;
    for (; length > 0; length -= part, part = length) {
        for (first = remove_string(p, first, part); kept > 0; kept--) first = node_at(d, first).next;
    }
}

// Returns the seed's nearest stop, from one place of its list on, whose route is not ruined; or -1.
DEVICE int next_intact(Warp warp, const Draft *d, int seed, int *from) {
    for (; *from < LISTED; *from += LANES) {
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
        remove_around(p, stop);
    }
}

DEVICE void order_removed(Warp warp, Proposer *p) {
    int way = random_below(&p->random, ORDER_DRAWS);
    uint32_t salt = random_next(&p->random);
    GLOBAL const StopData *f = &p->draft.model.stop_data[p->removed];
    int64_t key = way < RANDOM_BELOW ? 0 : way < HEAVIEST_BELOW ? -f->demand : way < FURTHEST_BELOW ? -f->out : f->out;
    uint32_t chance = ((uint32_t)p->removed ^ salt) * (uint32_t)GOLDEN_RATIO32 >> (32 - CHANCE_BITS);
    key = (int64_t)((uint64_t)key << (CHANCE_BITS + INDEX_BITS + 1)) >> 1 | chance << INDEX_BITS | lane_index();
    int rank = 0;
    for (int k = 0; k < p->removed_count; k++) rank += lanes_from64(key, k) < key;
    if (lane_index() < p->removed_count) p->scratch[rank] = p->removed;
    lanes_sync();
    if (lane_index() < p->removed_count) p->removed = p->scratch[lane_index()];
    lanes_sync();
}

// Appends the node of each lane that wants it to the insertions in `scratch`, up to so many in all.
DEVICE void add_insertions(Warp warp, Proposer *p, int at, bool wanted, int *count, int most) {
    uint32_t mask = lanes_where(wanted);
    if (wanted && *count + count_before_lane(mask) < most) p->scratch[*count + count_before_lane(mask)] = at;
    *count = min(*count + count_bits(mask), most);
}

DEVICE bool has_room(Slack r, int64_t demand) { return !slack_refuses(&r, demand); }

DEVICE bool takes(const Draft *d, int at, int64_t demand) {
    return has_room(slack_of(d, node_at(d, at).route), demand);
}

DEVICE int list_insertions(Warp warp, Proposer *p, int stop, int64_t demand) {
    const Draft *d = &p->draft;
    int count = 0, near = d->model.nearest[(int64_t)stop * LISTED + lane_index()];
    int blink = random_below(&p->random, BLINK_ODDS);
    add_insertions(warp, p, near, lane_index() != blink && takes(d, near, demand), &count, NEAR_INSERTIONS);
    bool touched = lane_index() < d->slack_count && has_room(d->edits->slacks[lane_index()], demand);
    add_insertions(warp, p, touched ? d->model.stops + d->edits->route[lane_index()] : 0, touched, &count, LANES);
    add_insertions(warp, p, p->anchor, lane_index() < p->anchor_count && takes(d, p->anchor, demand), &count, LANES);
    lanes_sync();
    return count;
}

DEVICE int find_empty(Warp warp, Proposer *p) {
    const Model *m = &p->draft.model;
    int route = (random_below(&p->random, m->routes) + lane_index() * ((m->routes + LANES - 1) / LANES)) % m->routes;
    int lane = lanes_first(slack_of(&p->draft, route).stops == m->empty_stops);
    return lane < 0 ? -1 : lanes_from(route, lane);
}

#define KEY_STEP (1 << INSERTION_BITS)

// A lane tries one side of one insertion.
DEVICE bool reinsert(Warp warp, Proposer *p, int stop) {
    Draft *d = &p->draft;
    if (is_full(d, 0)) return false;
    const StopData f = d->model.stop_data[stop];
    const int64_t give = d->model.give;
    int64_t key = (p->limit - d->change + 1) * KEY_STEP, in = 0, on = 0;
    int from = 0, to = 0, route = 0;
    for (int k = lane_index(), count = list_insertions(warp, p, stop, f.demand); k < 2 * count; k += LANES) {
        int at = p->scratch[k / 2];
        const Node n = node_at(d, at);
        int before = k % 2 ? n.prev : at, after = k % 2 ? at : n.next;
        int64_t leg_in = leg_between(&d->model, before, stop), leg_on = leg_between(&d->model, stop, after);
        int64_t added = leg_in + leg_on - (k % 2 ? n.from_prev : n.to_next);
        Slack r = slack_of(d, n.route);
        const int64_t price = added + (give > 0 ? slack_fine_with(&r, f.demand, give) : 0);
        if (added <= r.length && price * KEY_STEP + k < key) {
            key = price * KEY_STEP + k;
            in = leg_in;
            on = leg_on;
            from = before;
            to = after;
            route = n.route;
        }
    }
    int64_t best = lanes_min(key), added = best >> INSERTION_BITS;
    int lane = best & (LANES - 1);
    in = lanes_from64(in, lane), on = lanes_from64(on, lane);
    from = lanes_from(from, lane);
    to = lanes_from(to, lane);
    route = lanes_from(route, lane);
    if (f.out + f.back < added) {
        int empty = find_empty(warp, p);
        if (empty >= 0) {
            added = f.out + f.back;
            from = to = d->model.stops + empty;
            in = f.out;
            on = f.back;
            route = empty;
        }
    }
    if (d->change + added > p->limit) return false;
    point(d, from, FORWARD, stop, in, route);
    point(d, to, BACKWARD, stop, on, route);
    LOCAL Node *n = edit_node(d, stop);
    if (lane_index() == 0) *n = MAKE(Node){from, to, route, 0, in, on};
    lanes_sync();
    Slack r = slack_of(d, route);
    const int64_t fine = give > 0 ? slack_fine_with(&r, f.demand, give) : 0;
    slack_add(&r, f.demand, added - fine, 1);
    set_slack(d, route, r);
    d->change += added - fine;
    p->limit -= fine;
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
    order_removed(warp, p);
    for (int k = 0; k < p->removed_count; k++) {
        if (!reinsert(warp, p, lanes_from(p->removed, k))) return false;
    }
    return d->change <= p->limit && is_valid(warp, d);
}
