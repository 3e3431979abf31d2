// The costs that searches steer by. Go twin: geodesy.Estimate.
#pragma once

#include "recipe.cuh"

struct Estimate {
    const Site *places;
    int rule;
    double scale, bend;

    __device__ int64_t between(int from, int to) const { return estimate_between(&places[from], &places[to], rule, scale, bend); }
};
