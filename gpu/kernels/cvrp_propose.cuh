// A warp makes one proposal. Go twins: propose.go, two_opt_star.go, ruin.go and recreate.go in
// vrp/search/internal/cvrp. All lanes draw the same random numbers and take the same branches; they part only to look
// at a list.
#pragma once

#include "cvrp_draft.cuh"
#include "go/anneal.h"

static_assert(PLACED == LANES && PROBED_ROUTES == LANES && MAX_INSERTIONS <= LANES, "each has a lane");

struct Tail {
    int64_t load, length;
    int stops;
};

struct Proposer : Draft {
    int32_t *scratch;  // a number for each lane, in shared memory
    uint64_t random;
    int64_t spacing, limit;
    // Lane k holds the k-th removed stop and the k-th anchor.
    int removed = 0, removed_count = 0, anchor = 0, anchor_count = 0;

    __device__ Proposer(const Draft &draft, int32_t *scratch) : Draft(draft), scratch(scratch) {}

    __device__ bool propose(Round &r, int64_t index) {
        const auto begun = round_begin(&r, index, stops);
        const int seed = begun.r1;
        random = begun.r0;
        spacing = stop_data[seed].spacing;
        limit = round_threshold(&r, spacing, random_next(&random));
        if (random_below(&random, 100) < TWO_OPT_STAR_SHARE) {
            if (!two_opt_star(seed)) return false;
            if (change <= limit && is_valid()) return true;
        }
        ruin(seed);
        if (lanes_where(lane_index() < slack_count && overfilled(edits.slacks[lane_index()], 0))) return false;
        order_removed();
        for (int k = 0; k < removed_count; k++) {
            if (!reinsert(lanes_from(removed, k))) return false;
        }
        return change <= limit && is_valid();
    }

    __device__ Tail measure_tail(int at, Side s) const {
        Tail t{};
        while (at < stops && t.stops <= MAX_CARRIED) {
            const Node &n = plan_nodes[at];
            t.load += stop_data[at].demand;
            t.length += leg_of(n, s);
            t.stops++;
            at = step_of(n, s);
        }
        return t;
    }

    // The first lanes each try one 2-opt* move, while the last measures the seed's own tail.
    __device__ bool two_opt_star(int seed) {
        Side s = random_below(&random, 2) == 0 ? FORWARD : BACKWARD;
        int k = (random_below(&random, STAR_MOVES) + lane_index()) % STAR_MOVES;
        int other = nearest[(int64_t)seed * LISTED + k / 2];
        Side way = k % 2 ? opposite(s) : s;
        const Node mine = plan_nodes[seed], theirs = plan_nodes[other];
        int follower = step_of(mine, s), behind = step_of(theirs, opposite(way));
        int64_t joined = s == FORWARD ? between(seed, other) : between(other, seed);
        int64_t closed = s == FORWARD ? leg(behind, follower) : leg(follower, behind);
        int64_t star_change = joined + closed - leg_of(mine, s) - leg_of(theirs, opposite(way));
        bool promising = lane_index() < STAR_MOVES && theirs.route != mine.route && (way == s || symmetric) &&
                         star_change <= limit + spacing / SPACING_UNIT;
        if (!__any_sync(ALL_LANES, promising)) return false;

        bool last = lane_index() == LANES - 1;
        Tail tail = measure_tail(last ? follower : promising ? other : stops, last ? s : way);
        Tail own{lanes_from64(tail.load, LANES - 1), lanes_from64(tail.length, LANES - 1),
                 lanes_from(tail.stops, LANES - 1)};
        Slack a = plan_slacks[mine.route], b = plan_slacks[theirs.route];
        int64_t grown = joined - leg_of(mine, s) + tail.length - own.length;
        slack_add(&a, tail.load - own.load, grown, tail.stops - own.stops);
        slack_add(&b, own.load - tail.load, star_change - grown, own.stops - tail.stops);
        int lane = lanes_first(promising && own.stops + tail.stops <= MAX_CARRIED && !overfilled(a, MOST_EXCESS) &&
                              !overfilled(b, MOST_EXCESS));
        if (lane < 0) return false;

        int other_route = lanes_from(theirs.route, lane);
        way = (Side)lanes_from((int)way, lane);
        set_slack(mine.route, slack_of_lane(a, lane));
        set_slack(other_route, slack_of_lane(b, lane));
        carry(seed, s, lanes_from(other, lane), way, lanes_from64(joined, lane), mine.route);
        carry(lanes_from(behind, lane), way, follower, s, lanes_from64(closed, lane), other_route);
        change = lanes_from64(star_change, lane);
        return true;
    }

