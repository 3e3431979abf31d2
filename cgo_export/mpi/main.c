#include "program.h"

#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char usage[] =
    "Usage: mpirun --bind-to none geotour-mpi matrix FILE -o FILE.npy [flags of geotour matrix]\n"
    "       mpirun --bind-to none geotour-mpi solve FILE -o PLAN [--rounds N] [flags of geotour solve]";

int rank, ranks;
geotour_job job;

/* Gives each of a machine's ranks its part of the cores that it shares with others. */
static void share_cores(MPI_Comm machine, int neighbours) {
    cpu_set_t own, both, *all = allocate(neighbours, sizeof *all);
    if (sched_getaffinity(0, sizeof own, &own) != 0) CPU_ZERO(&own);
    MPI_Allgather(&own, sizeof own, MPI_BYTE, all, sizeof own, MPI_BYTE, machine);
    int sharers = 0;
    for (int k = 0; k < neighbours; k++) {
        CPU_AND(&both, &own, &all[k]);
        sharers += CPU_COUNT(&both) > 0;
    }
    if (sharers > 1) set_number("threads", CPU_COUNT(&own) > sharers ? CPU_COUNT(&own) / sharers : 1);
    free(all);
}

/* Shows a machine's k-th rank the k-th card alone. Cards that are already named are dealt out in turn. */
static void share_cards(int k) {
    const char *named = getenv("CUDA_VISIBLE_DEVICES");
    char card[256];
    snprintf(card, sizeof card, "%d", k);
    if (named) {
        int count = 1;
        for (const char *c = named; *c; c++) count += *c == ',';
        for (k %= count; k > 0; k--) named = strchr(named, ',') + 1;
        snprintf(card, sizeof card, "%.*s", (int)strcspn(named, ","), named);
    }
    setenv("CUDA_VISIBLE_DEVICES", card, 1);
}

static void share_machine(void) {
    MPI_Comm machine;
    int k, neighbours;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, rank, MPI_INFO_NULL, &machine);
    MPI_Comm_rank(machine, &k);
    MPI_Comm_size(machine, &neighbours);
    share_cores(machine, neighbours);
    share_cards(k);
    MPI_Comm_free(&machine);
}

/* Returns the value of the flag at *word, given after a space or "=", and moves on to it; NULL for another flag. */
static const char *value_of(const char *flag, char ***word) {
    size_t length = strlen(flag);
    const char *text = **word;
    if (strncasecmp(text, flag, length) != 0 || (text[length] && text[length] != '=')) return NULL;
    text = text[length] ? text + length + 1 : *++*word;
    if (!text || !*text) fail(EXIT_BAD_INPUT, "%s needs a value", flag);
    return text;
}

/* Reads a flag that the rounds divide among them, after the library has checked its value. */
static int read_limit(const char *flag, char ***word, double *limit) {
    const char *value = value_of(flag, word);
    if (!value) return 0;
    check(geotour_set_option(job, flag + 2, value));
    *limit = atof(value);
    return 1;
}

static int read_own_flag(char ***word, struct request *request) {
    const char *value;
    if ((value = value_of("-o", word)) || (value = value_of("--output", word))) {
        if (request->output) fail(EXIT_BAD_INPUT, "name one output");
        request->output = value;
        return 1;
    }
    if (strcmp(request->command, "solve") != 0) return 0;
    if ((value = value_of("--initial", word))) { /* apart from the other inputs, as the output may replace it */
        check(geotour_set_option(job, "initial", value));
        return 1;
    }
    if ((value = value_of("--method", word))) {
        check(geotour_set_option(job, "method", value));
        request->method = value;
        return 1;
    }
    if ((value = value_of("--rounds", word))) {
        char *rest;
        request->rounds = strtol(value, &rest, 10);
        if (*rest || request->rounds < 1 || request->rounds > 10)
            fail(EXIT_BAD_INPUT, "option rounds: \"%s\" is not a whole number from 1 to 10", value);
        return 1;
    }
    return read_limit("--seed", word, &request->seed) || read_limit("--seconds", word, &request->seconds) ||
           read_limit("--iterations", word, &request->iterations);
}

static struct request read_request(int count, char **words) {
    if (count < 3 || (strcmp(words[1], "matrix") != 0 && strcmp(words[1], "solve") != 0) || words[2][0] == '-')
        fail(EXIT_BAD_INPUT, "name a command and then a file\n%s", usage);
    struct request request = {.command = words[1], .inputs = allocate(count, sizeof(char *)),
                              .method = "search", .rounds = 3, .seed = 1};
    const char **input = request.inputs;
    *input++ = words[2];
    char *flags;
    size_t size;
    FILE *quoted = open_memstream(&flags, &size);
    if (!quoted) fail(EXIT_FAILURE, "out of memory");
    for (char **word = words + 3; *word; word++) {
        if (read_own_flag(&word, &request)) continue;
        *input++ = **word == '-' && strchr(*word, '=') ? strchr(*word, '=') + 1 : *word;
        fputs(" '", quoted);
        for (const char *c = *word; *c; c++) *c == '\'' ? fputs("'\\''", quoted) : fputc(*c, quoted);
        fputc('\'', quoted);
    }
    fclose(quoted);
    if (!request.output) fail(EXIT_BAD_INPUT, "name the output, as -o FILE");
    if (strcasecmp(request.method, "search") != 0) request.rounds = 1; /* only the search goes on from a plan */
    check(geotour_set_flags(job, flags));
    check(geotour_set_file(job, "stops", words[2]));
    free(flags);
    return request;
}

int main(int count, char **words) {
    if (count == 2 && (strcmp(words[1], "--help") == 0 || strcmp(words[1], "-h") == 0)) return puts(usage) < 0;
    int threading;
    MPI_Init_thread(&count, &words, MPI_THREAD_FUNNELED, &threading); /* the library has threads of its own */
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    check(geotour_create(&job));
    share_machine();
    struct request request = read_request(count, words);
    (strcmp(request.command, "matrix") == 0 ? write_matrix : search)(&request);
    free(request.inputs);
    geotour_free(job);
    MPI_Finalize();
    return 0;
}
