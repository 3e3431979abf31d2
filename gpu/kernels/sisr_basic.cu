#define FEATURES BASIC_FEATURES
#define NAMED(kernel) sisr_basic_##kernel
#include "sisr.cuh"
