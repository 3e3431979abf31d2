#include <stddef.h>

enum { DRIVER_ABSENT = -1 };

// Both return a CUresult; driver_load may also return DRIVER_ABSENT.
int driver_load(void);
int driver_pin(void **host, size_t bytes);
