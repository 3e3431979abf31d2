/* What geotour.h promises of open routes and of further layers. It prints what does not hold. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "geotour.h"

#define EXPECT(holds) ((holds) ? (void)0 : (void)printf("line %d: %s\n", __LINE__, #holds))
#define OK(call) EXPECT((call) == GEOTOUR_OK)

/* Four points on a line; from left to right they are the rows 2, 0, 3 and 1. */
static const double x[] = {1, 7, 0, 3}, y[] = {0, 0, 0, 0};
static geotour_job job;
static char error[300];

/* Tells whether a tour of the first n points has that length, and an order that begins with those rows. */
static int tour_is(int n, const char *flags, const char *rows, double length) {
    char options[99], found[5] = "";
    int32_t order[5] = {-1, -1, -1, -1, -1};
    double got = -1;
    snprintf(options, sizeof options, "--metric plane %s", flags);
    if (geotour_tour(n, x, y, options, order, &got, error, sizeof error)) return 0;
    for (int k = 0; k < n; k++) found[k] = (char)('0' + order[k]);
    return got == length && order[n] == -1 && strncmp(found, rows, strlen(rows)) == 0;
}

static int tour_refuses(int n, const char *flags, const char *words) {
    int32_t order[4] = {-1};
    return geotour_tour(n, x, y, flags, order, NULL, error, sizeof error) == GEOTOUR_BAD_INPUT && order[0] == -1 && strstr(error, words);
}

static void one_call(void) {
    EXPECT(tour_is(4, "--open", "2031", 7) || tour_is(4, "--open", "1302", 7));
    EXPECT(tour_is(4, "--start 1", "0231", 8));
    EXPECT(tour_is(4, "--depot 1 --open", "0231", 8));
    EXPECT(tour_is(4, "--end 1", "1320", 8));
    EXPECT(tour_is(4, "--start 1 --end 4", "0213", 12));
    EXPECT(tour_is(4, "--start 4 --end 4", "3", 14));
    EXPECT(tour_is(4, "--start 3 --fixed-cost 100 --cost-per-distance 2", "2031", 7));
    EXPECT(tour_is(2, "--start 2 --end 1", "10", 6));
    EXPECT(tour_is(1, "--open", "0", 0) && tour_is(1, "--start 1", "0", 0) && tour_is(1, "--end 1", "0", 0));
    EXPECT(tour_refuses(4, "--start 1 --vehicles 2 --max-stops 2", "routes: 2"));
    EXPECT(tour_refuses(3, "--depot 1,2", "only 2 of the 3"));
    EXPECT(tour_refuses(2, "--depot 1,2", "only 1 of the 2"));
    EXPECT(tour_refuses(4, "--fleet vans.csv", "a job takes"));
}

static double number(const char *table, const char *column, int row) {
    double values[16];
    return geotour_get_numbers(job, table, column, values, 16) ? -99 : values[row];
}

static int text_is(const char *table, const char *column, int row, const char *wanted) {
    return !geotour_get_text(job, table, column, row, error, sizeof error, NULL) && strcmp(error, wanted) == 0;
}

static int count(const char *table) {
    int64_t rows = -1;
    geotour_get_count(job, table, &rows);
    return (int)rows;
}

static int run(const char *kind) {
    int status = geotour_start(job, kind) ? -1 : geotour_wait(job, -1, NULL);
    geotour_error(job, error, sizeof error, NULL);
    return status;
}

static void new_job(const char *flags) {
    geotour_free(job);
    EXPECT(!geotour_create(&job) && !geotour_set_points(job, "stops", 4, x, y, NULL));
    EXPECT(!geotour_set_flags(job, "--metric plane --iterations 500") && !geotour_set_flags(job, flags));
}

/* Checks the last result as a plan, and then starts from it. */
static void plan_goes_back_in(void) {
    const char *const columns[] = {"vehicle", "row"};
    double values[16], cost = number("summary", "cost", 0);
    for (int k = 0; k < 2; k++) {
        OK(geotour_get_numbers(job, "stops", columns[k], values, 16));
        OK(geotour_set_numbers(job, "plan", columns[k], count("stops"), values));
        OK(geotour_set_numbers(job, "initial", columns[k], count("stops"), values));
    }
    EXPECT(!run("check") && number("summary", "valid", 0) == 1 && number("summary", "cost", 0) == cost);
    EXPECT(!run("solve") && number("summary", "cost", 0) == cost);
    OK(geotour_clear(job, "initial"));
}

