/* Calls to the library that end the job if they fail, and the output that is written whole or not at all. */
#include "program.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <math.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { TEXT_SIZE = 2048 };

static char partial[PATH_MAX], target[PATH_MAX];
static const char *output;
static atomic_int writing, signalled;

void fail(int exit_code, const char *format, ...) {
    char message[TEXT_SIZE];
    va_list values;
    va_start(values, format);
    vsnprintf(message, sizeof message, format, values);
    va_end(values);
    fprintf(stderr, "geotour-mpi: rank %d: %s\n", rank, message);
    unlink(partial);
    MPI_Abort(MPI_COMM_WORLD, exit_code);
    exit(exit_code);
}

void check(int32_t status) {
    if (status == GEOTOUR_OK) return;
    char message[TEXT_SIZE];
    geotour_error(job, message, sizeof message, NULL);
    /* The library knows the output only by the partial file's name. */
    char *named = *partial ? strstr(message, partial) : NULL;
    int exit_code = status == GEOTOUR_BAD_INPUT || status == GEOTOUR_TOO_LARGE ? EXIT_BAD_INPUT : EXIT_FAILURE;
    if (named) fail(exit_code, "%.*s%s%s", (int)(named - message), message, output, named + strlen(partial));
    fail(exit_code, "%s", message);
}

void *allocate(size_t count, size_t size) {
    void *memory = calloc(count + 1, size);
    if (!memory) fail(EXIT_FAILURE, "out of memory");
    return memory;
}

void finish(int32_t started) {
    check(started);
    check(geotour_wait(job, -1, NULL));
}

double summary_number(const char *column) {
    double value;
    check(geotour_get_numbers(job, "summary", column, &value, 1));
    return value;
}

const char *summary_text(const char *column) {
    static char text[TEXT_SIZE];
    check(geotour_get_text(job, "summary", column, 0, text, sizeof text, NULL));
    return text;
}

void set_number(const char *option, double value) {
    char text[TEXT_SIZE];
    snprintf(text, sizeof text, value == floor(value) ? "%.0f" : "%.17g", value); /* a count takes no exponent */
    check(geotour_set_option(job, option, text));
}

void require_equal(double value, const char *what) {
    double first = value;
    MPI_Bcast(&first, 1, MPI_DOUBLE, 0, MPI_COMM_WORLD);
    if (value != first)
        fail(EXIT_BAD_INPUT, "the %s is %.17g here and %.17g on rank 0; all ranks need the same input",
             what, value, first);
}

void print_warnings(void) {
    int64_t count;
    char text[TEXT_SIZE];
    check(geotour_get_count(job, "warnings", &count));
    for (int64_t row = 0; row < count; row++)
        if (geotour_get_text(job, "warnings", "text", row, text, sizeof text, NULL) == GEOTOUR_OK)
            fprintf(stderr, "geotour-mpi: rank %d: warning: %s\n", rank, text);
}

/* mpirun sends the other ranks SIGTERM when one has died, or on Ctrl-C. */
static void on_signal(int number) {
    signalled = number;
    if (writing) return;
    unlink(partial);
    _exit(128 + number);
}

void write_plan(void) {
    writing = 1; /* the library has a temporary file of its own meanwhile */
    int32_t status = signalled ? GEOTOUR_CANCELLED : geotour_start_write(job, partial, NULL);
    if (status == GEOTOUR_OK) status = geotour_wait(job, -1, NULL);
    writing = 0;
    if (signalled) on_signal(signalled);
    check(status);
}

/* Names the partial file. It keeps the extension, which picks the format. */
static void name_partial(const struct request *request) {
    struct stat older, input;
    const char *path = request->output, *dot = strrchr(path, '.');
    if (!realpath(path, target)) snprintf(target, sizeof target, "%s", path);
    if (stat(target, &older) == 0) {
        if (!S_ISREG(older.st_mode) || !(older.st_mode & S_IWUSR))
            fail(EXIT_BAD_INPUT, "cannot write %s: it is a folder, a device or read-only", path);
        for (const char **word = request->inputs; *word; word++)
            if (stat(*word, &input) == 0 && input.st_dev == older.st_dev && input.st_ino == older.st_ino)
                fail(EXIT_BAD_INPUT, "cannot write %s: it is the input", path);
    }
    const char *extension = dot && !strchr(dot, '/') ? dot : "";
    if (snprintf(partial, sizeof partial, "%s.partial-%d%s", target, (int)getpid(), extension) >= PATH_MAX) {
        *partial = 0;
        fail(EXIT_BAD_INPUT, "cannot write %s: the path is too long", path);
    }
}

const char *begin_output(const struct request *request) {
    output = request->output;
    if (rank == 0) name_partial(request);
    MPI_Bcast(partial, sizeof partial, MPI_CHAR, 0, MPI_COMM_WORLD);
    struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_ONSTACK}; /* it may run on one of Go's threads */
    sigaction(SIGTERM, &action, NULL);
    sigaction(SIGINT, &action, NULL);
    if (rank == 0) {
        int file = open(partial, O_WRONLY | O_CREAT | O_EXCL, 0666);
        if (file < 0) fail(EXIT_BAD_INPUT, "cannot write %s: %s", request->output, strerror(errno));
        close(file);
    }
    MPI_Barrier(MPI_COMM_WORLD);
    if (access(partial, W_OK) != 0)
        fail(EXIT_BAD_INPUT, "cannot write %s: its folder is not shared with rank 0", request->output);
    return partial;
}

void publish_output(void) {
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank > 0) return;
    struct stat older;
    if (stat(target, &older) == 0) chmod(partial, older.st_mode & 0777);
    if (rename(partial, target) != 0) fail(EXIT_FAILURE, "cannot write %s: %s", target, strerror(errno));
}
