// The kernels of vrp/exact.
#include "exact_examine.cuh"
#include "exact_scout.cuh"
