// The kernels of vrp/savings.
#include "savings/dense.cuh"
#include "savings/sort.cuh"
#include "savings/sweep.cuh"
