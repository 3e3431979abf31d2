// Go twin: Random in vrp/internal/work.
#pragma once

#include "go/splitmix.h"

struct Random {
    uint64_t state;

    static __device__ Random stream(uint64_t seed, int64_t round, int64_t index) {
        return Random{splitmix_stream(seed, round, index)};
    }

    __device__ uint32_t next() { return random_next(&state); }
    __device__ int below(int n) { return random_below(&state, n); }
};
