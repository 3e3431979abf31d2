/* Holds the library to the promises of geotour.h. It prints only those that are broken. */
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

#include "geotour.h"

#define EXPECT(holds) ((holds) ? (void)0 : (void)printf("line %d: %s\n", __LINE__, #holds))
#define OK(call) EXPECT((call) == GEOTOUR_OK)

/* The corners of a rectangle of 3 by 4. */
static const double x[] = {0, 3, 0, 3}, y[] = {0, 4, 4, 0};

static int says(geotour_job job, const char *words) {
    char text[300];
    geotour_error(job, text, sizeof text, NULL);
    return strstr(text, words) != NULL;
}

static geotour_job rectangle(void) {
    geotour_job job = 0;
    OK(geotour_create(&job));
    OK(geotour_set_points(job, "stops", 4, x, y, NULL));
    OK(geotour_set_option(job, "metric", "plane"));
    return job;
}

static void one_call(void) {
    const double equator[] = {0, 0}, east[] = {0, 1}, nowhere[] = {0, NAN};
    int32_t order[5] = {-1, -1, -1, -1, -1};
    double length = 0;
    char error[200] = "stale";
    OK(geotour_tour(2, east, equator, NULL, order, &length, error, sizeof error));
    EXPECT(fabs(length - 2 * 111319.491) < 0.002 && error[0] == 0); /* 6,378,137 m * pi / 180 */
    OK(geotour_tour(2, east, equator, "--unit km", order, &length, NULL, 0));
    EXPECT(fabs(length - 222.639) < 0.001);
    OK(geotour_tour(1, x, y, NULL, order, &length, NULL, 0));
    EXPECT(order[0] == 0 && length == 0);
    OK(geotour_tour(4, x, y, "--metric plane --depot 2", order, &length, NULL, 0));
    EXPECT(order[0] == 1 && order[2] == 0 && order[4] == -1 && length == 14);

    EXPECT(geotour_tour(4, x, y, "--max-stops 2", order, &length, error, sizeof error) == GEOTOUR_BAD_INPUT);
    EXPECT(strstr(error, "routes: 2") && order[0] == 1 && length == 14);
    EXPECT(geotour_tour(2, x, y, "--max-length 1", order, NULL, error, sizeof error) == GEOTOUR_BAD_INPUT);
    EXPECT(strstr(error, "unserved stops: 1"));
    EXPECT(geotour_tour(2, east, nowhere, NULL, order, NULL, error, sizeof error) == GEOTOUR_BAD_INPUT);
    EXPECT(strstr(error, "row 2"));
    EXPECT(geotour_tour(0, NULL, NULL, NULL, NULL, NULL, NULL, 0) == GEOTOUR_BAD_INPUT);
    EXPECT(geotour_tour(-1, x, y, NULL, order, NULL, NULL, 0) == GEOTOUR_BAD_CALL);
    EXPECT(geotour_tour(INT64_MAX, x, y, NULL, order, NULL, NULL, 0) == GEOTOUR_TOO_LARGE);
    EXPECT(geotour_tour(4, x, NULL, NULL, order, NULL, NULL, 9) == GEOTOUR_BAD_CALL);
    EXPECT(geotour_tour(4, x, y, NULL, NULL, NULL, NULL, 0) == GEOTOUR_BAD_CALL);
    EXPECT(geotour_tour(4, x, y, NULL, order, NULL, error, -1) == GEOTOUR_BAD_CALL);

    memset(error, '#', sizeof error); /* room for a quote, one u-umlaut and half of the next */
    EXPECT(geotour_tour(4, x, y, "\xc3\xbc\xc3\xbc", order, NULL, error, 5) == GEOTOUR_BAD_INPUT);
    EXPECT(strcmp(error, "\"\xc3\xbc") == 0 && error[5] == '#');
}

static void bad_input(void) {
    geotour_job job = rectangle();
    int64_t rows;
    EXPECT(geotour_create(NULL) == GEOTOUR_BAD_CALL);
    EXPECT(geotour_wait(job, 0, NULL) == GEOTOUR_BAD_CALL && says(job, "not been started"));
    EXPECT(geotour_get_count(job, "routes", &rows) == GEOTOUR_BAD_CALL);
    EXPECT(geotour_set_points(job, NULL, 4, x, y, NULL) == GEOTOUR_BAD_CALL && says(job, "depots, end, fleet, initial"));
    EXPECT(geotour_set_points(job, "stops", -4, x, y, NULL) == GEOTOUR_BAD_CALL);
    EXPECT(geotour_set_numbers(job, "stops", NULL, 4, x) == GEOTOUR_BAD_CALL);
    EXPECT(geotour_set_numbers(job, "stops", "demand", 4, NULL) == GEOTOUR_BAD_CALL);
    EXPECT(geotour_set_texts(job, "stops", "id", 4, NULL) == GEOTOUR_BAD_CALL);
    EXPECT(geotour_set_array(job, "costs", -2, -2, x) == GEOTOUR_BAD_CALL);
    EXPECT(geotour_set_array(job, "costs", 2, 2, NULL) == GEOTOUR_BAD_CALL);
    EXPECT(geotour_set_array(job, "costs", 1, 4, x) == GEOTOUR_BAD_INPUT && says(job, "square"));
    EXPECT(geotour_set_array(job, "costs", 3000000, 3000000, x) == GEOTOUR_TOO_LARGE && says(job, "72 TB"));
    EXPECT(geotour_set_array(job, "costs", INT64_MAX, INT64_MAX, x) == GEOTOUR_TOO_LARGE);
    EXPECT(geotour_set_option(job, NULL, NULL) == GEOTOUR_BAD_INPUT);
    EXPECT(geotour_set_flags(job, "--max-stops 1 --unit furlong") == GEOTOUR_BAD_INPUT && says(job, "furlong"));
    EXPECT(geotour_start(job, NULL) == GEOTOUR_BAD_CALL && says(job, "solve"));
    OK(geotour_start(job, "solve"));
    EXPECT(geotour_wait(job, NAN, NULL) == GEOTOUR_BAD_CALL);
    OK(geotour_wait(job, INFINITY, NULL));
    OK(geotour_get_count(job, "routes", &rows));
    EXPECT(rows == 1);
    OK(geotour_free(job));
}

