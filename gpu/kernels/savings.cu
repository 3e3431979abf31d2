// The kernels of vrp/savings.
#include "savings_dense.cuh"
#include "savings_sort.cuh"
#include "savings_sweep.cuh"
