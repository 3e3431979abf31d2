package exact

import (
	"geotour/geo"
	"geotour/gpu"
)

// edgesInLaunch, over all its subsets, keeps a launch short.
const edgesInLaunch = 1 << 24

// examinerOnDevice has a block of threads examine each subset.
type examinerOnDevice struct {
	*shortlist
	run      clock
	list     gpu.Slice[edge]
	words    gpu.Slice[uint32]
	verdicts gpu.Slice[verdict]
	// Scratch for each block.
	marks, links gpu.Slice[uint32]
	bestPenalty  gpu.Slice[geo.Cost]
	staged       []uint32
}

func newExaminerOnDevice(run clock, l *shortlist) *examinerOnDevice {
	return &examinerOnDevice{shortlist: l, run: run, list: gpu.Copy(run.Card(), l.edges)}
}

func (x *examinerOnDevice) close() {
	for _, slice := range []interface{ Free() }{x.list, x.words, x.verdicts, x.marks, x.links, x.bestPenalty} {
		slice.Free()
	}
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
		device.Launch("exact_examine", n, blockThreads, x.list.Arg(), int64(edges), int64(x.hub), int64(wanted.cutoff), int64(wanted.pitch),
			x.words.Arg(), x.verdicts.Arg(), x.marks.Arg(), x.links.Arg(), x.bestPenalty.Arg())
		x.words.Download(x.staged)
		x.verdicts.Download(verdicts[:n])
		for k, p := range parts[:n] {
			copy(p.Subset.words, x.staged[k*width:])
		}
		parts, verdicts = parts[n:], verdicts[n:]
	}
	return device.Err()
}
