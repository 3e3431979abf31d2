// The costs between places, which are Go's bit for bit. That takes --fmad=false, so that only fma() fuses.
#pragma once

#include "go/geo.h"
#include "go/geodesy.h"

// Returns the cost by a formula, or MARKED.
DEVICE int64_t formula_cost(Site a, Site b, int64_t rule, double scale) { return rule_cost(rule, &a, &b, scale); }

// Returns the cost that searches steer by.
DEVICE int64_t estimated_cost(const Site *a, const Site *b, int rule, double scale, double bend) {
    Estimate estimate = {0, 0, 0, rule, scale, bend};
    return estimate_between(&estimate, (Site *)a, (Site *)b);
}
