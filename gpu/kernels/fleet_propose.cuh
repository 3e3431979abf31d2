// A warp makes one proposal. Go twins: propose.go and reinsert.go in vrp/search/internal/richvrp.
#pragma once

#include "fleet_ruin.cuh"

namespace fleet {

constexpr int NARROW = 40, WIDE_SHARE = 20, PLACED = 16;
constexpr int64_t COOL_FROM = 6000, NO_LIMIT = 1LL << 60;

// A lane's best gap for a stop. Its rank is a stretch's gap, or from PLAN_RANKS on a side of one of the nearest.
struct Spot {
    static constexpr int PLAN_RANKS = MAX_STRETCHES * WIDEST, NONE = PLAN_RANKS + 2 * PLACED;

    int stop;
    uint32_t salt;
    int64_t price;
    int rank;
};

struct Proposer : Ruiner {
    uint32_t is_out = 0;

    using Ruiner::Ruiner;

    __device__ bool propose(const Round &r, int index) {
        int seed = r.begin(index, p.stops, random);
        int64_t spacing = p.facts[seed].spacing, threshold = r.threshold(spacing, random.next());
        breadth = random.below(100) < WIDE_SHARE ? p.habits.width - MAX_REMOVED - 2 : NARROW;
        take_unserved(seed);
        limit = was_out != 0 ? NO_LIMIT : threshold;
        if (!ruin(seed) || !reinsert_all()) return false;
        Score lost{};
        int64_t neglect = was_out != is_out ? weigh_unserved(r, lost) : 0;
        bool as_many = lost.priority == 0 && lost.unserved == 0;
        if ((as_many && change + neglect > threshold) || Score{}.beats(lost) || !is_valid()) return false;
        if (lane_index() == 0) {
            move.ticket = r.ticket(change, spacing, index);
            move.count = count, move.removed_count = removed_count, move.was_out = was_out, move.is_out = is_out;
        }
        __syncwarp();
        return true;
    }

    // Go twins: lost and neglect.
    __device__ int64_t weigh_unserved(const Round &r, Score &lost) const {
        int64_t was = was_out >> lane_index() & 1, sign = (is_out >> lane_index() & 1) - was;
        int stop = sign != 0 ? move.removed[lane_index()] : 0;
        lost.priority = sum_of_lanes(sign * p.facts[stop].priority), lost.unserved = sum_of_lanes(sign);
        int64_t share = (p.absence[stop] + was * r.number) * 256 / (r.number + 1);
        return r.temperature < COOL_FROM ? 0 : sum_of_lanes(sign * (p.habits.longing * share >> 8));
    }

    __device__ bool reinsert_all() {
        order_removed();
        for (int k = 0; k < removed_count; k++) {
            Spot best{move.removed[k], random.next(), limit - change + 1, Spot::NONE};
            try_stretches(best);
            int node = try_nearest(best);
            int64_t price = least_of_lanes(best.price);
            best.rank = least_of_lanes(best.price == price ? best.rank : Spot::NONE), best.price = price;
            if (settle(best, from_lane(node, best.rank))) continue;
            is_out |= 1u << k;
            if (was_out == 0) return false;
        }
        return true;
    }

    __device__ void try_gap(Spot &best, const Route &r, const Gap &g, int rank) const {
        if (!g.may_fit(p.facts[best.stop].visit)) return;
        int64_t in = p.leg(g.from, best.stop), on = p.leg(best.stop, g.to), price = price_of_more(r, in + on - g.leg);
        bool blinks = ((uint32_t)g.from ^ best.salt) * 0x9e3779b1u >> 25 == 0 && best.salt != 0;
        if (price < best.price && !blinks && p.fits(p.vehicles[r.vehicle], r.use.length, g, best.stop, in, on)) {
            best.price = price, best.rank = rank;
        }
    }

    // The lanes share out the gaps of all stretches that have room, laid end to end.
    __device__ void try_stretches(Spot &best) const {
        unsigned legs = 0;
        if (lane_index() < count) {
            const Stretch &s = stretch(lane_index());
            bool room = s.route.use.stops > 0 && s.size < p.habits.width && p.has_room(p.vehicles[s.route.vehicle], &s.route.use, best.stop);
            legs = room ? s.size - 1 : 0;
        }
        int ends = running_sum(legs), total = from_lane(ends, LANES - 1);
        for (int done = 0; done < total; done += LANES) {
            int k = done + lane_index(), s = 0, begin = 0;
            for (int before = 0; before < count - 1; before++) {
                if (int end = from_lane(ends, before); end <= k) s = before + 1, begin = end;
            }
            if (k < total) try_gap(best, stretch(s).route, gaps(s)[k - begin], s * WIDEST + k - begin);
        }
    }

    // A lane tries one side of one of the nearest, and returns that gap's node.
    __device__ int try_nearest(Spot &best) const {
        static_assert(2 * PLACED == LANES && Spot::PLAN_RANKS % LANES == 0);
        int other = nearest(best.stop, lane_index() / 2), slot = p.nodes[other].slot;
        if (count == MAX_STRETCHES || slot == UNSERVED || is_open(slot)) return 0;
        int node = lane_index() % 2 ? p.nodes[other].prev : other;
        const Route &r = p.routes[slot];
        if (p.has_room(p.vehicles[r.vehicle], &r.use, best.stop)) try_gap(best, r, p.nodes[node].gap, Spot::PLAN_RANKS + lane_index());
        return node;
    }

    __device__ bool settle(const Spot &best, int node) {
        int s = p.facts[best.stop].alone < least(best.price, UNREACHABLE) ? start_trip(best) : -1, gap = 0;
        if (s < 0 && best.rank == Spot::NONE) return false;
        if (s < 0 && best.rank < Spot::PLAN_RANKS) {
            s = best.rank / WIDEST, gap = best.rank % WIDEST;
        } else if (s < 0) {
            s = open(node), gap = stretch(s).cut;
        }
        insert(s, gap, best.stop);
        measure(s);
        return true;
    }

    // Returns an empty stretch with the cheapest vehicle for the stop alone, or -1.
    __device__ int start_trip(const Spot &best) {
        int vehicle = (random.below(p.vehicle_count) + lane_index()) % p.vehicle_count;
        int64_t cost, price = best.price;
        if (lane_index() < p.vehicle_count && p.alone(p.vehicles[vehicle], best.stop, cost) && is_idle(vehicle)) {
            price = least(price, pressure.steer(p.vehicles[vehicle], cost));
        }
        int64_t lowest = least_of_lanes(price);
        if (lowest == best.price) return -1;
        vehicle = from_lane(vehicle, first_lane(price == lowest));
        if (int s = first_lane(lane_index() < count && stretch(lane_index()).route.use.stops == 0); s >= 0) {
            give_vehicle(s, vehicle);
            return s;
        }
        int slot = count == MAX_STRETCHES ? -1 : find_slot(true);
        return slot < 0 ? -1 : open_empty(slot, vehicle);
    }
};

}  // namespace fleet
