#define FEATURES UINT64_MAX
#define BULKY OUTLINED
#define NAMED(kernel) sisr_##kernel
#include "sisr.cuh"