    static __device__ Slack slack_of_lane(const Slack &r, int lane) {
        return Slack{lanes_from64(r.load, lane), lanes_from64(r.length, lane), lanes_from(r.stops, lane), UNTOUCHED};
    }

    // A tail has no edits yet, so it is read from the plan and its nodes are written once.
    __device__ void carry(int onto, Side s, int at, Side way, int64_t cost, int route) {
        point(onto, s, at < stops ? at : stops + route, cost, route);
        while (at < stops) {
            const Node n = plan_nodes[at];
            int on = step_of(n, way) < stops ? step_of(n, way) : stops + route;
            int64_t leg = leg_of(n, way);
            add_node(at, s == FORWARD ? Node{onto, on, route, 0, cost, leg} : Node{on, onto, route, 0, leg, cost});
            onto = at;
            at = on;
            cost = leg;
        }
        __syncwarp();
        point(stops + route, opposite(s), onto, cost, route);
    }

    __device__ void ruin(int seed) {
        int strings = 1 + random_below(&random, most_strings);
        if (random_below(&random, 100) >= ALONE_SHARE || slack_count > 0) strings = max(strings, 2);
        for (int stop = seed, from = 0; stop >= 0; stop = --strings > 0 ? next_intact(seed, from) : -1) {
            remove_around(stop);
        }
    }

    // Returns the seed's nearest stop, from one place of its list on, whose route is not ruined; or -1.
    __device__ int next_intact(int seed, int &from) const {
        for (; from < LISTED; from += LANES) {
            bool within = from + lane_index() < LISTED;
            int stop = nearest[(int64_t)seed * LISTED + (within ? from + lane_index() : 0)];
            int lane = lanes_first(within && slack(node(stop).route).mark != RUINED);
            if (lane >= 0) {
                from += lane + 1;
                return lanes_from(stop, lane);
            }
        }
        return -1;
    }

    __device__ void remove_around(int stop) {
        const Node start = node(stop);
        const Slack r = slack(start.route);
        int on_route = empty_stops - r.stops;
        int length = 1 + random_below(&random, min(on_route, longest_string));
        while (length < MOST_EXCESS && overfilled(r, length)) length++;
        length = min(min(length, on_route), MAX_REMOVED - removed_count);
        if (length == 0 || is_full(length + 2)) return;
        int kept = 0;
        if (length > 1 && length < on_route && random_below(&random, 100) < SPLIT_SHARE) {
            kept = 1 + random_below(&random, min(on_route - length, MOST_KEPT));
        }
        int first = stop, before = start.prev, after = start.next, span = 1;
        for (int back = random_below(&random, length + kept); span <= back && before < stops; span++) {
            before = node(first = before).prev;
        }
        for (; span < length + kept && after < stops; span++) after = node(after).next;
        for (; span < length + kept; span++) before = node(first = before).prev;
        int part = kept > 0 ? 1 + random_below(&random, length - 1) : length;
        for (; length > 0; length -= part, part = length) {
            for (first = remove_string(first, part); kept > 0; kept--) first = node(first).next;
        }
    }

    __device__ int remove_string(int first, int length) {
        const Node start = node(first);
        int64_t cost = start.from_prev, load = 0;
        int after = first;
        for (int k = 0; k < length; k++) {
            if (lane_index() == removed_count++) removed = after;
            load += stop_data[after].demand;
            Node &n = edit_node(after);
            if (lane_index() == 0) n.route = routes;
            __syncwarp();
            cost += n.to_next;
            after = n.next;
        }
        int64_t edge = leg(start.prev, after);
        join_on(start.prev, FORWARD, after, edge, start.route);
        Slack r = slack(start.route);
        slack_add(&r, -load, edge - cost, -length);
        r.mark = RUINED;
        change += edge - cost;
        set_slack(start.route, r);
        if (start.prev < stops && lane_index() == anchor_count++) anchor = start.prev;
        return after;
    }

