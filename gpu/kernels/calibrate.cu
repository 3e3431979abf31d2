// The kernels of internal/app/calibrate.
#include "go/calibrate.h"
#include "lanes.cuh"

// Every lane has to call this.
__device__ inline void add_to_total(unsigned long long *total, unsigned count) {
    count = lanes_running_sum32(count);
    if (lane_index() == LANES - 1 && count) atomicAdd(total, (unsigned long long)count);
}

// Go twin: isPrime.
__device__ inline bool is_prime(uint32_t number) {
    if (number < 3 || number % 2 == 0) return number == 2;
    for (uint32_t divisor = 3; (uint64_t)divisor * divisor <= number; divisor += 2)
        if (number % divisor == 0) return false;
    return true;
}

KERNEL trial_count(int64_t first, int64_t end, unsigned long long *total) {
    int64_t number = first + blockIdx.x * BLOCK_THREADS + threadIdx.x;
    add_to_total(total, number < end && is_prime(number));
}

constexpr int SEGMENT_BYTES = CARD_SEGMENT, SEGMENT_WORDS = SEGMENT_BYTES / 4;

__device__ inline unsigned spoke(int k) { return 0x1d1713110d0b0701ull >> 8 * k & 0xff; }

// Returns where the turn with the segment's first byte begins, or the one with p² if that is later.
__device__ inline int first_turn(uint64_t first, uint32_t p) {
    uint64_t square = (uint64_t)(p / WHEEL) * p;
    if (square >= first + SEGMENT_BYTES) return SEGMENT_BYTES;
    return square >= first ? (int)(square - first) : -(int)(first % p);
}

// Crosses off the multiples of p on one spoke, from a turn on and in steps of so many bytes.
__device__ inline void cross(unsigned *words, uint32_t p, int k, int turn, int stride) {
    unsigned multiple = p * spoke(k), bit = multiple % WHEEL * 8 / WHEEL;
    int at = turn + (int)(multiple / WHEEL);
    for (at += at < 0 ? stride : 0; at < SEGMENT_BYTES; at += stride) {
        atomicOr(&words[at >> 2], 1u << (8 * (at & 3) + bit));
    }
}

// A block sieves one segment in shared memory. A warp shares each of the small primes, and a thread takes a
// larger one alone. Go twin: segment.
KERNEL __launch_bounds__(SIEVE_THREADS)
    sieve_count(int64_t first_byte, int64_t n, const unsigned *patterns, const uint32_t *periods, int64_t pattern_count,
                const uint32_t *primes, int64_t for_warps, int64_t prime_count, unsigned long long *total) {
    __shared__ unsigned words[SEGMENT_WORDS];
    const uint64_t first = first_byte + (int64_t)blockIdx.x * SEGMENT_BYTES;
    for (int w = threadIdx.x; w < SEGMENT_WORDS; w += SIEVE_THREADS) words[w] = 0;
    for (int k = 0; k < pattern_count; patterns += periods[k++]) {
        unsigned period = periods[k], at = (first / 4 + threadIdx.x) % period, stride = SIEVE_THREADS % period;
        for (int w = threadIdx.x; w < SEGMENT_WORDS; w += SIEVE_THREADS) {
            words[w] |= patterns[at];
            at += stride;
            if (at >= period) at -= period;
        }
    }
    __syncthreads();
    for (int k = group_in_block(); k < for_warps; k += SIEVE_THREADS / LANES) {
        uint32_t p = primes[k];
        cross(words, p, lane_index() % 8, first_turn(first, p) + lane_index() / 8 * p, LANES / 8 * p);
    }
    for (int k = for_warps + threadIdx.x; k < prime_count; k += SIEVE_THREADS) {
        uint32_t p = primes[k];
        int turn = first_turn(first, p);
        if (turn >= SEGMENT_BYTES) break;
#pragma unroll
        for (int s = 0; s < 8; s++) cross(words, p, s, turn, p);
    }
    __syncthreads();
    unsigned count = 0;
    for (int w = threadIdx.x; w < SEGMENT_WORDS; w += SIEVE_THREADS) {
        int64_t left = n - (int64_t)(first + 4 * w) * WHEEL;
        unsigned word = words[w];
        if (left < 4 * WHEEL)
            for (int bit = 0; bit < 32; bit++) word |= (unsigned)(bit / 8 * WHEEL + spoke(bit % 8) >= left) << bit;
        count += __popc(~word);
    }
    add_to_total(total, count);
}

// These split x into 2ᵏm, with m from √½ up to √2.
__device__ inline float split(float x, float &k) {
    unsigned above = __float_as_uint(x) - 0x3f3504f3;
    k = (int)(above >> 23);
    return __uint_as_float((above & 0x7fffff) + 0x3f3504f3);
}
__device__ inline double split(double x, double &k) {
    int64_t above = __double_as_longlong(x) - 0x3fe6a09e667f3bcd;
    k = (int)(above >> 52);
    return __longlong_as_double((above & 0xfffffffffffff) + 0x3fe6a09e667f3bcd);
}

