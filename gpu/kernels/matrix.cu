// The kernels of geo/matrix. Go twin: Sites.Row in internal/geodesy/sites.go.
#include "recipe.cuh"

constexpr int MATRIX_THREADS = 256;
constexpr int ROWS_IN_BLOCK = 32;

struct Ellipsoid {
    static __device__ double distance(const Site &a, const Site &b) { return ellipsoid_distance(a, b); }
};
struct Sphere {
    static __device__ double distance(const Site &a, const Site &b) { return sphere_distance(a, b); }
};
struct Plane {
    static __device__ double distance(const Site &a, const Site &b) { return sqrt(plane_square(a, b)); }
};

// A thread keeps one column's site and goes down its block's rows, so a warp writes whole lines of memory.
// Pairs near the antipode come out negative.
template <typename Metric, typename Number>
__device__ void fill_rows(const Site *from, int64_t rows, const Site *to, int64_t columns, double scale, Number *out) {
    __shared__ Site origins[ROWS_IN_BLOCK];
    unsigned across = (columns + MATRIX_THREADS - 1) / MATRIX_THREADS;
    int64_t first_row = (int64_t)(blockIdx.x / across) * ROWS_IN_BLOCK;
    int64_t column = blockIdx.x % across * MATRIX_THREADS + threadIdx.x;
    int height = rows - first_row < ROWS_IN_BLOCK ? rows - first_row : ROWS_IN_BLOCK;
    if (threadIdx.x < height) origins[threadIdx.x] = from[first_row + threadIdx.x];
    __syncthreads();
    if (column >= columns) return;
    const Site target = to[column];
    out += first_row * columns + column;
#pragma unroll 2
    for (int row = 0; row < height; row++, out += columns) *out = (Number)(Metric::distance(origins[row], target) * scale);
}

#define MATRIX_KERNEL(name, Metric, Number)                                                                  \
    extern "C" __global__ void __launch_bounds__(MATRIX_THREADS)                                             \
        name(const Site *from, int64_t rows, const Site *to, int64_t columns, double scale, Number *out) {   \
        fill_rows<Metric>(from, rows, to, columns, scale, out);                                              \
    }

MATRIX_KERNEL(matrix_wgs84_float64, Ellipsoid, double)
MATRIX_KERNEL(matrix_wgs84_float32, Ellipsoid, float)
MATRIX_KERNEL(matrix_sphere_float64, Sphere, double)
MATRIX_KERNEL(matrix_sphere_float32, Sphere, float)
MATRIX_KERNEL(matrix_plane_float64, Plane, double)
MATRIX_KERNEL(matrix_plane_float32, Plane, float)
