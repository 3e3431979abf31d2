// The workloads in one precision. The including file defines Real, and says how things are NAMED in it.

// Go twin: sumRun.
DEVICE Real NAMED(sum_run)(Real from, Real width, int64_t first, int64_t end) {
    Real sum = 0;
    for (int64_t point = first; point < end; point++) {
        Real k, m = NAMED(split)(from + (Real)point * width, &k);
        Real s = (m - 1) / (m + 1), z = s * s, z2 = z * z, z4 = z2 * z2;
        Real series = z * TWO_OVER(3) + z2 * (TWO_OVER(5) + z * TWO_OVER(7));
        if (sizeof(Real) == 4)
            series += z4 * TWO_OVER(9);
        else
            series += z4 * (TWO_OVER(9) + z * TWO_OVER(11) + z2 * (TWO_OVER(13) + z * TWO_OVER(15)) +
                            z4 * (TWO_OVER(17) + z * TWO_OVER(19)));
        sum += 1 / (k * (Real)0.693147180559945309417 + s * (2 + series));
    }
    return sum;
}

// Go twin: sumBlock.
KERNEL NAMED(trapezoid)(double from, double width, int64_t first, int64_t end, GLOBAL Real *sums) {
    SHARED Real runs[BLOCK_THREADS];
    const Real lower = from, stride = width;
    first += ((int64_t)block_index() * BLOCK_THREADS + thread_in_block()) * RUN_POINTS;
    runs[thread_in_block()] = NAMED(sum_run)(lower, stride, first, first + RUN_POINTS < end ? first + RUN_POINTS : end);
    block_sync();
    if (thread_in_block() > 0) return;
    Real sum = 0;
    for (int run = 0; run < BLOCK_THREADS; run++) sum += runs[run];
    sums[block_index()] = sum;
}

typedef struct ALIGNED(2 * sizeof(Real)) NAMED(Complex) {
    Real re, im;
} NAMED(Complex);

// A thread steps a few cells, one below the other, and asks for all their values before it needs the first.
// A block is 1 << shift threads wide. Go twin: rows.stepCells.
DEVICE void NAMED(step_cells)(GLOBAL const NAMED(Complex) *__restrict__ now, GLOBAL const Real *__restrict__ energy,
                              GLOBAL NAMED(Complex) *__restrict__ next, uint32_t n, uint32_t shift,
                              uint32_t blocks_across, Real curvature, Real step, Real floor) {
    typedef NAMED(Complex) Complex;
    uint32_t x = (block_index() % blocks_across << shift) + (thread_in_block() & ((1 << shift) - 1));
    uint32_t top =
        (block_index() / blocks_across * (block_size() >> shift) + (thread_in_block() >> shift)) * THREAD_ROWS;
    if (x >= n || top >= n) return;
    uint32_t x_left = (x ? x : n) - 1, x_right = x + 1 < n ? x + 1 : 0;
    Complex column[THREAD_ROWS + 2], sides[THREAD_ROWS];
    Real diagonal[THREAD_ROWS];
    column[0] = now[((top ? top : n) - 1) * n + x];
    UNROLLED for (int k = 0; k <= THREAD_ROWS; k++) {
        uint32_t row = top + k < n ? (top + k) * n : 0;
        column[k + 1] = now[row + x];
        if (k == THREAD_ROWS) break;
        Complex left = now[row + x_left], right = now[row + x_right];
        sides[k] = MAKE(Complex){left.re + right.re, left.im + right.im};
        diagonal[k] = energy[row + x] + 4 * curvature;
    }
    UNROLLED for (int k = 0; k < THREAD_ROWS; k++) {
        Complex above = column[k], here = column[k + 1], below = column[k + 2];
        Real h_re = diagonal[k] * here.re - curvature * (sides[k].re + (above.re + below.re));
        Real h_im = diagonal[k] * here.im - curvature * (sides[k].im + (above.im + below.im));
        if (top + k < n) {
            next[(top + k) * n + x] =
                MAKE(Complex){here.re + step * h_im + floor - floor, here.im - step * h_re + floor - floor};
        }
    }
}

BOUNDED_KERNEL(MOST_STENCIL_THREADS)
NAMED(schroedinger)(GLOBAL const NAMED(Complex) *__restrict__ now, GLOBAL const Real *__restrict__ energy,
                    GLOBAL NAMED(Complex) *__restrict__ next, int64_t n, int64_t shift, int64_t blocks_across,
                    double curvature, double step, double floor) {
    NAMED(step_cells)(now, energy, next, n, shift, blocks_across, curvature, step, floor);
}

#undef Real
#undef NAMED
