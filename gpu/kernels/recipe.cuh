// Distances and costs. Go twin: internal/geodesy/recipe.go, function for function and bit for bit. That takes
// --fmad=false, so that only fma() fuses.
#pragma once

#include "site.cuh"

// Stands for the distance of a pair near the antipode, which is left to the host.
constexpr int MARKED = -1;

constexpr double PI = 3.141592653589793;
constexpr double MEAN_RADIUS = 6371008.8;
constexpr double EQUATORIAL_RADIUS = 6378137.0;
// Go works derived constants out exactly and rounds once; these are its results.
constexpr double FLATTENING = 0.003352810664747481;
constexpr double POLAR_RADIUS = 6356752.314245179;
constexpr double SECOND_ECCENTRICITY = 0.006739496742276435;
constexpr double LEAD_SLOPE = -2.107751128808333e-06;  // -3 f² / 16
constexpr double LEAD_BASE = 0.0008410130010252813;    // f (1 + f) / 4
constexpr double FAR_HAVERCOS = 0.05;
constexpr double ANTIPODAL_HAVERCOS = 0.0005;

__device__ inline double angle_over_sine(double m) {
    double mm = m * m;
    double even = -60.06726930165159, odd = 22.03778515929445;
    even = fma(even, mm, -60.07894261839651), odd = fma(odd, mm, 77.9569896542099);
    even = fma(even, mm, -10.81802005549862), odd = fma(odd, mm, 31.319196132682087);
    even = fma(even, mm, -0.19938637868064174), odd = fma(odd, mm, 3.0798325571784213);
    even = fma(even, mm, 0.33571688570960684), odd = fma(odd, mm, 0.38048123022043506);
    even = fma(even, mm, 0.4063396689372385), odd = fma(odd, mm, 0.3696982709390477);
    even = fma(even, mm, 0.5333333322326496), odd = fma(odd, mm, 0.4571430206136645);
    even = fma(even, mm, 1.0), odd = fma(odd, mm, 0.666666666667891);
    return fma(odd, m, even);
}

__device__ inline double central_angle(double hav, double havercos, double &sin) {
    sin = 2 * sqrt(hav * havercos);
    bool obtuse = hav > havercos;
    double acute = sin * angle_over_sine(obtuse ? havercos : hav);
    return obtuse ? PI - acute : acute;
}

__device__ inline double sphere_distance(const Site &a, const Site &b) {
    double dx = a.v[0] - b.v[0], dy = a.v[1] - b.v[1], dz = a.v[2] - b.v[2];
    double sx = a.v[0] + b.v[0], sy = a.v[1] + b.v[1], sz = a.v[2] + b.v[2];
    double hav = fma(dx, dx, fma(dy, dy, dz * dz));
    double havercos = fma(sx, sx, fma(sy, sy, sz * sz));
    double sin;
    return central_angle(hav, havercos, sin) * MEAN_RADIUS;
}

struct Arc {
    double angle, sin, cos, sin_node, cos_node2, mid;

    __device__ double wave() const { return cos * fma(2 * mid, mid, -(cos_node2 * cos_node2)); }

    __device__ double lead() const {
        double k = fma(cos_node2, LEAD_SLOPE, LEAD_BASE);
        double series = fma(sin * k, fma(k, wave(), mid), angle);
        return fma(-k, cos_node2, 1.0) * (FLATTENING * sin_node) * series;
    }

    __device__ double length(double lack) const {
        double u = SECOND_ECCENTRICITY * cos_node2;
        double a = fma(u, fma(u, fma(u, fma(u, -175.0 / 16384, 5.0 / 256), -3.0 / 64), 0.25), 1.0);
        double b = SECOND_ECCENTRICITY * fma(u, fma(u, fma(u, -47.0 / 1024, 37.0 / 512), -0.125), 0.25);
        double third = mid * fma(4 * sin, sin, -3.0) * fma(4 * mid, mid, -3 * (cos_node2 * cos_node2));
        double series = fma(b * 0.25, fma(b * (-1.0 / 6), third, wave()), mid);
        return fma(POLAR_RADIUS * a, fma(-(b * sin), series, angle), EQUATORIAL_RADIUS * sin_node * lack);
    }
};

struct Span {
    double hav, havercos, cosines, sines, sin_half, cos_half;

    __device__ Span(const Site &a, const Site &b) {
        double d_sin = a.v[0] - b.v[0], s_sin = a.v[0] + b.v[0], d_cos = a.v[1] - b.v[1];
        hav = fma(d_sin, d_sin, d_cos * d_cos);
        havercos = fma(s_sin, s_sin, d_cos * d_cos);
        cosines = 4 * (a.v[1] * b.v[1]);
        sines = 8 * (a.v[0] * b.v[0]);
        sin_half = fabs(a.v[2] * b.v[3] - a.v[3] * b.v[2]);
        cos_half = fabs(a.v[3] * b.v[3] + a.v[2] * b.v[2]);
    }

    __device__ void turned(double lead, double &sin, double &cos) const {
        double e = lead * 0.5, ee = e * e;
        double sin_e = e * fma(ee, fma(ee, 1.0 / 120, -1.0 / 6), 1.0);
        double cos_e = fma(ee, fma(ee, 1.0 / 24, -0.5), 1.0);
        sin = fma(sin_half, cos_e, cos_half * sin_e);
        cos = fma(cos_half, cos_e, -(sin_half * sin_e));
    }

    // Returns the arc's havercos.
    __device__ double attempt(double lead, Arc &c, double &lack, double &slope) const {
        double sin, cos;
        turned(lead, sin, cos);
        double across = cosines * sin, along = cosines * cos;
        double arc_hav = fma(across, sin, hav), arc_havercos = fma(along, cos, havercos);
        c.angle = central_angle(arc_hav, arc_havercos, c.sin);
        c.cos = arc_havercos - arc_hav;
        double inverse = 1 / (c.sin + 1e-100);
        c.sin_node = 2 * (across * cos) * inverse;
        double sin_node2 = c.sin_node * c.sin_node;
        c.cos_node2 = 1 - sin_node2;
        c.mid = fma(c.cos_node2, c.cos, -sines);
        double bend = fma(-sin_node2, c.cos, fma(along, cos, -(across * sin)));
        slope = fma(-FLATTENING, fma(c.angle * inverse, bend, sin_node2), 1.0);
        lack = c.lead() - lead;
        return arc_havercos;
    }
};

__device__ inline double ellipsoid_distance(const Site &a, const Site &b) {
    Span s(a, b);
    Arc c;
    double lack, slope;
    double havercos = s.attempt(0, c, lack, slope);
    if (havercos < ANTIPODAL_HAVERCOS) return MARKED;
    double lead = lack / slope;
    s.attempt(lead, c, lack, slope);
    if (havercos < FAR_HAVERCOS) s.attempt(lead + lack / slope, c, lack, slope);
    return c.length(lack);
}

// Go twin: Formula.Cost.
struct Formula {
    const Site *sites;
    int64_t rule;
    double scale;

    __device__ int64_t leg_cost(int i, int j) const {
        Site a = sites[i], b = sites[j];
        switch (rule) {
        case RULE_ELLIPSOID: {
            double metres = ellipsoid_distance(a, b);
            return metres == MARKED ? MARKED : (int64_t)fma(metres, scale, 0.5);
        }
        case RULE_SPHERE: return (int64_t)fma(sphere_distance(a, b), scale, 0.5);
        default: return plane_cost(rule, plane_square(a, b), scale);
        }
    }
};
