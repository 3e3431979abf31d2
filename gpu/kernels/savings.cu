// The kernels of vrp/savings.
#include "dense.cuh"
#include "sort.cuh"
#include "sweep.cuh"
