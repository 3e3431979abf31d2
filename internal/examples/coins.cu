// The fewest coins for an amount, one thread for each individual. The data are the amount and the falling
// values. Go twin: Change.Pay.
#include <math.h>

#include "geotour_decoder.cuh"

__device__ int32_t geotour_decode(const void *data, float *keys, int32_t n, void *, double *cost) {
    const int32_t *amount = (const int32_t *)data, *values = amount + 1;
    int32_t left = *amount, coins = 0;
    for (int k = 0; k < n; k++) {
        if (values[k] <= 0) return 1;
        int32_t count = left / values[k];
        if (k < n - 1) count = (int32_t)(keys[k] * (float)(count + 1));
        left -= count * values[k];
        coins += count;
    }
    *cost = left > 0 ? INFINITY : (double)coins;
    return 0;
}
