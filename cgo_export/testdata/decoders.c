/* Holds the kind "evolve" to the promises of geotour.h. It prints only those that are broken. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "geotour.h"

#define EXPECT(holds) ((holds) ? (void)0 : (void)printf("line %d: %s\n", __LINE__, #holds))
#define OK(call) EXPECT((call) == GEOTOUR_OK)

enum { KEYS = 6 };
static enum { ADD, FAIL, RETURN_NAN, FORGET_COST, HALVE_FIRST, COST_NOTHING, CRASH } how;

static int32_t decode(void *data, float *keys, int32_t n, double *cost) {
    if (how == FAIL) return 42;
    if (how == FORGET_COST) return 0;
    if (how == CRASH) *(volatile int *)data = 0;
    if (how == HALVE_FIRST) keys[0] = 0.5f;
    *cost = how == RETURN_NAN ? NAN : 0;
    while (how != COST_NOTHING && n--) *cost += keys[n];
    return 0;
}

static int32_t evolve(geotour_job job, const char *flags) {
    OK(geotour_set_flags(job, flags));
    OK(geotour_start(job, "evolve"));
    return geotour_wait(job, -1, NULL);
}

static int says(geotour_job job, const char *words) {
    char text[300];
    geotour_error(job, text, sizeof text, NULL);
    return strstr(text, words) != NULL;
}

static double summary(geotour_job job, const char *column) {
    double value = NAN;
    OK(geotour_get_numbers(job, "summary", column, &value, 1));
    return value;
}

static int stopped_by(geotour_job job, const char *reason) {
    char text[20] = "";
    OK(geotour_get_text(job, "summary", "stop", 0, text, sizeof text, NULL));
    return strcmp(text, reason) == 0;
}

static void failures(geotour_job job) {
    EXPECT(evolve(job, "--keys 6") == GEOTOUR_BAD_INPUT && says(job, "no decoder"));
    OK(geotour_set_decoder(job, decode, NULL));
    how = FAIL;
    EXPECT(evolve(job, "") == GEOTOUR_BAD_INPUT && says(job, "the decoder fails: status 42"));
    for (how = RETURN_NAN; how <= FORGET_COST; how++) EXPECT(evolve(job, "") == GEOTOUR_BAD_INPUT && says(job, "NaN"));
    how = ADD;
    EXPECT(evolve(job, "--elite 0.9") == GEOTOUR_BAD_INPUT && says(job, "no room for children"));
    EXPECT(evolve(job, "--elite 0.2 --keys 1000000 --population 1000000000") == GEOTOUR_TOO_LARGE && says(job, "memory"));
    EXPECT(evolve(job, "--keys 6 --population 50 --backend gpu") == GEOTOUR_BAD_INPUT && says(job, "CUDA decoder"));
    EXPECT(geotour_set_gpu_decoder(job, "", 4, NULL, 0) == GEOTOUR_BAD_CALL);
    OK(geotour_set_gpu_decoder(job, "coins.ptx", 0, NULL, 0));
    EXPECT(evolve(job, "") == GEOTOUR_BAD_INPUT && says(job, "not PTX"));
    OK(geotour_set_gpu_decoder(job, NULL, 0, NULL, 0));
    EXPECT(geotour_set_decoder(job + 99, decode, NULL) == GEOTOUR_BAD_HANDLE);
}

static void results(geotour_job job) {
    double keys[KEYS], again[KEYS], best[22], populations[22];
    OK(evolve(job, "--backend cpu --iterations 10 --populations 2 --exchange 4"));
    OK(geotour_get_numbers(job, "keys", "key", keys, KEYS));
    OK(geotour_get_numbers(job, "generations", "best", best, 22));
    OK(geotour_get_numbers(job, "generations", "population", populations, 22));
    EXPECT(stopped_by(job, "generations") && summary(job, "iterations") == 10 && populations[21] == 2);
    EXPECT(summary(job, "cost") == fmin(best[20], best[21]) && best[20] < best[0]);
    OK(evolve(job, "--backend mcpu"));
    OK(geotour_get_numbers(job, "keys", "key", again, KEYS));
    EXPECT(memcmp(keys, again, sizeof keys) == 0);

    how = HALVE_FIRST;
    OK(evolve(job, "--maximise --target-cost 4.8 --iterations 1000"));
    OK(geotour_get_numbers(job, "keys", "key", keys, KEYS));
    EXPECT(stopped_by(job, "target") && summary(job, "cost") >= 4.8 && keys[0] == 0.5);

    how = ADD;
    for (int k = 0; k < KEYS; k++) keys[k] = 1 - 1e-12;
    OK(geotour_set_array(job, "known", 1, KEYS, keys));
    OK(evolve(job, "--target-cost 5.9999"));
    EXPECT(summary(job, "iterations") == 0 && summary(job, "cost") < 6);
    OK(geotour_set_array(job, "known", 0, 0, NULL));

    double cost = NAN;
    OK(geotour_set_flags(job, "--target-cost 7 --iterations 1000000000000"));
    OK(geotour_start(job, "evolve"));
    while (isnan(cost) && geotour_wait(job, 0.01, NULL) == GEOTOUR_RUNNING) geotour_get_numbers(job, "progress", "cost", &cost, 1);
    OK(geotour_cancel(job));
    OK(geotour_wait(job, -1, NULL));
    EXPECT(stopped_by(job, "cancel") && summary(job, "cancelled") == 1 && summary(job, "cost") >= cost);
}

static void a_cost_of_zero(geotour_job job) {
    double cost = NAN;
    how = COST_NOTHING;
    OK(geotour_set_flags(job, "--seconds 20"));
    OK(geotour_start(job, "evolve"));
    while (isnan(cost) && geotour_wait(job, 0.01, NULL) == GEOTOUR_RUNNING) geotour_get_numbers(job, "progress", "cost", &cost, 1);
    EXPECT(cost == 0);
    OK(geotour_cancel(job));
    OK(geotour_wait(job, -1, NULL));
    EXPECT(geotour_get_numbers(job, "progress", "cost", &cost, 1) == GEOTOUR_OK && cost == 0);
}

int main(int count, char **words) {
    geotour_job job = 0;
    OK(geotour_create(&job));
    failures(job);
    results(job);
    a_cost_of_zero(job);
    if (count > 1 && strcmp(words[1], "crash") == 0) {
        how = CRASH;
        evolve(job, "");
    }
    OK(geotour_free(job));
    return 0;
}
