/* The three calibration workloads, with parameters of one's own. */
#include <complex.h>
#include <stdio.h>

#include "geotour.h"

enum { N = 64 };

int main(void) {
    static double complex phi[N][N];
    static double energy[N][N];
    phi[N / 2][N / 2] = 1;

    char error[256];
    int64_t sieved, tried;
    double integral, rough, norm;
    if (geotour_sieve(100000, NULL, &sieved, NULL, error, sizeof error)
        || geotour_trial(100000, "--backend cpu", &tried, NULL, error, sizeof error)
        || geotour_trapezoid_doubles(2, 1000, 1000000, NULL, &integral, NULL, error, sizeof error)
        || geotour_trapezoid_floats(2, 1000, 1000000, NULL, &rough, NULL, error, sizeof error)
        || geotour_schroedinger_doubles(N, (double *)phi, *energy, 1, 0.001, 100, NULL, &norm, NULL, error, sizeof error)) {
        fprintf(stderr, "%s\n", error);
        return 1;
    }
    printf("primes: %d by sieve, %d by trial\n", (int)sieved, (int)tried);
    printf("integral: %.5f, and %.3f in single precision\n", integral, rough);
    printf("norm: %.4f\n", norm);
    return 0;
}
