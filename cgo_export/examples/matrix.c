/* The distances among three airports in one call, then each one's nearest neighbour from a job. */
#include <stdio.h>

#include "geotour.h"

enum { N = 3 };
static const char *const ids[N] = {"EDDF", "EDDM", "EDDS"};
static const double lon[N] = {8.55835, 11.7861, 9.222}, lat[N] = {50.026706, 48.353802, 48.690};

int main(void) {
    double metres[N][N];
    char error[256];
    if (geotour_matrix(N, lon, lat, NULL, metres[0], error, sizeof error) != GEOTOUR_OK) {
        fprintf(stderr, "%s\n", error);
        return 1;
    }
    printf("%s to %s: %.1f km\n", ids[0], ids[1], metres[0][1] / 1000);

    geotour_job job = 0;
    int64_t nearest[N];
    int failed = geotour_create(&job) || geotour_set_points(job, "stops", N, lon, lat, NULL) ||
                 geotour_set_option(job, "nearest", "1") ||
                 geotour_start(job, "matrix") || geotour_wait(job, -1, NULL) ||
                 geotour_start_rows(job, 0, N) || geotour_wait(job, -1, NULL) ||
                 geotour_get_integers(job, "pairs", "target_row", nearest, N);
    if (failed) {
        geotour_error(job, error, sizeof error, NULL);
        fprintf(stderr, "%s\n", error);
    }
    for (int k = 0; k < N && !failed; k++) printf("nearest to %s: %s\n", ids[k], ids[nearest[k]]);
    geotour_free(job);
    return failed;
}
