// How a warp takes routes apart. Go twins: ruin.go and twist.go in vrp/search/internal/richvrp.
#pragma once

#include "fleet_draft.cuh"

namespace fleet {

constexpr int MOST_TAKEN = 6, SPLIT_SHARE = 50, MOST_KEPT = 30;

enum Partner { NEARBY, ANYWHERE, FRESH };
enum Act { NOTHING, SWAP_TAILS, SWAP_HEAD_TAIL, SWAP_VEHICLES, START_ROUTE, REVERSE_MIDDLE };

struct Ruiner : Draft {
    Random random;
    int64_t limit;
    uint32_t was_out = 0;

    using Draft::Draft;

    __device__ int nearest(int stop, int k) const { return p.nearest[(int64_t)stop * LISTED + k]; }

    __device__ void take_unserved(int seed) {
        if (p.totals->score.unserved == 0) return;
        if (p.nodes[seed].slot == UNSERVED) {
            if (lane_index() == 0) move.removed[0] = seed;
            removed_count++;
        }
        bool chosen = random.next() >> lane_index() & 1;
        for (int k = lane_index(); k < LISTED; k += LANES) {
            int stop = nearest(seed, k);
            bool wanted = chosen && stop != seed && p.nodes[stop].slot == UNSERVED;
            unsigned mask = __ballot_sync(ALL_LANES, wanted);
            if (wanted && removed_count + lanes_before(mask) < MOST_TAKEN) move.removed[removed_count + lanes_before(mask)] = stop;
            removed_count = min(removed_count + __popc(mask), MOST_TAKEN);
        }
        was_out = (1u << removed_count) - 1;
        __syncwarp();
    }

    __device__ bool ruin(int seed) {
        int strings = 1 + random.below(p.habits.most_strings), next = 0;
        Twist t = p.habits.twists[random.below(64)];
        if (was_out != 0 && t.act == NOTHING && random.below(3) == 0) t.partner = ANYWHERE;
        remove_string(next_intact(seed, next));
        if (t.partner != NEARBY) remove_string(open_partner(t.partner));
        if (t.act != NOTHING) strings = max(strings, 2);
        for (strings -= count; strings > 0; strings--) remove_string(next_intact(seed, next));
        return twist(t, seed);
    }

    // Returns the next of the seed and its nearest that is on a route which is not open, or -1.
    __device__ int next_intact(int seed, int &next) const {
        for (; next <= LISTED; next += LANES) {
            int k = next + lane_index(), stop = k == 0 || k > LISTED ? seed : nearest(seed, k - 1), slot = p.nodes[stop].slot;
            int lane = first_lane(k <= LISTED && slot != UNSERVED && !is_open(slot));
            if (lane >= 0) {
                next += lane + 1;
                return from_lane(stop, lane);
            }
        }
        return -1;
    }

    // Opens the route around a stop first; with -1 it does nothing.
    __device__ __noinline__ void remove_string(int stop) {
        if (stop < 0) return;
        int s = open(stop), stops = stretch(s).size - 2, kept = 0;
        int length = min(1 + random.below(min(stops, p.habits.longest_string)), MAX_REMOVED - removed_count);
        if (length > 1 && length < stops && random.below(100) < SPLIT_SHARE) kept = 1 + random.below(min(stops - length, MOST_KEPT));
        int lo = min(max(stretch(s).cut - random.below(length + kept), 1), stops + 1 - length - kept);
        if (kept > 0) {
            int head = 1 + random.below(length - 1);
            remove(s, lo, lo + head);
            lo += kept, length -= head;
        }
        remove(s, lo, lo + length);
        measure(s);
    }

    // Returns a stop to remove a string around, or -1.
    __device__ int open_partner(int partner) {
        if (partner == FRESH) {
            int vehicle = random.below(p.vehicle_count), slot = find_slot(true);
            if (slot >= 0 && is_idle(vehicle)) measure(open_empty(slot, vehicle));
            return -1;
        }
        int slot = find_slot(false);
        if (slot < 0) return -1;
        int stop = p.nodes[p.stops + slot].gap.to;
        for (int k = random.below(least(p.routes[slot].use.stops, p.habits.width)); k > 0; k--) stop = p.nodes[stop].gap.to;
        return stop;
    }