// Go twin: sumRun.
template <typename T>
__device__ T sum_run(T from, T width, int64_t first, int64_t end) {
    T sum = 0;
    for (int64_t point = first; point < end; point++) {
        T k, m = split(from + (T)point * width, k);
        T s = (m - 1) / (m + 1), z = s * s, z2 = z * z, z4 = z2 * z2;
        T series = z * T(2.0 / 3) + z2 * (T(2.0 / 5) + z * T(2.0 / 7));
        if (sizeof(T) == 4)
            series += z4 * T(2.0 / 9);
        else
            series += z4 * (T(2.0 / 9) + z * T(2.0 / 11) + z2 * (T(2.0 / 13) + z * T(2.0 / 15)) +
                            z4 * (T(2.0 / 17) + z * T(2.0 / 19)));
        sum += 1 / (k * T(0.693147180559945309417) + s * (2 + series));
    }
    return sum;
}

// Go twin: sumBlock.
template <typename T>
__device__ void sum_block(T from, T width, int64_t first, int64_t end, T *sums) {
    __shared__ T runs[BLOCK_THREADS];
    first += ((int64_t)blockIdx.x * BLOCK_THREADS + threadIdx.x) * RUN_POINTS;
    runs[threadIdx.x] = sum_run(from, width, first, first + RUN_POINTS < end ? first + RUN_POINTS : end);
    __syncthreads();
    if (threadIdx.x > 0) return;
    T sum = 0;
    for (int run = 0; run < BLOCK_THREADS; run++) sum += runs[run];
    sums[blockIdx.x] = sum;
}

constexpr int MOST_STENCIL_THREADS = 512;

template <typename T>
struct __align__(2 * sizeof(T)) Complex {
    T re, im;
};

// A thread steps a few cells, one below the other, and asks for all their values before it needs the first.
// A block is 1 << shift threads wide. Go twin: rows.stepCells.
template <typename T>
__device__ void step_cells(const Complex<T> *__restrict__ now, const T *__restrict__ energy,
                           Complex<T> *__restrict__ next, unsigned n, unsigned shift, unsigned blocks_across,
                           T curvature, T step, T floor) {
    unsigned x = (blockIdx.x % blocks_across << shift) + (threadIdx.x & ((1 << shift) - 1));
    unsigned top = (blockIdx.x / blocks_across * (blockDim.x >> shift) + (threadIdx.x >> shift)) * THREAD_ROWS;
    if (x >= n || top >= n) return;
    unsigned x_left = (x ? x : n) - 1, x_right = x + 1 < n ? x + 1 : 0;
    Complex<T> column[THREAD_ROWS + 2], sides[THREAD_ROWS];
    T diagonal[THREAD_ROWS];
    column[0] = now[((top ? top : n) - 1) * n + x];
#pragma unroll
    for (int k = 0; k <= THREAD_ROWS; k++) {
        unsigned row = top + k < n ? (top + k) * n : 0;
        column[k + 1] = now[row + x];
        if (k == THREAD_ROWS) break;
        Complex<T> left = now[row + x_left], right = now[row + x_right];
        sides[k] = {left.re + right.re, left.im + right.im};
        diagonal[k] = energy[row + x] + 4 * curvature;
    }
#pragma unroll
    for (int k = 0; k < THREAD_ROWS; k++) {
        Complex<T> above = column[k], here = column[k + 1], below = column[k + 2];
        T h_re = diagonal[k] * here.re - curvature * (sides[k].re + (above.re + below.re));
        T h_im = diagonal[k] * here.im - curvature * (sides[k].im + (above.im + below.im));
        if (top + k < n) {
            next[(top + k) * n + x] = {here.re + step * h_im + floor - floor, here.im - step * h_re + floor - floor};
        }
    }
}

#define KERNELS_IN(precision, T) \
    KERNEL trapezoid_##precision(double from, double width, int64_t first, int64_t end, T *sums) { \
        sum_block<T>(from, width, first, end, sums); \
    } \
    KERNEL __launch_bounds__(MOST_STENCIL_THREADS) schroedinger_##precision( \
        const Complex<T> *__restrict__ now, const T *__restrict__ energy, Complex<T> *__restrict__ next, \
        int64_t n, int64_t shift, int64_t blocks_across, double curvature, double step, double floor) { \
        step_cells<T>(now, energy, next, n, shift, blocks_across, curvature, step, floor); \
    }

KERNELS_IN(float32, float)
KERNELS_IN(float64, double)
