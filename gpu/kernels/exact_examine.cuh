// Bounds the subsets of a branch and bound for one tour, a block for each. Go twins: vrp/exact/examine.go,
// onetree.go and eliminate.go. Here the index of an edge stands for the position of its link, which orders alike.
#pragma once

#include "go/exact.h"
#include "lanes.cuh"

typedef unsigned long long Key;

// What a block keeps in shared memory, by node unless said otherwise.
struct Nodes {
    int64_t penalty[MOST_NODES];
    Key cheapest[MOST_NODES]; // by component; in eliminate it holds the reliefs
    int32_t tree[MOST_NODES]; // the edge by which each component was hung; the last root and the hub have the hub's two
    int32_t pull[MOST_NODES], degree[MOST_NODES], up[MOST_NODES];
    int16_t component[MOST_NODES], parent[MOST_NODES], height[MOST_NODES];
    int64_t by_warp[WARPS_IN_BLOCK];
    int32_t links, spokes;
};

__device__ inline int32_t position_of(Key key) { return (int32_t)(key & ((1 << POSITION_BITS) - 1)); }

__device__ inline void lower(Key *least, Key to) {
    if (to < *(volatile Key *)least) atomicMin(least, to);
}

// Every thread makes each call, and all get the same result.
struct Examiner {
    const Edge *edges;
    int32_t edge_count, hub;
    Goal goal;
    Nodes &n;
    Mark *marks;
    int32_t *links; // the edges that are not barred: inner ones from the front, the hub's from the back
    int64_t *best_penalty;
    int64_t work;

    __device__ int64_t sum_of_block(int64_t value) {
        value = lanes_sum(value);
        if (lane_index() == 0) n.by_warp[group_in_block()] = value;
        __syncthreads();
        value = 0;
        for (int warp = 0; warp < WARPS_IN_BLOCK; warp++) value += n.by_warp[warp];
        __syncthreads();
        return value;
    }

    __device__ Key least_of_block(Key key) {
        key = lanes_min_unsigned(key);
        if (lane_index() == 0) n.by_warp[group_in_block()] = (int64_t)key;
        __syncthreads();
        for (int warp = 0; warp < WARPS_IN_BLOCK; warp++) key = min(key, (Key)n.by_warp[warp]);
        __syncthreads();
        return key;
    }

    __device__ int32_t link_at(int32_t k) const { return links[k < n.links ? k : edge_count - 1 - (k - n.links)]; }
    __device__ int32_t all_links() const { return n.links + n.spokes; }
    __device__ int64_t weight_of(const Edge &e) const { return e.cost + n.penalty[e.a] + n.penalty[e.b]; }

    __device__ Key key_of(const Edge &e, int32_t index) const {
        return (marks[index].state == FORCED ? 0 : (Key)(weight_of(e) + KEY_OFFSET)) << POSITION_BITS | (Key)index;
    }

    __device__ Verdict examine(uint32_t *words) {
        load(words);
        Verdict v = {0, 0, OPEN, NONE};
        bool gains = true;
        for (int pass = 0;; pass++) {
            if (!settle()) v.finding = EMPTY;
            else if (pass > 0) v.edge = choose(STEPS_IN_PASS + 1);
            if (v.finding != OPEN || (v.edge != NONE && !(gains && pass < MOST_PASSES))) break;
            int64_t first = 0, best = 0;
            v.finding = ascend(first, best);
            v.weight = max(v.weight, best), gains = PATIENCE * (best - first) >= goal.cutoff + goal.pitch - best;
            if (v.finding != OPEN) break;
            eliminate();
        }
        if (v.finding != EMPTY) store(words, v.finding);
        v.work = work;
        return v;
    }

    __device__ void load(const uint32_t *words) {
        for (int node = threadIdx.x; node <= hub; node += BLOCK_THREADS)
            n.penalty[node] = node < hub ? (int64_t)(int32_t)words[node] * (1 << PENALTY_SHIFT) : 0;
        int live = 0;
        for (int index = threadIdx.x; index < edge_count; index += BLOCK_THREADS) {
            uint16_t state = words[hub + index / STATES_IN_WORD] >> (index % STATES_IN_WORD * 2) & 3;
            marks[index] = {0, state};
            live += state != BARRED;
        }
        work = sum_of_block(live);
    }

