/* Holds matrices, cost layers, files and checks to geotour.h. It prints only the promises that are broken.
 * The argument is a folder to write to. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "geotour.h"

#define EXPECT(holds) ((holds) ? (void)0 : (void)printf("line %d: %s\n", __LINE__, #holds))
#define OK(call) EXPECT((call) == GEOTOUR_OK)
#define RUN(start) (OK(start), OK(geotour_wait(job, -1, NULL)))

static const double x[] = {0, 1, 3}, far[] = {10, 20}, zeros[] = {0, 0, 0};
static const char *folder;
static geotour_job job;

static void new_job(const char *flags) {
    geotour_free(job);
    OK(geotour_create(&job));
    OK(geotour_set_points(job, "stops", 3, x, zeros, NULL));
    OK(geotour_set_flags(job, flags));
}

static double number(const char *table, const char *column, int row) {
    double values[9] = {0};
    OK(geotour_get_numbers(job, table, column, values, 9));
    return values[row];
}

static const char *path_of(const char *name) {
    static char path[4096];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    return path;
}

static int file_has(const char *name, const char *words) {
    char text[4096] = "";
    FILE *file = fopen(path_of(name), "r");
    if (!file) return 0;
    text[fread(text, 1, sizeof text - 1, file)] = 0;
    fclose(file);
    return strstr(text, words) != NULL;
}

static void one_call(void) {
    double out[5] = {-1, -1, -1, -1, -1};
    char error[200];
    OK(geotour_matrix(2, x, zeros, NULL, out, error, sizeof error));
    EXPECT(out[0] == 0 && fabs(out[1] - 111319.491) < 0.001 && out[2] == out[1] && out[4] == -1);
    EXPECT(geotour_matrix(2, x, zeros, "--nearest 1", out, error, sizeof error) == GEOTOUR_BAD_INPUT);
    EXPECT(strstr(error, "nearest"));
    EXPECT(geotour_matrix(2, x, zeros, "--targets a.csv", out, NULL, 0) == GEOTOUR_BAD_INPUT);
    EXPECT(geotour_matrix(2, x, zeros, NULL, NULL, NULL, 0) == GEOTOUR_BAD_CALL);
    EXPECT(geotour_matrix(0, NULL, NULL, NULL, NULL, NULL, 0) == GEOTOUR_BAD_INPUT);
    EXPECT(geotour_matrix(INT64_MAX, x, zeros, NULL, out, NULL, 0) == GEOTOUR_TOO_LARGE);
}

static void blocks(void) {
    double wide[5] = {0, 0, 0, 0, -1};
    float narrow[4];
    new_job("--metric plane");
    OK(geotour_set_points(job, "targets", 2, far, zeros, NULL));
    EXPECT(geotour_start_rows(job, 0, 1) == GEOTOUR_BAD_CALL);
    RUN(geotour_start(job, "matrix"));
    EXPECT(number("summary", "origins", 0) == 3 && number("summary", "targets", 0) == 2 && number("size", "pairs", 0) == 6);
    RUN(geotour_start_fill_doubles(job, 1, 2, 0, wide, 5));
    EXPECT(wide[0] == 9 && wide[1] == 19 && wide[2] == 7 && wide[3] == 17 && wide[4] == -1);
    RUN(geotour_start_fill_floats(job, 1, 2, 1, narrow, 4));
    EXPECT(narrow[0] == 9 && narrow[1] == 7 && narrow[2] == 19 && narrow[3] == 17);
    EXPECT(geotour_start_fill_floats(job, 0, 3, 0, narrow, 4) == GEOTOUR_SHORT_BUFFER);
    EXPECT(geotour_start_fill_floats(job, 2, 2, 0, narrow, 4) == GEOTOUR_BAD_CALL);
    EXPECT(geotour_start_fill_floats(job, 1, INT64_MAX, 0, narrow, 4) == GEOTOUR_BAD_CALL);
    EXPECT(geotour_start_fill_floats(job, 0, 1, 0, NULL, 4) == GEOTOUR_BAD_CALL);
    OK(geotour_start_write(job, path_of("m.gpx"), NULL));
    EXPECT(geotour_wait(job, -1, NULL) == GEOTOUR_BAD_INPUT);
    RUN(geotour_start_write(job, path_of("m.csv"), NULL));
    EXPECT(file_has("m.csv", "\n3,2,17.000000\n"));
}

static void tables(void) {
    new_job("--metric plane --within 2");
    RUN(geotour_start(job, "matrix"));
    RUN(geotour_start_rows(job, 1, 1));
    EXPECT(number("pairs", "origin_row", 1) == 1 && number("pairs", "target_row", 1) == 2 && number("pairs", "distance", 1) == 2);
    new_job("--metric plane --form summary");
    RUN(geotour_start(job, "matrix"));
    RUN(geotour_start_rows(job, 1, 2));
    EXPECT(number("statistics", "origin_row", 1) == 2 && number("statistics", "mean", 1) == 2.5);
    EXPECT(number("statistics", "stddev", 1) == 0.5 && number("statistics", "min", 1) == 2 && number("statistics", "max", 1) == 3);
}

static void too_much(void) {
    enum { N = 1000000 };
    double *same = calloc(N, sizeof *same);
    new_job("--metric plane");
    OK(geotour_set_points(job, "stops", N, same, same, NULL));
    RUN(geotour_start(job, "matrix"));
    OK(geotour_start_rows(job, 0, N));
    EXPECT(geotour_wait(job, -1, NULL) == GEOTOUR_TOO_LARGE);
    OK(geotour_set_option(job, "form", "summary"));
    RUN(geotour_start(job, "matrix"));
    OK(geotour_start_rows(job, 0, N));
    OK(geotour_cancel(job));
    EXPECT(geotour_wait(job, -1, NULL) == GEOTOUR_CANCELLED);
    RUN(geotour_start_rows(job, 0, 1));
    free(same);
}

static void long_costs(void) {
    const char *const ids[] = {"a", "b", "c"}, *const from[] = {"c", "a", "b", "b", "a"}, *const to[] = {"a", "b", "c", "a", "c"};
    const double costs[] = {0.5, 0.25, 0.125, 9, NAN};
    int64_t warnings;
    geotour_free(job);
    OK(geotour_create(&job));
    OK(geotour_set_texts(job, "stops", "id", 3, ids));
    OK(geotour_set_texts(job, "costs", "from", 5, from));
    OK(geotour_set_texts(job, "costs", "to", 5, to));
    OK(geotour_set_numbers(job, "costs", "cost", 5, costs));
    RUN(geotour_start(job, "solve"));
    OK(geotour_get_count(job, "warnings", &warnings));
    EXPECT(number("summary", "cost", 0) == 0.875 && number("stops", "row", 1) == 1 && warnings == 1);
    OK(geotour_set_numbers(job, "costs", "cost", 4, costs));
    OK(geotour_start(job, "solve"));
    EXPECT(geotour_wait(job, -1, NULL) == GEOTOUR_BAD_INPUT);
}

static void export_and_check(void) {
    const char *const ids[] = {"a&b", "<c", "d"};
    const double rows[] = {0, 2, 1, 0}, outside[] = {0, 3};
    new_job("--backends cpu,mcpu");
    OK(geotour_set_texts(job, "stops", "id", 3, ids));
    RUN(geotour_start(job, "solve"));
    RUN(geotour_start_write(job, path_of("tour.gpx"), NULL));
    EXPECT(file_has("tour.gpx", "<rtept lat=\"0\" lon=\"0\"><name>a&amp;b</name>"));
    EXPECT(geotour_start_rows(job, 0, 1) == GEOTOUR_BAD_CALL && geotour_start_write(job, NULL, NULL) == GEOTOUR_BAD_CALL);
    RUN(geotour_start(job, "compare"));
    RUN(geotour_start_write(job, path_of("tour.kml"), "mcpu"));
    EXPECT(file_has("tour.kml", "<name>&lt;c</name>") && geotour_start_write(job, "x.kml", "gpu") == GEOTOUR_BAD_CALL);
    double cost = number("summary", "cost", 0);

    OK(geotour_set_texts(job, "plan", "id", 2, ids));
    RUN(geotour_start(job, "check"));
    EXPECT(number("summary", "valid", 0) == 0);
    new_job("");
    OK(geotour_set_numbers(job, "plan", "row", 4, rows));
    RUN(geotour_start(job, "check"));
    EXPECT(number("summary", "valid", 0) == 1 && number("summary", "cost", 0) == cost && number("routes", "stops", 0) == 2);
    OK(geotour_set_numbers(job, "plan", "row", 2, outside));
    OK(geotour_start(job, "check"));
    EXPECT(geotour_wait(job, -1, NULL) == GEOTOUR_BAD_INPUT);
}

int main(int count, char **arguments) {
    folder = arguments[count - 1];
    one_call();
    blocks();
    tables();
    too_much();
    long_costs();
    export_and_check();
    return geotour_free(job);
}
