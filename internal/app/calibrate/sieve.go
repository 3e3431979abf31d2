package calibrate

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
	"sync"
	"sync/atomic"
	"time"
	"unsafe"

	"geotour/backend"
	"geotour/gpu"
)

// A byte of the sieve stands for 30 numbers, and its bits for those that 2, 3 and 5 do not divide. A set
// bit is a number crossed off. A turn of a prime p is p bytes, in which it has eight such multiples.
const wheel = 30 //kernel:share

var spokes = [8]int{1, 7, 11, 13, 17, 19, 23, 29}

// bitOf maps a remainder on the wheel to its bit.
var bitOf = [wheel]byte{1: 1, 7: 2, 11: 4, 13: 8, 17: 16, 19: 32, 23: 64, 29: 128}

const (
	// The multiples of primes below firstSieved are copied from patterns instead of crossed off.
	firstSieved = 101
	// window is the bytes that stay in the first-level cache while the primes below windowedBelow cross them.
	window, windowedBelow = 24 << 10, 4096
	leastSegment          = 12 * window
)

//kernel:share
const (
	blockThreads, sieveThreads = 256, 512
	cardSegment                = 32 << 10
	warpPrimesBelow            = 2048
)

// Sieve counts the primes below n with a segmented sieve of Eratosthenes.
func Sieve(run *backend.Run, n int64) (Result, error) {
	if err := checkCount("sieve: n", n, 0, largestCount); err != nil {
		return Result{}, err
	}
	began := begin(run, "sieve")
	count, err := survivors(run, 0, n)
	for number := range uint32(min(n, firstSieved)) {
		if isPrime(number) {
			count++
		}
	}
	if n > 1 {
		count-- // nothing crosses 1 off
	}
	return Result{Value: float64(count), Seconds: time.Since(began).Seconds()}, err
}

// survivors counts the numbers below n that are not crossed off, from a byte on that is a multiple of 4.
func survivors(run *backend.Run, firstByte, n int64) (int64, error) {
	root := int(math.Sqrt(float64(n))) + 1
	primes := sievingPrimes(root)
	if run.Card() != nil {
		return survivorsOnCard(run, primes, firstByte, n), run.Err()
	}
	// A margin on either side takes the turns that reach over a segment's ends.
	size := max(leastSegment, ceilDiv(2*root, window)*window)
	stride := size + 2*root
	if err := run.ClaimMemory("sieve: n", uint64(stride*run.Threads())); err != nil {
		return 0, err
	}
	buffers, err := backend.Make[byte](run, stride*run.Threads())
	if err != nil {
		return 0, err
	}
	var count atomic.Int64
	inBatches(run, firstByte, ceilDiv(n, wheel), int64(size*run.Threads()*64), func(first, end int64) {
		run.For(int(end-first), size, func(worker, lo, hi int) {
			buffer := buffers[worker*stride:][:stride]
			s := segment{buffer: buffer, margin: root, first: first + int64(lo), size: hi - lo}
			s.sift(primes)
			count.Add(s.survivors(n))
		})
	})
	return count.Load(), run.Err()
}

// sievingPrimes lists the primes from firstSieved on and below a limit.
func sievingPrimes(limit int) (primes []uint32) {
	crossed := make([]bool, limit)
	for p := 2; p < limit; p++ {
		if crossed[p] {
			continue
		}
		if p >= firstSieved {
			primes = append(primes, uint32(p))
		}
		for multiple := p * p; multiple < limit; multiple += p {
			crossed[multiple] = true
		}
	}
	return primes
}

// pattern is the sieve's bytes for a few small primes. It repeats, and holds four periods and a window more.
type pattern struct {
	period int
	bytes  []byte
}

var patterns = sync.OnceValue(func() (all []pattern) {
	for _, primes := range [][]int{
		{7, 11, 13, 17}, {19, 23, 29}, {31, 37}, {41, 43}, {47, 53}, {59, 61}, {67, 71}, {73, 79}, {83, 89}, {97},
	} {
		period := 1
		for _, p := range primes {
			period *= p
		}
		bytes := make([]byte, 4*period+window)
		for _, p := range primes {
			for _, spoke := range spokes {
				for at := p * spoke / wheel; at < len(bytes); at += p {
					bytes[at] |= bitOf[p*spoke%wheel]
				}
			}
		}
		all = append(all, pattern{period: period, bytes: bytes})
	}
	return all
})

// segment is size bytes of the sieve, from the byte first on. Its twin is sieve_count in calibrate.cu.
type segment struct {
	buffer       []byte
	margin, size int
	first        int64
}

