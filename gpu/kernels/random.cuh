// Go twin: Random in vrp/internal/work.
#pragma once

#include <stdint.h>

struct Random {
    static constexpr uint64_t GOLDEN = 0x9e3779b97f4a7c15;

    uint64_t state;

    static __device__ uint64_t mix(uint64_t x) {
        x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
        x = (x ^ x >> 27) * 0x94d049bb133111eb;
        return x ^ x >> 31;
    }

    static __device__ Random stream(uint64_t seed, int64_t round, int64_t index) {
        return Random{mix(mix(seed + round * GOLDEN) + index)};
    }

    __device__ uint32_t next() { return mix(state += GOLDEN) >> 32; }
    __device__ int below(int n) { return (uint64_t)next() * n >> 32; }
};
