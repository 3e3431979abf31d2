/* A round trip through six airports in one call, then the same stops on routes of three at most. */
#include <stdio.h>

#include "geotour.h"

enum { N = 6 };
static const char *const ids[N] = {"EDDF", "EDDM", "EDDH", "EDDB", "EDDS", "EDDK"};
static const double lon[N] = {8.561, 11.786, 9.988, 13.494, 9.222, 7.143};
static const double lat[N] = {50.037, 48.354, 53.630, 52.362, 48.690, 50.866};

static int round_trip(void) {
    int32_t order[N];
    double metres;
    char error[256];
    if (geotour_tour(N, lon, lat, NULL, order, &metres, error, sizeof error) != GEOTOUR_OK) {
        fprintf(stderr, "%s\n", error);
        return 1;
    }
    printf("round trip of %.1f km:", metres / 1000);
    for (int k = 0; k < N; k++) printf(" %s", ids[order[k]]);
    printf("\n");
    return 0;
}

static int routes(void) {
    enum { MOST = 3 * N }; /* a route for each stop, with the depot at both ends */
    int64_t visits, row[MOST], order[MOST], is_depot[MOST];
    double km[MOST];
    geotour_job job = 0;
    int failed = geotour_create(&job)
        || geotour_set_points(job, "stops", N, lon, lat, NULL)
        || geotour_set_texts(job, "stops", "id", N, ids)
        || geotour_set_flags(job, "--depot EDDF --max-stops 3")
        || geotour_start(job, "solve")
        || geotour_wait(job, -1, NULL)
        || geotour_get_count(job, "stops", &visits)
        || geotour_get_integers(job, "stops", "row", row, MOST)
        || geotour_get_integers(job, "stops", "order", order, MOST)
        || geotour_get_integers(job, "stops", "is_depot", is_depot, MOST)
        || geotour_get_numbers(job, "stops", "distance", km, MOST);
    if (failed) {
        char error[256];
        geotour_error(job, error, sizeof error, NULL);
        fprintf(stderr, "%s\n", error);
    }
    for (int64_t k = 0; !failed && k < visits; k++) {
        printf("%s ", ids[row[k]]);
        if (is_depot[k] && order[k] > 0) printf("%.1f km\n", km[k]);
    }
    geotour_free(job);
    return failed;
}

int main(void) { return round_trip() || routes(); }
