// The costs that searches steer by.
#pragma once

#include "costs.cuh"

struct Steering {
    const Site *places;
    int rule;
    double scale, bend;

    __device__ int64_t between(int from, int to) const {
        return estimated_cost(&places[from], &places[to], rule, scale, bend);
    }
};
