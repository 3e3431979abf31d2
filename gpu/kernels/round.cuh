// What all proposals of one round share. Go twin: Round in vrp/search/internal/anneal.
#pragma once

#include "random.cuh"

constexpr int64_t MAX_BATCH = 1 << 16;

struct Round {
    uint64_t seed;
    int64_t number, batch, temperature;

    __device__ int begin(int64_t index, int stops, Random &random) const {
        constexpr int WINDOW = 64;
        random = Random::stream(seed, number, index);
        return (index * stops / batch + number / 2 + random.below(WINDOW)) % stops;
    }

    __device__ int64_t threshold(int64_t spacing, uint32_t random) const {
        int zeros = __clz(random | 1);
        uint64_t factor = temperature * (((zeros + 1) << 8) - (int)(random << zeros >> 23 & 0xff));
        return __umul64hi(spacing, factor) << 36 | spacing * factor >> 28;
    }

    __device__ int64_t ticket(int64_t change, int64_t spacing, int index) const {
        int64_t size = change < 0 ? -change : change;
        size = ((size < 1LL << 54 ? size : 1LL << 54) << 8) / spacing;
        return ((number << 8) + (size < 254 ? size : 254) + 1) * MAX_BATCH + index;
    }
};
