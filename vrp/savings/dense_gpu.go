package savings

import (
	"slices"

	"geotour/backend"
	"geotour/geo"
	"geotour/gpu"
	"geotour/internal/geodesy"
	"geotour/internal/integers"
)

const (
	denseThreads       = 512 //kernel:share
	deviceBytesPerPair = 33  // two lists of pairs, and the sort's counts
	// The merge filters a window of pairs at a time, and sizes it to keep about fewPairs of them.
	smallestWindow = 1 << 12
	largestWindow  = 1 << 22
)

// deviceStages is Dense on the GPU. Until the sort needs it, the spare list holds the table of distances in
// its first half and the marked pairs in its second.
type deviceStages struct {
	grid
	run             *backend.Run
	device          *gpu.Session
	costs           geo.Costs
	all, kept       *devicePairs
	counter         gpu.Slice[uint32]
	lowest, highest geo.Cost
}

func openDeviceStages(run *backend.Run, costs geo.Costs, g grid) (denseStages, error) {
	c := &deviceStages{grid: g, run: run, device: run.Card(), costs: costs}
	window := min(g.pairs(), largestWindow)
	if err := g.checkFit(uint64(g.pairs()+window)*deviceBytesPerPair, c.device.CheckMemory); err != nil {
		return nil, err
	}
	c.all, c.kept = newDevicePairs(run, g.places, g.pairs()), newDevicePairs(run, g.places, window)
	c.counter = gpu.Make[uint32](c.device, 1)
	return c, run.Err()
}

func (c *deviceStages) table() gpu.Slice[geo.Cost] { return gpu.As[geo.Cost](c.all.spare) }

// eachChunk runs a step for each launch's rows and waits for it, while progress goes from begin to end.
func (c *deviceStages) eachChunk(pairs int, begin, end float64, step func(firstRow, rows int)) {
	cuts := c.chunks(pairs)
	for k := 0; k+1 < len(cuts) && c.run.Err() == nil; k++ {
		c.run.Report(begin + (end-begin)*float64(k)/float64(len(cuts)))
		step(cuts[k], cuts[k+1]-cuts[k])
		c.device.Wait()
	}
}

// forPairs launches a kernel with a thread for each of n pairs.
func (c *deviceStages) forPairs(kernel string, n int, args ...any) {
	c.device.Launch(kernel, integers.CeilDiv(n, denseThreads), denseThreads, args...)
}

// count runs launches that add to the counter, and returns their total.
func (c *deviceStages) count(launch func()) int {
	c.counter.Clear()
	launch()
	var total [1]uint32
	c.counter.Download(total[:])
	return int(total[0])
}

func (c *deviceStages) distances() {
	formula, isFormula := c.costs.(*geodesy.Formula)
	if !isFormula {
		c.uploadTable()
		return
	}
	c.lowest = -geo.Cost(3*formula.Slack()) - 1
	onDevice, marked := uploadFormula(c.device, formula), gpu.As[uint32](c.table().From(c.pairs()))
	c.eachChunk(pairsInLaunch, 0, savingsBegin, func(firstRow, rows int) {
		c.patch(marked, c.count(func() {
			c.device.Launch("savings_dense_distances", rows, denseThreads, c.table(), c.places, firstRow,
				onDevice.sites, onDevice.rule, onDevice.scale, marked, c.counter)
		}))
	})
}

// patch costs the marked pairs on the host.
func (c *deviceStages) patch(marked gpu.Slice[uint32], n int) {
	if n == 0 || c.run.Err() != nil {
		return
	}
	cells, costs := make([]uint32, n), make([]geo.Cost, n)
	marked.Download(cells)
	c.run.Stage("distances near the antipode", c.run.Host())
	c.run.For(n, 256, func(_, lo, hi int) {
		for k := lo; k < hi; k++ {
			costs[k] = c.costs.Cost(int(cells[k]>>placeBits), int(uint16(cells[k])))
		}
	})
	c.run.Stage("distances", backend.GPU)
	staged := gpu.As[geo.Cost](c.all.pairs)
	staged.Upload(costs)
	c.forPairs("savings_dense_patch", n, c.table(), c.places, marked, staged, n)
}

func (c *deviceStages) uploadTable() {
	c.lowest = never
	var cells []geo.Cost
	c.eachChunk(1<<20, 0, savingsBegin, func(firstRow, rows int) {
		start := c.rowStart(firstRow)
		cells = resized(cells, c.rowStart(firstRow+rows)-start)
		for i := firstRow; i < firstRow+rows; i++ {
			c.costs.Row(i, c.firstColumn(i), cells[c.rowStart(i)-start:c.rowStart(i+1)-start])
		}
		c.table().From(start).Upload(cells)
	})
}

func (c *deviceStages) savings(r *routes) {
	c.highest = slices.Max(r.back) + slices.Max(r.out)
	back, out := gpu.Copy(c.device, r.back), gpu.Copy(c.device, r.out)
	c.eachChunk(pairsInLaunch, savingsBegin, sortBegins, func(firstRow, rows int) {
		c.device.Launch("savings_dense_savings", rows, denseThreads, c.table(), c.places, c.symmetric, firstRow,
			back, out, c.all.pairs)
	})
}

func (c *deviceStages) sort() {
	c.all.sort(c.pairs(), c.lowest, c.highest, false, func(share float64) {
		c.run.Report(sortBegins + (checkBegins-sortBegins)*share)
	})
	c.device.Wait()
}

func (c *deviceStages) isSorted() bool {
	return c.count(func() {
		inLaunches(c.run, c.pairs()-1, pairsInLaunch, func(first, count int) {
			c.forPairs("savings_dense_check", count, c.all.pairs.From(first), count, c.counter)
		})
	}) == 0
}

// merge tries the pairs in order. Nearly all are refused, which the card finds out beforehand.
func (c *deviceStages) merge(r *routes) {
	roles, ends := gpu.Make[uint8](c.device, c.places), gpu.Make[route](c.device, c.places)
	window, uploadedAt := smallestWindow, -1
	for first := 0; first < c.pairs() && r.count > 1 && c.run.Err() == nil; {
		c.run.Stage("filter pairs", backend.GPU)
		c.run.Report(mergeBegins + (1-mergeBegins)*float64(first)/float64(c.pairs()))
		if uploadedAt != r.count {
			roles.Upload(r.roles)
			ends.Upload(r.ends)
			uploadedAt = r.count
		}
		n := min(window, c.pairs()-first)
		kept := c.count(func() {
			c.forPairs("savings_dense_filter", n, c.all.pairs.From(first), n, r.floor,
				roles, ends, r.limits.load, r.limits.length, r.limits.stops, c.kept.pairs, c.counter)
		})
		c.kept.sort(kept, c.lowest, c.highest, true, nil)
		pairs := c.kept.download(kept)
		c.run.Stage("merge", backend.CPU)
		for _, p := range pairs {
			r.try(p)
		}
		first += n
		window = min(2*window, largestWindow)
		if kept > fewPairs {
			window = max(n/2, smallestWindow)
		}
	}
}
