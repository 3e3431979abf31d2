// The rounds of the search for several routes. Go twins: rounds_host.go and draft.go in vrp/search/internal/cvrp.
#include "cvrp_propose.cuh"

using Claim = unsigned long long;

struct Claims {
    Claim *nodes, *routes;
    Slack limited;
};

__device__ void record_and_claim(const Draft &d, DeviceMove &move, const Claims &claims, Claim ticket) {
    for (int k = lane_index(); k < d.node_count; k += LANES) {
        move.at[k] = d.edits.at[k], move.nodes[k] = d.edits.nodes[k];
        atomicMax(&claims.nodes[d.edits.at[k]], ticket);
    }
    if (int k = lane_index(); k < d.slack_count) {
        int route = d.edits.route[k];
        Slack used = slack_used_since(d.edits.slacks[k], d.plan_slacks[route]);
        move.route[k] = route, move.used[k] = used;
        if (slack_grows(used, claims.limited)) atomicMax(&claims.routes[route], ticket);
    }
    if (lane_index() == 0) {
        move.ticket = ticket;
        move.change = d.change;
        move.node_count = d.node_count;
        move.slack_count = d.slack_count;
    }
}

// Keeps the plan if it is the best so far. Then each warp proposes, and claims if it is accepted.
KERNEL __launch_bounds__(PROPOSAL_WARPS *LANES, 6)
    cvrp_propose(const Node *__restrict__ nodes, const Slack *__restrict__ slacks, Claim *node_claims,
                 Claim *route_claims, DeviceMove *moves, Totals *totals, int64_t load_limited, int64_t length_limited,
                 int64_t stops_limited, int64_t stops, int64_t routes, const StopData *__restrict__ stop_data,
                 const int32_t *__restrict__ nearest, int64_t symmetric, int64_t empty_stops, int64_t mean_demand,
                 int64_t most_strings, int64_t longest_string, const Site *__restrict__ places, int64_t rule,
                 double scale, double bend, const int64_t *__restrict__ table, const int32_t *__restrict__ rows,
                 int64_t width, int32_t *best_next, uint64_t seed, int64_t number, int64_t batch, int64_t temperature) {
    __shared__ Edits edits[PROPOSAL_WARPS];
    __shared__ int32_t scratch[PROPOSAL_WARPS][LANES];
    int thread = blockIdx.x * blockDim.x + threadIdx.x, index = thread / LANES;
    if (thread == 0) totals->seen = totals->cost;
    if (totals->cost < totals->best) {
        for (int at = thread; at < stops + routes; at += gridDim.x * blockDim.x) best_next[at] = nodes[at].next;
    }
    if (index >= batch) return;

    Model model{(int)stops, (int)routes, stop_data, nearest, symmetric != 0, (int)empty_stops, mean_demand,
                (int)most_strings, (int)longest_string, places, (int)rule, scale, bend, table, rows, width};
    Proposer proposer(Draft(model, nodes, slacks, edits[group_in_block()]), scratch[group_in_block()]);
    Round round{seed, number, batch, temperature};
    if (proposer.propose(round, index)) {
        Claims claims{node_claims, route_claims, Slack{load_limited, length_limited, (int)stops_limited}};
        record_and_claim(proposer, moves[index], claims,
                         round_ticket(&round, proposer.change, proposer.spacing, index));
    } else if (lane_index() == 0) {
        moves[index].node_count = 0;
    }
}

// Each warp applies its move if that has won all its claims.
KERNEL __launch_bounds__(PROPOSAL_WARPS *LANES)
    cvrp_apply(Node *nodes, Slack *slacks, const Claim *node_claims, const Claim *route_claims, const DeviceMove *moves,
               Totals *totals, int64_t load_limited, int64_t length_limited, int64_t stops_limited, int64_t batch) {
    int thread = blockIdx.x * blockDim.x + threadIdx.x, index = thread / LANES, lane = lane_index();
    if (thread == 0 && totals->seen < totals->best) totals->best = totals->seen;
    if (index >= batch || moves[index].node_count == 0) return;

    const DeviceMove &move = moves[index];
    Claim ticket = move.ticket;
    const Slack limited{load_limited, length_limited, (int)stops_limited};
    bool lost = lane < move.slack_count && slack_grows(move.used[lane], limited) &&
        route_claims[move.route[lane]] != ticket;
    for (int k = lane; k < move.node_count; k += LANES) lost |= node_claims[move.at[k]] != ticket;
    if (__any_sync(ALL_LANES, lost)) return;

    for (int k = lane; k < move.node_count; k += LANES) nodes[move.at[k]] = move.nodes[k];
    if (lane < move.slack_count) {
        Slack &r = slacks[move.route[lane]];
        atomicAdd((unsigned long long *)&r.load, -move.used[lane].load);
        atomicAdd((unsigned long long *)&r.length, -move.used[lane].length);
        atomicAdd(&r.stops, -move.used[lane].stops);
    }
    if (lane == 0) atomicAdd((unsigned long long *)&totals->cost, move.change);
}
