// The decoder of routes, one warp for each individual. Go twins: decoder.go and moves.go.
#include <float.h>

#define GEOTOUR_LANES 32
#include "geotour_decoder.cuh"
#include "moves.cuh"

struct Decoder : Plan {
    using Plan::Plan;

    __device__ void improve() {
        rate = rules.first_rate * (1 + (order[0] + order[(places - 1) / 2]) % 2);
        spent = 0;
        wake_all();
        for (int round = 0;; round++) {
            descend();
            if (!wake_overloaded()) return;
            rate *= RAISE;
            if (round < RAISES) continue;
            for (int position = 1 + lane_index(); position < opens[routes]; position += LANES) {
                if (path[position] != DEPOT) order[position - route[position] - 1] = path[position] - 1;
            }
            split();
            wake_all();
            rate = DBL_MAX;
        }
    }

    __device__ void wake_all() {
        for (int stop = lane_index(); stop < places; stop += LANES) awake[stop] = true;
    }

    __device__ bool wake_overloaded() {
        bool found = false;
        __syncwarp();
        for (int position = lane_index(); position < opens[routes]; position += LANES) {
            if (load_of_route(route[position]) > rules.capacity) awake[path[position]] = found = true;
        }
        return __any_sync(ALL_LANES, found);
    }

    __device__ void descend() {
        for (bool moved = true; moved;) {
            moved = false;
            for (int k = 0; k < places - 1;) {
                __syncwarp();
                int next = lanes_first(k + lane_index() < places - 1 && awake[order[k + lane_index()] + 1]);
                k += next < 0 ? LANES : next;
                if (next < 0) continue;
                if ((spent += EFFORT_OF_VISIT) > rules.effort) return;
                int stop = order[k] + 1;
                if (make_first_move(stop)) moved = true;
                else if (lane_index() == 0) awake[stop] = false;
            }
        }
    }

    // Go twin: firstMove.
    __device__ bool make_first_move(int stop) {
        constexpr int SIDES = 4;
        const int width = rules.width;
        for (int base = 0; base < width; base += LANES / SIDES) {
            int k = base + lane_index() / SIDES, neighbour = neighbours[stop * width + (k < width ? k : 0)];
            Joining j{*this, End(*this, stop, lane_index() & 1 ? -1 : 1),
                      End(*this, neighbour, lane_index() & 2 ? -1 : 1), Move{}};
            if (k < width) j.find_best();
            int lane = lanes_first(j.best.gain > 0);
            if (lane < 0) continue;
            const Move &m = j.best;
            apply(Span{lanes_from(m.a.lo, lane), lanes_from(m.a.hi, lane)},
                  Span{lanes_from(m.b.lo, lane), lanes_from(m.b.hi, lane)},
                  lanes_from((int)m.turned, lane));
            return true;
        }
        return false;
    }

    __device__ void apply(Span a, Span b, bool turned) {
        Span x = b.lo < a.lo ? b : a, y = b.lo < a.lo ? a : b;
        if (lane_index() < 8) {
            Span s = lane_index() & 4 ? x : y;
            awake[path[(lane_index() & 2 ? s.lo : s.hi) - (lane_index() & 1)]] = true;
        }
        int middle = x.lo + (y.hi - y.lo), last = y.hi - (x.hi - x.lo);  // where the parts after y begin
        for (int k = x.lo + lane_index(); k < y.hi; k += LANES) spare[k] = path[k];
        __syncwarp();
        for (int k = x.lo + lane_index(); k < y.hi; k += LANES) {
            if (k < middle) path[k] = spare[turned ? y.hi - 1 - (k - x.lo) : y.lo + (k - x.lo)];
            else if (k < last) path[k] = spare[x.hi + (k - middle)];
            else path[k] = spare[turned ? x.hi - 1 - (k - last) : x.lo + (k - last)];
        }
        refresh(x.lo, y.hi);
    }
};

__device__ int32_t geotour_decode(const void *data, float *keys, int32_t n, void *scratch, double *cost) {
    Decoder d(data, n, scratch);
    geotour_order(keys, n, d.order);
    d.split();
    Cost before = d.total();
    d.improve();
    Cost after = d.total();
    if (after <= before) d.encode(keys);
    *cost = after <= before ? after : before;
    return 0;
}
