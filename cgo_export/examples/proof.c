/* How far the tour of savings can be from the optimum, and then the optimum with its proof. */
#include <stdio.h>

#include "geotour.h"

enum { N = 40 };

static int plan(geotour_job job, const char *flags) {
    double cost, bound, gap;
    int64_t optimal;
    int failed = geotour_set_flags(job, flags)
        || geotour_start(job, "solve")
        || geotour_wait(job, -1, NULL)
        || geotour_get_numbers(job, "summary", "cost", &cost, 1)
        || geotour_get_numbers(job, "summary", "lower_bound", &bound, 1)
        || geotour_get_numbers(job, "summary", "gap", &gap, 1)
        || geotour_get_integers(job, "summary", "optimal", &optimal, 1);
    if (!failed) printf("cost %.1f, bound %.1f, gap %4.1f%%, %s\n", cost, bound, gap, optimal ? "optimal" : "not proven");
    return failed;
}

int main(void) {
    double x[N], y[N];
    for (int k = 0; k < N; k++) x[k] = k * k % 41, y[k] = k * 17 % 43;
    geotour_job job = 0;
    int failed = geotour_create(&job)
        || geotour_set_points(job, "stops", N, x, y, NULL)
        || plan(job, "--metric plane --method savings --bound")
        || plan(job, "--metric plane --method exact --seconds 60");
    if (failed) {
        char error[256];
        geotour_error(job, error, sizeof error, NULL);
        fprintf(stderr, "%s\n", error);
    }
    geotour_free(job);
    return failed;
}
