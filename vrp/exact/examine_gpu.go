package exact

import (
	"geotour/geo"
	"geotour/gpu"
)

// edgesInLaunch, over all its subsets, keeps a launch short.
const edgesInLaunch = 1 << 24

// examinerOnCard has a block of threads examine each subset.
type examinerOnCard struct {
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

func newExaminerOnCard(run clock, l *shortlist) *examinerOnCard {
	return &examinerOnCard{shortlist: l, run: run, list: gpu.Copy(run.Card(), l.edges)}
}

func (x *examinerOnCard) close() {
	for _, slice := range []interface{ Free() }{x.list, x.words, x.verdicts, x.marks, x.links, x.bestPenalty} {
		slice.Free()
	}
}

// examineAll leaves the verdicts as they are once the run has stopped.
func (x *examinerOnCard) examineAll(parts []part, wanted goal, verdicts []verdict) error {
	card, edges, width := x.run.Card(), len(x.edges), x.shortlist.words()
	for len(parts) > 0 && !x.run.Stopped() {
		n := min(len(parts), edgesInLaunch/edges)
		x.staged = x.staged[:0]
		for _, p := range parts[:n] {
			x.staged = append(x.staged, p.Subset.words...)
		}
		x.words.Reserve(card, len(x.staged))
		x.verdicts.Reserve(card, n)
		x.marks.Reserve(card, n*edges)
		x.links.Reserve(card, n*edges)
		x.bestPenalty.Reserve(card, n*int(x.hub+1))
		x.words.Upload(x.staged)
		card.Launch("examine_subsets", n, blockThreads, x.list.Arg(), int64(edges), int64(x.hub), int64(wanted.cutoff), int64(wanted.pitch),
			x.words.Arg(), x.verdicts.Arg(), x.marks.Arg(), x.links.Arg(), x.bestPenalty.Arg())
		x.words.Download(x.staged)
		x.verdicts.Download(verdicts[:n])
		for k, p := range parts[:n] {
			copy(p.Subset.words, x.staged[k*width:])
		}
		parts, verdicts = parts[n:], verdicts[n:]
	}
	return card.Err()
}
