// A warp's plan, and the sums along it. Go twins: model.go and decoder.go, where the fields are explained.
#pragma once

#include "go/genetic.h"
#include "lanes.cuh"

typedef int64_t Cost;
typedef int64_t Load;

// Carries a sum on over the lanes, and returns each lane's part of the way.
DEVICE int64_t add_lanes(int64_t &sum, int64_t value) {
    int64_t through = sum + lanes_running_sum(value);
    sum = lanes_from64(through, LANES - 1);
    return through;
}

struct Span {
    int lo, hi;
};

struct Plan {
    const Rules &rules;
    const int places;
    const bool symmetric, measured;
    const Cost *costs;
    const Load *demand;
    const int32_t *home, *neighbours;

    // These take 89 of the scratchForPlace bytes.
    int64_t *order;
    Load *load;
    Cost *forth, *back;
    int32_t *path, *route, *spare, *opens, *at;
    bool *awake;
    int routes;
    double rate;
    int64_t spent = 0;

    __device__ Plan(const void *data, int stops, void *scratch)
        : rules(*(const Rules *)data), places(stops + 1), symmetric(rules.symmetric), measured(rules.measured) {
        costs = (const Cost *)(&rules + 1), demand = costs + places * places;
        home = (const int32_t *)(demand + places), neighbours = home + places;
        order = (int64_t *)scratch;
        load = order + places;
        forth = load + 2 * places;
        back = forth + 2 * places;
        path = (int32_t *)(back + 2 * places);
        route = path + 2 * places;
        spare = route + 2 * places;
        opens = spare + 2 * places;
        at = opens + places;
        awake = (bool *)(at + places);
    }

    __device__ Cost cost(int from, int to) const { return costs[from * places + to]; }
    __device__ Load load_of(Span s) const { return load[s.hi - 1] - load[s.lo - 1]; }
    __device__ Load load_of_route(int r) const { return load[opens[r + 1]] - load[opens[r]]; }

    __device__ bool allows(Load carried, int stops, Cost length) const {
        return carried <= rules.capacity && stops <= rules.max_stops && length <= rules.max_length;
    }

    // Lanes take the last stops of the routes that begin at one first stop.
    __device__ void split() {
        const int n = places - 1;
        Cost *least = forth, *way = back;
        int32_t *cut = spare;
        __syncwarp();
        if (lane_index() == 0) {
            path[0] = DEPOT;
            route[0] = 0;
            opens[0] = 0;
            load[0] = 0;
            least[0] = 0;
        }
        for (int k = 1 + lane_index(); k <= n; k += LANES) least[k] = INT64_MAX, cut[k] = 0;
        Load carried = 0;
        Cost travelled = 0;
        for (int base = 0; base < n && rules.limited; base += LANES) {
            int k = base + lane_index(), stop = k < n ? order[k] + 1 : DEPOT;
            Load load_here = add_lanes(carried, demand[stop]);
            Cost way_here = add_lanes(travelled, k > 0 && k < n ? cost(order[k - 1] + 1, stop) : 0);
            if (k < n) load[k + 1] = load_here, way[k] = way_here;
        }
        for (int first = 0; first < n && rules.limited; first++) {
            __syncwarp();
            Cost out = cost(DEPOT, order[first] + 1) - way[first];
            for (int last = first + lane_index();; last += LANES) {
                int stops = last - first + 1;
                bool within = last < n && (stops == 1 || allows(load[last + 1] - load[first], stops, out + way[last]));
                if (within) {
                    Cost length = out + way[last] + cost(order[last] + 1, DEPOT);
                    bool allowed = allows(load[last + 1] - load[first], stops, length);
                    Cost sum = least[first] + (allowed ? length : rules.penalty);
                    if ((allowed || stops == 1) && sum < least[last + 1]) least[last + 1] = sum, cut[last + 1] = first;
                }
                if (__any_sync(ALL_LANES, !within)) break;
            }
        }
        __syncwarp();
        routes = 0;
        for (int end = n; end > 0; end = cut[end]) routes++;
        for (int end = n, r = routes; end > 0; end = cut[end], r--) {
            if (lane_index() == 0) path[end + r] = DEPOT;
            for (int k = cut[end] + lane_index(); k < end; k += LANES) path[k + r] = order[k] + 1;
        }
        refresh(1, n + routes + 1);
    }

