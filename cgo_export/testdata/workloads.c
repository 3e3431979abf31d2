/* What geotour.h promises of the workloads and of geotour_set_file. It prints what does not hold. */
#include <stdio.h>
#include <string.h>

#include "geotour.h"

static char error[256];

#define EXPECT(holds) ((holds) ? 0 : printf("line %d: %s\n", __LINE__, error))
#define REFUSED(call, status, cause) EXPECT((call) == (status) && strstr(error, cause))
#define ERROR error, sizeof error

int main(void) {
    int64_t count = 7, rows = 0;
    double value = 7, seconds = -1;
    float phi[2 * 9] = {1}, energy[9] = {0};
    REFUSED(geotour_sieve(INT64_MAX, NULL, &count, &seconds, ERROR), GEOTOUR_TOO_LARGE, "sieve: n");
    REFUSED(geotour_trial(-5, NULL, &count, &seconds, ERROR), GEOTOUR_BAD_INPUT, "n is -5");
    REFUSED(geotour_sieve(10, "--metric plane", &count, &seconds, ERROR), GEOTOUR_BAD_INPUT, "only the options");
    REFUSED(geotour_trapezoid_doubles(1, 2, 10, NULL, &value, &seconds, ERROR), GEOTOUR_BAD_INPUT, "above 1");
    REFUSED(geotour_schroedinger_floats(3, NULL, energy, 1, 0.1, 1, NULL, &value, &seconds, ERROR), GEOTOUR_BAD_CALL, "phi");
    REFUSED(geotour_schroedinger_floats(INT64_MAX, phi, energy, 1, 0.1, 1, NULL, &value, &seconds, ERROR), GEOTOUR_TOO_LARGE, "side");
    REFUSED(geotour_schroedinger_floats(3, phi, energy, 1, 0.5, 99, NULL, &value, &seconds, ERROR), GEOTOUR_BAD_INPUT, "runs away");
    EXPECT(count == 7 && value == 7 && seconds == -1 && phi[0] == 1);
    EXPECT(!geotour_sieve(12, "--backend mcpu --threads 2", &count, &seconds, ERROR) && count == 5 && seconds >= 0 && !*error);
    EXPECT(!geotour_sieve(12, NULL, NULL, NULL, NULL, 0));

    geotour_job job = 0;
    EXPECT(!geotour_create(&job) && !geotour_start(job, "calibrate") && !geotour_cancel(job));
    EXPECT(geotour_wait(job, -1, NULL) == GEOTOUR_CANCELLED);

    EXPECT(geotour_set_file(job, "plan", "plan.csv") == GEOTOUR_BAD_CALL);
    EXPECT(!geotour_set_file(job, "stops", "../testdata/germany.csv") && !geotour_set_flags(job, "--where id=EDDF,EDDM"));
    EXPECT(!geotour_start(job, "solve") && !geotour_wait(job, -1, NULL) && !geotour_get_count(job, "stops", &rows) && rows == 3);
    EXPECT(!geotour_set_file(job, "stops", "absent.csv") && !geotour_start(job, "solve"));
    EXPECT(geotour_wait(job, -1, NULL) == GEOTOUR_BAD_INPUT);
    return geotour_free(job);
}
