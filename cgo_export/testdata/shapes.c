/* Bad shapes are failures with a message, and a matrix by road has its further tables. Prints what is wrong. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "geotour.h"

static geotour_job job;

static void expect(int line, int32_t status, int32_t wanted, const char *part) {
    char text[512];
    geotour_error(job, text, sizeof text, NULL);
    if (status != wanted || !strstr(text, part)) printf("line %d: status %d, %s\n", line, (int)status, text);
}
#define OK(call) expect(__LINE__, call, GEOTOUR_OK, "")
#define FAILS(call, status, part) expect(__LINE__, call, status, part)

static int32_t run(const char *kind) {
    int32_t status = geotour_start(job, kind);
    return status ? status : geotour_wait(job, -1, NULL);
}

int main(void) {
    const double x[] = {0, 3000, 90000}, y[] = {40, 0, 0}, road_x[] = {0, 5000}, road_y[] = {0, 0}, bad[] = {0, NAN, 1};
    const int64_t two[] = {2}, three[] = {3}, negative[] = {-1, 3}, five[] = {5};
    const uint8_t point[] = {1, 1, 0, 0, 0};
    double minutes[6], snaps[3];
    int64_t row = 0;
    geotour_create(&job);
    OK(geotour_set_points(job, "stops", 3, x, y, NULL));
    OK(geotour_set_flags(job, "--metric plane --values both --default-speed 60"));
    FAILS(geotour_set_shapes(job, "stops", 1, two, 2, x, y), GEOTOUR_BAD_CALL, "has no shapes");
    FAILS(geotour_set_shapes(job, "roads", 1, three, 2, x, y), GEOTOUR_BAD_CALL, "passes the total");
    FAILS(geotour_set_shapes(job, "roads", 1, two, 3, x, y), GEOTOUR_BAD_CALL, "add up to 2");
    FAILS(geotour_set_shapes(job, "roads", 2, negative, 2, x, y), GEOTOUR_BAD_CALL, "negative");
    FAILS(geotour_set_shapes(job, "roads", 1, NULL, 2, x, y), GEOTOUR_BAD_CALL, "null pointer");
    FAILS(geotour_set_shapes(job, "avoid", 1, two, 2, x, y), GEOTOUR_BAD_INPUT, "avoid, row 1: a ring has fewer");
    FAILS(geotour_set_wkb(job, "roads", 1, five, 5, point), GEOTOUR_BAD_INPUT, "type 1 is no line");
    FAILS(geotour_set_wkb(job, "avoid", 1, three, 3, point), GEOTOUR_BAD_INPUT, "cut short");
    OK(geotour_set_shapes(job, "roads", 1, three, 3, bad, y));
    FAILS(run("matrix"), GEOTOUR_BAD_INPUT, "road feature 1");

    OK(geotour_set_shapes(job, "roads", 1, two, 2, road_x, road_y));
    OK(run("matrix"));
    OK(geotour_start_rows(job, 0, 3));
    OK(geotour_wait(job, -1, NULL));
    OK(geotour_get_numbers(job, "pairs", "minutes", minutes, 6));
    OK(geotour_get_numbers(job, "snaps", "distance", snaps, 3));
    OK(geotour_get_integers(job, "unreachable", "row", &row, 1));
    if (minutes[0] != 3 || !isnan(minutes[1]) || snaps[0] != 40 || snaps[2] != 85000 || row != 2)
        printf("minutes %g and %g, snaps %g and %g, row %d\n", minutes[0], minutes[1], snaps[0], snaps[2], (int)row);

    OK(geotour_set_option(job, "profile", "foot"));
    FAILS(run("solve"), GEOTOUR_BAD_INPUT, "needs OpenStreetMap data");
    OK(geotour_set_flags(job, "--profile car --speed-field kmh"));
    FAILS(run("solve"), GEOTOUR_BAD_INPUT, "the roads have no column \"kmh\"");
    return geotour_free(job);
}