    __device__ int find_slot(bool empty) {
        int slot = (random.below(p.slots) + lane_index() * ((p.slots + 31) / 32)) % p.slots;
        int lane = first_lane((p.routes[slot].use.stops == 0) == empty && !is_open(slot));
        return lane < 0 ? -1 : from_lane(slot, lane);
    }

    __device__ bool twist(Twist t, int seed) {
        if (t.act == REVERSE_MIDDLE && count > 0) return reverse_middle(0, nearest(seed, random.below(16)));
        if (t.act == NOTHING || count < 2) return true;
        if (t.act == START_ROUTE && stretch(1).route.use.stops == 0 && removed_count > 0) {
            if (was_out >> (removed_count - 1) & 1) return true;
            insert(1, 0, move.removed[--removed_count]);
        } else if (t.act == SWAP_VEHICLES && is_whole(0) && is_whole(1)) {
            int first = stretch(0).route.vehicle, second = stretch(1).route.vehicle;
            give_vehicle(0, second);
            give_vehicle(1, first);
        } else if (t.act == SWAP_TAILS && reaches_end(0) && reaches_end(1)) {
            swap_tails(0, 1);
        } else if (t.act == SWAP_HEAD_TAIL && reaches_end(0) && is_whole(1)) {
            int size = stretch(1).size;
            reverse(1, 1, size - 1);
            set_shape(1, size, size - 2 - stretch(1).cut);
            swap_tails(0, 1);
        } else {
            return true;
        }
        return mend(0) && mend(1);
    }

    __device__ void swap_tails(int a, int b) {
        int cut_a = stretch(a).cut, cut_b = stretch(b).cut, size_a = stretch(a).size, size_b = stretch(b).size;
        int ours = size_a - 2 - cut_a, theirs = size_b - 2 - cut_b;
        if (size_a + theirs - ours > p.habits.width || size_b + ours - theirs > p.habits.width) return;
        int32_t *tail_a = places(a) + cut_a + 1, *tail_b = places(b) + cut_b + 1;
        int end_a = tail_a[ours], end_b = tail_b[theirs];
        __syncwarp();
        for (int k = lane_index(); k <= max(ours, theirs); k += LANES) {
            int from_a = k < ours ? tail_a[k] : end_b, from_b = k < theirs ? tail_b[k] : end_a;
            if (k <= theirs) tail_a[k] = from_b;
            if (k <= ours) tail_b[k] = from_a;
        }
        set_shape(a, size_a + theirs - ours, cut_a);
        set_shape(b, size_b + ours - theirs, cut_b);
    }

    __device__ bool reverse_middle(int s, int to) {
        int at = 0, cut = stretch(s).cut;
        for (int k = 1 + lane_index(); k < stretch(s).size - 1; k += LANES) at = places(s)[k] == to ? k : at;
        if ((at = sum_of_lanes(at)) == 0) return true;
        reverse(s, at > cut ? cut + 1 : at, at > cut ? at + 1 : cut + 1);
        return mend(s);
    }

    __device__ bool mend(int s) {
        for (measure(s); !stretch(s).holds; measure(s)) {
            int size = stretch(s).size;
            if (removed_count == MAX_REMOVED || size == 2 || change > limit) return false;
            int at = min(max(stretch(s).cut + random.below(2), 1), size - 2);
            remove(s, at, at + 1);
        }
        return true;
    }

    __device__ void order_removed() {
        int order = p.habits.orders[random.below(16)], rank = 0;
        uint32_t salt = random.next();
        bool has_stop = lane_index() < removed_count;
        int stop = has_stop ? move.removed[lane_index()] : 0;
        const uint16_t *ranks = p.facts[stop].ranks;
        int64_t key = (int64_t)(salt & 1) * ranks[URGENT_FIRST] << 16 | ranks[order];
        key = (key << 8 | ((uint32_t)stop ^ salt) * 0x9e3779b1u >> 24) << 22 | stop;
        for (int k = 0; k < removed_count; k++) rank += from_lane(key, k) < key;
        __syncwarp();
        if (has_stop) move.removed[rank] = stop;
        was_out = sum_of_lanes(has_stop ? (was_out >> lane_index() & 1) << rank : 0u);
        __syncwarp();
    }
};

}  // namespace fleet
