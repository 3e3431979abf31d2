package neighbours

import (
	"geotour/backend"
	"geotour/gpu"
	"geotour/internal/kd"
)

const (
	blockThreads    = 128 // matches near.cu
	entriesInLaunch = 1 << 16
)

func fillOnCard(run *backend.Run, tree *kd.Tree, shape Shape, lists []int32, late func() bool) {
	run.Stage(stage, backend.GPU)
	card, n := run.Card(), len(tree.Entries)
	entries, boxes, out := gpu.Copy(card, tree.Entries), gpu.Copy(card, tree.Boxes), gpu.Make[int32](card, len(lists))
	defer entries.Free()
	defer boxes.Free()
	defer out.Free()
	for first := 0; first < n; first += entriesInLaunch {
		if late() || run.Err() != nil {
			return
		}
		count := min(entriesInLaunch, n-first)
		card.Launch("near_lists", (count+blockThreads-1)/blockThreads, blockThreads, entries.Arg(), int64(n), boxes.Arg(),
			int64(first), int64(first+count), int64(shape.Nearest), int64(shape.PerQuadrant), out.Arg())
		card.Wait()
	}
	out.Download(lists)
}
