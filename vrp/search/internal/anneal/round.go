package anneal

import (
	"math/bits"

	"geotour/geo"
	"geotour/vrp/internal/work"
)

const (
	seedWindow = 64 // stops among which a proposal draws its seed
	// The fixed point of a spacing, of a temperature and of a logarithm.
	spacingBits, temperatureBits, logBits = 4, 16, 8
	thresholdBits                         = spacingBits + temperatureBits + logBits
	// A ticket holds the round, the size of the change in spacings, and the index.
	sizeBits, largestSize, largestChange = 8, 254, 1 << 54
)

// Round is what all proposals of one chain share in one round.
type Round struct {
	Seed        uint64
	Number      int64
	Batch       int64
	Temperature int64 // in 65,536ths of a stop's spacing
}

// InChain returns the round as one of several chains plays it.
//
//kernel:share
func (r Round) InChain(chain int64) Round {
	const chainShift = 44 // keeps the chains' seeds away from those of later annealings
	r.Seed += uint64(chain) << chainShift
	return r
}

// Begin returns a proposal's random numbers and the stop round which it works. The proposals of a round are
// spread over the stops, and each index creeps on from round to round.
//
//kernel:share
func (r *Round) Begin(index int64, stops int32) (random work.Random, seed int32) {
	random = work.Stream(r.Seed, r.Number, index)
	seed = int32((index*int64(stops)/r.Batch + r.Number/2 + int64(random.Below(seedWindow))) % int64(stops))
	return random, seed
}

// Threshold returns the most that a proposal may add: spacing × temperature × -log2 of a random share, in
// integers. Spacing is in sixteenths of a step.
//
//kernel:share
func (r *Round) Threshold(spacing geo.Cost, random uint32) geo.Cost {
	zeros := bits.LeadingZeros32(random | 1)
	log := int64(zeros+1)<<logBits - int64(random<<zeros>>(31-logBits)%(1<<logBits)) // straight between powers of two
	hi, lo := bits.Mul64(uint64(spacing), uint64(r.Temperature*log))
	return geo.Cost(hi<<(64-thresholdBits) | lo>>thresholdBits)
}

// Degrees returns the temperature in a stop's spacing.
//
//kernel:share
func (r *Round) Degrees() float64 { return float64(r.Temperature) / (1 << temperatureBits) }

// Ticket ranks an accepted proposal: above all of earlier rounds, then by how much it changes the cost, then
// by its index. Large changes are the rare ones, and would seldom win all their claims. They rank first in
// both directions, as favouring gains would cool the search.
//
//kernel:share
func (r *Round) Ticket(change, spacing geo.Cost, index int) int64 {
	size := min(min(max(change, -change), largestChange)<<sizeBits/spacing, largestSize) + 1
	return (r.Number<<sizeBits+int64(size))*work.MaxBatch + int64(index)
}

// Probes is how many routes a proposal looks at, where it cannot look at all.
const Probes = 32 //kernel:share

// Probe returns one of them. They are spread evenly over so many, from a first on, and differ as far as those go.
//
//kernel:share
func Probe(first, k, count int32) int32 { return (first + k*max(count, Probes)/Probes) % count }
