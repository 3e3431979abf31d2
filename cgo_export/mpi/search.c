/* In each round every rank searches with a seed of its own, and the best plan is where all start the next. */
#include "program.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* Returns the rank with the best plan; the lowest of equals. */
static int best_rank(void) {
    int64_t count;
    check(geotour_get_count(job, "score", &count));
    int64_t *score = allocate(count, sizeof *score);
    check(geotour_get_integers(job, "score", "value", score, count));
    int best = rank;
    for (int64_t k = 0; k < count; k++) {
        int64_t least = best < ranks ? score[k] : INT64_MAX;
        MPI_Allreduce(MPI_IN_PLACE, &least, 1, MPI_INT64_T, MPI_MIN, MPI_COMM_WORLD);
        if (score[k] != least) best = ranks; /* out of the running */
    }
    free(score);
    MPI_Allreduce(MPI_IN_PLACE, &best, 1, MPI_INT, MPI_MIN, MPI_COMM_WORLD);
    return best;
}

static void start_from_plan_of(int winner) {
    static const char *const columns[] = {"row", "vehicle"};
    int64_t visits;
    check(geotour_get_count(job, "stops", &visits));
    MPI_Bcast(&visits, 1, MPI_INT64_T, winner, MPI_COMM_WORLD);
    double *values = allocate(visits, sizeof *values);
    for (size_t k = 0; k < sizeof columns / sizeof *columns; k++) {
        if (rank == winner) check(geotour_get_numbers(job, "stops", columns[k], values, visits));
        MPI_Bcast(values, visits, MPI_DOUBLE, winner, MPI_COMM_WORLD);
        check(geotour_set_numbers(job, "initial", columns[k], visits, values));
    }
    free(values);
    check(geotour_set_option(job, "initial", NULL));
}

/* Writes a plan of two places, which finds a file name of no known format before any time is spent. */
static void try_format(void) {
    const double degrees[] = {0, 1};
    geotour_job own = job;
    check(geotour_create(&job));
    check(geotour_set_flags(job, "--method savings --backend cpu"));
    check(geotour_set_points(job, "stops", 2, degrees, degrees, NULL));
    finish(geotour_start(job, "solve"));
    write_plan();
    geotour_free(job);
    job = own;
}

void search(const struct request *request) {
    if (request->seed > 1e15) fail(EXIT_BAD_INPUT, "option seed: it can be at most 1000000000000000 here");
    require_equal(request->rounds, "number of rounds");
    begin_output(request);
    if (rank == 0) try_format();
    for (int round = 0; round < request->rounds; round++) {
        /* Annealing begins hot in every round, so only a longer one is likely to beat the last. */
        double parts = pow(4, round), all_parts = (pow(4, request->rounds) - 1) / 3;
        if (request->seconds) set_number("seconds", request->seconds * parts / all_parts);
        if (request->iterations) set_number("iterations", ceil(request->iterations * parts / all_parts));
        set_number("seed", request->seed + (double)round * ranks + rank);
        finish(geotour_start(job, "solve"));
        int winner = best_rank();
        if (rank == winner) {
            /* Writing after the first round too finds a format that does not suit the places, before most time is spent. */
            if (round == 0 || round == request->rounds - 1) write_plan();
            if (round == request->rounds - 1) print_warnings();
            printf("round %d: cost %.3f from rank %d\n", round + 1, summary_number("cost"), rank);
            fflush(stdout);
        }
        start_from_plan_of(winner);
    }
    publish_output();
    if (rank == 0) printf("wrote %s\n", request->output);
}
