// The problem that the search for one tour solves. Go twins, here and in all lk_*.cuh: vrp/search/internal/lk.
#pragma once

#include "costs.cuh"
#include "go/lk.h"

#define NONE NO_NODE // also stands for no end, cut or neighbour

typedef struct Graph {
    GLOBAL const Site *sites;
    GLOBAL const int64_t *table; // of the places visited
    GLOBAL const int64_t *penalty;
    int nodes, dummy, traits, rule;
    int64_t fineness;
    double scale, bend;
} Graph;

// Go twin: deviceGraph.args.
#define GRAPH_PARAMETERS                                                                                      \
    GLOBAL const Site *sites, GLOBAL const int64_t *table, GLOBAL const int64_t *penalty, int64_t nodes, \
        int64_t dummy, int64_t traits, int64_t rule, int64_t fineness, double scale, double bend
#define GRAPH_ARGUMENTS {sites, table, penalty, (int)nodes, (int)dummy, (int)traits, (int)rule, fineness, scale, bend}

DEVICE int64_t plain_cost(const Graph *g, int a, int b) {
    if (!(g->traits & HAS_TABLE)) {
        return estimated_cost(&g->sites[a], &g->sites[b], g->rule, g->scale, g->bend) * g->fineness;
    }
    if (!(g->traits & IS_DIRECTED)) return g->table[(int64_t)a * g->dummy + b] * g->fineness;
    if ((a ^ b) == 1) return BOND;
    if (((a ^ b) & 1) == 0) return UNREACHABLE * g->fineness;
    int from = a & 1 ? a : b, to = a + b - from;
    return g->table[(int64_t)(from / 2) * (g->dummy / 2) + to / 2] * g->fineness;
}

DEVICE bool is_fixed_end(const Graph *g, int node) {
    return (g->traits & FIXED_START && node == 0) || (g->traits & FIXED_FINISH && node == g->dummy - 1);
}

DEVICE bool has_free_end(const Graph *g) {
    return g->nodes > g->dummy && !(g->traits & FIXED_START && g->traits & FIXED_FINISH);
}

DEVICE int64_t leg_cost(const Graph *g, int a, int b) {
    int64_t penalties = g->penalty[a] + g->penalty[b];
    if (a == g->dummy || b == g->dummy) return is_fixed_end(g, a + b - g->dummy) ? BOND : penalties;
    if (g->traits & IS_DIRECTED && (a ^ b) == 1) return BOND;
    return plain_cost(g, a, b) + penalties;
}
