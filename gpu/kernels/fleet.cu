// The rounds of the search for fleets. Go twins: rounds_host.go and plan.go in vrp/search/internal/richvrp.
#include "fleet_propose.cuh"

namespace fleet {

constexpr int WARPS = 4;

// Copies a struct word by word, with so many threads of which this is one.
template <typename T>
__device__ void copy(T &to, const T &from, int bytes, int thread, int threads) {
    for (int k = thread; k < bytes / 8; k += threads) ((int64_t *)&to)[k] = ((const int64_t *)&from)[k];
}

// Calls `claim` with those of a move's claims that fall to this lane. Go twin: eachClaim.
template <typename F>
__device__ void each_claim(const Plan &p, const Move &move, F claim) {
    int lane = lane_index();
    if (lane < move.count) {
        const Stretch &s = move.stretches[lane];
        if (s.changed) claim(p.claims[p.stops + s.slot]);
        if (s.scarce) claim(p.claims[p.stops + p.slots + s.route.vehicle]);
    }
    if ((move.was_out & ~move.is_out) >> lane & 1) claim(p.claims[move.removed[lane]]);
}

__device__ inline void add_to(int64_t &total, int64_t more) { atomicAdd((unsigned long long *)&total, more); }

__device__ void book(const Plan &p, const Route &r, int sign) {
    if (r.use.stops == 0) return;
    atomicAdd(&p.idle[r.vehicle], -sign);
    add_to(p.totals->score.cost, sign * p.vehicles[r.vehicle].price(r.use.cost));
}

// Two lanes carry the times on, one each way.
__device__ void write(const Plan &p, const Stretch &s, const Gap *gaps) {
    for (int k = lane_index(); k < s.size - 1; k += LANES) {
        int at = k == 0 ? s.first : gaps[k].from, to = gaps[k].to;
        p.nodes[at].slot = s.slot, p.nodes[at].gap = gaps[k];
        if (p.is_stop(to)) p.nodes[to].prev = at;
    }
    __syncwarp();
    if (lane_index() == 0 && p.timed) {
        for (const Gap *g = &gaps[s.size - 2]; p.is_stop(g->to); g = &p.nodes[g->to].gap) {
            p.nodes[g->to].gap.before = g->before.then(g->drive, p.facts[g->to].visit);
        }
    } else if (lane_index() == 1 && p.timed) {
        for (int at = s.first; p.is_stop(at); at = p.nodes[at].prev) {
            const Node &n = p.nodes[at];
            p.nodes[n.prev].gap.after = p.facts[at].visit.then(n.gap.drive, n.gap.after);
        }
    } else if (lane_index() == 2) {
        book(p, p.routes[s.slot], -1);
        book(p, s.route, 1);
        p.routes[s.slot] = s.route;
    }
}

__device__ void set_served(const Plan &p, int stop, bool served, int64_t number) {
    int64_t sign = served ? 1 : -1;
    if (!served) p.nodes[stop].slot = UNSERVED;
    p.absence[stop] += sign * number;
    add_to(p.totals->score.priority, -sign * p.facts[stop].priority);
    add_to(p.totals->score.unserved, -sign);
}

}  // namespace fleet

// Keeps the plan if it is the best so far. Then each warp proposes, and claims if it is accepted.
extern "C" __global__ void __launch_bounds__(fleet::WARPS *LANES, 4)
    fleet_propose(const fleet::Plan *plan, uint64_t seed, int64_t number, int64_t batch, int64_t temperature) {
    using namespace fleet;
    __shared__ Plan p;
    __shared__ fleet::Move moves[WARPS];
    copy(p, *plan, sizeof p, threadIdx.x, blockDim.x);
    __syncthreads();
    int thread = blockIdx.x * blockDim.x + threadIdx.x, index = thread / LANES;
    const Score score = p.totals->score;
    bool is_best = score.beats(p.totals->best);
    if (thread == 0) p.totals->seen = score;
    for (int at = thread, nodes = p.stops + p.slots; is_best && at < nodes + p.slots; at += gridDim.x * blockDim.x) {
        p.kept[at] = at < nodes ? p.nodes[at].gap.to : p.routes[at - nodes].vehicle;
    }
    if (index >= batch) return;

    Round round{seed, number, batch, temperature};
    fleet::Move &move = moves[warp_index()];
    fleet::Proposer proposer(p, move, index, Pressure(is_best ? score.longest : p.totals->best.longest, round));
    if (proposer.propose(round, index)) {
        copy(p.moves[index], move, sizeof move - (MAX_STRETCHES - move.count) * sizeof(Stretch), lane_index(), LANES);
        each_claim(p, move, [&](fleet::Claim &claim) { atomicMax(&claim, move.ticket); });
    } else if (lane_index() == 0) {
        p.moves[index].count = 0;
    }
}

// Each warp applies its move if that has won all its claims.
extern "C" __global__ void __launch_bounds__(fleet::WARPS *LANES) fleet_apply(const fleet::Plan *__restrict__ plan, int64_t number, int64_t batch) {
    using namespace fleet;
    const Plan &p = *plan;
    int64_t thread = blockIdx.x * blockDim.x + threadIdx.x, index = thread / LANES;
    if (thread == 0 && p.totals->seen.beats(p.totals->best)) p.totals->best = p.totals->seen;
    if (index >= batch || p.moves[index].count == 0) return;

    const fleet::Move &move = p.moves[index];
    bool lost = false;
    each_claim(p, move, [&](fleet::Claim &claim) { lost |= claim != (fleet::Claim)move.ticket; });
    if (__any_sync(ALL_LANES, lost)) return;
    for (int s = 0; s < move.count; s++) {
        if (move.stretches[s].changed) write(p, move.stretches[s], p.gaps + (index * MAX_STRETCHES + s) * p.habits.width);
    }
    if (int lane = lane_index(); (move.was_out ^ move.is_out) >> lane & 1) set_served(p, move.removed[lane], move.was_out >> lane & 1, number);
}

// One warp finds the longest route. Go twin: measureLongest.
extern "C" __global__ void fleet_longest(const fleet::Plan *__restrict__ plan) {
    int64_t negated = 0;
    for (int slot = lane_index(); slot < plan->slots; slot += LANES) negated = fleet::least(negated, -plan->routes[slot].use.cost);
    negated = least_of_lanes(negated);
    if (lane_index() == 0) plan->totals->score.longest = -negated;
}
