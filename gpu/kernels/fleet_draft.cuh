// A fleet's plan, and a warp's edits to it. Go twins: plan.go, draft.go and price.go in vrp/search/internal/richvrp.
// All lanes make each call with the same arguments. They part only to go through a stretch or a list.
#pragma once

#include "fleet_rules.cuh"
#include "round.cuh"
#include "warp.cuh"

namespace fleet {

constexpr int UNSERVED = -1, MAX_STRETCHES = 10, MAX_REMOVED = 32;

struct Score {
    int64_t priority, unserved, longest, cost;

    __device__ bool beats(const Score &other) const {
        if (priority != other.priority) return priority < other.priority;
        if (unserved != other.unserved) return unserved < other.unserved;
        return longest != other.longest ? longest < other.longest : cost < other.cost;
    }
};

struct Node {
    int32_t prev, slot;
    Gap gap;
};

struct Route {
    int64_t vehicle;
    Use use;
};

struct Totals {
    Score score, best;
    Score seen;  // as the last round began, which `best` takes on once that plan is kept
};

struct Stretch {
    Route route;
    int32_t slot, first, cut, size;  // size counts the places
    bool holds, changed, scarce;
    int64_t price;
    Use rest;
    Span head, tail;
};

// What a proposal leaves, apart from its stretches' places and gaps; without stretches it was not accepted.
struct Move {
    int64_t ticket;
    int32_t count, removed_count;
    uint32_t was_out, is_out;
    int32_t removed[MAX_REMOVED];
    Stretch stretches[MAX_STRETCHES];
};

using Claim = unsigned long long;

// Go twin: cardPlan, field by field.
struct Plan : Model {
    Node *nodes;
    Route *routes;
    int32_t *idle;
    int64_t *absence;
    Totals *totals;
    Claim *claims;
    int32_t *kept;
    // By proposal; the places and gaps then by stretch.
    Move *moves;
    int32_t *places;
    Gap *gaps;
};

struct Pressure {
    int64_t cap = 0;
    double weight = 0;

    __device__ Pressure(int64_t longest, const Round &r) {
        if (longest == 0) return;
        double temperature = (double)r.temperature / 65536;
        int64_t slack = (int64_t)((double)longest * temperature * 0.1) + 1;
        cap = longest - slack, weight = (1 + 4 * temperature) / (double)slack;
    }

    __device__ int64_t on(int64_t cost) const {
        if (weight == 0 || cost <= cap) return 0;
        double excess = (double)(cost - cap);
        return (int64_t)fmin(excess * excess * weight, (double)(1LL << 55));
    }

    __device__ int64_t steer(const Vehicle &v, int64_t cost) const { return v.price(least(cost, 1LL << 55)) + on(cost); }
};

__device__ inline Span span_of_lane(const Span &s, int lane) {
    return Span{from_lane(s.work, lane), from_lane(s.ready, lane), from_lane(s.latest, lane)};
}

// Joins each lane's span on to those of the lanes before it, of which so many count; backward, in front of them.
template <bool BACKWARD>
__device__ Span join_lanes(Span s, int lanes) {
    for (int distance = 1; distance < lanes && distance < LANES; distance *= 2) {
        Span other = span_of_lane(s, lane_index() - distance);
        if (lane_index() >= distance) s = BACKWARD ? s.then(0, other) : other.then(0, s);
    }
    return s;
}

// The move is in shared memory, where lane 0 alone writes it.
struct Draft {
    const Plan &p;
    Move &move;
    int32_t *all_places;
    Gap *all_gaps;
    Pressure pressure;
    int count = 0, removed_count = 0, breadth = 0;
    int64_t change = 0;

    __device__ Draft(const Plan &plan, Move &move, int64_t index, const Pressure &pressure)
        : p(plan), move(move), all_places(plan.places + index * MAX_STRETCHES * plan.habits.width),
          all_gaps(plan.gaps + index * MAX_STRETCHES * plan.habits.width), pressure(pressure) {}

    __device__ Stretch &stretch(int s) const { return move.stretches[s]; }
    __device__ int32_t *places(int s) const { return all_places + s * p.habits.width; }
    __device__ Gap *gaps(int s) const { return all_gaps + s * p.habits.width; }
    __device__ bool reaches_end(int s) const { return !p.is_stop(places(s)[stretch(s).size - 1]); }
    __device__ bool is_whole(int s) const { return !p.is_stop(places(s)[0]) && reaches_end(s); }

    __device__ bool is_open(int slot) const {
        bool open = false;
        for (int s = 0; s < count; s++) open |= stretch(s).slot == slot;
        return open;
    }

