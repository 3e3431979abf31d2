// Places, and the costs between them that are cheap to work out. Go twins: geodesy.Site, Rule and Estimate, bit for
// bit. That takes --fmad=false, so that only fma() fuses.
#pragma once

#include "device.cuh"

typedef struct ALIGNED(16) Site {
    double v[4];
} Site;

enum Rule { RULE_ELLIPSOID, RULE_SPHERE, RULE_PLANE_NEAREST, RULE_PLANE_DOWN, RULE_PLANE_UP, RULE_PLANE_ATT };

DEVICE double plane_square(Site a, Site b) {
    double dx = a.v[0] - b.v[0], dy = a.v[1] - b.v[1];
    return fma(dx, dx, dy * dy);
}

// Go twin: Rule.round.
DEVICE int64_t plane_cost(int rule, double square, double scale) {
    switch (rule) {
    case RULE_PLANE_NEAREST: return (int64_t)fma(sqrt(square), scale, 0.5);
    case RULE_PLANE_DOWN: return (int64_t)(sqrt(square) * scale);
    case RULE_PLANE_UP: return (int64_t)ceil(sqrt(square));
    default: return (int64_t)ceil(sqrt(square / 10));
    }
}

// Go twin: Estimate.Between.
DEVICE int64_t estimate_between(GLOBAL const Site *a, GLOBAL const Site *b, int rule, double scale, double bend) {
    if (rule >= RULE_PLANE_NEAREST) return plane_cost(rule, plane_square(*a, *b), scale);
    double dx = a->v[0] - b->v[0], dy = a->v[1] - b->v[1], dz = a->v[2] - b->v[2];
    double square = fma(dx, dx, fma(dy, dy, dz * dz)), x = square * bend;
    double stretch = fma(x, fma(x, fma(x, 0.33, 0.075), 1.0 / 6), 1.0);
    return square == 0 ? 0 : (int64_t)fma(sqrt(square) * stretch, scale, 1.0);
}