static void open_routes(void) {
    const double left[] = {-2}, right[] = {10};
    new_job("--open");
    OK(run("solve"));
    EXPECT(count("stops") == 4 && count("depots") == 0 && number("stops", "order", 0) == 1 && number("stops", "distance", 3) == 7);
    EXPECT(number("routes", "depot_row", 0) == -1 && number("routes", "end_row", 0) == -1 && text_is("routes", "end", 0, ""));
    EXPECT(isnan(number("stops", "arrival", 0)) && text_is("stops", "arrival_time", 0, "") && text_is("summary", "clock", 0, ""));
    plan_goes_back_in();

    new_job("");
    EXPECT(!geotour_set_points(job, "start", 1, left, y, NULL) && !geotour_set_points(job, "end", 1, right, y, NULL));
    OK(run("solve"));
    EXPECT(number("summary", "length", 0) == 12 && number("routes", "depot_row", 0) == 4 && number("routes", "end_row", 0) == 5);
    EXPECT(text_is("stops", "id", 5, "end") && number("depots", "x", 1) == 10);
    plan_goes_back_in();
    OK(geotour_clear(job, "end"));
    EXPECT(!run("solve") && number("summary", "length", 0) == 9 && count("stops") == 5);
    EXPECT(geotour_clear(job, "nothing") == GEOTOUR_BAD_CALL);

    geotour_free(job);
    EXPECT(!geotour_create(&job) && !geotour_set_points(job, "stops", 2, x, y, NULL) && !geotour_set_flags(job, "--metric plane --start 1 --end 2"));
    EXPECT(!run("solve") && count("routes") == 1 && number("summary", "cost", 0) == 6 && number("stops", "leg", 1) == 6);
    plan_goes_back_in();
}

static void vehicles_where_they_stand(void) {
    const double bases[] = {-1, 50, 8}, kg[] = {0.1, 0.1, 0.1, 0.1}, seats[] = {1, 2, 3, 4}, opens[] = {NAN, 100, NAN, NAN};
    const double fixed[] = {10, 10, 20};
    new_job("--capacities kg=0.3,seats=9 --speed 60 --service 5");
    EXPECT(!geotour_set_numbers(job, "stops", "kg", 4, kg) && !geotour_set_numbers(job, "stops", "seats", 4, seats));
    OK(geotour_set_numbers(job, "stops", "window_start", 4, opens));
    EXPECT(!geotour_set_points(job, "fleet", 3, bases, y, NULL) && !geotour_set_numbers(job, "fleet", "fixed_cost", 3, fixed));
    OK(run("solve"));
    /* From -1 to 3 and back is 8, and from 8 to 7 and back is 2. */
    EXPECT(number("summary", "priced", 0) == 1 && number("summary", "cost", 0) == 40 && number("summary", "longest", 0) == 8);
    EXPECT(number("routes", "vehicle", 1) == 3 && number("routes", "cost", 1) == 22 && number("idle", "vehicle", 0) == 2);
    EXPECT(text_is("kinds", "name", 1, "seats") && number("routes", "load_2", 0) == 8 && number("stops", "load_1", 3) == 0.3);
    EXPECT(number("routes", "departure", 1) == 99 && number("routes", "duration", 1) == 7 && number("stops", "departure", 6) == 105);
    plan_goes_back_in();
    OK(geotour_set_numbers(job, "fleet", "speed", 2, fixed));
    EXPECT(run("solve") == GEOTOUR_BAD_INPUT && strstr(error, "fleet: column \"speed\" has 2 values for 3"));
}

static void costs_reach_a_depot(void) {
    const double costs[] = {0, 1, 9, 9, 0, 2, 4, 9, 0};
    new_job("");
    EXPECT(!geotour_set_points(job, "stops", 2, x, y, NULL) && !geotour_set_points(job, "depots", 1, y, y, NULL));
    OK(geotour_set_array(job, "costs", 3, 3, costs));
    EXPECT(!run("solve") && number("summary", "cost", 0) == 7 && number("routes", "depot_row", 0) == 2);
}

static void fleet_from_a_file(const char *folder) {
    char path[999];
    snprintf(path, sizeof path, "%s/fleet.csv", folder);
    FILE *file = fopen(path, "w");
    EXPECT(file && fputs("name;max_stops\nvan;3\n", file) >= 0 && !fclose(file));
    new_job("");
    OK(geotour_set_option(job, "fleet", path));
    EXPECT(!run("solve") && text_is("routes", "name", 0, "van"));
    OK(geotour_set_numbers(job, "fleet", "count", 1, x));
    EXPECT(run("solve") == GEOTOUR_BAD_INPUT && strstr(error, "one way only"));
}

int main(int words, char **arguments) {
    one_call();
    open_routes();
    vehicles_where_they_stand();
    costs_reach_a_depot();
    fleet_from_a_file(arguments[words - 1]);
    return geotour_free(job);
}
