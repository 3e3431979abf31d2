// The costs that searches steer by. Go twin: geodesy.Estimate.
#pragma once

#include "recipe.cuh"

struct Estimate {
    const Site *places;
    int rule;
    double scale, bend;

    __device__ int64_t between(int from, int to) const {
        const Site &a = places[from], &b = places[to];
        if (rule >= RULE_PLANE_NEAREST) return plane_cost(rule, plane_square(a, b), scale);
        double dx = a.v[0] - b.v[0], dy = a.v[1] - b.v[1], dz = a.v[2] - b.v[2];
        double square = fma(dx, dx, fma(dy, dy, dz * dz)), x = square * bend;
        double stretch = fma(x, fma(x, fma(x, 0.33, 0.075), 1.0 / 6), 1.0);
        return square == 0 ? 0 : (int64_t)fma(sqrt(square) * stretch, scale, 1.0);
    }
};