    __device__ void store(uint32_t *words, int finding) {
        for (int node = threadIdx.x; node < hub; node += BLOCK_THREADS) {
            words[node] = (uint32_t)(n.penalty[node] >> PENALTY_SHIFT);
        }
        if (finding == TOURED) {
            for (int k = threadIdx.x; k < all_links(); k += BLOCK_THREADS) marks[link_at(k)].state = BARRED;
            __syncthreads();
            for (int node = threadIdx.x; node <= hub; node += BLOCK_THREADS) marks[n.tree[node]].state = FORCED;
            __syncthreads();
        }
        for (int first = threadIdx.x * STATES_IN_WORD; first < edge_count; first += BLOCK_THREADS * STATES_IN_WORD) {
            uint32_t word = 0;
            for (int k = 0; k < min(STATES_IN_WORD, edge_count - first); k++) {
                word |= (uint32_t)marks[first + k].state << 2 * k;
            }
            words[hub + first / STATES_IN_WORD] = word;
        }
    }

    __device__ int ascend(int64_t &first, int64_t &best) {
        for (int k = threadIdx.x; k < all_links(); k += BLOCK_THREADS) marks[link_at(k)].uses = 0;
        double share = FIRST_SHARE;
        for (int step = 0; step < STEPS_IN_PASS; step++) {
            int64_t weight;
            if (!one_tree(weight) || weight > goal.cutoff) return first = best = 0, EMPTY;
            // One sum counts the strays in its low bits, and has the norm above them.
            constexpr int STRAY_BITS = 11;
            int64_t both = 0;
            for (int node = threadIdx.x; node <= hub; node += BLOCK_THREADS) {
                int32_t pull = (n.degree[node] - 2) * PULL_UNIT;
                both += pull != 0;
                if (step > 0) pull = ((PULL_PARTS - 1) * n.pull[node] + pull) / PULL_PARTS;
                n.pull[node] = pull;
                both += (int64_t)pull * pull << STRAY_BITS;
            }
            both = sum_of_block(both);
            if (both % (1 << STRAY_BITS) == 0) return first = best = weight, TOURED;
            if (step == 0) first = weight;
            const bool better = step == 0 || weight > best;
            if (better) best = weight;
            int64_t most = max_int64_t(best, 0) / PART_OF_BEST + goal.cutoff / PART_OF_CUTOFF;
            int64_t lack = min(goal.cutoff - best, most) + goal.pitch;
            double stride = share * (double)lack * PULL_UNIT / (double)((both >> STRAY_BITS) + PULL_UNIT * PULL_UNIT);
            for (int node = threadIdx.x; node <= hub; node += BLOCK_THREADS) {
                if (better) best_penalty[node] = n.penalty[node];
                const int64_t moved = n.penalty[node] + (int64_t)(stride * n.pull[node]);
                n.penalty[node] = max_int64_t(-MOST_PENALTY, min_int64_t(moved, MOST_PENALTY));
            }
            share *= SHARE_DECAY;
        }
        for (int node = threadIdx.x; node <= hub; node += BLOCK_THREADS) n.penalty[node] = best_penalty[node];
        return OPEN;
    }

    __device__ int32_t choose(int trees) {
        Key best = NO_KEY;
        for (int k = threadIdx.x; k < all_links(); k += BLOCK_THREADS) {
            const int32_t index = link_at(k);
            const Mark mark = marks[index];
            if (mark.state != FREE) continue;
            int64_t doubt = min((int)mark.uses, trees - mark.uses) * ((edges[index].cost >> DOUBT_SHIFT) + 1);
            best = min(best, (Key)(KEY_OFFSET - doubt) << POSITION_BITS | (Key)index);
        }
        best = least_of_block(best);
        return best == NO_KEY ? NONE : position_of(best);
    }

