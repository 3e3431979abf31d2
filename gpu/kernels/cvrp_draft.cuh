// The search's model, plan and drafts. Go twins: model.go, slack.go, plan.go and draft.go in vrp/search/internal/cvrp.
#pragma once

#include "costs.cuh"
#include "go/cvrp.h"
#include "lanes.cuh"

typedef enum Side { FORWARD, BACKWARD } Side;

DEVICE Side opposite(Side s) { return s == FORWARD ? BACKWARD : FORWARD; }
DEVICE int step_of(const Node *n, Side s) { return s == FORWARD ? n->next : n->prev; }
DEVICE int64_t leg_of(const Node *n, Side s) { return s == FORWARD ? n->to_next : n->from_prev; }

// Gives a node another neighbour on one side.
DEVICE void point(Node *n, Side s, int other, int64_t leg) {
    if (s == FORWARD) {
        n->next = other, n->to_next = leg;
    } else {
        n->prev = other, n->from_prev = leg;
    }
}

typedef struct Model {
    int stops, routes;
    GLOBAL const StopData *stop_data;
    GLOBAL const int32_t *nearest;
    bool symmetric;
    int empty_stops;
    int64_t mean_demand, give;
    int most_strings, longest_string, most_removed;
    GLOBAL const Site *places;
    int rule;
    double scale, bend;
    GLOBAL const int64_t *table;
    GLOBAL const int32_t *rows;
    int64_t width;
} Model;

// Takes the number `stops` for the depot, whose legs it may only estimate.
DEVICE int64_t between(const Model *m, int from, int to) {
    if (m->table) return m->table[m->rows[from] * m->width + m->rows[to]];
    return estimated_cost(&m->places[from], &m->places[to], m->rule, m->scale, m->bend);
}

DEVICE int64_t leg_between(const Model *m, int from, int to) {
    if (from < m->stops && to < m->stops) return between(m, from, to);
    return from < m->stops ? m->stop_data[from].back : to < m->stops ? m->stop_data[to].out : 0;
}

// The legs into a stop and on from it.
typedef struct Legs {
    int64_t in, on;
} Legs;

// Reads all three places before it works on any, so that it waits for memory only once.
DEVICE Legs legs_through(const Model *m, int from, int stop, const StopData *f, int to) {
    const int before = min(from, m->stops), after = min(to, m->stops);
    Legs legs;
    if (m->table) {
        legs = MAKE(Legs){between(m, before, stop), between(m, stop, after)};
    } else {
        const Site a = m->places[before], b = m->places[stop], c = m->places[after];
        legs.in = estimated_cost(&a, &b, m->rule, m->scale, m->bend);
        legs.on = estimated_cost(&b, &c, m->rule, m->scale, m->bend);
    }
    return MAKE(Legs){from < m->stops ? legs.in : f->out, to < m->stops ? legs.on : f->back};
}

// No max(max(-a, b), c) here or in its callers: CUDA 13.0 drops that negation when it compiles for sm_90.
DEVICE bool overfilled(const Model *m, const Slack *r, int lost) {
    return r->stops + lost < 0 || r->load + lost * m->mean_demand < 0;
}

#define SLOT_BITS 9
#define SLOTS (1 << SLOT_BITS)
#define NONE (-1)
// So many routes are compared at once.
#define ROUTES_IN_LOAD 4
static_assert(MAX_ROUTES % ROUTES_IN_LOAD == 0, "no load goes past the end");
static_assert(MAX_NODES < 256, "a slot holds any place in nodes");

// The nodes and slacks that a warp's proposal has touched, in shared memory.
typedef struct Edits {
    Node nodes[MAX_NODES];
    ALIGNED(16) uint8_t slots[SLOTS];      // a hash table of places in `nodes`, counted from 1
    ALIGNED(16) int32_t route[MAX_ROUTES]; // of each slack, or NONE
    Slack slacks[MAX_ROUTES];
} Edits;

// Edits laid over the shared plan. Each lane may read another node or slack. All lanes make an edit together.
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
    if (lane_index() < MAX_ROUTES) edits->route[lane_index()] = NONE;
    lanes_sync();
}

// A node as the draft has it, and where: its place among the edits or NONE, and its slot or else a free one for it.
typedef struct Found {
    Node node;
    int place;
    uint32_t slot;
} Found;

DEVICE Found find_node(const Draft *d, int at) {
    Found f = {d->plan_nodes[at], NONE, (uint32_t)at * (uint32_t)GOLDEN_RATIO32 >> (32 - SLOT_BITS)};
    while ((f.place = d->edits->slots[f.slot] - 1) != NONE && d->edits->nodes[f.place].tag != at) {
        f.slot = (f.slot + 1) % SLOTS;
    }
    if (f.place != NONE) f.node = d->edits->nodes[f.place];
    f.node.tag = at;
    return f;
}

DEVICE Node node_at(const Draft *d, int at) { return find_node(d, at).node; }

DEVICE bool stays(const Draft *d, int at, Side s) {
    ROLLED for (Found f = find_node(d, at); f.place != NONE; f = find_node(d, at)) {
        Node was = d->plan_nodes[at];
        if (!node_has_links_of(&f.node, &was)) return false;
        if (at >= d->model.stops) break;
        at = step_of(&was, s);
    }
    return true;
}

// Stores the nodes of the lanes that want it, which differ, and were found since the last edit.
DEVICE void set_nodes(Warp warp, Draft *d, Found f, bool wanted) {
    LOCAL uint8_t *slots = d->edits->slots;
    bool lacks_slot = wanted && f.place == NONE;
    const uint32_t added = lanes_where(lacks_slot);
    if (lacks_slot) f.place = d->node_count + count_before_lane(added);
    d->node_count += count_bits(added);
    lanes_sync();
    if (wanted) d->edits->nodes[f.place] = f.node;
    do { // of several lanes that write to one slot, one succeeds
        if (lacks_slot) slots[f.slot] = f.place + 1;
        lanes_sync();
        lacks_slot = lacks_slot && slots[f.slot] != f.place + 1;
        while (lacks_slot && slots[f.slot] != 0) f.slot = (f.slot + 1) % SLOTS;
        lanes_sync();
    } while (lanes_any(lacks_slot));
}

DEVICE int place_of_slack(const Draft *d, int route) {
    int place = NONE;
    ROLLED for (int first = 0; first < d->slack_count; first += ROUTES_IN_LOAD) {
        UNROLLED for (int k = 0; k < ROUTES_IN_LOAD; k++) {
            place = d->edits->route[first + k] == route ? first + k : place;
        }
    }
    return place;
}

DEVICE Slack slack_of(const Draft *d, int route) {
    Slack r = d->plan_slacks[route];
    const int place = place_of_slack(d, route);
    if (place != NONE) r = d->edits->slacks[place];
    return r;
}

// Stores the slack that one lane has for a route.
DEVICE void set_slack(Draft *d, int route, Slack r, int lane) {
    int place = place_of_slack(d, route);
    if (place == NONE) place = d->slack_count++;
    r.mark = max(r.mark, EDITED);
    lanes_sync();
    if (lane_index() == lane) d->edits->route[place] = route, d->edits->slacks[place] = r;
    lanes_sync();
}

DEVICE bool is_full(const Draft *d, int more_stops) {
    return d->node_count + more_stops + 2 > MAX_NODES || d->slack_count == MAX_ROUTES;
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
    ROLLED for (int k = lane_index(); k < d->node_count; k += LANES) {
        changed |= d->edits->nodes[k].next != d->plan_nodes[d->edits->nodes[k].tag].next;
    }
    return !lanes_any(broken) && lanes_any(changed);
}
