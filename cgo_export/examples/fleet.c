/* Three aircraft of two types, based at two depots, deliver freight and passengers within time windows. */
#include <stdio.h>

#include "geotour.h"

enum { STOPS = 5, DEPOTS = 2, TYPES = 2, MOST = 3 * STOPS /* visits, with a route for each stop */ };

static int set_stops(geotour_job job) {
    const char *const ids[STOPS] = {"EDDH", "EDDB", "EDDS", "EDDK", "EDDN"};
    const char *const windows[STOPS] = {"08:00-10:00", "11:00-12:00", "09:00-10:00", NULL, NULL};
    const double lon[STOPS] = {9.988, 13.494, 9.222, 7.143, 11.078}, lat[STOPS] = {53.630, 52.362, 48.690, 50.866, 49.499};
    const double kg[STOPS] = {400, 350, 120, 300, 2000}, seats[STOPS] = {2, 3, 1, 2, 0};
    return geotour_set_points(job, "stops", STOPS, lon, lat, NULL)
        || geotour_set_texts(job, "stops", "id", STOPS, ids)
        || geotour_set_texts(job, "stops", "window", STOPS, windows)
        || geotour_set_numbers(job, "stops", "kg", STOPS, kg)
        || geotour_set_numbers(job, "stops", "seats", STOPS, seats);
}

static int set_fleet(geotour_job job) {
    const char *const depots[DEPOTS] = {"EDDF", "EDDM"}, *const names[TYPES] = {"Caravan", "Cessna"};
    const double lon[DEPOTS] = {8.561, 11.786}, lat[DEPOTS] = {50.037, 48.354};
    const double count[TYPES] = {1, 2}, kg[TYPES] = {1200, 300}, seats[TYPES] = {9, 3}, speed[TYPES] = {340, 220};
    return geotour_set_points(job, "depots", DEPOTS, lon, lat, NULL)
        || geotour_set_texts(job, "depots", "id", DEPOTS, depots)
        || geotour_set_texts(job, "fleet", "name", TYPES, names)
        || geotour_set_texts(job, "fleet", "depot", TYPES, depots)
        || geotour_set_numbers(job, "fleet", "count", TYPES, count)
        || geotour_set_numbers(job, "fleet", "capacity_kg", TYPES, kg)
        || geotour_set_numbers(job, "fleet", "capacity_seats", TYPES, seats)
        || geotour_set_numbers(job, "fleet", "speed", TYPES, speed);
}

/* Prints a cell of text, and something after it. */
static int print(geotour_job job, const char *table, const char *column, int64_t row, const char *after) {
    char text[256];
    if (geotour_get_text(job, table, column, row, text, sizeof text, NULL)) return 1;
    printf("%s%s", text, after);
    return 0;
}

static int print_plan(geotour_job job) {
    int64_t routes, visits, unserved, idle, vehicle[STOPS], visitor[MOST];
    double km[STOPS];
    int failed = geotour_get_count(job, "routes", &routes)
        || geotour_get_integers(job, "routes", "vehicle", vehicle, STOPS)
        || geotour_get_numbers(job, "routes", "length", km, STOPS)
        || geotour_get_count(job, "stops", &visits)
        || geotour_get_integers(job, "stops", "vehicle", visitor, MOST)
        || geotour_get_count(job, "unserved", &unserved)
        || geotour_get_count(job, "idle", &idle);
    for (int64_t route = 0, k = 0; !failed && route < routes; route++) {
        failed = print(job, "routes", "name", route, ": ");
        for (; !failed && k < visits && visitor[k] == vehicle[route]; k++)
            failed = print(job, "stops", "id", k, " ") || print(job, "stops", "arrival_time", k, ", ");
        printf("%.1f km\n", km[route]);
    }
    for (int64_t k = 0; !failed && k < unserved; k++)
        failed = print(job, "unserved", "id", k, ": ") || print(job, "unserved", "reason", k, "\n");
    for (int64_t k = 0; !failed && k < idle; k++) failed = print(job, "idle", "name", k, " is idle\n");
    return failed;
}

int main(void) {
    geotour_job job = 0;
    int failed = geotour_create(&job) || set_stops(job) || set_fleet(job)
        || geotour_set_flags(job, "--shift 07:00-18:00 --service 20")
        || geotour_start(job, "solve")
        || geotour_wait(job, -1, NULL)
        || print_plan(job);
    if (failed) {
        char error[256];
        geotour_error(job, error, sizeof error, NULL);
        fprintf(stderr, "%s\n", error);
    }
    geotour_free(job);
    return failed;
}
