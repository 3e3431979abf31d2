/* geotour-mpi: one matrix or one search, spread over the ranks of an MPI job. See docs/mpi.md. */
#ifndef PROGRAM_H
#define PROGRAM_H

#define _GNU_SOURCE
#include <mpi.h>
#include <stddef.h>

#include "geotour.h"

enum { EXIT_BAD_INPUT = 2 };

/* The command line, without the flags that go straight to the job. A limit that was not given is 0. */
struct request {
    const char *command, *output, *method;
    const char **inputs; /* every word that may name a file to read, then NULL */
    double rounds, seed, seconds, iterations;
};

extern int rank, ranks;
extern geotour_job job;

void write_matrix(const struct request *request);
void search(const struct request *request);

/* These end all ranks with a message: fail always, the others unless their argument means success. */
_Noreturn void fail(int exit_code, const char *format, ...) __attribute__((format(printf, 2, 3)));
void check(int32_t status);
void *allocate(size_t count, size_t size);

/* Waits for a run whose start gave that status. */
void finish(int32_t started);
double summary_number(const char *column);
/* The text lasts until the next call. */
const char *summary_text(const char *column);
void set_number(const char *option, double value);
void require_equal(double value, const char *what);
void print_warnings(void);

/* All ranks call these. The result grows in a partial file beside the output, and takes the output's place only
 * once every rank has done its part. */
const char *begin_output(const struct request *request);
void publish_output(void);
/* Writes the job's plan to the partial file. A signal waits for it, and so leaves nothing behind. */
void write_plan(void);

#endif
