/* The fewest coins for an amount, with a decoder of your own. If the variable COINS_PTX holds the path of
 * internal/examples/coins.ptx, it runs that decoder on the GPU. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "geotour.h"

enum { KINDS = 5 };

struct change {
    int32_t amount, values[KINDS]; /* the values fall */
};

/* Each key says how many to take of the coins that still fit; the last value takes all that fit. */
static double pay(const struct change *change, const float *keys, int32_t *counts) {
    int32_t left = change->amount, coins = 0;
    for (int k = 0; k < KINDS; k++) {
        counts[k] = left / change->values[k];
        if (k < KINDS - 1) counts[k] = (int32_t)(keys[k] * (float)(counts[k] + 1));
        left -= counts[k] * change->values[k];
        coins += counts[k];
    }
    return left > 0 ? INFINITY : (double)coins;
}

static int32_t decode(void *data, float *keys, int32_t n, double *cost) {
    int32_t counts[KINDS];
    if (n != KINDS) return 1;
    *cost = pay(data, keys, counts);
    return 0;
}

static int32_t use_gpu(geotour_job job, const char *path, const struct change *change) {
    static char ptx[1 << 16];
    FILE *file = fopen(path, "rb");
    if (file) {
        ptx[fread(ptx, 1, sizeof ptx - 1, file)] = 0;
        fclose(file);
    }
    return geotour_set_gpu_decoder(job, ptx, sizeof *change, change, 0) || geotour_set_option(job, "backend", "gpu");
}

int main(void) {
    struct change change = {130, {100, 25, 10, 2, 1}}; /* the largest coin each time would give five */
    const char *ptx = getenv("COINS_PTX");
    double best[KINDS];
    geotour_job job = 0;
    int failed = geotour_create(&job)
        || geotour_set_decoder(job, decode, &change)
        || (ptx && use_gpu(job, ptx, &change))
        || geotour_set_flags(job, "--keys 5 --stall 100")
        || geotour_start(job, "evolve")
        || geotour_wait(job, -1, NULL)
        || geotour_get_numbers(job, "keys", "key", best, KINDS);
    if (failed) {
        char error[256];
        geotour_error(job, error, sizeof error, NULL);
        fprintf(stderr, "%s\n", error);
    } else {
        float keys[KINDS];
        int32_t counts[KINDS];
        for (int k = 0; k < KINDS; k++) keys[k] = (float)best[k];
        printf("%g coins\n", pay(&change, keys, counts));
        for (int k = 0; k < KINDS; k++)
            if (counts[k] > 0) printf("%d of %d\n", (int)counts[k], (int)change.values[k]);
    }
    geotour_free(job);
    return failed;
}
