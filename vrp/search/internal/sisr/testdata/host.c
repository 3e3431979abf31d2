// Runs the kernels of sisr.cu on the host. Each lane is a coroutine that runs alone from one barrier to the next, in
// an order that turns round each time, so a missing barrier changes the result.
#include <setjmp.h>
#include <stdint.h>
#include <stdlib.h>
#include <ucontext.h>

enum { GROUP = 32, STACK_BYTES = 1 << 18 };

static struct { int x; } threadIdx, blockIdx, blockDim, gridDim;
static jmp_buf scheduler, paused[GROUP];
static void (*kernel)(void);
static int64_t offered[2][GROUP];
static int turn, finished;

static void pause_lane(void) {
    if (!_setjmp(paused[threadIdx.x])) _longjmp(scheduler, 1);
}

// Returns the values of all lanes.
static const int64_t *exchange(int64_t value) {
    int64_t *all = offered[turn % 2];
    all[threadIdx.x] = value;
    pause_lane();
    return all;
}

static uint32_t ballot(int holds) {
    const int64_t *all = exchange(holds);
    uint32_t bits = 0;
    for (int lane = 0; lane < GROUP; lane++) bits |= (uint32_t)all[lane] << lane;
    return bits;
}

#define __device__
#define __forceinline__ inline
#define __noinline__
#define __shared__ static
#define __launch_bounds__(...)
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __syncwarp() pause_lane()
#define __syncthreads() abort()
#define __any_sync(mask, holds) (ballot(holds) != 0)
#define __ballot_sync(mask, holds) ballot(holds)
#define __shfl_sync(mask, value, lane) (exchange(value)[(lane) & (GROUP - 1)])
#define __shfl_xor_sync(mask, value, bits) __shfl_sync(mask, value, threadIdx.x ^ (bits))
#define __shfl_up_sync(mask, value, distance) __shfl_sync(mask, value, threadIdx.x - (distance))
#define __popc __builtin_popcount
#define __ffs __builtin_ffs
#define __ffsll __builtin_ffsll
#define __clz(bits) ((bits) ? __builtin_clz(bits) : 32)
#define __umul64hi(a, b) (uint64_t)((unsigned __int128)(a) * (b) >> 64)
#define __float_as_uint(x) (*(uint32_t *)&(x))
#define __uint_as_float(bits) (*(float *)&(bits))
#define __double_as_longlong(x) (*(int64_t *)&(x))
#define __longlong_as_double(bits) (*(double *)&(bits))
#define atomicAdd(to, value) __sync_fetch_and_add(to, value)
#define atomicOr(to, bits) __sync_fetch_and_or(to, bits)
#define atomicMin(to, value) (*(to) = *(to) < (value) ? *(to) : (value))
#define atomicMax(to, value) (*(to) = *(to) > (value) ? *(to) : (value))

#include "device.cuh"

// The compiler's flags make each settled name one of these.
static const int32_t *settled;
#undef SETTLED
#define SETTLED(name, value) (name)

#include "sisr.cu"

static void be_lane(void) {
    for (;; finished++) {
        pause_lane();
        kernel();
    }
}

// Each lane waits for a kernel.
static void make_lanes(void) {
    static char *stacks;
    static ucontext_t context;
    stacks = stacks ? stacks : malloc(GROUP * STACK_BYTES);
    for (threadIdx.x = 0; threadIdx.x < GROUP; threadIdx.x++) {
        getcontext(&context);
        context.uc_stack = (stack_t){.ss_sp = stacks + threadIdx.x * STACK_BYTES, .ss_size = STACK_BYTES};
        makecontext(&context, be_lane, 0);
        if (!_setjmp(scheduler)) setcontext(&context);
    }
}

// Reports whether the lanes of each group ended together.
static bool launch(void (*body)(void), int groups) {
    static int k;
    kernel = body;
    for (blockIdx.x = groups - 1; blockIdx.x >= 0; blockIdx.x--) {
        for (finished = 0; finished == 0; turn++) {
            for (k = 0; k < GROUP; k++) {
                threadIdx.x = turn % 2 ? k : GROUP - 1 - k;
                if (!_setjmp(scheduler)) _longjmp(paused[threadIdx.x], 1);
            }
        }
        if (finished != GROUP) return false;
    }
    return true;
}

static DeviceState *state;
static Round now;

static void propose(void) { sisr_propose(state, now.seed, now.number, now.batch, now.temperature); }
static void apply(void) { sisr_apply(state, now.number, now.batch); }
static void peaks(void) { sisr_peaks(state); }

bool play_round(DeviceState *on, const Round *round, const int32_t *values) {
    state = on, now = *round, settled = values;
    make_lanes();
    return launch(propose, now.batch) && launch(apply, now.batch) && launch(peaks, 1);
}
