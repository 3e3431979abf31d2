// The search's model, plan and drafts. Go twins: model.go, slack.go, plan.go and draft.go in vrp/search/internal/cvrp.
#pragma once

#include "costs.cuh"
#include "go/cvrp.h"
#include "lanes.cuh"

typedef enum Side { FORWARD, BACKWARD } Side;

DEVICE Side opposite(Side s) { return s == FORWARD ? BACKWARD : FORWARD; }
DEVICE int step_of(const Node *n, Side s) { return s == FORWARD ? n->next : n->prev; }
DEVICE int64_t leg_of(const Node *n, Side s) { return s == FORWARD ? n->to_next : n->from_prev; }

typedef struct Model {
    int stops, routes;
    GLOBAL const StopData *stop_data;
    GLOBAL const int32_t *nearest;
    bool symmetric;
    int empty_stops;
    int64_t mean_demand, give;
    int most_strings, longest_string;
    GLOBAL const Site *places;
    int rule;
    double scale, bend;
    GLOBAL const int64_t *table;
    GLOBAL const int32_t *rows;
    int64_t width;
} Model;

DEVICE int64_t between(const Model *m, int from, int to) {
    if (m->table) return m->table[m->rows[from] * m->width + m->rows[to]];
    return estimated_cost(&m->places[from], &m->places[to], m->rule, m->scale, m->bend);
}

DEVICE int64_t leg_between(const Model *m, int from, int to) {
    if (from < m->stops && to < m->stops) return between(m, from, to);
    return from < m->stops ? m->stop_data[from].back : to < m->stops ? m->stop_data[to].out : 0;
}

// No max(max(-a, b), c) here or in its callers: CUDA 13.0 drops that negation when it compiles for sm_90.
DEVICE bool overfilled(const Model *m, const Slack *r, int lost) {
    return r->stops + lost < 0 || r->load + lost * m->mean_demand < 0;
}

#define SLOT_BITS 9
#define SLOTS (1 << SLOT_BITS)

// The nodes and slacks that a warp's proposal has touched, in shared memory.
typedef struct Edits {
    Node nodes[MAX_NODES];
    ALIGNED(16) uint8_t slots[SLOTS]; // a hash table of places in `nodes`, counted from 1
    int32_t at[MAX_NODES];
    Slack slacks[MAX_ROUTES];
    int32_t route[MAX_ROUTES];
} Edits;

// Edits laid over the shared plan. Each lane may read another node or slack. An edit is made by all lanes
// together, with the same arguments.
typedef struct Draft {
    Model model;
    GLOBAL const Node *plan_nodes;
    GLOBAL const Slack *plan_slacks;
    LOCAL Edits *edits;
    int node_count, slack_count;
    int64_t change;
} Draft;

DEVICE void clear_edits(LOCAL Edits *edits) {
    for (int k = lane_index(); k < SLOTS / 4; k += LANES) ((LOCAL uint32_t *)edits->slots)[k] = 0;
    lanes_sync();
}

// Returns the slot that has a node, or else the free one for it.
DEVICE int slot_of(const Draft *d, int at, int *place) {
    int slot = (uint32_t)at * (uint32_t)GOLDEN_RATIO32 >> (32 - SLOT_BITS);
    while ((*place = d->edits->slots[slot] - 1) >= 0 && d->edits->at[*place] != at) slot = (slot + 1) % SLOTS;
    return slot;
}

DEVICE Node node_at(const Draft *d, int at) {
    int place;
    slot_of(d, at, &place);
    return place >= 0 ? d->edits->nodes[place] : d->plan_nodes[at];
}

DEVICE int place_of_slack(const Draft *d, int route) {
    int place = -1;
    for (int k = 0; k < d->slack_count; k++) place = d->edits->route[k] == route ? k : place;
    return place;
}

DEVICE Slack slack_of(const Draft *d, int route) {
    int place = place_of_slack(d, route);
    return place >= 0 ? d->edits->slacks[place] : d->plan_slacks[route];
}

// Returns a node for lane 0 to change; a lanes_sync has to follow that.
DEVICE LOCAL Node *edit_node(Draft *d, int at) {
    int place, slot = slot_of(d, at, &place);
    lanes_sync();
    if (place < 0) {
        place = d->node_count++;
        if (lane_index() == 0) {
            d->edits->slots[slot] = place + 1;
            d->edits->at[place] = at;
            d->edits->nodes[place] = d->plan_nodes[at];
        }
    }
    return &d->edits->nodes[place];
}

// Sets a node that has no edits yet. Lane 0 alone looks at the table, so a run of these needs one lanes_sync.
DEVICE void add_node(Draft *d, int at, const Node *n) {
    int place, added = d->node_count++;
    if (lane_index() == 0) {
        d->edits->slots[slot_of(d, at, &place)] = added + 1;
        d->edits->at[added] = at;
        d->edits->nodes[added] = *n;
    }
}

DEVICE void set_slack(Draft *d, int route, Slack r) {
    int place = place_of_slack(d, route);
    if (place < 0) place = d->slack_count++;
    r.mark = max(r.mark, EDITED);
    lanes_sync();
    if (lane_index() == 0) d->edits->route[place] = route, d->edits->slacks[place] = r;
    lanes_sync();
}

DEVICE bool is_full(const Draft *d, int more_stops) {
    return d->node_count + more_stops + 2 > MAX_NODES || d->slack_count == MAX_ROUTES;
}

// Sets one side of a node, and its route.
DEVICE void point(Draft *d, int at, Side s, int other, int64_t cost, int route) {
    LOCAL Node *n = edit_node(d, at);
    if (lane_index() == 0) {
        if (s == FORWARD) {
            n->next = other, n->to_next = cost;
        } else {
            n->prev = other, n->from_prev = cost;
        }
        n->route = route;
    }
    lanes_sync();
}

// Makes `other` the neighbour of `at` on one side, both on a route.
DEVICE void join_on(Draft *d, int at, Side s, int other, int64_t cost, int route) {
    point(d, at, s, other, cost, route);
    point(d, other, opposite(s), at, cost, route);
}

DEVICE int64_t more_fines(Warp warp, const Draft *d) {
    if (d->model.give == 0) return 0;
    int64_t more = 0;
    if (lane_index() < d->slack_count) {
        Slack before = d->plan_slacks[d->edits->route[lane_index()]];
        Slack after = d->edits->slacks[lane_index()];
        more = slack_fine(&after, d->model.give) - slack_fine(&before, d->model.give);
    }
    return lanes_sum(more);
}

DEVICE bool is_valid(Warp warp, const Draft *d) {
    bool broken = lane_index() < d->slack_count && !slack_holds(d->edits->slacks[lane_index()]), changed = false;
    for (int k = lane_index(); k < d->node_count; k += LANES) {
        changed |= d->edits->nodes[k].next != d->plan_nodes[d->edits->at[k]].next;
    }
    return !lanes_any(broken) && lanes_any(changed);
}
