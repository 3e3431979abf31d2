package neighbours

import (
	"geotour/backend"
	"geotour/gpu"
	"geotour/internal/integers"
	"geotour/internal/kd"
)

const (
	blockThreads    = 128 //kernel:share
	entriesInLaunch = 1 << 16
)

func fillOnDevice(run *backend.Run, tree *kd.Tree, shape Shape, lists []int32, late func() bool) {
	run.Stage(stage, backend.GPU)
	device, n := run.Card(), len(tree.Entries)
	defer device.Scope()()
	entries, boxes := gpu.Copy(device, tree.Entries), gpu.Copy(device, tree.Boxes)
	out := gpu.Make[int32](device, len(lists))
	for first := 0; first < n; first += entriesInLaunch {
		if late() || run.Err() != nil {
			return
		}
		count := min(entriesInLaunch, n-first)
		device.Launch("neighbours_lists", integers.CeilDiv(count, blockThreads), blockThreads, entries, n, boxes,
			first, first+count, shape.Nearest, shape.PerQuadrant, out)
		device.Wait()
	}
	out.Download(lists)
}
