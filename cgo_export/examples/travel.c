/* A flight round an area with a landing to refuel, and then the same stops by road. Coordinates are metres. */
#include <stdio.h>

#include "geotour.h"

static int fly(geotour_job job) {
    const int64_t corners[] = {4};
    const double x[] = {-1000, 1000, 1000, -1000}, y[] = {-4000, -4000, 9000, 9000}, field_x[] = {0}, field_y[] = {-7500};
    const char *const areas[] = {"range"}, *const fields[] = {"strip"};
    int64_t calls, is_landing[8];
    double km[8];
    char text[256];
    if (geotour_set_shapes(job, "avoid", 1, corners, 4, x, y) || geotour_set_texts(job, "avoid", "name", 1, areas)
        || geotour_set_points(job, "refuel", 1, field_x, field_y, NULL) || geotour_set_texts(job, "refuel", "id", 1, fields)
        || geotour_set_option(job, "leg-range", "11")
        || geotour_start(job, "solve") || geotour_wait(job, -1, NULL)
        || geotour_get_count(job, "path", &calls)
        || geotour_get_integers(job, "path", "is_landing", is_landing, 8)
        || geotour_get_numbers(job, "path", "distance", km, 8)) return 1;
    for (int64_t k = 0; k < calls; k++) {
        if (geotour_get_text(job, "path", "id", k, text, sizeof text, NULL)) return 1;
        printf("%4.1f km: %s%s\n", km[k], text, is_landing[k] ? ", to refuel" : "");
    }
    if (geotour_get_text(job, "unserved", "reason", 0, text, sizeof text, NULL)) return 1;
    printf("unserved: %s\n", text);
    return geotour_clear(job, "avoid") || geotour_clear(job, "refuel") || geotour_set_option(job, "leg-range", NULL);
}

/* A slow street through the middle, and a fast one-way bypass. */
static int drive(geotour_job job) {
    const int64_t vertices[] = {2, 3};
    const double x[] = {-4000, 4000, -4000, 0, 4000}, y[] = {0, 0, 0, 3000, 0}, speeds[] = {30, 100};
    const char *const oneway[] = {"no", "yes"};
    double minutes, km;
    if (geotour_set_shapes(job, "roads", 2, vertices, 5, x, y)
        || geotour_set_texts(job, "roads", "oneway", 2, oneway) || geotour_set_numbers(job, "roads", "kmh", 2, speeds)
        || geotour_set_flags(job, "--strategy fastest --speed-field kmh")
        || geotour_start(job, "solve") || geotour_wait(job, -1, NULL)
        || geotour_get_numbers(job, "summary", "travel_time", &minutes, 1)
        || geotour_get_numbers(job, "summary", "length", &km, 1)) return 1;
    printf("by road: %.1f minutes for %.1f km\n", minutes, km);
    return 0;
}

int main(void) {
    const double x[] = {-4000, 4000, 0}, y[] = {0, 0, 0};
    const char *const ids[] = {"west", "east", "middle"};
    geotour_job job = 0;
    int failed = geotour_create(&job) || geotour_set_flags(job, "--metric plane --unit km")
        || geotour_set_points(job, "stops", 3, x, y, NULL) || geotour_set_texts(job, "stops", "id", 3, ids)
        || fly(job) || drive(job);
    if (failed) {
        char error[256];
        geotour_error(job, error, sizeof error, NULL);
        fprintf(stderr, "%s\n", error);
    }
    geotour_free(job);
    return failed;
}
