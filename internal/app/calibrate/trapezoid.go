package calibrate

import (
	"math"
	"time"
	"unsafe"

	"geotour/backend"
	"geotour/gpu"
	"geotour/internal/fault"
)

// The order of the sum: the points in runs, the runs in blocks, then the blocks.
const (
	runPoints   = 256 //kernel:share
	blockPoints = runPoints * blockThreads
	batchBlocks = 2048
)

// Trapezoid integrates 1/ln x by the trapezoidal rule, with all arithmetic in T.
func Trapezoid[T Real](run *backend.Run, from, to float64, intervals int64) (Result, error) {
	if err := checkIntegral[T](from, to, intervals); err != nil {
		return Result{}, err
	}
	lower, upper := T(min(from, to)), T(max(from, to))
	width := (upper - lower) / T(intervals)
	sums := make([]T, batchBlocks)
	sumBlocks := func(first, end int64, sums []T) {
		run.For(len(sums), 1, func(_, block, _ int) {
			start := first + int64(block)*blockPoints
			sums[block] = sumBlock(lower, width, start, min(start+blockPoints, end))
		})
	}
	if card := run.Card(); card != nil {
		out := gpu.Make[T](card, batchBlocks)
		defer out.Free()
		sumBlocks = func(first, end int64, sums []T) {
			card.Launch("trapezoid_"+precisionOf[T](), len(sums), blockThreads, gpu.Float(float64(lower)),
				gpu.Float(float64(width)), first, end, out.Arg())
			out.Download(sums)
		}
	}
	began := begin(run, "trapezoid")
	total := (sumRun(lower, 0, 0, 1) + sumRun(upper, 0, 0, 1)) / 2
	inBatches(run, 1, intervals, batchBlocks*blockPoints, func(first, end int64) {
		batch := sums[:ceilDiv(end-first, blockPoints)]
		sumBlocks(first, end, batch)
		for _, sum := range batch {
			total += sum
		}
	})
	total *= width
	if to < from {
		total = -total
	}
	if math.IsInf(float64(total), 0) || math.IsNaN(float64(total)) {
		return Result{}, fault.Input("trapezoid: the integral from %v to %v does not fit into %T", from, to, total)
	}
	return Result{Value: float64(total), Seconds: time.Since(began).Seconds()}, run.Err()
}

func checkIntegral[T Real](from, to float64, intervals int64) error {
	for k, bound := range []float64{from, to} {
		name := []string{"from", "to"}[k]
		switch rounded := T(bound); {
		case !(bound > 1):
			return fault.Input("trapezoid: the bound %s is %v, and has to be above 1, where 1/ln x has its pole",
				name, bound)
		case rounded == 1 || math.IsInf(float64(rounded), 0):
			return fault.Input("trapezoid: the bound %s is %v, which is %v in %T, and has to be finite and above 1",
				name, bound, rounded, rounded)
		}
	}
	return checkCount("trapezoid: intervals", intervals, 1, largestCount)
}

func sumBlock[T Real](from, width T, first, end int64) (sum T) {
	for ; first < end; first += runPoints {
		sum += sumRun(from, width, first, min(first+runPoints, end))
	}
	return sum
}

// sumRun adds up 1/ln x at the points from first up to end. With x = 2ᵏm and m near 1, ln x is
// k ln 2 + 2 artanh s, where s = (m − 1)/(m + 1). Its twin is sum_run in calibrate.cu.
//
//nolint:unconvert // see Real
func sumRun[T Real](from, width T, first, end int64) (sum T) {
	const rootHalf32, rootHalf64 = 0x3f3504f3, 0x3fe6a09e667f3bcd // the bits of √½
	single := unsafe.Sizeof(sum) == 4
	// Three short loops let the processor overlap more points than one long one would.
	var logs, ratios [runPoints]T
	n := int(min(end-first, runPoints))
	for i := range n {
		x := from + T(T(first+int64(i))*width)
		var k, m T
		if single {
			above := math.Float32bits(float32(x)) - rootHalf32
			k, m = T(int32(above>>23)), T(math.Float32frombits(above&(1<<23-1)+rootHalf32))
		} else {
			above := math.Float64bits(float64(x)) - rootHalf64
			k, m = T(int32(above>>52)), T(math.Float64frombits(above&(1<<52-1)+rootHalf64))
		}
		logs[i], ratios[i] = T(k*math.Ln2), (m-1)/(m+1)
	}
	for i, s := range ratios[:n] {
		z := s * s
		z2 := z * z
		z4 := z2 * z2
		series := T(z*(2.0/3)) + T(z2*(2.0/5+T(z*(2.0/7))))
		if single {
			series += T(z4 * (2.0 / 9))
		} else {
			series += T(z4 * (2.0/9 + T(z*(2.0/11)) + T(z2*(2.0/13+T(z*(2.0/15)))) + T(z4*(2.0/17+T(z*(2.0/19))))))
		}
		logs[i] += T(s * (2 + series))
	}
	for _, log := range logs[:n] {
		sum += 1 / log
	}
	return sum
}