    __device__ int64_t price_of(const Route &r) const { return r.use.stops == 0 ? 0 : pressure.steer(p.vehicles[r.vehicle], r.use.cost); }

    __device__ int64_t price_of_more(const Route &r, int64_t more) const {
        return (int64_t)((double)more * p.vehicles[r.vehicle].rate) + pressure.on(r.use.cost + more) - pressure.on(r.use.cost);
    }

    __device__ void set_shape(int s, int size, int cut) {
        __syncwarp();
        if (lane_index() == 0) stretch(s).size = size, stretch(s).cut = cut;
        __syncwarp();
    }

    __device__ int add(int slot) {
        if (lane_index() == 0) {
            Stretch &s = stretch(count);
            s.route = p.routes[slot], s.slot = slot, s.first = p.stops + slot, s.cut = 0, s.size = 2, s.rest = Use{};
            s.price = price_of(s.route), s.holds = true;
        }
        __syncwarp();
        return count++;
    }

    __device__ void give_vehicle(int s, int vehicle) {
        __syncwarp();
        if (lane_index() == 0) {
            const Vehicle &v = p.vehicles[vehicle];
            stretch(s).route.vehicle = vehicle, stretch(s).head = v.leaving, stretch(s).tail = v.ending;
            places(s)[0] = v.start, places(s)[stretch(s).size - 1] = v.end;
        }
        __syncwarp();
    }

    __device__ int open_empty(int slot, int vehicle) {
        int s = add(slot);
        give_vehicle(s, vehicle);
        return s;
    }

    // Leaves the stretch to be measured.
    __device__ int open(int around) {
        int s = add(p.nodes[around].slot);
        Stretch &opened = stretch(s);
        bool whole = opened.route.use.stops <= breadth;
        if (lane_index() == 0) {
            int first = opened.first, size = 1, cut = 0;
            if (!whole) {
                first = around;
                for (int back = breadth / 2; back > 0 && p.is_stop(first); back--) first = p.nodes[first].prev;
            }
            int32_t *at = places(s);
            const Gap *g = &p.nodes[first].gap;
            opened.first = first, opened.head = g->before, at[0] = g->from;
            for (;; g = &p.nodes[at[size - 1]].gap) {
                int to = g->to;
                if (to == around && p.is_stop(around)) cut = size;
                at[size++] = to;
                if (!p.is_stop(to) || size - 1 > breadth) break;
            }
            opened.tail = g->after, opened.size = size, opened.cut = cut;
        }
        __syncwarp();
        if (!whole) sum(s, opened.rest, opened.route.use, -1);
        return s;
    }

    // Makes the gaps without their spans, and sets a use to another and so many times what the inside uses.
    __device__ void sum(int s, Use &out, const Use &base, int times) {
        const Vehicle &v = p.vehicles[stretch(s).route.vehicle];
        const int32_t *at = places(s);
        int legs = stretch(s).size - 1;
        int64_t cost = 0, length = 0;
        for (int k = lane_index(); k < legs; k += LANES) {
            Gap &g = gaps(s)[k];
            int from = at[k], to = at[k + 1];
            int64_t leg = p.leg(from, to);
            g.from = from, g.to = to, g.leg = leg, g.drive = p.drive(v, from, to, leg);
            cost += leg, length += p.in_table(p.lengths, from, to, leg);
        }
        cost = sum_of_lanes(cost), length = p.lengths ? sum_of_lanes(length) : cost;
        if (lane_index() == 0) {
            out.stops = base.stops + times * (legs - 1), out.cost = base.cost + times * cost, out.length = base.length + times * length;
        }
        for (int kind = 0; kind < p.kinds; kind++) {
            int64_t load = 0;
            for (int k = 1 + lane_index(); k < legs; k += LANES) load += p.demand[at[k] * p.kinds + kind];
            load = sum_of_lanes(load);
            if (lane_index() == 0) out.load[kind] = base.load[kind] + times * load;
        }
        __syncwarp();
    }

