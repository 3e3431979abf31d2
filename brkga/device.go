package brkga

import (
	"fmt"

	"geotour/gpu"
	"geotour/internal/fault"
	"geotour/internal/integers"
)

const (
	blockThreads = 128
	rankTile     = 1024 //kernel:share
	mergeWays    = 16   //kernel:share
	// The entry points of geotour_decoder.cuh.
	byThreads = "geotour_decode_threads_1"
	byWarps   = "geotour_decode_warps_1"
)

// A launch of the decoder has at most so many threads and bytes of scratch. That keeps it short.
const (
	threadsInLaunch = 1 << 19
	scratchInLaunch = 1 << 29
)

// device keeps some of the populations on a card, from firstPopulation on; its shape counts only those.
// Nothing but records, guests and the fittest cross the bus.
type device struct {
	shape
	firstPopulation int
	session         *gpu.Session
	late            func() bool

	module         *gpu.Module
	decoder        string
	threadsForCall int
	callsInLaunch  int
	scratchForCall int
	data, scratch  gpu.Slice[byte]

	now, before   gpu.Slice[float32]
	costs         gpu.Slice[float64] // by row
	ranked, spare gpu.Slice[entry]   // by population
	// log has, for each generation of a stretch, the populations' records and one more for the decoder's failure.
	log gpu.Slice[record]
}

func newDevice(session *gpu.Session, sh shape, firstPopulation int, kernel *Kernel, late func() bool) (*device, error) {
	module, err := session.Load(kernel.PTX, byThreads, byWarps)
	if err != nil {
		return nil, err
	}
	c := &device{shape: sh, firstPopulation: firstPopulation, session: session, late: late, module: module}
	switch {
	case module.Has(byThreads):
		c.decoder, c.threadsForCall = byThreads, 1
	case module.Has(byWarps):
		c.decoder, c.threadsForCall = byWarps, gpu.Lanes
	default:
		return nil, fault.Input("the PTX holds no decoder; its source has to include geotour_decoder.cuh")
	}
	const alignment = 16
	n := sh.individuals()
	c.scratchForCall = integers.CeilDiv(kernel.Scratch, alignment) * alignment
	c.callsInLaunch = min(n, threadsInLaunch/c.threadsForCall, max(scratchInLaunch/max(c.scratchForCall, 1), 1))
	bytes := sh.bytes() + uint64(len(kernel.Data)+c.callsInLaunch*c.scratchForCall)
	if err := session.CheckMemory(sh.String(), bytes); err != nil {
		return nil, err
	}
	c.data, c.scratch = gpu.Copy(session, kernel.Data), gpu.Make[byte](session, c.callsInLaunch*c.scratchForCall)
	c.now, c.before = gpu.Make[float32](session, n*sh.keys), gpu.Make[float32](session, n*sh.keys)
	c.costs = gpu.Make[float64](session, n)
	c.ranked, c.spare = gpu.Make[entry](session, n), gpu.Make[entry](session, n)
	c.log = gpu.Make[record](session, mostSteps*(sh.populations+1))
	return c, session.Err()
}

func (c *device) row(population, slot int) gpu.Slice[float32] {
	return c.now.From((slot*c.populations + population) * c.keys)
}

func (c *device) advance(first int64, guests [][][]float32, records []record) (bool, error) {
	steps, width, whole := len(records)/c.populations, c.populations+1, true
	for step := 0; step < steps && whole; step++ {
		generation, log := first+int64(step), c.log.From(step*width)
		failure := log.From(c.populations)
		c.breed(generation, failure)
		for population := 0; step == 0 && population < c.populations; population++ {
			for k, keys := range guests[population] {
				c.row(population, c.survivors(generation)+k).Upload(keys)
			}
		}
		whole = c.decode(generation, failure)
		c.rank(generation, log)
	}
	log := make([]record, steps*width)
	c.log.Download(log)
	if err := c.session.Err(); err != nil {
		return false, fmt.Errorf("%w; if the decoder crashed, this process can use the card no more", err)
	}
	for step := range steps {
		copy(records[step*c.populations:], log[step*width:][:c.populations])
		if failure := log[step*width+c.populations].best; failure != 0 {
			return false, decoderFault(first+int64(step), statusError(int32(failure)))
		}
	}
	return whole, nil
}

func statusError(status int32) error {
	if status == 0 {
		return errNaN
	}
	return fmt.Errorf("fails: status %d", status)
}

func (c *device) breed(generation int64, failure gpu.Slice[record]) {
	c.now, c.before = c.before, c.now
	c.session.Launch("brkga_breed", integers.CeilDiv(c.individuals(), blockThreads/gpu.Lanes), blockThreads,
		c.before, c.ranked, c.now, c.costs, failure,
		c.keys, c.populations, c.firstPopulation, c.size, c.elite, c.mutants,
		c.inheritance, c.maximise, c.seed, generation)
}

func (c *device) decode(generation int64, failure gpu.Slice[record]) (whole bool) {
	newcomers := c.survivors(generation) * c.populations
	for row := newcomers; row < c.individuals(); row += c.callsInLaunch {
		if row > newcomers {
			c.session.Wait()
			if c.late() {
				return false
			}
		}
		calls := min(c.callsInLaunch, c.individuals()-row)
		c.module.Launch(c.decoder, integers.CeilDiv(calls*c.threadsForCall, blockThreads), blockThreads,
			c.data.Arg(), c.now.From(row*c.keys).Arg(), int64(c.keys), int64(calls),
			c.scratch.Arg(), int64(c.scratchForCall), c.costs.From(row).Arg(), failure.Arg())
	}
	return true
}

// rank sorts tiles, and then merges them. The last launch writes the records.
func (c *device) rank(generation int64, log gpu.Slice[record]) {
	logIfLast := func(sorted int) int64 { return integers.OneIf[int64](sorted >= c.size) * log.Arg() }
	tile := 2 * gpu.Lanes
	for tile < min(c.size, rankTile) {
		tile *= 2
	}
	originals := integers.OneIf[int](c.distinct) * c.survivors(generation)
	c.session.Launch("brkga_rank", c.populations*integers.CeilDiv(c.size, tile), tile/2,
		c.costs, c.ranked, logIfLast(tile), c.populations, c.size, originals, c.maximise)
	for sorted := rankTile; sorted < c.size; sorted *= mergeWays {
		c.session.Launch("brkga_merge", integers.CeilDiv(c.individuals(), blockThreads/mergeWays), blockThreads,
			c.ranked, c.spare, logIfLast(sorted*mergeWays), c.populations, c.size, sorted)
		c.ranked, c.spare = c.spare, c.ranked
	}
}

func (c *device) fittest(population, n int) ([][]float32, error) {
	entries, keys := make([]entry, n), make([][]float32, n)
	c.ranked.From(population * c.size).Download(entries)
	for k, e := range entries {
		keys[k] = make([]float32, c.keys)
		c.row(population, int(e.slot)).Download(keys[k])
	}
	return keys, c.session.Err()
}
