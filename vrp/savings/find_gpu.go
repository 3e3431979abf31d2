package savings

import (
	"geotour/backend"
	"geotour/geo"
	"geotour/gpu"
	"geotour/internal/geodesy"
	"geotour/internal/integers"
)

const (
	findWarps    = 4 //kernel:share
	endsInLaunch = 1 << 17
)

// deviceFormula is a geodesy.Formula on the card.
type deviceFormula struct {
	sites gpu.Slice[geodesy.Site]
	rule  geodesy.Rule
	scale float64
}

func uploadFormula(device *gpu.Session, costs *geodesy.Formula) deviceFormula {
	sites, rule := costs.Recipe()
	return deviceFormula{sites: gpu.Copy(device, sites), rule: rule, scale: costs.Scale()}
}

// findCounts are the lengths of the lists that the card writes.
//
//kernel:share
type findCounts struct{ pairs, flooded uint32 }

// deviceFinder is the finder on the GPU.
type deviceFinder struct {
	*front
	run     *backend.Run
	formula deviceFormula
	out     gpu.Slice[geo.Cost]
	ends    gpu.Slice[openEnd]
	list    *devicePairs
	flooded gpu.Slice[int32]
	counts  gpu.Slice[findCounts]
	sorter  pairSorter
}

func newDeviceFinder(run *backend.Run, f *front) *deviceFinder {
	run.Stage("upload", backend.GPU)
	device := run.Card()
	return &deviceFinder{
		front: f, run: run, formula: uploadFormula(device, f.costs), out: gpu.Copy(device, f.out),
		list: newDevicePairs(run, f.costs.Len(), 2*fewPairs), counts: gpu.Make[findCounts](device, 1),
		sorter: pairSorter{own: f.own},
	}
}

func (c *deviceFinder) pairs() ([]pair, []int32) {
	c.run.Stage("find pairs", backend.GPU)
	c.ends.Reserve(c.run.Card(), max(len(c.open), sortTile))
	c.flooded.Reserve(c.run.Card(), max(len(c.open), sortTile))
	c.ends.Upload(c.open)
	c.launch()
	c.prepare()
	pairs, floods := c.found()
	if pairs > c.list.pairs.Len() {
		c.list.reserve(pairs)
		c.launch()
		pairs, floods = c.found()
	}
	flooded := make([]int32, floods)
	c.flooded.Download(flooded)
	c.run.Stage("sort", backend.GPU)
	c.list.sort(pairs, c.lo, c.hi-1, false, nil)
	sorted := c.list.download(pairs)
	c.run.Stage("merge", backend.CPU)
	c.sorter.orderTies(sorted)
	return sorted, flooded
}

func (c *deviceFinder) launch() {
	c.counts.Clear()
	inLaunches(c.run, len(c.open), endsInLaunch, func(first, count int) {
		c.run.Card().Launch("savings_find_pairs", integers.CeilDiv(count, findWarps), findWarps*gpu.Lanes,
			c.ends, len(c.open), first, first+count, float64(c.maxReach),
			c.waiting, c.lo, c.hi, c.limits.load, c.limits.length, c.limits.stops,
			c.formula.sites, c.formula.rule, c.formula.scale, c.out,
			c.list.pairs, c.list.pairs.Len(), c.flooded, c.counts)
	})
}

func (c *deviceFinder) found() (pairs, flooded int) {
	var counts [1]findCounts
	c.counts.Download(counts[:])
	if c.run.Err() != nil {
		return 0, 0
	}
	return int(counts[0].pairs), int(counts[0].flooded)
}
