/* Each rank works out a band of the rows, block by block, and writes it into the one .npy file. */
#include "program.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/statvfs.h>

enum { HEAD_BYTES = 128, BLOCK_BYTES = 256 << 20 };

static void check_io(int code, const char *path) {
    if (code == MPI_SUCCESS) return;
    char cause[MPI_MAX_ERROR_STRING];
    int length;
    MPI_Error_string(code, cause, &length);
    fail(EXIT_FAILURE, "cannot write %s: %s", path, cause);
}

static void write_at(MPI_File file, const char *path, MPI_Offset offset, const void *bytes, int count) {
    MPI_Status status;
    int written;
    check_io(MPI_File_write_at(file, offset, bytes, count, MPI_BYTE, &status), path);
    MPI_Get_count(&status, MPI_BYTE, &written);
    if (written != count) fail(EXIT_FAILURE, "cannot write %s: the disk took only a part", path);
}

/* Version 1.0 of NumPy's format, padded as geotour pads it. */
static void write_head(MPI_File file, const char *path, long long rows, long long columns, int cell_bytes) {
    char description[HEAD_BYTES], head[2 * HEAD_BYTES];
    snprintf(description, sizeof description, "{'descr': '<f%d', 'fortran_order': False, 'shape': (%lld, %lld), }",
             cell_bytes, rows, columns);
    snprintf(head, sizeof head, "\x93NUMPY\x01%c%c%c%-*s\n", 0, HEAD_BYTES - 10, 0, HEAD_BYTES - 11, description);
    write_at(file, path, 0, head, HEAD_BYTES);
}

static void check_room(const char *partial, const char *path, double bytes) {
    struct statvfs disk;
    if (statvfs(partial, &disk) == 0 && bytes > (double)disk.f_bavail * disk.f_frsize)
        fail(EXIT_BAD_INPUT, "%s needs %.1f GB, and its disk has %.1f GB free",
             path, bytes / 1e9, (double)disk.f_bavail * disk.f_frsize / 1e9);
}

void write_matrix(const struct request *request) {
    const char *path = request->output, *dot = strrchr(path, '.');
    if (!dot || strcasecmp(dot, ".npy") != 0)
        fail(EXIT_BAD_INPUT, "cannot write %s: the matrix's file name ends in .npy", path);
    const char *partial = begin_output(request);
    finish(geotour_start(job, "matrix"));
    if (rank == 0) print_warnings();
    int64_t rows = summary_number("origins"), columns = summary_number("targets");
    int cell_bytes = strcmp(summary_text("precision"), "float32") == 0 ? 4 : 8;
    require_equal(rows, "number of origins");
    require_equal(columns, "number of targets");
    require_equal(cell_bytes, "size of a number");
    int64_t row_bytes = columns * cell_bytes;
    if (rank == 0) check_room(partial, path, (double)rows * row_bytes);

    MPI_File file;
    check_io(MPI_File_open(MPI_COMM_WORLD, partial, MPI_MODE_WRONLY, MPI_INFO_NULL, &file), path);
    if (rank == 0) write_head(file, path, rows, columns, cell_bytes);
    int64_t first = rows * rank / ranks, end = rows * (rank + 1) / ranks, in_block = BLOCK_BYTES / (row_bytes + 1) + 1;
    if (in_block > end - first) in_block = end - first;
    void *block = allocate(in_block * columns, cell_bytes);
    for (int64_t count; first < end; first += count) {
        count = end - first < in_block ? end - first : in_block;
        finish(cell_bytes == 4 ? geotour_start_fill_floats(job, first, count, 0, block, count * columns)
                               : geotour_start_fill_doubles(job, first, count, 0, block, count * columns));
        write_at(file, path, HEAD_BYTES + first * row_bytes, block, count * row_bytes);
    }
    free(block);
    check_io(MPI_File_sync(file), path);
    check_io(MPI_File_close(&file), path);
    printf("rank %d: %lld rows on %s\n", rank, (long long)(end - rows * rank / ranks), summary_text("backend"));
    publish_output();
    if (rank == 0)
        printf("wrote %s: %lld by %lld distances in %s\n",
               path, (long long)rows, (long long)columns, summary_text("unit"));
}
