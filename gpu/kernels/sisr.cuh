// The rounds of the search for fleets. All their work is generated from vrp/search/internal/sisr. The including file
// names the kernels, and says which FEATURES they know; the compiler drops the code of all others.
#include "go/vrp.h"

#define features_has(features, some) (((features) & (some) & (FEATURES)) != 0)

#include "go/sisr.h"

// So many groups fit a multiprocessor, which leaves each lane 128 registers.
#define RESIDENT_GROUPS 16

RESIDENT_KERNEL(LANES, RESIDENT_GROUPS)
NAMED(propose)(GLOBAL DeviceState *state, uint64_t seed, int64_t number, int64_t batch, int64_t temperature) {
    DECLARE_WARP(LANES);
    SHARED Move move;
    Round round = {seed, number, batch, temperature};
    device_state_propose(warp, state, &round, group_index(), &move);
}

GROUP_KERNEL NAMED(apply)(GLOBAL DeviceState *state, int64_t number) {
    DECLARE_WARP(LANES);
    device_state_apply_if_won(warp, state, number, group_index());
}

GROUP_KERNEL NAMED(peaks)(GLOBAL DeviceState *state) {
    DECLARE_WARP(LANES);
    plan_measure_peaks(warp, &state->plan);
}