    __device__ bool one_tree(int64_t &weight) {
        work += all_links();
        for (int node = threadIdx.x; node <= hub; node += BLOCK_THREADS) {
            n.component[node] = node;
            n.cheapest[node] = NO_KEY;
            n.degree[node] = 0;
        }
        __syncthreads();
        for (int64_t roots = hub; roots > 1;) {
            for (int k = threadIdx.x; k < n.links; k += BLOCK_THREADS) {
                const int32_t index = links[k];
                const Edge e = edges[index];
                const int a = n.component[e.a], b = n.component[e.b];
                if (a == b) continue;
                const Key key = key_of(e, index);
                lower(&n.cheapest[a], key), lower(&n.cheapest[b], key);
            }
            __syncthreads();
            if ((roots = sum_of_block(point())) >= MOST_NODES) return false;
            unite();
        }
        if (group_in_block() == 0) {
            Key first = NO_KEY, second = NO_KEY;
            for (int k = n.links + lane_index(); k < all_links(); k += LANES) {
                const int32_t index = link_at(k);
                const Key key = key_of(edges[index], index);
                second = min(second, max(first, key)), first = min(first, key);
            }
            const Key least = lanes_min_unsigned(first), next = lanes_min_unsigned(first == least ? second : first);
            if (lane_index() == 0) n.tree[n.component[0]] = position_of(least), n.tree[hub] = position_of(next);
        }
        __syncthreads();
        weight = 0;
        for (int node = threadIdx.x; node <= hub; node += BLOCK_THREADS) {
            const Edge e = edges[n.tree[node]];
            marks[n.tree[node]].uses++, weight += weight_of(e) - 2 * n.penalty[node];
            atomicAdd(&n.degree[e.a], 1), atomicAdd(&n.degree[e.b], 1);
        }
        weight = sum_of_block(weight);
        return true;
    }

    // Returns how many of this thread's components stay roots; one without an edge counts as MOST_NODES.
    __device__ int point() {
        int roots = 0;
        for (int component = threadIdx.x; component < hub; component += BLOCK_THREADS) {
            if (n.component[component] != component) continue;
            const Key key = n.cheapest[component];
            if (key == NO_KEY) return MOST_NODES;
            const Edge e = edges[position_of(key)];
            int other = n.component[e.a] ^ n.component[e.b] ^ component;
            if (n.cheapest[other] == key && component < other) other = component, roots++;
            else n.tree[component] = position_of(key);
            n.parent[component] = other;
        }
        return roots;
    }

    __device__ void unite() {
        for (int node = threadIdx.x; node < hub; node += BLOCK_THREADS) {
            int root = n.component[node];
            while (n.parent[root] != root) root = n.parent[root];
            n.component[node] = root, n.cheapest[node] = NO_KEY;
        }
        __syncthreads();
    }

    __device__ bool settle() {
        int32_t *free = n.degree, *forced = n.up;
        for (bool changed = true; changed;) {
            for (int node = threadIdx.x; node <= hub; node += BLOCK_THREADS) free[node] = forced[node] = 0;
            if (threadIdx.x == 0) n.links = n.spokes = 0;
            __syncthreads();
            for (int index = threadIdx.x; index < edge_count; index += BLOCK_THREADS) {
                if (marks[index].state == BARRED) continue;
                const Edge e = edges[index];
                int32_t *count = marks[index].state == FORCED ? forced : free;
                atomicAdd(&count[e.a], 1), atomicAdd(&count[e.b], 1);
                links[e.b == hub ? edge_count - 1 - atomicAdd(&n.spokes, 1) : atomicAdd(&n.links, 1)] = index;
            }
            __syncthreads();
            int broken = 0, changes = 0;
            for (int node = threadIdx.x; node <= hub; node += BLOCK_THREADS) {
                broken += forced[node] > 2 || forced[node] + free[node] < 2;
            }
            if (sum_of_block(broken)) return false;
            for (int k = threadIdx.x; k < all_links(); k += BLOCK_THREADS) {
                Mark &mark = marks[link_at(k)];
                const Edge e = edges[link_at(k)];
                if (mark.state != FREE) continue;
                if (forced[e.a] == 2 || forced[e.b] == 2) mark.state = BARRED, changes++;
                else if (forced[e.a] + free[e.a] == 2 || forced[e.b] + free[e.b] == 2) mark.state = FORCED, changes++;
            }
            changed = sum_of_block(changes) > 0;
        }
        return true;
    }

