// The kernels of geo/matrix. Go twin: Sites.Row in internal/geodesy/sites.go.
#include "go/geodesy.h"

DEVICE double plane_distance(Site *a, Site *b) { return sqrt(geodesy_plane_square(a, b)); }

// A thread keeps one column's site and goes down its block's rows, so a warp writes whole lines of memory.
// Pairs near the antipode come out negative.
template <double distance(Site *, Site *), typename Number>
__device__ void fill_rows(const Site *from, int64_t rows, const Site *to, int64_t columns, double scale, Number *out) {
    __shared__ Site origins[ROWS_IN_BLOCK];
    unsigned across = (columns + MATRIX_THREADS - 1) / MATRIX_THREADS;
    int64_t first_row = (int64_t)(blockIdx.x / across) * ROWS_IN_BLOCK;
    int64_t column = blockIdx.x % across * MATRIX_THREADS + threadIdx.x;
    int height = rows - first_row < ROWS_IN_BLOCK ? rows - first_row : ROWS_IN_BLOCK;
    if (threadIdx.x < height) origins[threadIdx.x] = from[first_row + threadIdx.x];
    __syncthreads();
    if (column >= columns) return;
    Site target = to[column];
    out += first_row * columns + column;
#pragma unroll 2
    for (int row = 0; row < height; row++, out += columns) *out = (Number)(distance(&origins[row], &target) * scale);
}

#define MATRIX_KERNEL(name, metric, Number)                                                                  \
    extern "C" __global__ void __launch_bounds__(MATRIX_THREADS)                                             \
        name(const Site *from, int64_t rows, const Site *to, int64_t columns, double scale, Number *out) {   \
        fill_rows<metric>(from, rows, to, columns, scale, out);                                              \
    }

MATRIX_KERNEL(matrix_wgs84_float64, geodesy_ellipsoid_distance, double)
MATRIX_KERNEL(matrix_wgs84_float32, geodesy_ellipsoid_distance, float)
MATRIX_KERNEL(matrix_sphere_float64, geodesy_sphere_distance, double)
MATRIX_KERNEL(matrix_sphere_float32, geodesy_sphere_distance, float)
MATRIX_KERNEL(matrix_plane_float64, plane_distance, double)
MATRIX_KERNEL(matrix_plane_float32, plane_distance, float)
