// The kernels of geo/matrix. Go twin: Sites.Row in internal/geodesy/sites.go.
#include "go/geodesy.h"

DEVICE double plane_distance(Site *a, Site *b) { return sqrt(geodesy_plane_square(a, b)); }

// A thread keeps one column's site and goes down its block's rows, so a warp writes whole lines of memory.
// Pairs near the antipode come out negative.
#define MATRIX_KERNEL(name, metric, Number)                                                                 \
    SIZED_KERNEL(MATRIX_THREADS)                                                                            \
    name(GLOBAL const Site *from, int64_t rows, GLOBAL const Site *to, int64_t columns, double scale,       \
         GLOBAL Number *out) {                                                                              \
        SHARED Site origins[ROWS_IN_BLOCK];                                                                 \
        uint32_t across = (columns + MATRIX_THREADS - 1) / MATRIX_THREADS;                                  \
        int64_t first_row = (int64_t)(block_index() / across) * ROWS_IN_BLOCK;                              \
        int64_t column = block_index() % across * MATRIX_THREADS + thread_in_block();                       \
        int height = rows - first_row < ROWS_IN_BLOCK ? rows - first_row : ROWS_IN_BLOCK;                   \
        if (thread_in_block() < height) origins[thread_in_block()] = from[first_row + thread_in_block()];   \
        block_sync();                                                                                       \
        if (column >= columns) return;                                                                      \
        Site target = to[column];                                                                           \
        out += first_row * columns + column;                                                                \
        _Pragma("unroll 2") for (int row = 0; row < height; row++, out += columns) {                        \
            *out = (Number)(metric(&origins[row], &target) * scale);                                        \
        }                                                                                                   \
    }

MATRIX_KERNEL(matrix_wgs84_float64, geodesy_ellipsoid_distance, double)
MATRIX_KERNEL(matrix_wgs84_float32, geodesy_ellipsoid_distance, float)
MATRIX_KERNEL(matrix_sphere_float64, geodesy_sphere_distance, double)
MATRIX_KERNEL(matrix_sphere_float32, geodesy_sphere_distance, float)
MATRIX_KERNEL(matrix_plane_float64, plane_distance, double)
MATRIX_KERNEL(matrix_plane_float32, plane_distance, float)
