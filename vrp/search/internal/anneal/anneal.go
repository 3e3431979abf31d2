// Package anneal plays the rounds of a simulated annealing, cooling as its budget is used up. In a round,
// proposals are made against one frozen plan; those accepted claim what they touch, and the winners are applied.
package anneal

import (
	"math/bits"
	"time"

	"geotour/backend"
	"geotour/geo"
	"geotour/gpu"
	"geotour/internal/integers"
	"geotour/vrp/internal/work"
)

// So many proposals, or on a card so many rounds at most, pass between two looks at the clock.
const (
	proposalsInStint = 256
	deviceStint      = 32
)

// longestStint bounds the wait for a card, whose rounds are slow where long routes have timetables.
const longestStint = 100 * time.Millisecond

const (
	//kernel:share
	proposalWarps = 4  // to a block of a kernel
	seedWindow    = 64 // stops among which a proposal draws its seed
	// The fixed point of a spacing, of a temperature and of a logarithm.
	spacingBits, temperatureBits, logBits = 4, 16, 8
	thresholdBits                         = spacingBits + temperatureBits + logBits
	// A ticket holds the round, the size of the change in spacings, and the index.
	sizeBits, largestSize, largestChange = 8, 254, 1 << 54
)

// Round is what all proposals of one round share.
type Round struct {
	Seed        uint64
	Number      int64
	Batch       int64
	Temperature int64 // in 65,536ths of a stop's spacing
}

// Engine plays rounds, on the host or on the card.
type Engine interface {
	Play(r *Round)
	// LowestCost returns the cost of the best plan, as of a few rounds ago at most.
	LowestCost() geo.Cost
}

// Run plays rounds until the budget is used up or the run ends. Reported costs are shifted by so much.
func Run(run *backend.Run, engine Engine, s *Schedule, shift geo.Cost) work.Done {
	// The temperature changes after the same rounds on every back end.
	cooled := max(proposalsInStint/int64(s.Batch), 1)
	stint, on := cooled, run.Host()
	if run.Card() != nil {
		stint, on = 1, backend.GPU
	}
	run.Stage("search", on)
	s.begin()
	nextLook, lastLook := int64(0), time.Now()
	for r := (Round{Seed: s.Seed}); s.share() < 1; r.Number++ {
		if r.Number%cooled == 0 {
			r.Temperature = s.temperature()
		}
		r.Batch = int64(s.Batch)
		if s.Iterations > 0 {
			r.Batch = min(r.Batch, s.Iterations-s.done)
		}
		engine.Play(&r)
		s.done += r.Batch
		if r.Number < nextLook {
			continue
		}
		cost := engine.LowestCost()
		if on == backend.GPU {
			stint, lastLook = nextDeviceStint(stint, time.Since(lastLook)), time.Now()
		}
		nextLook += stint
		s.readClock()
		if run.Err() != nil {
			break
		}
		run.Reached(cost + shift)
		run.Report(s.progress())
	}
	return s.Done()
}

// nextDeviceStint returns how many rounds follow some that took so long.
func nextDeviceStint(rounds int64, took time.Duration) int64 {
	fitting := rounds * int64(longestStint) / max(int64(took), 1)
	return max(min(fitting, 2*rounds, deviceStint), 1)
}

// Grid returns the blocks and threads of a kernel in which each warp takes one proposal. There is a block even
// for a batch of none.
func (r *Round) Grid() (blocks, threads int) {
	return max(integers.CeilDiv(int(r.Batch), proposalWarps), 1), proposalWarps * gpu.Lanes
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

// Ticket ranks an accepted proposal: above all of earlier rounds, then by how much it changes the cost, then
// by its index. Large changes are the rare ones, and would seldom win all their claims. They rank first in
// both directions, as favouring gains would cool the search.
//
//kernel:share
func (r *Round) Ticket(change, spacing geo.Cost, index int) int64 {
	size := min(min(max(change, -change), largestChange)<<sizeBits/spacing, largestSize) + 1
	return (r.Number<<sizeBits+int64(size))*work.MaxBatch + int64(index)
}
