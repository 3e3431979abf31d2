#define FEATURES UINT64_MAX
#define NAMED(kernel) sisr_##kernel
#include "sisr.cuh"
