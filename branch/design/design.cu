// Bounds subsets of designs. Go twin: design.go.
#include <stdint.h>

#include "lanes.cuh"

namespace design {

constexpr int PRICE_UNIT = 1024, PRICE_STEPS = 16, PRICES = PRICE_STEPS * PRICE_STEPS;
constexpr int MOST_ALTERNATIVES = 32;

struct Figures {
    int64_t value, cost, weight;
};

struct Quote {
    int64_t bound, price;
};

struct Price {
    int64_t cost, weight;

    __device__ int64_t profit(const Figures *alternatives, uint32_t mask) const {
        int64_t most = INT64_MIN;
        for (; mask != 0; mask &= mask - 1) {
            const Figures f = alternatives[__ffs(mask) - 1];
            const int64_t profit = PRICE_UNIT * f.value - cost * f.cost - weight * f.weight;
            if (profit > most) most = profit;
        }
        return most;
    }
};

} // namespace design

extern "C" __global__ void __launch_bounds__(design::PRICES)
    quote_designs(const uint32_t *masks, design::Quote *quotes, const design::Figures *table, int64_t components,
                  int64_t most_cost, int64_t most_weight, const design::Price *prices) {
    using namespace design;
    __shared__ Quote by_warp[PRICES / LANES];
    const Price price = prices[threadIdx.x];
    int64_t bound = price.cost * most_cost + price.weight * most_weight;
    for (int component = 0; component < components; component++)
        bound += price.profit(table + component * MOST_ALTERNATIVES, masks[blockIdx.x * components + component]);
    const int64_t least = lanes_min(bound);
    if (lane_index() == lanes_first(bound == least)) by_warp[group_in_block()] = {bound, threadIdx.x};
    __syncthreads();
    if (threadIdx.x > 0) return;
    Quote best = by_warp[0];
    for (const Quote &other : by_warp)
        if (other.bound < best.bound) best = other;
    quotes[blockIdx.x] = best;
}
