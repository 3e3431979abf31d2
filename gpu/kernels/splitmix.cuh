// Go twin: package splitmix.
#pragma once

#include "device.cuh"

#define SPLITMIX_GOLDEN 0x9e3779b97f4a7c15ul

DEVICE uint64_t splitmix(uint64_t x) {
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9ul;
    x = (x ^ x >> 27) * 0x94d049bb133111ebul;
    return x ^ x >> 31;
}

DEVICE uint64_t random_stream(uint64_t seed, int64_t round, int64_t index) {
    return splitmix(splitmix(seed + round * SPLITMIX_GOLDEN) + index);
}

DEVICE uint32_t random_next(uint64_t *random) { return splitmix(*random += SPLITMIX_GOLDEN) >> 32; }
DEVICE int random_below(uint64_t *random, int n) { return (uint64_t)random_next(random) * n >> 32; }
