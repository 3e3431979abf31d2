// The sweep's parallel step. Go twins: vrp/savings/reach.go, front.go and find.go.
#pragma once

#include "savings/routes.cuh"

static_assert(MAX_PARTNERS <= LANES, "each has a lane to cost it");
#define MAX_LOOKS (128 * LANES)
#define FIND_GROUPS GROUPS_UP_TO(FIND_WARPS)

// A warp finds and costs the pairs of one end, looking at 32 places of the front at a time. Pairs past
// `capacity` are counted but not written. An end with a partner near its antipode counts as flooded, which
// leaves it to the host.
SIZED_KERNEL(FIND_GROUPS * LANES)
savings_find_pairs(GLOBAL const OpenEnd *__restrict__ open, int64_t length, int64_t first, int64_t last,
                   double max_reach, int64_t waiting, int64_t lo, int64_t hi, int64_t max_load, int64_t max_length,
                   int64_t max_stops, GLOBAL const Site *sites, int64_t rule, double scale, GLOBAL const int64_t *out,
                   GLOBAL Pair *pairs, int64_t capacity, GLOBAL int32_t *flooded, GLOBAL FindCounts *found) {
    DECLARE_WARP(LANES);
    SHARED int32_t all_partners[FIND_GROUPS][MAX_PARTNERS];
    LOCAL int32_t *partners = all_partners[group_in_block()];
    int at = first + block_index() * FIND_GROUPS + group_in_block();
    if (at >= last || open[at].waits) return;
    const OpenEnd a = open[at];
    const Limits limits = {max_load, max_length, max_stops};

    int count = 0;
    for (int step = AHEAD; step >= (waiting ? BEHIND : AHEAD); step -= 2) {
        bool beyond = false;
        for (int passed = 1 + lane_index(); count <= MAX_PARTNERS && !lanes_any(beyond); passed += LANES) {
            int place = at + step * min(passed, (int)length);
            bool wrapped = place < 0 || place >= length;
            if (wrapped) place -= step * length;
            GLOBAL const OpenEnd *b = &open[place];
            int64_t apart = ((int64_t)b->bearing - a.bearing) * step + (wrapped ? FULL_TURN : 0);
            float haversine = savings_haversine_below(apart);
            beyond = passed >= length || apart > FULL_TURN / 2 || haversine > a.reach * (float)max_reach;
            bool partner = !beyond && haversine <= a.reach * b->reach && (step == AHEAD || b->waits) &&
                           b->stop != a.end.other && allow(&limits, &a.end, &b->end, hi - 1);
            uint32_t mask = lanes_where(partner);
            if (partner && count + count_before_lane(mask) < MAX_PARTNERS) {
                partners[count + count_before_lane(mask)] = place;
            }
            count += lanes_any(passed > MAX_LOOKS && !beyond) ? MAX_PARTNERS + 1 : count_bits(mask);
        }
    }
    lanes_sync();

    bool costed = count <= MAX_PARTNERS && lane_index() < count;
    GLOBAL const OpenEnd *b = &open[costed ? partners[lane_index()] : at];
    int64_t leg = costed ? formula_cost(sites[a.stop], sites[b->stop], rule, scale) : 0;
    if (lanes_any(count > MAX_PARTNERS || leg == MARKED)) {
        if (lane_index() == 0) flooded[atomic_count(&found->flooded, 1)] = at;
        return;
    }
    int64_t saving = out[a.stop] + out[b->stop] - leg;
    bool in_band = costed && saving >= lo && saving < hi;
    uint32_t place = claim_place(warp, &found->pairs, in_band);
    if (in_band && place < capacity) pairs[place] = MAKE(Pair){saving, a.stop, b->stop};
}
