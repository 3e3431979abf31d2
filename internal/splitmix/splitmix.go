// Package splitmix gives random numbers (SplitMix64) that no thread or clock can change.
package splitmix

// Random is a stream of numbers.
//
//kernel:private
type Random uint64

// Stream returns the numbers of one proposal, part or individual in one round.
//
//kernel:share
func Stream(seed uint64, round, index int64) Random {
	return Random(mix(mix(seed+uint64(round)*golden) + uint64(index)))
}

const golden = 0x9e3779b97f4a7c15

func mix(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// At returns the 64 bits that lie k steps ahead, and does not move on.
//
//kernel:share
func (r Random) At(k int) uint64 { return mix(uint64(r) + uint64(k)*golden) }

// Next returns 32 random bits.
func (r *Random) Next() uint32 {
	*r += golden
	return uint32(mix(uint64(*r)) >> 32)
}

// Below returns a number from 0 up to, but without, n.
//
//kernel:share
func (r *Random) Below(n int32) int32 { return int32(uint64(r.Next()) * uint64(n) >> 32) }
