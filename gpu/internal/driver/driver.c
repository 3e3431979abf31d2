//go:build cuda

#include "driver.h"

#ifdef _WIN32
#include <windows.h>
#define HIDE(name) ""
static void *open_driver(void) { return LoadLibraryExA("nvcuda.dll", NULL, LOAD_LIBRARY_SEARCH_SYSTEM32); }
static void *find(void *driver, const char *name) { return (void *)GetProcAddress(driver, name); }
#else
#include <dlfcn.h>
#define HIDE(name) ".hidden " #name "\n"
static void *open_driver(void) { return dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL); }
static void *find(void *driver, const char *name) { return dlsym(driver, name); }
#endif

enum { NOT_INITIALIZED = 3 };

static int not_loaded(void) { return NOT_INITIALIZED; }

// Each function is one jump through its slot, so it needs no signature.
#define DRIVER(name)                                               \
    __attribute__((used)) static void *slot_##name = not_loaded;   \
    __asm__(".text\n.globl " #name "\n" HIDE(name) #name ": jmp *slot_" #name "(%rip)\n");
#include "symbols.h"
#undef DRIVER

// cu calls cuInit as the program starts, and exits if it fails.
__asm__(".text\n.globl cuInit\n" HIDE(cuInit) "cuInit: xorl %eax, %eax\nret\n");

int driver_load(void) {
    void *driver = open_driver();
    int (*init)(unsigned) = driver ? (int (*)(unsigned))find(driver, "cuInit") : 0;
    if (!init) return DRIVER_ABSENT;
    void *function;
#define DRIVER(name) \
    if ((function = find(driver, #name))) slot_##name = function;
#include "symbols.h"
#undef DRIVER
    return init(0);
}

int driver_pin(void **host, size_t bytes) {
    return ((int (*)(void **, size_t, unsigned))slot_cuMemHostAlloc)(host, bytes, 0);
}
