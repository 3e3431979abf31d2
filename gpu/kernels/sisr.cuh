// The rounds of the search for fleets. All their work is generated from vrp/search/internal/sisr. The including file
// names the kernels, and says which FEATURES they know; the compiler drops the code of all others.
#include "go/vrp.h"

#define features_has(features, some) (((features) & (some) & (FEATURES)) != 0)

#include "go/sisr.h"

// So many groups fit a multiprocessor, which leaves each lane 128 registers.
#define RESIDENT_GROUPS 16

// Each chain has a state, and a batch of groups.
RESIDENT_KERNEL(LANES, RESIDENT_GROUPS)
NAMED(propose)(GLOBAL DeviceState *states, uint64_t seed, int64_t number, int64_t batch, int64_t temperature) {
    DECLARE_WARP(LANES);
    SHARED Move move;
    const int chain = group_index() / (int)batch;
    Round round = round_in_chain(MAKE(Round){seed, number, batch, temperature}, chain);
    device_state_propose(warp, &states[chain], &round, group_index() % (int)batch, &move);
}

GROUP_KERNEL NAMED(apply)(GLOBAL DeviceState *states, int64_t number, int64_t batch) {
    DECLARE_WARP(LANES);
    device_state_apply_if_won(warp, &states[group_index() / (int)batch], number, group_index() % (int)batch);
}

GROUP_KERNEL NAMED(peaks)(GLOBAL DeviceState *states) {
    DECLARE_WARP(LANES);
    plan_measure_peaks(warp, &states[group_index()].plan);
}
