// Least total waiting, one warp for each individual. Sums of integers do not depend on their order, so the
// lanes can share the legs and still match the host. Go twin: LeastWaiting.
#define GEOTOUR_LANES 32
#include "geotour_decoder.cuh"

__device__ int32_t geotour_decode(const void *data, float *keys, int32_t n, void *scratch, double *cost) {
    const int32_t *minutes = (const int32_t *)data;
    int64_t *order = (int64_t *)scratch, waited = 0;
    geotour_order(keys, n, order);
    for (int k = geotour_lane(); k < n; k += GEOTOUR_LANES) {
        int64_t from = k == 0 ? 0 : order[k - 1] + 1, to = order[k] + 1;
        waited += (int64_t)(n - k) * minutes[from * (n + 1) + to];
    }
    for (int distance = 1; distance < GEOTOUR_LANES; distance *= 2) waited += __shfl_xor_sync(~0u, waited, distance);
    *cost = (double)waited;
    return 0;
}
