package savings

import (
	"geotour/backend"
	"geotour/geo"
	"geotour/gpu"
)

const (
	findWarps = 4 // matches sweep.cuh
	// looksInLaunch bounds the places that one launch looks at, should every end walk the whole front.
	looksInLaunch = 1 << 31
)

// cardFormula is a geo.Formula on the card.
type cardFormula struct {
	sites gpu.Slice[geo.Site]
	rule  geo.Rule
	scale float64
}

func uploadFormula(card *gpu.Session, costs *geo.Formula) cardFormula {
	sites, rule := costs.Recipe()
	return cardFormula{gpu.Copy(card, sites), rule, costs.Scale()}
}

// cardFinder is the finder on the GPU.
type cardFinder struct {
	*front
	run     *backend.Run
	formula cardFormula
	ends    gpu.Slice[openEnd]
	list    *cardPairs
	flooded gpu.Slice[int32]
	counts  gpu.Slice[uint32] // of pairs and flooded ends; kernel twin: Found
}

func newCardFinder(run *backend.Run, f *front) *cardFinder {
	run.Stage("upload", backend.GPU)
	card := run.Card()
	return &cardFinder{
		front: f, run: run, formula: uploadFormula(card, f.costs),
		list: newCardPairs(run, f.costs.Len(), 2*fewPairs), counts: gpu.Make[uint32](card, 2),
	}
}

func (c *cardFinder) pairs() ([]pair, []int32) {
	c.run.Stage("find pairs", backend.GPU)
	c.ends.Reserve(c.run.Card(), max(len(c.open), sortTile))
	c.flooded.Reserve(c.run.Card(), max(len(c.open), sortTile))
	c.ends.Upload(c.open)
	pairs, floods := c.find()
	if pairs > c.room() {
		c.list.reserve(pairs)
		pairs, floods = c.find()
	}
	flooded := make([]int32, floods)
	c.flooded.Download(flooded)
	c.run.Stage("sort", backend.GPU)
	return c.list.sorted(pairs, c.lo, c.hi-1), flooded
}

func (c *cardFinder) room() int { return c.list.pairs.Len() }

func (c *cardFinder) find() (pairs, flooded int) {
	c.counts.Clear()
	n := len(c.open)
	inLaunches(c.run, n, looksInLaunch/max(n, 1), func(first, count int) {
		c.run.Card().Launch("find_pairs", blocksFor(count, findWarps), findWarps*32,
			c.ends.Arg(), int64(n), int64(first), int64(first+count), gpu.Float(float64(c.maxReach)),
			int64(c.waiting), c.lo, c.hi, c.limits.load, c.limits.length, c.limits.stops,
			c.formula.sites.Arg(), int64(c.formula.rule), gpu.Float(c.formula.scale),
			c.list.pairs.Arg(), int64(c.room()), c.flooded.Arg(), c.counts.Arg())
	})
	var counts [2]uint32
	c.counts.Download(counts[:])
	if c.run.Err() != nil {
		return 0, 0
	}
	return int(counts[0]), int(counts[1])
}
