// A lane's moves, which only read the plan. Go twin: moves.go.
#pragma once

#include "plan.cuh"

struct Move {
    Span a, b;
    bool turned;
    Cost gain;
};

struct End {
    int stop, at, direction, route, rest;

    __device__ End(const Plan &p, int stop, int direction) : stop(stop), at(p.at[stop]), direction(direction) {
        route = p.route[at];
        rest = (direction > 0 ? p.opens[route + 1] - at : at - p.opens[route]) - 1;
    }
};

__device__ inline Span span_from(int first, int count, int direction) {
    return direction > 0 ? Span{first, first + count} : Span{first + 1 - count, first + 1};
}

// The moves that join two ends.
struct Joining {
    const Plan &p;
    const End u, v;
    Move best;

    __device__ int place(const End &e, int steps) const { return p.path[e.at + steps * e.direction]; }
    __device__ Cost link(int a, int b, const End &e) const { return e.direction > 0 ? p.cost(a, b) : p.cost(b, a); }

    __device__ Cost fine(Load load) const {
        if (load <= p.rules.capacity) return 0;
        double due = (double)(load - p.rules.capacity) * p.rate;
        return 1 + (Cost)(due < PROHIBITIVE ? due : PROHIBITIVE);
    }

    __device__ Cost inner(Span s, bool turned) const {
        const Cost *way = turned ? p.back : p.forth;
        return s.lo == s.hi ? 0 : way[s.hi - 1] - way[s.lo];
    }

    __device__ bool has_room(int route, int stops, Cost length) const {
        Span s{p.opens[route] + 1, p.opens[route + 1]};
        if (p.measured) length += p.cost(DEPOT, p.path[s.lo]) + inner(s, false) + p.cost(p.path[s.hi - 1], DEPOT);
        return p.allows(0, s.hi - s.lo + stops, length);
    }

    __device__ void offer(int given, int taken, Cost gain_u, Cost gain_v) {
        if (gain_u + gain_v <= best.gain) return;
        Span a = span_from(u.at, given, u.direction), b = span_from(v.at + v.direction, taken, v.direction);
        bool turned = u.direction != v.direction;
        Load load_u = p.load_of_route(u.route), load_v = p.load_of_route(v.route);
        if (p.measured) {
            gain_u += inner(a, false) - inner(b, turned);
            gain_v += inner(b, false) - inner(a, turned);
        }
        Cost gain = gain_u + gain_v;
        if (u.route == v.route) {
            if (a.hi >= b.lo && b.hi >= a.lo) return;
            gain -= 2 * fine(load_u);
        } else {
            Load shifted = p.load_of(a) - p.load_of(b);
            gain -= fine(load_u - shifted) + fine(load_v + shifted);
            if (gain <= best.gain || !has_room(u.route, taken - given, fine(load_u) - gain_u) ||
                !has_room(v.route, given - taken, fine(load_v) - gain_v))
                return;
        }
        if (gain > best.gain) best = Move{a, b, turned, gain};
    }

    __device__ void try_swap(int given, int taken, Cost gain_u, Cost gain_v) {
        int last_a = place(u, given - 1), after_a = place(u, given), last_b = place(v, taken),
            after_b = place(v, taken + 1);
        offer(given, taken, gain_u + link(last_a, after_a, u) - link(last_b, after_a, u),
              gain_v + link(last_b, after_b, v) - link(last_a, after_b, v));
    }

    __device__ void try_turn() {
        int shift = v.direction > 0;
        Span a = u.at < v.at ? Span{u.at + shift, v.at + shift} : Span{v.at + shift, u.at + shift};
        int before = p.path[a.lo - 1], first = p.path[a.lo], last = p.path[a.hi - 1], after = p.path[a.hi];
        Cost gain = p.cost(before, first) + p.cost(last, after) - p.cost(before, last) - p.cost(first, after);
        if (p.measured) gain += inner(a, false) - inner(a, true);
        if (gain > best.gain) best = Move{a, Span{a.hi, a.hi}, true, gain};
    }

    __device__ void find_best() {
        int before_u = place(u, -1), beside_v = place(v, 1);
        Cost left = link(before_u, u.stop, u) + fine(p.load_of_route(u.route)), joined = link(v.stop, u.stop, v);
        if (joined >= left) return;
        Cost gain_v = link(v.stop, beside_v, v) - joined + fine(p.load_of_route(v.route));
#pragma unroll 1
        for (int given = 1; given <= 3 && given <= u.rest + 1; given++) {
            int last = place(u, given - 1), after = place(u, given);
            offer(given, 0, left + link(last, after, u) - link(before_u, after, u), gain_v - link(last, beside_v, v));
        }
        Cost gain_u = left - link(before_u, beside_v, u);
        if (gain_u + gain_v <= 0) return;
#pragma unroll 1
        for (int shape = 0; shape < 4; shape++) {
            int given = 1 + shape / 2, taken = 1 + shape % 2;
            if (given <= u.rest + 1 && taken <= v.rest) try_swap(given, taken, gain_u, gain_v);
        }
        if (u.route == v.route) {
            if (u.direction != v.direction) try_turn();
        } else if (v.rest > 0) {
            try_swap(u.rest + 1, v.rest, gain_u, gain_v);
        } else {
            int last = place(u, u.rest);
            offer(u.rest + 1, 0, gain_u + link(last, DEPOT, u), gain_v - link(last, DEPOT, v));
        }
    }
};