    __device__ void eliminate() {
        int64_t weight;
        one_tree(weight);
        const int64_t slack = goal.cutoff - weight;
        const int32_t root = n.component[0], at_hub[2] = {n.tree[root], n.tree[hub]};
        Key *relief = n.cheapest; // plus KEY_OFFSET
        hang(root);
        for (int k = threadIdx.x; k < all_links(); k += BLOCK_THREADS) {
            const int32_t index = link_at(k);
            const Edge e = edges[index];
            if (marks[index].state != FREE || index == n.up[e.a] || index == n.up[e.b] ||
                index == at_hub[0] || index == at_hub[1])
                continue;
            const int64_t own = weight_of(e);
            int64_t dearest = -ABSENT;
            if (e.b == hub) {
                lower(&relief[hub], own + KEY_OFFSET);
                dearest = max(free_weight(at_hub[0]), free_weight(at_hub[1]));
            }
            for (int a = e.a, b = e.b; e.b != hub && a != b;) {
                if (n.height[a] > n.height[b]) {
                    const int higher = a;
                    a = b, b = higher;
                }
                const Edge up = edges[n.up[a]];
                lower(&relief[a], own + KEY_OFFSET);
                dearest = max(dearest, free_weight(n.up[a]));
                a ^= up.a ^ up.b;
            }
            if (own - dearest > slack) marks[index].state = BARRED;
        }
        __syncthreads();
        for (int node = threadIdx.x; node <= hub; node += BLOCK_THREADS) {
            const Edge e = edges[n.tree[node]];
            const int below = e.b != hub && n.height[e.a] < n.height[e.b] ? e.a : e.b;
            if ((int64_t)relief[below] - KEY_OFFSET - weight_of(e) > slack) marks[n.tree[node]].state = FORCED;
        }
        __syncthreads();
    }

    __device__ int64_t free_weight(int32_t index) const {
        return marks[index].state == FREE ? weight_of(edges[index]) : -ABSENT;
    }

    // Root is the node whose place in tree holds an edge of the hub.
    __device__ void hang(int root) {
        for (int node = threadIdx.x; node <= hub; node += BLOCK_THREADS)
            n.up[node] = n.degree[node] = 0, n.cheapest[node] = ABSENT + KEY_OFFSET, n.height[node] = MOST_NODES;
        __syncthreads();
        for (int node = threadIdx.x; node < hub; node += BLOCK_THREADS) {
            if (node == root) continue;
            const Edge e = edges[n.tree[node]];
            atomicXor(&n.up[e.a], n.tree[node]), atomicXor(&n.up[e.b], n.tree[node]);
            atomicAdd(&n.degree[e.a], 1), atomicAdd(&n.degree[e.b], 1);
        }
        __syncthreads();
        for (int node = 0, plucked = 0; threadIdx.x == 0 && node < hub; node++) {
            for (int leaf = node; n.degree[leaf] == 1; plucked++) {
                const Edge e = edges[n.up[leaf]];
                const int above = leaf ^ e.a ^ e.b;
                n.up[above] ^= n.up[leaf];
                n.degree[above]--;
                n.degree[leaf] = 0;
                n.height[leaf] = plucked;
                leaf = above;
            }
        }
        __syncthreads();
        for (int node = threadIdx.x; node <= hub; node += BLOCK_THREADS)
            if (n.height[node] == MOST_NODES) n.up[node] = NONE;
        __syncthreads();
    }
};

KERNEL __launch_bounds__(BLOCK_THREADS)
    exact_examine(const Edge *edges, int64_t edge_count, int64_t hub, int64_t cutoff, int64_t pitch, uint32_t *words,
                  Verdict *verdicts, Mark *marks, int32_t *links, int64_t *best_penalty) {
    __shared__ Nodes nodes;
    const int64_t block = blockIdx.x, width = hub + (edge_count + STATES_IN_WORD - 1) / STATES_IN_WORD;
    Examiner x = {edges, (int32_t)edge_count, (int32_t)hub, {cutoff, pitch}, nodes,
                  marks + block * edge_count, links + block * edge_count, best_penalty + block * (hub + 1)};
    const Verdict v = x.examine(words + block * width);
    if (threadIdx.x == 0) verdicts[block] = v;
}