static void buffers(void) {
    const char *const ids[] = {"abc", NULL, "c", "d"};
    geotour_job job = rectangle();
    int64_t length = 0, rows[6] = {-1, -1, -1, -1, -1, -1};
    char text[8] = "#######";
    uint8_t line[98]; /* two headers of 9 bytes, and five vertices */
    OK(geotour_set_texts(job, "stops", "id", 4, ids));
    OK(geotour_start(job, "solve"));
    OK(geotour_wait(job, -1, NULL));
    EXPECT(geotour_get_integers(job, "stops", "row", rows, 4) == GEOTOUR_SHORT_BUFFER && rows[0] == -1);
    EXPECT(geotour_get_integers(job, "stops", "row", rows, -1) == GEOTOUR_BAD_CALL);
    EXPECT(geotour_get_integers(job, "stops", "leg", rows, 6) == GEOTOUR_BAD_CALL && says(job, "vehicle"));
    EXPECT(geotour_get_numbers(job, "stops", "leg", NULL, 6) == GEOTOUR_BAD_CALL);
    EXPECT(geotour_get_count(job, "runs", rows) == GEOTOUR_BAD_CALL && says(job, "unserved"));
    EXPECT(geotour_get_count(job, "stops", NULL) == GEOTOUR_BAD_CALL);
    OK(geotour_get_integers(job, "unserved", "row", NULL, 0));
    OK(geotour_get_integers(job, "stops", "row", rows, 6));
    EXPECT(rows[0] == 0 && rows[2] == 1 && rows[4] == 0 && rows[5] == -1);

    OK(geotour_get_text(job, "stops", "id", 0, NULL, 0, &length));
    EXPECT(length == 3);
    EXPECT(geotour_get_text(job, "stops", "id", 0, text, 3, NULL) == GEOTOUR_SHORT_BUFFER && text[0] == '#');
    EXPECT(geotour_get_text(job, "stops", "id", 0, NULL, 4, NULL) == GEOTOUR_BAD_CALL);
    EXPECT(geotour_get_text(job, "stops", "id", 5, text, 4, NULL) == GEOTOUR_BAD_CALL);
    OK(geotour_get_text(job, "stops", "id", 0, text, 4, NULL));
    EXPECT(strcmp(text, "abc") == 0 && text[4] == '#');
    EXPECT(geotour_get_bytes(job, "routes", "line", 0, line, 97, &length) == GEOTOUR_SHORT_BUFFER && length == 98);
    EXPECT(geotour_get_bytes(job, "routes", "line", -1, line, 98, NULL) == GEOTOUR_BAD_CALL);
    OK(geotour_get_bytes(job, "routes", "line", 0, line, 98, NULL));
    EXPECT(geotour_get_document(job, "pdf", NULL, 0, &length) == GEOTOUR_BAD_CALL);
    EXPECT(geotour_describe("options", text, 8, &length) == GEOTOUR_SHORT_BUFFER && length > 8);
    EXPECT(geotour_describe(NULL, text, 8, NULL) == GEOTOUR_BAD_CALL);
    EXPECT(geotour_error(job, text, -1, NULL) == GEOTOUR_BAD_CALL);
    OK(geotour_free(job));
}

static void freed_handles(void) {
    geotour_job old = rectangle();
    OK(geotour_start(old, "solve"));
    OK(geotour_free(old));
    geotour_job next = rectangle();
    EXPECT(next != old);
    EXPECT(geotour_free(old) == GEOTOUR_BAD_HANDLE && geotour_free(0) == GEOTOUR_BAD_HANDLE);
    EXPECT(geotour_wait(old, -1, NULL) == GEOTOUR_BAD_HANDLE && geotour_cancel(-1) == GEOTOUR_BAD_HANDLE);
    EXPECT(says(old, "freed") && !says(next, "freed"));
    OK(geotour_free(next));
}

static void *solve_often(void *unused) {
    for (int k = 0; k < 50; k++) {
        geotour_job job = rectangle();
        double cost = 0;
        OK(geotour_start(job, "solve") || geotour_wait(job, -1, NULL));
        OK(geotour_get_numbers(job, "summary", "cost", &cost, 1));
        EXPECT(cost == 14);
        OK(geotour_free(job));
    }
    return unused;
}

int main(void) {
    pthread_t threads[8];
    for (int k = 0; k < 8; k++) EXPECT(pthread_create(&threads[k], NULL, solve_often, NULL) == 0);
    one_call();
    bad_input();
    buffers();
    freed_handles();
    for (int k = 0; k < 8; k++) pthread_join(threads[k], NULL);
    printf("geotour %s\n", geotour_version());
    return 0;
}
