// The kernels of internal/app/calibrate.
#include "go/calibrate.h"
#include "lanes.cuh"

// Every lane has to call this.
DEVICE void add_to_total(Warp warp, GLOBAL int64_t *total, uint32_t count) {
    count = lanes_running_sum32(count);
    if (lane_index() == LANES - 1 && count) atomic_add64(total, count);
}

// Go twin: isPrime.
DEVICE bool is_prime(uint32_t number) {
    if (number < 3 || number % 2 == 0) return number == 2;
    for (uint32_t divisor = 3; (uint64_t)divisor * divisor <= number; divisor += 2)
        if (number % divisor == 0) return false;
    return true;
}

KERNEL trial_count(int64_t first, int64_t end, GLOBAL int64_t *total) {
    DECLARE_WARP(BLOCK_THREADS);
    int64_t number = first + block_index() * BLOCK_THREADS + thread_in_block();
    add_to_total(warp, total, number < end && is_prime(number));
}

#define SEGMENT_BYTES CARD_SEGMENT
#define SEGMENT_WORDS (SEGMENT_BYTES / 4)
#ifdef HAS_LARGE_BLOCKS
#define SEGMENT_THREADS SIEVE_THREADS
#else
#define SEGMENT_THREADS THREADS_UP_TO(SIEVE_THREADS)
#endif

DEVICE uint32_t spoke(int k) { return 0x1d1713110d0b0701UL >> 8 * k & 0xff; }

// Returns where the turn with the segment's first byte begins, or the one with p² if that is later.
DEVICE int first_turn(uint64_t first, uint32_t p) {
    uint64_t square = (uint64_t)(p / WHEEL) * p;
    if (square >= first + SEGMENT_BYTES) return SEGMENT_BYTES;
    return square >= first ? (int)(square - first) : -(int)(first % p);
}

// Crosses off the multiples of p on one spoke, from a turn on and in steps of so many bytes.
DEVICE void cross_off(LOCAL uint32_t *words, uint32_t p, int k, int turn, int stride) {
    uint32_t multiple = p * spoke(k), bit = multiple % WHEEL * 8 / WHEEL;
    int at = turn + (int)(multiple / WHEEL);
    for (at += at < 0 ? stride : 0; at < SEGMENT_BYTES; at += stride) {
        shared_or(&words[at >> 2], 1u << (8 * (at & 3) + bit));
    }
}

// A block sieves one segment in shared memory. A warp shares each of the small primes, and a thread takes a
// larger one alone. Go twin: segment.
SIZED_KERNEL(SEGMENT_THREADS)
sieve_count(int64_t first_byte, int64_t n, GLOBAL const uint32_t *patterns, GLOBAL const uint32_t *periods,
            int64_t pattern_count, GLOBAL const uint32_t *primes, int64_t for_warps, int64_t prime_count,
            GLOBAL int64_t *total) {
    DECLARE_WARP(SEGMENT_THREADS);
    SHARED uint32_t words[SEGMENT_WORDS];
    const uint64_t first = first_byte + (int64_t)block_index() * SEGMENT_BYTES;
    for (int w = thread_in_block(); w < SEGMENT_WORDS; w += SEGMENT_THREADS) words[w] = 0;
    for (int k = 0; k < pattern_count; patterns += periods[k++]) {
        uint32_t period = periods[k], at = (first / 4 + thread_in_block()) % period;
        uint32_t stride = SEGMENT_THREADS % period;
        for (int w = thread_in_block(); w < SEGMENT_WORDS; w += SEGMENT_THREADS) {
            words[w] |= patterns[at];
            at += stride;
            if (at >= period) at -= period;
        }
    }
    block_sync();
    for (int k = group_in_block(); k < for_warps; k += SEGMENT_THREADS / LANES) {
        uint32_t p = primes[k];
        cross_off(words, p, lane_index() % 8, first_turn(first, p) + lane_index() / 8 * p, LANES / 8 * p);
    }
    for (int k = for_warps + thread_in_block(); k < prime_count; k += SEGMENT_THREADS) {
        uint32_t p = primes[k];
        int turn = first_turn(first, p);
        if (turn >= SEGMENT_BYTES) break;
        UNROLLED for (int s = 0; s < 8; s++) cross_off(words, p, s, turn, p);
    }
    block_sync();
    uint32_t count = 0;
    for (int w = thread_in_block(); w < SEGMENT_WORDS; w += SEGMENT_THREADS) {
        int64_t left = n - (int64_t)(first + 4 * w) * WHEEL;
        uint32_t word = words[w];
        if (left < 4 * WHEEL)
            for (int bit = 0; bit < 32; bit++) word |= (uint32_t)(bit / 8 * WHEEL + spoke(bit % 8) >= left) << bit;
        count += count_bits(~word);
    }
    add_to_total(warp, total, count);
}

// These split x into 2ᵏm, with m from √½ up to √2.
DEVICE float split_float32(float x, float *k) {
    uint32_t above = bits_of_float(x) - 0x3f3504f3;
    *k = (int)(above >> 23);
    return float_of_bits((above & 0x7fffff) + 0x3f3504f3);
}

DEVICE double split_float64(double x, double *k) {
    int64_t above = bits_of_double(x) - 0x3fe6a09e667f3bcd;
    *k = (int)(above >> 52);
    return double_of_bits((above & 0xfffffffffffff) + 0x3fe6a09e667f3bcd);
}

#define TWO_OVER(odd) ((Real)(2.0 / odd))
#define MOST_STENCIL_THREADS 512

#define Real float
#define NAMED(name) name##_float32
#include "calibrate/real.cuh"

#define Real double
#define NAMED(name) name##_float64
#include "calibrate/real.cuh"
