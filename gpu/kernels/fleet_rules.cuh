// A fleet's model and rules. Go twins: rules.go, costs.go, model.go and habits.go in vrp/search/internal/richvrp.
#pragma once

#include "estimate.cuh"

namespace fleet {

constexpr int MAX_KINDS = 8, LISTED = 64, ORDERS = 8, URGENT_FIRST = 7, WIDEST = 256;

__device__ inline int64_t least(int64_t a, int64_t b) { return a < b ? a : b; }
__device__ inline int64_t most(int64_t a, int64_t b) { return a > b ? a : b; }

struct Span {
    int64_t work, ready, latest;

    __device__ Span then(int64_t drive, const Span &b) const {
        return Span{work + drive + b.work, most(ready + drive + b.work, b.ready), least(latest, b.latest - drive - work)};
    }

    __device__ bool reaches(int64_t drive, const Span &b) const { return ready + drive <= b.latest; }
    __device__ int64_t duration() const { return most(work, ready - latest); }
};

struct Vehicle {
    int32_t start, end, count, max_stops;
    int64_t max_length, max_duration;
    double pace, rate;
    int64_t fixed;
    Span leaving, ending;
    int64_t capacity[MAX_KINDS];

    __device__ int64_t drive(int64_t steps) const {
        double time = (double)steps * pace + 0.5;
        return time > (double)UNREACHABLE ? UNREACHABLE : (int64_t)time;
    }

    __device__ int64_t price(int64_t cost) const { return fixed + (int64_t)((double)cost * rate); }
};

struct Use {
    int64_t stops, cost, length, load[MAX_KINDS];
};

struct Gap {
    int32_t from, to;
    int64_t leg, drive;
    Span before, after;

    __device__ bool may_fit(const Span &visit) const { return before.ready <= visit.latest && visit.ready <= after.latest; }
};

struct Facts {
    Span visit;
    int64_t priority, alone, spacing;
    uint16_t ranks[ORDERS];
};

struct Twist {
    uint8_t partner, act;
};

struct Habits {
    int32_t most_strings, longest_string, width;
    int64_t longing;
    uint8_t orders[16];
    Twist twists[64];
};

// Go twin: cardModel, field by field.
struct Model {
    int32_t stops, slots, vehicle_count, kinds;
    bool timed;
    const int64_t *out_of;
    int64_t stride;
    const int64_t *table, *times, *lengths;
    const int32_t *rows;
    int64_t columns;
    Steering estimate;
    const int64_t *depot_legs;
    const Vehicle *vehicles;
    const Facts *facts;
    const int64_t *demand;
    const int32_t *nearest;
    Habits habits;

    __device__ bool is_stop(int place) const { return (unsigned)place < (unsigned)stops; }

    __device__ int64_t in_table(const int64_t *cells, int from, int to, int64_t cost) const {
        return !cells || (from | to) < 0 ? cost : cells[rows[from] * columns + rows[to]];
    }

    __device__ int64_t leg(int from, int to) const {
        if (out_of) return __ldg(&out_of[(from + 1) * stride + to + 1]);
        int lo = min(from, to), hi = max(from, to);
        if (lo < 0 || table) return in_table(table, from, to, 0);
        if (depot_legs && lo < stops && hi >= stops) return depot_legs[(int64_t)(hi - stops) * stops + lo];
        return estimate.between(from, to);
    }

    __device__ int64_t drive(const Vehicle &v, int from, int to, int64_t cost) const {
        return timed ? v.drive(in_table(times, from, to, cost)) : 0;
    }

    __device__ bool is_overloaded(const Vehicle &v, const Use &u) const {
        bool over = u.stops > v.max_stops;
        for (int kind = 0; kind < kinds; kind++) over |= u.load[kind] > v.capacity[kind];
        return over;
    }

    __device__ bool allows(const Vehicle &v, const Use &u, const Gap &g) const {
        return !is_overloaded(v, u) && u.length <= v.max_length && g.before.then(g.drive, g.after).duration() <= v.max_duration;
    }

    __device__ bool passes(const Gap &g) const { return g.leg < UNREACHABLE && g.before.reaches(g.drive, g.after); }

    // A null use is that of an empty route.
    __device__ bool has_room(const Vehicle &v, const Use *u, int stop) const {
        bool room = !u || u->stops < v.max_stops;
        for (int kind = 0; kind < kinds; kind++) room &= (u ? u->load[kind] : 0) + demand[stop * kinds + kind] <= v.capacity[kind];
        return room;
    }

    __device__ bool fits(const Vehicle &v, int64_t length, const Gap &g, int stop, int64_t in, int64_t on) const {
        length += in_table(lengths, g.from, stop, in) + in_table(lengths, stop, g.to, on) - in_table(lengths, g.from, g.to, g.leg);
        if (in >= UNREACHABLE || on >= UNREACHABLE || length > v.max_length) return false;
        const Span visit = facts[stop].visit;
        int64_t drive_in = drive(v, g.from, stop, in), drive_on = drive(v, stop, g.to, on);
        Span visited = g.before.then(drive_in, visit);
        return g.before.reaches(drive_in, visit) && visited.reaches(drive_on, g.after) &&
               visited.then(drive_on, g.after).duration() <= v.max_duration;
    }

    __device__ bool alone(const Vehicle &v, int stop, int64_t &cost) const {
        int64_t in = leg(v.start, stop), on = leg(stop, v.end);
        cost = in + on;
        return has_room(v, nullptr, stop) &&
               fits(v, in_table(lengths, v.start, v.end, 0), Gap{v.start, v.end, 0, 0, v.leaving, v.ending}, stop, in, on);
    }
};

}  // namespace fleet
