package neighbours

import (
	"geotour/backend"
	"geotour/gpu"
	"geotour/internal/kd"
)

const (
	blockThreads    = 128 // matches neighbours.cu
	entriesInLaunch = 1 << 16
)

func fillOnDevice(run *backend.Run, tree *kd.Tree, shape Shape, lists []int32, late func() bool) {
	run.Stage(stage, backend.GPU)
	device, n := run.Card(), len(tree.Entries)
	entries, boxes, out := gpu.Copy(device, tree.Entries), gpu.Copy(device, tree.Boxes), gpu.Make[int32](device, len(lists))
	defer entries.Free()
	defer boxes.Free()
	defer out.Free()
	for first := 0; first < n; first += entriesInLaunch {
		if late() || run.Err() != nil {
			return
		}
		count := min(entriesInLaunch, n-first)
		device.Launch("neighbours_lists", (count+blockThreads-1)/blockThreads, blockThreads, entries.Arg(), int64(n), boxes.Arg(),
			int64(first), int64(first+count), int64(shape.Nearest), int64(shape.PerQuadrant), out.Arg())
		device.Wait()
	}
	out.Download(lists)
}
