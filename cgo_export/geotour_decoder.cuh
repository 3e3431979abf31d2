/* geotour: a decoder for the genetic engine on the GPU. MIT licence.
 *
 * Include this file in one CUDA source, define geotour_decode there, and compile it with
 *
 *     nvcc -ptx -arch=compute_60 --fmad=false decoder.cu
 *
 * Hand the PTX to geotour_set_gpu_decoder. Without --fmad=false, costs may differ from the host's in the last bit.
 *
 * One thread decodes each individual. With GEOTOUR_LANES defined as 32 before the include, a whole warp does:
 * its lanes make the call together, with the same arguments, and lane 0's answer counts. */
#ifndef GEOTOUR_DECODER_CUH
#define GEOTOUR_DECODER_CUH

#include <stdint.h>

#ifndef GEOTOUR_LANES
#define GEOTOUR_LANES 1
#endif

/* Yours. It sets *cost, which may be infinite, and returns 0; any other status ends the run with an error.
 *
 * data:    the card's copy of the bytes that came with the PTX, shared by all calls.
 * keys:    n keys from 0 up to, but without, 1. You may write better ones back.
 * scratch: as many bytes as you asked for, for this call alone, not cleared, aligned to 16. */
__device__ int32_t geotour_decode(const void *data, float *keys, int32_t n, void *scratch, double *cost);

/* Returns which of the call's lanes this is, from 0. */
__device__ inline int geotour_lane() { return threadIdx.x % GEOTOUR_LANES; }

/* Waits for the call's other lanes, and shows each what the others have written. */
__device__ inline void geotour_sync() {
    if (GEOTOUR_LANES > 1) __syncwarp();
}

/* A bitonic network that only ever sorts upwards, so that it needs no padding. */
__device__ __forceinline__ void geotour_order_in_(const float *keys, int32_t n, uint64_t *tagged, int64_t *order) {
    for (int k = geotour_lane(); k < n; k += GEOTOUR_LANES) tagged[k] = (uint64_t)__float_as_uint(keys[k]) << 32 | k;
    for (int run = 2; run < 2 * n; run *= 2) {
        for (int gap = run / 2; gap > 0; gap /= 2) {
            geotour_sync();
            int flip = gap == run / 2 ? run - 1 : gap;
            for (int pair = geotour_lane(), low; (low = 2 * pair - (pair & (gap - 1))) < n; pair += GEOTOUR_LANES) {
                int high = low ^ flip;
                if (high >= n) continue;
                uint64_t a = tagged[low], b = tagged[high];
                if (b < a) tagged[low] = b, tagged[high] = a;
            }
        }
    }
    geotour_sync();
    for (int k = geotour_lane(); k < n; k += GEOTOUR_LANES) order[k] = (uint32_t)tagged[k];
    geotour_sync();
}

/* Fills order with the n indices of the keys, by rising key and then index. All lanes make the call, and it
 * is far quicker with 32. Go twin: brkga.Sorter. */
__device__ inline void geotour_order(const float *keys, int32_t n, int64_t *order) {
#if GEOTOUR_LANES == 32
    enum { WARPS = 4, ROOM = 256 };
    __shared__ uint64_t quick[WARPS][ROOM];
    if (n <= ROOM) return geotour_order_in_(keys, n, quick[threadIdx.x / 32], order);
#endif
    geotour_order_in_(keys, n, (uint64_t *)order, order);
}

/* What the library launches. The name ends in the version of this arrangement. */
extern "C" __global__ void __launch_bounds__(128)
#if GEOTOUR_LANES == 1
geotour_decode_threads_1
#elif GEOTOUR_LANES == 32
geotour_decode_warps_1
#else
#error GEOTOUR_LANES has to be 1 or 32
#endif
    (const void *data, float *keys, int64_t n, int64_t calls, char *scratch, int64_t scratch_size, double *costs,
     unsigned long long *failure) {
    int64_t call = (blockIdx.x * blockDim.x + threadIdx.x) / GEOTOUR_LANES;
    if (call >= calls) return;
    double cost = __longlong_as_double(0x7ff8000000000000); /* NaN, until the decoder sets it */
    int32_t status = geotour_decode(data, keys + call * n, (int32_t)n, scratch + call * scratch_size, &cost);
    if (geotour_lane() != 0) return;
    if (status == 0 && cost == cost) costs[call] = cost;
    else atomicMax(failure, 1ull << 32 | (uint32_t)status);
}

#endif