    __device__ void refresh(int lo, int hi) {
        __syncwarp();
        int first_route = route[lo - 1], last_route = first_route;
        Load carried = load[lo - 1];
        spent += hi - lo;
        for (int base = lo; base < hi; base += LANES) {
            int position = base + lane_index(), place = position < hi ? path[position] : DEPOT;
            bool opening = position < hi && place == DEPOT;
            unsigned depots = __ballot_sync(ALL_LANES, opening);
            int r = last_route + count_before_lane(depots) + opening;
            last_route += __popc(depots);
            Load load_here = rules.limited ? add_lanes(carried, demand[place]) : 0;
            if (opening) opens[r] = position;
            if (position < hi) {
                at[place] = position;
                route[position] = r;
                load[position] = load_here;
            }
        }
        __syncwarp();
        if (!measured) return;
        Cost onward = 0, backward = 0;
        int first = opens[first_route] + 1, end = opens[last_route < routes ? last_route + 1 : routes];
        spent += end - first;
        for (int base = first; base < end; base += LANES) {
            int position = base + lane_index();
            int from = position < end ? path[position - 1] : DEPOT, to = position < end ? path[position] : DEPOT;
            Cost forth_here = add_lanes(onward, cost(from, to)), back_here = add_lanes(backward, cost(to, from));
            if (position < end) forth[position] = forth_here, back[position] = back_here;
        }
        __syncwarp();
    }

    __device__ Cost total() const {
        Cost sum = 0;
        for (int r = 0; r < routes; r++) {
            Cost part = 0, length = 0;
            for (int k = opens[r] + lane_index(); k < opens[r + 1]; k += LANES) part += cost(path[k], path[k + 1]);
            add_lanes(length, part);
            sum += allows(load_of_route(r), opens[r + 1] - opens[r] - 1, length) ? length : rules.penalty;
        }
        return sum;
    }

    __device__ int home_of(Span stops) const {
        int64_t farthest = 0;
        for (int k = stops.lo + lane_index(); k < stops.hi; k += LANES) {
            int64_t tagged = cost(DEPOT, path[k]) << HOME_BITS | home[path[k]];
            if (tagged > farthest) farthest = tagged;
        }
        return lanes_max(farthest) & ((1 << HOME_BITS) - 1);
    }

    __device__ void encode(float *keys) {
        const int n = places - 1, room = KEY_STEPS / n - 1;
        int32_t *before = spare;
        for (int k = lane_index(); k < n; k += LANES) before[k] = 0;
        __syncwarp();
        for (int r = 0; r < routes; r++) {
            Span stops{opens[r] + 1, opens[r + 1]};
            int own = home_of(stops);
            if (stops.lo < stops.hi && lane_index() == 0) before[own] = stops.hi - stops.lo;
        }
        __syncwarp();
        for (int base = 0, sum = 0; base < n; base += LANES) {
            int k = base + lane_index(), count = k < n ? before[k] : 0, through = sum + lanes_running_sum32(count);
            sum = lanes_from(through, LANES - 1);
            if (k < n) before[k] = through - count;
        }
        __syncwarp();
        for (int r = 0; r < routes; r++) {
            Span stops{opens[r] + 1, opens[r + 1]};
            int own = home_of(stops), count = stops.hi - stops.lo;
            for (int k = lane_index(); k < count; k += LANES) {
                bool turned = symmetric && home[path[stops.lo]] > home[path[stops.hi - 1]];
                int step = own * room + before[own] + k * (room / count + 1);
                keys[path[turned ? stops.hi - 1 - k : stops.lo + k] - 1] = (float)step * (1.0f / KEY_STEPS);
            }
        }
    }
};
