// The rounds of the search for several routes. Go twins: rounds_host.go and draft.go in vrp/search/internal/cvrp.
#include "cvrp_propose.cuh"

// So many groups fit a multiprocessor. With more, registers spill into a cache that the edits leave little room for.
// Each is a block, so that none holds its room until a slower one has ended.
#define RESIDENT_GROUPS 20

typedef uint64_t Claim;

typedef struct Claims {
    GLOBAL Claim *nodes, *routes;
    Slack limited;
} Claims;

DEVICE void record_and_claim(Warp warp, const Draft *d, GLOBAL DeviceMove *move, const Claims *claims, Claim ticket) {
    int recorded = 0;
    ROLLED for (int first = 0; first < d->node_count; first += LANES) {
        const int k = first + lane_index(), at = k < d->node_count ? d->edits->nodes[k].tag : NONE;
        const bool moves = at != NONE && !stays(d, at, FORWARD) && !stays(d, at, BACKWARD);
        const uint32_t moving = lanes_where(moves);
        if (moves) {
            move->nodes[recorded + count_before_lane(moving)] = d->edits->nodes[k];
            atomic_max64(&claims->nodes[at], ticket);
        }
        recorded += count_bits(moving);
    }
    int k = lane_index();
    if (k < d->slack_count) {
        int route = d->edits->route[k];
        Slack used = slack_used_since(d->edits->slacks[k], d->plan_slacks[route]);
        move->route[k] = route, move->used[k] = used;
        if (slack_grows(used, claims->limited)) atomic_max64(&claims->routes[route], ticket);
    }
    if (lane_index() == 0) {
        move->ticket = ticket;
        move->change = d->change;
        move->node_count = recorded;
        move->slack_count = d->slack_count;
    }
}

// Each chain has a batch of groups, and its part of each array.
typedef struct Chain {
    int number, index; // of the group in its batch
    int first_node, first_slack, first_claim;
} Chain;

DEVICE Chain own_chain(int stops, int routes, int batch) {
    const int number = group_index() / batch;
    return MAKE(Chain){number, group_index() % batch,
                       number * (stops + routes), number * (routes + 1), number * (stops + 2 * routes)};
}

// Keeps the plan if it is the best so far. Then each warp proposes, and claims if it is accepted.
RESIDENT_KERNEL(LANES, RESIDENT_GROUPS)
cvrp_propose(GLOBAL const Node *__restrict__ nodes, GLOBAL const Slack *__restrict__ slacks, GLOBAL Claim *tickets,
             GLOBAL DeviceMove *moves, GLOBAL Totals *totals, int64_t stops, int64_t routes, int64_t give,
             int64_t load_limited, int64_t length_limited, int64_t stops_limited,
             GLOBAL const StopData *__restrict__ stop_data, GLOBAL const int32_t *__restrict__ nearest,
             int64_t symmetric, int64_t empty_stops, int64_t mean_demand, int64_t most_strings, int64_t longest_string,
             int64_t most_removed,
             GLOBAL const Site *__restrict__ places, int64_t rule, double scale, double bend,
             GLOBAL const int64_t *__restrict__ table, GLOBAL const int32_t *__restrict__ rows, int64_t width,
             GLOBAL int32_t *best_next, uint64_t seed, int64_t number, int64_t batch, int64_t temperature) {
    DECLARE_WARP(LANES);
    SHARED Edits edits;
    SHARED Lists lists;
    const Chain chain = own_chain(stops, routes, batch);
    nodes += chain.first_node, slacks += chain.first_slack, best_next += chain.first_node, totals += chain.number;
    if (totals_is_best(totals)) {
        const int thread = chain.index * LANES + lane_index(), threads = batch * LANES;
        if (thread == 0) totals->seen = totals->cost;
        ROLLED for (int at = thread; at < stops + routes; at += threads) best_next[at] = nodes[at].next;
    }

    Model model = {(int)stops, (int)routes, stop_data, nearest, symmetric != 0, (int)empty_stops, mean_demand, give,
                   (int)most_strings, (int)longest_string, (int)most_removed,
                   places, (int)rule, scale, bend, table, rows, width};
    Draft draft = {model, nodes, slacks, &edits, 0, 0, 0};
    clear_edits(draft.edits);
    Proposer p = {draft, &lists, 0, 0, 0, 0, 0};
    Round round = round_in_chain(MAKE(Round){seed, number, batch, temperature}, chain.number);
    GLOBAL DeviceMove *move = &moves[group_index()];
    if (propose(warp, &p, &round, chain.index)) {
        tickets += chain.first_claim;
        Claims claims = {tickets, tickets + stops + routes, {load_limited, length_limited, (int)stops_limited, 0, 0}};
        record_and_claim(warp, &p.draft, move, &claims, round_ticket(&round, p.draft.change, p.spacing, chain.index));
    } else if (lane_index() == 0) {
        move->node_count = 0;
    }
}

// Each warp applies its move if that has won all its claims.
GROUP_KERNEL
cvrp_apply(GLOBAL Node *nodes, GLOBAL Slack *slacks, GLOBAL const Claim *tickets, GLOBAL const DeviceMove *moves,
           GLOBAL Totals *totals, int64_t stops, int64_t routes, int64_t give, int64_t load_limited,
           int64_t length_limited, int64_t stops_limited, int64_t batch) {
    DECLARE_WARP(LANES);
    const Chain chain = own_chain(stops, routes, batch);
    const int lane = lane_index();
    nodes += chain.first_node, slacks += chain.first_slack, totals += chain.number;
    if (chain.index == 0 && lane == 0) totals->best = totals->seen;
    GLOBAL const DeviceMove *move = &moves[group_index()];
    if (move->node_count == 0) return;

    GLOBAL const Claim *node_claims = tickets + chain.first_claim, *route_claims = node_claims + stops + routes;
    Claim ticket = move->ticket;
    const Slack limited = {load_limited, length_limited, (int)stops_limited, 0, 0};
    bool lost = lane < move->slack_count && slack_grows(move->used[lane], limited) &&
                route_claims[move->route[lane]] != ticket;
    for (int k = lane; k < move->node_count; k += LANES) lost |= node_claims[move->nodes[k].tag] != ticket;
    if (lanes_any(lost)) return;

    for (int k = lane; k < move->node_count; k += LANES) nodes[move->nodes[k].tag] = move->nodes[k];
    if (lane < move->slack_count) {
        GLOBAL Slack *r = &slacks[move->route[lane]];
        const int64_t load = move->used[lane].load;
        const int64_t overloaded = cvrp_overloads_more(atomic_add64(&r->load, -load), load, give);
        if (overloaded != 0) atomic_add64(&totals->overloaded, overloaded);
        atomic_add64(&r->length, -move->used[lane].length);
        atomic_add32(&r->stops, -move->used[lane].stops);
    }
    if (lane == 0) atomic_add64(&totals->cost, move->change);
}