    // A lane takes one visit, with the drive to it or from it.
    __device__ void spread(int s) {
        Gap *g = gaps(s);
        const int32_t *at = places(s);
        int legs = stretch(s).size - 1;
        Span before = stretch(s).head, after = stretch(s).tail;
        for (int done = 0; done < legs; done += LANES) {
            int k = done + lane_index(), back = legs - 1 - k;
            Span forward = before, backward = after;
            if (p.timed && k > 0 && k < legs) {
                const Span in = p.facts[at[k]].visit, on = p.facts[at[back + 1]].visit;
                int64_t drive_in = g[k - 1].drive, drive_on = g[back + 1].drive;
                forward = Span{drive_in + in.work, in.ready, in.latest - drive_in};
                backward = Span{on.work + drive_on, on.ready + drive_on, on.latest};
                if (lane_index() == 0) forward = before.then(0, forward), backward = backward.then(0, after);
            }
            if (p.timed) forward = join_lanes<false>(forward, legs - done), backward = join_lanes<true>(backward, legs - done);
            if (k < legs) g[k].before = forward, g[back].after = backward;
            if (done + LANES < legs) before = span_of_lane(forward, LANES - 1), after = span_of_lane(backward, LANES - 1);
        }
        __syncwarp();
    }

    __device__ __noinline__ void measure(int s) {
        Stretch &measured = stretch(s);
        Use &use = measured.route.use;
        sum(s, use, measured.rest, 1);
        spread(s);
        bool holds = lane_index() > 0 || p.allows(p.vehicles[measured.route.vehicle], use, gaps(s)[0]);
        for (int k = lane_index(); k < measured.size - 1; k += LANES) holds &= p.passes(gaps(s)[k]);
        int64_t price = price_of(measured.route);
        change += price - measured.price;
        holds = !__any_sync(ALL_LANES, !holds);
        __syncwarp();
        if (lane_index() == 0) {
            measured.price = price, measured.holds = holds || use.stops == 0;
            if (use.stops == 0) use = Use{};
        }
        __syncwarp();
    }

    // Moves the places from one on by so many.
    __device__ void shift(int s, int from, int by) {
        int32_t *at = places(s);
        int moved = stretch(s).size - from;
        for (int done = 0; done < moved; done += LANES) {
            int k = done + lane_index(), source = by > 0 ? from + moved - 1 - k : from + k;
            int place = k < moved ? at[source] : 0;
            __syncwarp();
            if (k < moved) at[source + by] = place;
        }
        set_shape(s, from + moved + by, stretch(s).cut);
    }

    // Leaves the stretch to be measured.
    __device__ void insert(int s, int gap, int stop) {
        shift(s, gap + 1, 1);
        if (lane_index() == 0) places(s)[gap + 1] = stop;
        __syncwarp();
    }

    __device__ void remove(int s, int lo, int hi) {
        if (lane_index() < hi - lo) move.removed[removed_count + lane_index()] = places(s)[lo + lane_index()];
        removed_count += hi - lo;
        shift(s, hi, lo - hi);
        set_shape(s, stretch(s).size, lo - 1);
    }

    __device__ void reverse(int s, int lo, int hi) {
        int32_t *at = places(s);
        for (int k = lane_index(); k < (hi - lo) / 2; k += LANES) {
            int place = at[lo + k];
            at[lo + k] = at[hi - 1 - k], at[hi - 1 - k] = place;
        }
        __syncwarp();
    }

    // Each lane may ask about another vehicle.
    __device__ int taken(int64_t vehicle) const {
        int more = 0;
        for (int s = 0; s < count; s++) {
            const Route &now = stretch(s).route, &was = p.routes[stretch(s).slot];
            more += (now.use.stops > 0 && now.vehicle == vehicle) - (was.use.stops > 0 && was.vehicle == vehicle);
        }
        return more;
    }

    __device__ bool is_idle(int64_t vehicle) const { return p.idle[vehicle] > taken(vehicle); }

    __device__ bool differs(int s) const {
        const Route &now = stretch(s).route, &was = p.routes[stretch(s).slot];
        if (now.use.stops == 0 || was.use.stops != now.use.stops || was.vehicle != now.vehicle) return was.use.stops + now.use.stops > 0;
        bool differs = false;
        for (int k = lane_index(); k < stretch(s).size - 1; k += LANES) {
            differs |= p.nodes[k == 0 ? stretch(s).first : places(s)[k]].gap.to != places(s)[k + 1];
        }
        return __any_sync(ALL_LANES, differs);
    }

    __device__ bool is_valid() {
        bool changed = false, broken = false;
        for (int s = 0; s < count; s++) {
            bool this_one = differs(s);
            changed |= this_one;
            if (lane_index() == 0) stretch(s).changed = this_one;
        }
        if (lane_index() < count) {
            Stretch &s = stretch(lane_index());
            int more = taken(s.route.vehicle);
            broken = !s.holds || more > p.idle[s.route.vehicle];
            s.scarce = more > 0 && p.vehicles[s.route.vehicle].count < p.slots;
        }
        return !__any_sync(ALL_LANES, broken) && changed;
    }
};

}  // namespace fleet
