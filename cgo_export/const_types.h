/* Go cannot say const, so the exports name these types. cgo compiles the prototypes that it derives from
 * the exports together with geotour.h, and any difference between the two fails the build. */
#ifndef GEOTOUR_CONST_TYPES_H
#define GEOTOUR_CONST_TYPES_H

#include "geotour.h"

typedef const char const_char;
typedef const double const_double;
typedef const float const_float;
typedef const int8_t const_int8;
typedef const uint8_t const_uint8;
typedef const int64_t const_int64;
typedef const char *const const_text;
typedef const void *const_memory;

#endif
