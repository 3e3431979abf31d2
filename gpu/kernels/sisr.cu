// The rounds of the search for fleets. All their work is generated from vrp/search/internal/sisr.
#include "go/vrp.h"

// Those that are settled come in two halves, as CUDA's compiler drops no code for a constant of 64 bits.
#define HALF_HAS(settled, features, some) ((SETTLED(settled, features) & (uint32_t)(some)) != 0)
#define features_has(features, some)                                                \
    (HALF_HAS(SETTLED_LOW_FEATURES, features, (some) & FIXED_FEATURES) ||              \
     HALF_HAS(SETTLED_HIGH_FEATURES, (features) >> 32, ((some) & FIXED_FEATURES) >> 32) || \
     ((features) & (some) & ~FIXED_FEATURES) != 0)

#include "go/sisr.h"

// So many groups fit a multiprocessor, which leaves each lane 80 registers.
#define RESIDENT_GROUPS 24

// Each chain has a state, and a batch of groups.
RESIDENT_KERNEL(LANES, RESIDENT_GROUPS)
sisr_propose(GLOBAL DeviceState *states, uint64_t seed, int64_t number, int64_t batch, int64_t temperature) {
    DECLARE_WARP(LANES);
    SHARED Move move;
    const int chain = group_index() / (int)batch;
    Round round = round_in_chain(MAKE(Round){seed, number, batch, temperature}, chain);
    device_state_propose(warp, &states[chain], &round, group_index() % (int)batch, &move);
}

GROUP_KERNEL sisr_apply(GLOBAL DeviceState *states, int64_t number, int64_t batch) {
    DECLARE_WARP(LANES);
    device_state_apply_if_won(warp, &states[group_index() / (int)batch], number, group_index() % (int)batch);
}

GROUP_KERNEL sisr_peaks(GLOBAL DeviceState *states) {
    DECLARE_WARP(LANES);
    plan_measure_peaks(warp, &states[group_index()].plan);
}
