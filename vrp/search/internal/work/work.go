// Package work says how much a search does, and gives it random numbers that no thread or clock can change.
package work

import "time"

// Budget bounds a search. Whichever of Iterations and Deadline comes first ends it.
type Budget struct {
	Seed uint64
	// Iterations counts proposals, or kicks for one tour. Zero means no bound if there is a Deadline, and
	// otherwise a default that depends on the problem alone.
	Iterations int64
	// Batch is how many of them one round makes side by side. Zero means a default, which depends on the
	// problem alone unless there is a Deadline.
	Batch    int
	Deadline time.Time // zero for none
	// Quiet keeps the search for one tour from reporting its lengths and progress, as when that is one route of many.
	Quiet bool
}

// Done is what a search did. Without a deadline, the same seed with these numbers repeats it.
type Done struct {
	Iterations int64
	Batch      int
}

// Random is a stream of numbers (SplitMix64). Kernel twin: Random.
type Random uint64

// Stream returns the numbers of one proposal or part in one round.
func Stream(seed uint64, round, index int64) Random {
	return Random(mix(mix(seed+uint64(round)*golden) + uint64(index)))
}

const golden = 0x9e3779b97f4a7c15

func mix(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// Next returns 32 random bits.
func (r *Random) Next() uint32 {
	*r += golden
	return uint32(mix(uint64(*r)) >> 32)
}

// Below returns a number from 0 up to, but without, n.
func (r *Random) Below(n int32) int32 { return int32(uint64(r.Next()) * uint64(n) >> 32) }
