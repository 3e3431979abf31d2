// The search's model, plan and drafts. Go twins: model.go, slack.go, plan.go and draft.go in vrp/search/internal/cvrp.
#pragma once

#include "costs.cuh"
#include "go/cvrp.h"
#include "lanes.cuh"

enum Side { FORWARD, BACKWARD };

__device__ inline Side opposite(Side s) { return s == FORWARD ? BACKWARD : FORWARD; }
__device__ inline int step_of(const Node &n, Side s) { return s == FORWARD ? n.next : n.prev; }
__device__ inline int64_t leg_of(const Node &n, Side s) { return s == FORWARD ? n.to_next : n.from_prev; }

struct Model {
    int stops, routes;
    const StopData *stop_data;
    const int32_t *nearest;
    bool symmetric;
    int empty_stops;
    int64_t mean_demand;
    int most_strings, longest_string;
    const Site *places;
    int rule;
    double scale, bend;
    const int64_t *table;
    const int32_t *rows;
    int64_t width;

    __device__ int64_t between(int from, int to) const {
        if (table) return table[rows[from] * width + rows[to]];
        return estimated_cost(&places[from], &places[to], rule, scale, bend);
    }

    __device__ int64_t leg(int from, int to) const {
        if (from < stops && to < stops) return between(from, to);
        return from < stops ? stop_data[from].back : to < stops ? stop_data[to].out : 0;
    }

    // No max(max(-a, b), c) here or in its callers: CUDA 13.0 drops that negation when it compiles for sm_90.
    __device__ bool overfilled(const Slack &r, int lost) const {
        return r.stops + lost < 0 || r.load + lost * mean_demand < 0;
    }
};

// The nodes and slacks that a warp's proposal has touched, in shared memory.
struct Edits {
    static constexpr int SLOT_BITS = 9, SLOTS = 1 << SLOT_BITS;

    Node nodes[MAX_NODES];
    alignas(16) uint8_t slots[SLOTS];  // a hash table of places in `nodes`, counted from 1
    int32_t at[MAX_NODES];
    Slack slacks[MAX_ROUTES];
    int32_t route[MAX_ROUTES];
};

// Edits laid over the shared plan. Each lane may read another node or slack. An edit is made by all lanes
// together, with the same arguments.
struct Draft : Model {
    const Node *plan_nodes;
    const Slack *plan_slacks;
    Edits &edits;
    int node_count = 0, slack_count = 0;
    int64_t change = 0;

    __device__ Draft(const Model &model, const Node *nodes, const Slack *slacks, Edits &edits)
        : Model(model), plan_nodes(nodes), plan_slacks(slacks), edits(edits) {
        for (int k = lane_index(); k < Edits::SLOTS / 4; k += LANES) ((uint32_t *)edits.slots)[k] = 0;
        __syncwarp();
    }

    // Returns the slot that has a node, or else the free one for it.
    __device__ int slot_of(int at, int &place) const {
        int slot = (uint32_t)at * (uint32_t)GOLDEN_RATIO32 >> (32 - Edits::SLOT_BITS);
        while ((place = edits.slots[slot] - 1) >= 0 && edits.at[place] != at) slot = (slot + 1) % Edits::SLOTS;
        return slot;
    }

    __device__ Node node(int at) const {
        int place;
        slot_of(at, place);
        return place >= 0 ? edits.nodes[place] : plan_nodes[at];
    }

    __device__ int place_of_slack(int route) const {
        int place = -1;
        for (int k = 0; k < slack_count; k++) place = edits.route[k] == route ? k : place;
        return place;
    }

    __device__ Slack slack(int route) const {
        int place = place_of_slack(route);
        return place >= 0 ? edits.slacks[place] : plan_slacks[route];
    }

    // Returns a node for lane 0 to change; a __syncwarp has to follow that.
    __device__ Node &edit_node(int at) {
        int place, slot = slot_of(at, place);
        __syncwarp();
        if (place < 0) {
            place = node_count++;
            if (lane_index() == 0) {
                edits.slots[slot] = place + 1;
                edits.at[place] = at;
                edits.nodes[place] = plan_nodes[at];
            }
        }
        return edits.nodes[place];
    }

    // Sets a node that has no edits yet. Lane 0 alone looks at the table, so a run of these needs one __syncwarp.
    __device__ void add_node(int at, const Node &n) {
        int place, added = node_count++;
        if (lane_index() == 0) {
            edits.slots[slot_of(at, place)] = added + 1, edits.at[added] = at, edits.nodes[added] = n;
        }
    }

    __device__ void set_slack(int route, Slack r) {
        int place = place_of_slack(route);
        if (place < 0) place = slack_count++;
        r.mark = max(r.mark, EDITED);
        __syncwarp();
        if (lane_index() == 0) edits.route[place] = route, edits.slacks[place] = r;
        __syncwarp();
    }

    __device__ bool is_full(int more_stops) const {
        return node_count + more_stops + 2 > MAX_NODES || slack_count == MAX_ROUTES;
    }

    // Sets one side of a node, and its route.
    __device__ void point(int at, Side s, int other, int64_t cost, int route) {
        Node &n = edit_node(at);
        if (lane_index() == 0) {
            if (s == FORWARD) {
                n.next = other, n.to_next = cost;
            } else {
                n.prev = other, n.from_prev = cost;
            }
            n.route = route;
        }
        __syncwarp();
    }

    // Makes `other` the neighbour of `at` on one side, both on a route.
    __device__ void join_on(int at, Side s, int other, int64_t cost, int route) {
        point(at, s, other, cost, route);
        point(other, opposite(s), at, cost, route);
    }

    __device__ bool is_valid() const {
        bool broken = lane_index() < slack_count && !slack_holds(edits.slacks[lane_index()]), changed = false;
        for (int k = lane_index(); k < node_count; k += LANES) {
            changed |= edits.nodes[k].next != plan_nodes[edits.at[k]].next;
        }
        return !__any_sync(ALL_LANES, broken) && __any_sync(ALL_LANES, changed);
    }
};
