// The rounds of the search for fleets. All their work is generated from vrp/search/internal/sisr.
#include "go/sisr.h"

// So many groups fit a multiprocessor, which leaves each lane 128 registers.
#define RESIDENT_GROUPS 16

KERNEL __launch_bounds__(LANES, RESIDENT_GROUPS)
    sisr_propose(DeviceState *state, uint64_t seed, int64_t number, int64_t batch, int64_t temperature) {
    SHARED Move move;
    Round round = {seed, number, batch, temperature};
    device_state_propose(state, &round, group_index(), &move);
}

GROUP_KERNEL sisr_apply(DeviceState *state, int64_t number) { device_state_apply_if_won(state, number, group_index()); }

GROUP_KERNEL sisr_longest(DeviceState *state) { plan_measure_longest(&state->plan); }
