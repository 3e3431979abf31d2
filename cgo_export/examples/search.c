/* Watches a search, stops it once the plan is good enough, and goes on from that plan. */
#include <stdio.h>

#include "geotour.h"

enum { SIDE = 10, N = SIDE * SIDE }; /* a grid, whose shortest tour is N long */

static int32_t search_until(geotour_job job, double good_enough) {
    int32_t status = geotour_start(job, "solve");
    if (status != GEOTOUR_OK) return status;
    while ((status = geotour_wait(job, 0.02, NULL)) == GEOTOUR_RUNNING) {
        double cost; /* NaN until there is a plan */
        if (geotour_get_numbers(job, "progress", "cost", &cost, 1) == GEOTOUR_OK && cost <= good_enough)
            geotour_cancel(job);
    }
    return status;
}

static int show(geotour_job job) {
    int64_t seed, cancelled;
    double cost;
    return geotour_get_numbers(job, "summary", "cost", &cost, 1)
        || geotour_get_integers(job, "summary", "seed", &seed, 1)
        || geotour_get_integers(job, "summary", "cancelled", &cancelled, 1)
        || printf("seed %d: %.1f%s\n", (int)seed, cost, cancelled ? ", the best so far" : "") < 0;
}

int main(void) {
    double x[N], y[N], rows[N + 1];
    for (int k = 0; k < N; k++) x[k] = k % SIDE, y[k] = k / SIDE;
    geotour_job job = 0;
    int failed = geotour_create(&job)
        || geotour_set_points(job, "stops", N, x, y, NULL)
        || geotour_set_flags(job, "--metric plane --seconds 60")
        || search_until(job, N + 0.5)
        || show(job)
        || geotour_get_numbers(job, "stops", "row", rows, N + 1)
        || geotour_set_numbers(job, "initial", "row", N + 1, rows)
        || geotour_set_option(job, "seconds", NULL)
        || geotour_set_flags(job, "--seed 2 --iterations 10")
        || geotour_start(job, "solve")
        || geotour_wait(job, -1, NULL)
        || show(job);
    if (failed) {
        char error[256];
        geotour_error(job, error, sizeof error, NULL);
        fprintf(stderr, "%s\n", error);
    }
    geotour_free(job);
    return failed;
}
