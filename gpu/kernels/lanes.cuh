// What the lanes of a group do together, for kernels in plain C. Every lane has to make each call of lanes_* and
// carry_*, at the same place in the code.
//
//   lanes_sync                    orders the lanes' reads and writes before it against those after it
//   lanes_where, _any, _first     a bit for each lane for which something holds; whether one does; the first, or -1
//   lanes_from, _from64           another lane's value
//   lanes_sum, _min, _max         of all lanes
//   lanes_running_sum             of this lane and those before it
//   carry_sum, carry_max          run on from a carry, which they leave at the last lane's result. Lanes that are not
//                                 live repeat the last live one.
//
// All but lanes_sync exchange values through the Warp of the name `warp`. A kernel has it from DECLARE_WARP, which
// takes the size of its blocks, and hands it to its functions.
#pragma once

#include "device.cuh"

// A GROUP_KERNEL runs in blocks of one group.
#define GROUP_KERNEL SIZED_KERNEL(LANES)

DEVICE int group_in_block(void) { return thread_in_block() / LANES; }
DEVICE int group_index(void) { return block_index(); }

// Go's copy, of words that may overlap.
DEVICE void lanes_copy(int32_t *to, const int32_t *from, int words) {
    ROLLED for (int done = 0; done < words; done += LANES) {
        int k = done + lane_index(), at = to > from ? words - 1 - k : k;
        lanes_sync();
        int32_t word = k < words ? from[at] : 0;
        lanes_sync();
        if (k < words) to[at] = word;
    }
    lanes_sync();
}

// Keeps the bits of the lanes before this one.
DEVICE uint32_t bits_before_lane(uint32_t bits) { return bits & ((1u << lane_index()) - 1); }
DEVICE int count_before_lane(uint32_t bits) { return count_bits(bits_before_lane(bits)); }
