package calibrate

import (
	"math"
	"sync/atomic"
	"time"

	"geotour/backend"
	"geotour/gpu"
)

// Trial counts the primes below n by trial division. It is the plain twin of Sieve.
func Trial(run *backend.Run, n int64) (Result, error) {
	if err := checkCount("trial: n", n, 0, math.MaxUint32); err != nil {
		return Result{}, err
	}
	const batch, piece = 1 << 20, 1024 // numbers between two reports, and for a thread
	var count atomic.Int64
	began := begin(run, "trial")
	if card := run.Card(); card != nil {
		count.Store(countOnCard(card, func(total gpu.Slice[int64]) {
			inBatches(run, 0, n, batch, func(lo, hi int64) {
				card.Launch("trial_count", int(ceilDiv(hi-lo, blockThreads)), blockThreads, lo, hi, total.Arg())
				card.Wait()
			})
		}))
	} else {
		inBatches(run, 0, n, batch, func(first, end int64) {
			run.For(int(end-first), piece, func(_, lo, hi int) {
				found := int64(0)
				for number := first + int64(lo); number < first+int64(hi); number++ {
					if isPrime(uint32(number)) {
						found++
					}
				}
				count.Add(found)
			})
		})
	}
	return Result{Value: float64(count.Load()), Seconds: time.Since(began).Seconds()}, run.Err()
}

// isPrime has the twin is_prime in calibrate.cu.
func isPrime(number uint32) bool {
	if number < 3 || number%2 == 0 {
		return number == 2
	}
	for divisor := uint32(3); uint64(divisor)*uint64(divisor) <= uint64(number); divisor += 2 {
		if number%divisor == 0 {
			return false
		}
	}
	return true
}

// countOnCard returns what the launched kernels add to a total.
func countOnCard(card *gpu.Session, launch func(total gpu.Slice[int64])) int64 {
	count := []int64{0}
	total := gpu.Copy(card, count)
	defer total.Free()
	launch(total)
	total.Download(count)
	return count[0]
}