    __device__ void order_removed() {
        int way = random_below(&random, ORDER_DRAWS);
        uint32_t salt = random_next(&random);
        const StopData &f = stop_data[removed];
        int64_t key = way < RANDOM_BELOW ? 0 : way < HEAVIEST_BELOW ? -f.demand : way < FURTHEST_BELOW ? -f.out : f.out;
        uint32_t chance = ((uint32_t)removed ^ salt) * (uint32_t)GOLDEN_RATIO32 >> (32 - CHANCE_BITS);
        key = (int64_t)((uint64_t)key << (CHANCE_BITS + INDEX_BITS + 1)) >> 1 | chance << INDEX_BITS | lane_index();
        int rank = 0;
        for (int k = 0; k < removed_count; k++) rank += lanes_from64(key, k) < key;
        if (lane_index() < removed_count) scratch[rank] = removed;
        __syncwarp();
        if (lane_index() < removed_count) removed = scratch[lane_index()];
        __syncwarp();
    }

    // Appends the node of each lane that wants it to the insertions in `scratch`, up to so many in all.
    __device__ void add_insertions(int at, bool wanted, int &count, int most) {
        unsigned mask = __ballot_sync(ALL_LANES, wanted);
        if (wanted && count + count_before_lane(mask) < most) scratch[count + count_before_lane(mask)] = at;
        count = min(count + __popc(mask), most);
    }

    __device__ int list_insertions(int stop, int64_t demand) {
        int count = 0, near = nearest[(int64_t)stop * LISTED + lane_index()], blink = random_below(&random, BLINK_ODDS);
        auto takes = [&](int at) { return !slack_refuses(slack(node(at).route), demand); };
        add_insertions(near, lane_index() != blink && takes(near), count, NEAR_INSERTIONS);
        bool touched = lane_index() < slack_count && !slack_refuses(edits.slacks[lane_index()], demand);
        add_insertions(touched ? stops + edits.route[lane_index()] : 0, touched, count, LANES);
        add_insertions(anchor, lane_index() < anchor_count && takes(anchor), count, LANES);
        __syncwarp();
        return count;
    }

    // A lane tries one side of one insertion.
    __device__ bool reinsert(int stop) {
        constexpr int KEY_STEP = 1 << INSERTION_BITS;
        if (is_full(0)) return false;
        const StopData f = stop_data[stop];
        int64_t key = (limit - change + 1) * KEY_STEP, in = 0, on = 0;
        int from = 0, to = 0, route = 0;
        for (int k = lane_index(), count = list_insertions(stop, f.demand); k < 2 * count; k += LANES) {
            int at = scratch[k / 2];
            const Node n = node(at);
            int before = k % 2 ? n.prev : at, after = k % 2 ? at : n.next;
            int64_t leg_in = leg(before, stop), leg_on = leg(stop, after);
            int64_t added = leg_in + leg_on - (k % 2 ? n.from_prev : n.to_next);
            if (added <= slack(n.route).length && added * KEY_STEP + k < key) {
                key = added * KEY_STEP + k;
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
            int empty = find_empty();
            if (empty >= 0) {
                added = f.out + f.back;
                from = to = stops + empty;
                in = f.out;
                on = f.back;
                route = empty;
            }
        }
        if (change + added > limit) return false;
        point(from, FORWARD, stop, in, route);
        point(to, BACKWARD, stop, on, route);
        Node &n = edit_node(stop);
        if (lane_index() == 0) n = Node{from, to, route, 0, in, on};
        __syncwarp();
        Slack r = slack(route);
        slack_add(&r, f.demand, added, 1);
        set_slack(route, r);
        change += added;
        return true;
    }

    __device__ int find_empty() {
        int route = (random_below(&random, routes) + lane_index() * ((routes + LANES - 1) / LANES)) % routes;
        int lane = lanes_first(slack(route).stops == empty_stops);
        return lane < 0 ? -1 : lanes_from(route, lane);
    }
};
