// The kernels of brkga, but for the decoder. The populations take turns in the rows of keys and costs, and
// follow each other in a ranking.
#include "go/brkga.h"
#include "go/splitmix.h"
#include "lanes.cuh"

DEVICE bool comes_before(const Entry &a, const Entry &b) {
    return a.score < b.score || (a.score == b.score && a.slot < b.slot);
}

// Costs are handled as their bits, since many cards are slow at float64. Go twins: shape.score and shape.cost.
__device__ inline uint64_t score_of(uint64_t cost, bool maximise) {
    if (maximise) cost ^= SIGN_BIT;
    return cost > SIGN_BIT ? ~cost : cost | SIGN_BIT;
}

__device__ inline uint64_t cost_of(uint64_t score, bool maximise) {
    uint64_t cost = score < SIGN_BIT ? ~score : score & ~SIGN_BIT;
    return maximise ? cost ^ SIGN_BIT : cost;
}

// A warp makes each individual. Newcomers count as infinitely bad until they are decoded.
// Go twins: host.makeRows and what it calls.
KERNEL brkga_breed(const float *__restrict__ before, const Entry *__restrict__ ranked, float *__restrict__ now,
                   uint64_t *costs, uint64_t *failure, int64_t keys, int64_t populations, int64_t first_population,
                   int64_t size, int64_t elite, int64_t mutants, int64_t inheritance, int64_t maximise, uint64_t seed,
                   int64_t generation) {
    unsigned row = blockIdx.x * (blockDim.x / LANES) + group_in_block();
    if (row >= populations * size) return;
    if (row == 0 && lane_index() == 0) *failure = 0;
    int population = row % (unsigned)populations, slot = row / (unsigned)populations, n = keys;
    const Entry *ranking = ranked + population * size;
    auto parent = [&](int64_t rank) { return before + (ranking[rank].slot * populations + population) * keys; };
    uint64_t stream = splitmix_stream(seed, generation, ((first_population + population) << 32) + slot);

    float *child = now + row * keys;
    bool survives = generation > 0 && slot < elite;
    if (lane_index() == 0) costs[row] = cost_of(survives ? ranking[slot].score : WORST_SCORE, maximise);
    if (survives) {
        const float *self = parent(slot);
        for (int k = lane_index(); k < n; k += LANES) child[k] = self[k];
    } else if (generation == 0 || slot >= size - mutants) {
        for (int k = lane_index(); k < n; k += LANES)
            child[k] = (float)((uint32_t)(random_at(stream, 1 + k / 2) >> k % 2 * 32) >> 8) * (1.0f / (1 << 24));
    } else {
        uint64_t bits = random_at(stream, 0);
        const float *better = parent((bits >> 32) * elite >> 32);
        const float *other = parent(elite + ((bits & 0xffffffff) * (size - elite) >> 32));
        for (int k = lane_index(); k < n; k += LANES) {
            uint32_t draw = random_at(stream, 1 + k / 4) >> k % 4 * 16 & 0xffff;
            child[k] = (draw < (uint32_t)inheritance ? better : other)[k];
        }
    }
}

// Go twin: isCopy.
__device__ inline bool is_copy(const uint64_t *costs, int64_t stride, int survivors, uint64_t score, bool maximise) {
    for (int lo = 0, hi = survivors; lo < hi;) {
        int middle = (lo + hi) / 2;
        uint64_t other = score_of(costs[middle * stride], maximise);
        if (other == score) return true;
        if (other < score) lo = middle + 1;
        else hi = middle;
    }
    return false;
}

// Puts an entry at its rank. `records` is null unless that rank is final.
__device__ inline void place(Entry entry, Entry *ranked, Record *records, int population, int64_t size, int64_t rank) {
    ranked[population * size + rank] = entry;
    if (!records) return;
    if (rank == 0) records[population].best = entry.score;
    if (rank == size / 2) records[population].median = entry.score;
    if (rank == size - 1) records[population].worst = entry.score;
}

// A block sorts a tile of two entries for each thread, with a bitonic network. `originals` is the number of
// survivors whose copies count as infinitely bad. Go twin: host.rankPopulation.
KERNEL __launch_bounds__(RANK_TILE / 2)
    brkga_rank(const uint64_t *costs, Entry *ranked, Record *records, int64_t populations, int64_t size,
               int64_t originals, int64_t maximise) {
    __shared__ Entry tile[RANK_TILE];
    int length = 2 * blockDim.x, tiles = ((int)size + length - 1) / length;
    int population = blockIdx.x / tiles, first = blockIdx.x % tiles * length;
    for (int k = threadIdx.x; k < length; k += blockDim.x) {
        int slot = first + k;
        uint64_t score = slot < size ? score_of(costs[slot * populations + population], maximise) : ~0ull;
        if (slot >= originals && is_copy(costs + population, populations, originals, score, maximise)) {
            score = WORST_SCORE;
        }
        tile[k] = Entry{score, slot};
    }
    for (int run = 2; run <= length; run *= 2) {
        for (int gap = run / 2; gap > 0; gap /= 2) {
            __syncthreads();
            int low = 2 * threadIdx.x - (threadIdx.x & (gap - 1));
            Entry a = tile[low], b = tile[low + gap];
            if (comes_before(b, a) == !(low & run)) tile[low] = b, tile[low + gap] = a;
        }
    }
    __syncthreads();
    for (int k = threadIdx.x; k < length && first + k < size; k += blockDim.x)
        place(tile[k], ranked, records, population, size, first + k);
}

// Merges MERGE_WAYS sorted runs at a time. So many threads take an entry, and each counts those before it in one run.
KERNEL brkga_merge(const Entry *__restrict__ runs, Entry *ranked, Record *records, int64_t populations, int64_t size,
                   int64_t sorted) {
    unsigned at = blockIdx.x * (blockDim.x / MERGE_WAYS) + threadIdx.x / MERGE_WAYS;
    bool real = at < populations * size;
    if (!real) at = 0;
    int population = at / (unsigned)size, way = threadIdx.x % MERGE_WAYS;
    int64_t group = at % (unsigned)size / (unsigned)sorted / MERGE_WAYS * MERGE_WAYS * sorted;
    int64_t first = group + way * sorted, left = size - first;
    const Entry entry = runs[at], *run = runs + population * size + first;
    int ahead = 0;
    for (int hi = left < 0 ? 0 : left < sorted ? left : sorted; ahead < hi;) {
        int middle = (ahead + hi) / 2;
        if (comes_before(run[middle], entry)) ahead = middle + 1;
        else hi = middle;
    }
    for (int distance = 1; distance < MERGE_WAYS; distance *= 2) ahead += __shfl_xor_sync(ALL_LANES, ahead, distance);
    if (real && way == 0) place(entry, ranked, records, population, size, group + ahead);
}
