// The problem that the search for one tour solves. Go twins, here and in all lk_*.cuh: vrp/search/internal/lk.
#pragma once

#include "site.cuh"

#define BOND (-((int64_t)1 << 58))
#define NO_LEG ((int64_t)1 << 61)
#define UNREACHABLE ((int64_t)1 << 50)
#define NONE (-1)
#define MOST_CANDIDATES 8

typedef struct ALIGNED(16) Candidate {
    int32_t node;
    int64_t leg;
} Candidate;

// The traits of a graph.
enum { HAS_TABLE = 1, DIRECTED = 2, FIXED_START = 4, FIXED_FINISH = 8 };

typedef struct Graph {
    GLOBAL const Site *sites;
    GLOBAL const int64_t *table; // of the places visited
    GLOBAL const int64_t *penalty;
    int nodes, dummy, traits, rule;
    int64_t fineness;
    double scale, bend;
} Graph;

// Go twin: cardGraph.args.
#define GRAPH_PARAMETERS                                                                                      \
    GLOBAL const Site *sites, GLOBAL const int64_t *table, GLOBAL const int64_t *penalty, int64_t nodes, \
        int64_t dummy, int64_t traits, int64_t rule, int64_t fineness, double scale, double bend
#define GRAPH_ARGUMENTS {sites, table, penalty, (int)nodes, (int)dummy, (int)traits, (int)rule, fineness, scale, bend}

DEVICE int64_t plain_cost(const Graph *g, int a, int b) {
    if (!(g->traits & HAS_TABLE)) {
        return estimate_between(&g->sites[a], &g->sites[b], g->rule, g->scale, g->bend) * g->fineness;
    }
    if (!(g->traits & DIRECTED)) return g->table[(int64_t)a * g->dummy + b] * g->fineness;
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
    if (g->traits & DIRECTED && (a ^ b) == 1) return BOND;
    return plain_cost(g, a, b) + penalties;
}