func (s *segment) sift(primes []uint32) {
	for at := 0; at < s.size; at += window {
		s.stamp(at)
	}
	windowed, _ := slices.BinarySearch(primes, windowedBelow)
	var next [windowedBelow / 4]int
	for k, p := range primes[:windowed] {
		next[k] = s.firstTurn(p)
	}
	for at := 0; at < s.size; at += window {
		for k, p := range primes[:windowed] {
			next[k] = s.cross(p, next[k], min(at+window, s.size))
		}
	}
	for _, p := range primes[windowed:] {
		turn := s.firstTurn(p)
		if turn >= s.size {
			break
		}
		s.cross(p, turn, s.size)
	}
}

// stamp fills a window from the patterns.
func (s *segment) stamp(at int) {
	out := (*[window]byte)(s.buffer[s.margin+at:])
	clear(out[:])
	for group := range slices.Chunk(patterns(), 5) {
		from := func(k int) *[window]byte {
			return (*[window]byte)(group[k].bytes[(s.first+int64(at))%int64(group[k].period):])
		}
		a, b, c, d, e := from(0), from(1), from(2), from(3), from(4)
		for i := 0; i <= window-8; i += 8 {
			word := func(bytes *[window]byte) uint64 { return binary.LittleEndian.Uint64(bytes[i : i+8]) }
			binary.LittleEndian.PutUint64(out[i:i+8], word(out)|word(a)|word(b)|word(c)|word(d)|word(e))
		}
	}
}

// firstTurn returns where the turn with the segment's first byte begins, or the one with p² if that is later.
func (s *segment) firstTurn(prime uint32) int {
	p := int64(prime)
	return int(max(s.first/p, p/wheel)*p - s.first)
}

// cross does the turns of a prime that begin before end, and returns the next.
func (s *segment) cross(prime uint32, turn, end int) int {
	p := int(prime)
	_, _ = s.buffer[s.margin-p], s.buffer[s.margin+end+p-1] // the bounds of all that follows
	base, m := unsafe.Pointer(&s.buffer[s.margin]), &spokeBits[prime%wheel]
	at := func(spoke uint32) int { return int(prime * spoke / wheel) }
	o0, o1, o2, o3, o4, o5, o6, o7 := at(1), at(7), at(11), at(13), at(17), at(19), at(23), at(29)
	for ; turn < end; turn += p {
		bytes := unsafe.Add(base, turn)
		*(*byte)(unsafe.Add(bytes, o0)) |= m[0]
		*(*byte)(unsafe.Add(bytes, o1)) |= m[1]
		*(*byte)(unsafe.Add(bytes, o2)) |= m[2]
		*(*byte)(unsafe.Add(bytes, o3)) |= m[3]
		*(*byte)(unsafe.Add(bytes, o4)) |= m[4]
		*(*byte)(unsafe.Add(bytes, o5)) |= m[5]
		*(*byte)(unsafe.Add(bytes, o6)) |= m[6]
		*(*byte)(unsafe.Add(bytes, o7)) |= m[7]
	}
	return turn
}

// spokeBits has the bits of a turn's multiples, by the prime's remainder on the wheel.
var spokeBits = func() (table [wheel][8]byte) {
	for remainder := range table {
		for k, spoke := range spokes {
			table[remainder][k] = bitOf[remainder*spoke%wheel]
		}
	}
	return table
}()

func (s *segment) survivors(n int64) int64 {
	bytes := s.buffer[s.margin:][:s.size]
	for k, spoke := range spokes {
		if (s.first+int64(s.size)-1)*wheel+int64(spoke) >= n {
			bytes[s.size-1] |= 1 << k
		}
	}
	count := 0
	for ; len(bytes) >= 8; bytes = bytes[8:] {
		count += bits.OnesCount64(^binary.LittleEndian.Uint64(bytes))
	}
	for _, b := range bytes {
		count += bits.OnesCount8(^b)
	}
	return int64(count)
}

func survivorsOnCard(run *backend.Run, primes []uint32, firstByte, n int64) int64 {
	card := run.Card()
	var bytes []byte
	var periods []uint32
	for _, p := range patterns() {
		bytes = append(bytes, p.bytes[:4*p.period]...)
		periods = append(periods, uint32(p.period))
	}
	words := gpu.Copy(card, bytes)
	lengths := gpu.Copy(card, periods)
	sieving := gpu.Copy(card, primes)
	defer words.Free()
	defer lengths.Free()
	defer sieving.Free()
	forWarps, _ := slices.BinarySearch(primes, warpPrimesBelow)
	const launchWork, segmentWork = 200_000_000, 25_000 // in primes to cross off; they keep a launch short
	segments := int64(launchWork / (len(primes) + segmentWork))
	return countOnCard(card, func(total gpu.Slice[int64]) {
		inBatches(run, firstByte, ceilDiv(n, wheel), segments*cardSegment, func(lo, hi int64) {
			card.Launch("sieve_count", int(ceilDiv(hi-lo, cardSegment)), sieveThreads, lo, n,
				words.Arg(), lengths.Arg(), int64(len(periods)), sieving.Arg(),
				int64(forWarps), int64(len(primes)), total.Arg())
			card.Wait()
		})
	})
}
