// Stands in for the OpenCL library. It computes nothing, and its devices go wrong in the ways that their names say.
#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef intptr_t Word; // A context, a queue and a program are the number of their device.

enum { CPU = 1, SINGLE, REFUSING, HANGING, NO_ATOMICS, DEVICES };
static const char *names[DEVICES] = {"", "a CPU", "single", "refusing", "hanging", "no atomics"};

static int answer(const void *value, size_t size, size_t room, void *to, size_t *needed) {
    if (needed) *needed = size;
    if (to) memcpy(to, value, size < room ? size : room);
    return 0;
}

#define TEXT(text) return answer(text, strlen(text) + 1, room, to, needed)
#define NUMBER(number) return answer(&(int64_t){number}, 8, room, to, needed)

int clGetPlatformIDs(int room, Word *all, int *count) {
    signal(SIGSEGV, SIG_DFL); // as drivers on LLVM take it over
    if (count) *count = 1;
    if (all) *all = 1;
    return 0;
}

int clGetDeviceIDs(Word platform, int64_t type, int room, Word *all, int *count) {
    int first = type == 2 ? CPU : SINGLE, end = type == 2 ? SINGLE : DEVICES;
    if (count) *count = end - first;
    for (int device = first; all && device < end; device++) *all++ = device;
    return 0;
}

int clGetDeviceInfo(Word device, int question, size_t room, void *to, size_t *needed) {
    switch (question) {
    case 0x1000: NUMBER(device == CPU ? 2 : 4);
    case 0x100D: NUMBER(64);
    case 0x102B: TEXT(names[device]);
    case 0x102C: case 0x102D: case 0x102F: TEXT("1.0");
    case 0x1030: TEXT(device == NO_ATOMICS ? "" : "cl_khr_int64_base_atomics cl_khr_int64_extended_atomics");
    case 0x1032: NUMBER(device != SINGLE);
    case 0x103D: TEXT("OpenCL C 2.0");
    default: NUMBER(INT32_MAX); // plenty, and all bits
    }
}

Word clCreateContext(void *properties, int count, Word *devices, void *notify, void *data, int *status) {
    return *status = 0, *devices;
}
Word clCreateCommandQueue(Word context, Word device, int64_t flags, int *status) { return *status = 0, device; }
Word clCreateProgramWithSource(Word context, int count, void *texts, void *sizes, int *status) {
    return *status = 0, context;
}
int clBuildProgram(Word program) { return program == HANGING ? 0 : -11; }
int clGetProgramBuildInfo(Word program, Word device, int question, size_t room, void *to, size_t *needed) {
    TEXT("the compiler\nis broken");
}

// All kernels have the parameters of a matrix.
Word clCreateKernel(Word program, const char *name, int *status) { return *status = 0, program; }
int clGetKernelInfo(Word kernel, int question, size_t room, void *to, size_t *needed) { NUMBER(6); }

static int launched;
int clEnqueueNDRangeKernel(void) { return launched = 1, 0; }
int clFinish(Word queue) {
    while (launched && queue == HANGING) sleep(1);
    return 0;
}
int clEnqueueMarkerWithWaitList(Word queue, int count, void *before, Word *event) { return *event = queue, 0; }
int clWaitForEvents(int count, Word *events) { return clFinish(*events); }

void *clSVMAlloc(Word context, int64_t flags, size_t size) { return malloc(size); }
void clSVMFree(Word context, void *buffer) { free(buffer); }
void *clCreateBuffer(Word context, int64_t flags, size_t size, void *host, int *status) {
    return *status = 0, malloc(size);
}
void *clEnqueueMapBuffer(Word queue, void *buffer) { return buffer; }
int clReleaseMemObject(void *buffer) { return free(buffer), 0; }

#define IDLE(name) int name(void) { return 0; }
IDLE(clReleaseProgram) IDLE(clGetKernelArgInfo) IDLE(clGetKernelWorkGroupInfo) IDLE(clSetKernelArg)
IDLE(clSetKernelArgSVMPointer) IDLE(clSetKernelExecInfo) IDLE(clReleaseKernel) IDLE(clFlush) IDLE(clReleaseCommandQueue)
IDLE(clReleaseEvent) IDLE(clEnqueueSVMMemcpy) IDLE(clEnqueueSVMMemFill) IDLE(clEnqueueUnmapMemObject)
