// The kernels of vrp/exact.
#include "examine.cuh"
#include "scout.cuh"
