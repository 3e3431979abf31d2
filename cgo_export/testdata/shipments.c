/* Shipments go in as a layer, and the visits that come out go back in as a plan to check. */
#include <stdio.h>

#include "geotour.h"

enum { STOPS = 4, SHIPMENTS = 3, VISITS = 6, LONGEST = 32 };

static int set_input(geotour_job job) {
    const char *const stops[STOPS] = {"home", "a", "b", "c"};
    const double x[STOPS] = {0, 10, 20, 30}, y[STOPS] = {0}, kg[SHIPMENTS] = {4, 3, 9};
    const char *const ids[SHIPMENTS] = {"rush", "back", "heavy"}, *const due[SHIPMENTS] = {"08:00-08:20", NULL, NULL};
    const char *const from[SHIPMENTS] = {"a", "c", "b"}, *const to[SHIPMENTS] = {"b", "a", "c"};
    return geotour_set_points(job, "stops", STOPS, x, y, NULL)
        || geotour_set_texts(job, "stops", "id", STOPS, stops)
        || geotour_set_texts(job, "shipments", "id", SHIPMENTS, ids)
        || geotour_set_texts(job, "shipments", "from", SHIPMENTS, from)
        || geotour_set_texts(job, "shipments", "to", SHIPMENTS, to)
        || geotour_set_texts(job, "shipments", "delivery_window", SHIPMENTS, due)
        || geotour_set_numbers(job, "shipments", "kg", SHIPMENTS, kg)
        || geotour_set_flags(job, "--metric plane --speed 60 --shift 08:00-12:00 --capacities kg=5 --vehicles 1");
}

static int print_and_check(geotour_job job) {
    enum { ID, ROLE, SHIPMENT, ARRIVAL, COLUMNS };
    const char *const names[COLUMNS] = {"id", "role", "shipment", "arrival_time"};
    char cells[COLUMNS][VISITS][LONGEST], left[LONGEST];
    const char *texts[COLUMNS][VISITS];
    double aboard[VISITS], cost;
    int64_t valid;
    if (geotour_get_numbers(job, "stops", "aboard_1", aboard, VISITS)
        || geotour_get_text(job, "unserved", "shipment", 0, left, sizeof left, NULL))
        return 1;
    for (int k = 0; k < VISITS; k++) {
        for (int c = 0; c < COLUMNS; c++) {
            if (geotour_get_text(job, "stops", names[c], k, cells[c][k], LONGEST, NULL)) return 1;
            texts[c][k] = cells[c][k];
        }
        printf("%s %s [%s] %s %.0f\n", texts[ID][k], texts[ROLE][k], texts[SHIPMENT][k], texts[ARRIVAL][k], aboard[k]);
    }
    if (geotour_set_texts(job, "plan", "id", VISITS, texts[ID])
        || geotour_set_texts(job, "plan", "shipment", VISITS, texts[SHIPMENT])
        || geotour_start(job, "check")
        || geotour_wait(job, -1, NULL)
        || geotour_get_integers(job, "summary", "valid", &valid, 1)
        || geotour_get_numbers(job, "summary", "cost", &cost, 1))
        return 1;
    printf("unserved %s\nvalid %d, cost %.0f\n", left, (int)valid, cost);
    return 0;
}

int main(void) {
    geotour_job job = 0;
    int failed = geotour_create(&job) || set_input(job)
        || geotour_start(job, "solve")
        || geotour_wait(job, -1, NULL)
        || print_and_check(job);
    if (failed) {
        char error[256];
        geotour_error(job, error, sizeof error, NULL);
        fprintf(stderr, "%s\n", error);
    }
    geotour_free(job);
    return failed;
}
