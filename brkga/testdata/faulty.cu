// A decoder whose data say how it misbehaves once the first key is small. Otherwise it costs the order of
// the keys, which tests geotour_order for a single thread, and writes a key back.
#include <math.h>

#include "geotour_decoder.cuh"

enum { BEHAVE, FAIL, RETURN_NAN, FORGET_COST, WRITE_TO_NULL };

__device__ int32_t geotour_decode(const void *data, float *keys, int32_t n, void *scratch, double *cost) {
    switch (keys[0] < 0.1f ? *(const char *)data : BEHAVE) {
    case FAIL: return -7;
    case RETURN_NAN: *cost = NAN; return 0;
    case FORGET_COST: return 0;
    case WRITE_TO_NULL: *(volatile int *)(uintptr_t)(8 * n) = 1;
    }
    int64_t *order = (int64_t *)scratch, sum = 0;
    geotour_order(keys, n, order);
    for (int k = 0; k < n; k++) sum += (k - n / 2) * order[k];
    keys[n - 1] *= 0.5f;
    *cost = (double)sum;
    return 0;
}
