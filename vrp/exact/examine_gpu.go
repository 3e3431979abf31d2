package exact

import (
	"geotour/geo"
	"geotour/gpu"
)

// edgesInLaunch, over all its subsets, keeps a launch short.
const edgesInLaunch = 1 << 24

// mark is what a block knows of an edge.
type mark struct{ uses, state uint16 }

// examinerOnDevice has a block of threads examine each subset.
type examinerOnDevice struct {
	*shortlist
	run      clock
	list     gpu.Slice[edge]
	words    gpu.Slice[uint32]
	verdicts gpu.Slice[verdict]
	// Scratch for each block.
	marks       gpu.Slice[mark]
	links       gpu.Slice[int32]
	bestPenalty gpu.Slice[geo.Cost]
	staged      []uint32
}

// examineAll leaves the verdicts as they are once the run has stopped.
func (x *examinerOnDevice) examineAll(parts []part, wanted goal, verdicts []verdict) error {
	device, edges, width := x.run.Card(), len(x.edges), x.shortlist.words()
	for len(parts) > 0 && !x.run.Stopped() {
		n := min(len(parts), edgesInLaunch/edges)
		x.staged = x.staged[:0]
		for _, p := range parts[:n] {
			x.staged = append(x.staged, p.Subset.words...)
		}
		x.words.Reserve(device, len(x.staged))
		x.verdicts.Reserve(device, n)
		x.marks.Reserve(device, n*edges)
		x.links.Reserve(device, n*edges)
		x.bestPenalty.Reserve(device, n*int(x.hub+1))
		x.words.Upload(x.staged)
		device.Launch("exact_examine", n, blockThreads, x.list, edges, x.hub, wanted.cutoff, wanted.pitch,
			x.words, x.verdicts, x.marks, x.links, x.bestPenalty)
		x.words.Download(x.staged)
		x.verdicts.Download(verdicts[:n])
		for k, p := range parts[:n] {
			copy(p.Subset.words, x.staged[k*width:])
		}
		parts, verdicts = parts[n:], verdicts[n:]
	}
	return device.Err()
}
