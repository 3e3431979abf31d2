package savings

import (
	"math/bits"

	"geotour/backend"
	"geotour/geo"
	"geotour/gpu"
	"geotour/internal/integers"
)

//kernel:share
const (
	deviceDigitBits = 8
	sortThreads     = 1024
	sortTile        = 8192
)

const (
	fewPairs = 2 * sortTile // one block sorts these sooner than three launches a pass would
	// pairsInLaunch keeps a launch under a second on the slowest cards.
	pairsInLaunch = 1 << 25
)

// devicePairs is a list of pairs on the card, with the room to sort it.
type devicePairs struct {
	run          *backend.Run
	stopBits     int
	pairs, spare gpu.Slice[pair]
	counts       gpu.Slice[uint32]
	downloaded   []pair
}

func newDevicePairs(run *backend.Run, places, capacity int) *devicePairs {
	c := &devicePairs{run: run, stopBits: bits.Len(uint(places - 1))}
	c.reserve(capacity)
	return c
}

func (c *devicePairs) reserve(capacity int) {
	device := c.run.Card()
	c.pairs.Reserve(device, capacity)
	c.spare.Reserve(device, capacity)
	c.counts.Reserve(device, (integers.CeilDiv(c.pairs.Len(), sortTile)+1)<<deviceDigitBits)
}

// sort orders the first n pairs, whose savings lie from lowest to highest. Equal savings keep their order,
// or with byStops go by i and j. Done, if not nil, hears the share of the passes made.
func (c *devicePairs) sort(n int, lowest, highest geo.Cost, byStops bool, done func(share float64)) {
	device := c.run.Card()
	shift, top := 2*c.stopBits, 2*c.stopBits+bits.Len64(uint64(highest-lowest))
	if byStops {
		shift = 0
	}
	passes := integers.CeilDiv(top-shift, deviceDigitBits)
	if n < 2 {
		return
	}
	if n <= fewPairs {
		device.Launch("savings_sort_few", 1, sortThreads, c.pairs, n, c.spare, highest, c.stopBits, shift, passes)
		if passes%2 == 1 {
			c.pairs, c.spare = c.spare, c.pairs
		}
		return
	}
	tiles := integers.CeilDiv(n, sortTile)
	for pass := range passes {
		eachTile := func(kernel string, more ...any) {
			inLaunches(c.run, tiles, pairsInLaunch/sortTile, func(first, count int) {
				device.Launch(kernel, count, sortThreads, c.pairs, n, c.counts, tiles, first,
					highest, c.stopBits, shift+pass*deviceDigitBits, gpu.Args(more))
			})
		}
		eachTile("savings_sort_count")
		device.Launch("savings_sort_scan", 1<<deviceDigitBits, sortThreads, c.counts, tiles)
		eachTile("savings_sort_scatter", c.spare)
		c.pairs, c.spare = c.spare, c.pairs
		if done != nil {
			done(float64(pass+1) / float64(passes))
		}
	}
}

// download returns the first n pairs. The result lasts until the next call.
func (c *devicePairs) download(n int) []pair {
	c.downloaded = resized(c.downloaded, n)
	c.pairs.Download(c.downloaded)
	if c.run.Err() != nil {
		return nil
	}
	return c.downloaded
}

// inLaunches cuts n items into launches. It lets each end before the next, so that a cancel is seen.
func inLaunches(run *backend.Run, n, inLaunch int, launch func(first, count int)) {
	for first := 0; first < n && run.Err() == nil; first += inLaunch {
		if first > 0 {
			run.Card().Wait()
		}
		launch(first, min(inLaunch, n-first))
	}
}
