package cvrp

import (
	"slices"
	"unsafe"

	"geotour/backend"
	"geotour/geo"
	"geotour/gpu"
	"geotour/internal/geodesy"
	"geotour/vrp/search/internal/anneal"
)

// deviceMove has the size of Move in cvrp.cu.
type deviceMove struct {
	_ [2]int64
	_ [4]int32
	_ [maxNodes + maxRoutes]int32
	_ [maxRoutes]slack
	_ [maxNodes]node
}

// totals are the plan's costs on the card. Kernel twin: Totals.
type totals struct{ cost, best, seen geo.Cost }

// deviceRounds plays rounds on the GPU, where the plan stays. A warp makes a proposal.
type deviceRounds struct {
	device      *gpu.Session
	model, plan []int64 // the kernels' arguments
	bestNext    gpu.Slice[int32]
	totals      gpu.Slice[totals]
}

func newDeviceRounds(run *backend.Run, m *model, start plan, cost geo.Cost, batch int) (*deviceRounds, error) {
	run.Stage("upload", backend.GPU)
	device := run.Card()
	if err := device.CheckMemory("the search", uint64(8*len(m.table)+batch*int(unsafe.Sizeof(deviceMove{}))+len(start.nodes)*400)); err != nil {
		return nil, err
	}
	next := make([]int32, len(start.nodes))
	for at := range next {
		next[at] = start.nodes[at].next
	}
	c := &deviceRounds{device: device, bestNext: gpu.Copy(device, next), totals: gpu.Copy(device, []totals{{cost, cost, cost}})}
	claims := gpu.Make[int64](device, len(start.nodes)+len(start.slacks))
	claims.Clear()
	c.plan = []int64{
		gpu.Copy(device, start.nodes).Arg(), gpu.Copy(device, start.slacks).Arg(), claims.Arg(), claims.From(len(start.nodes)).Arg(),
		gpu.Make[deviceMove](device, batch).Arg(), c.totals.Arg(), int64(m.limited.load), int64(m.limited.length), int64(m.limited.stops),
	}
	var estimate geodesy.Estimate
	var places, table, rows, symmetric int64
	if m.table != nil {
		table, rows = gpu.Copy(device, m.table).Arg(), gpu.Copy(device, m.rows).Arg()
	} else {
		estimate, places = *m.estimate, gpu.Copy(device, m.estimate.Places).Arg()
	}
	if m.symmetric {
		symmetric = 1
	}
	c.model = []int64{
		int64(m.stops), int64(start.routes()), gpu.Copy(device, m.stopData).Arg(), gpu.Copy(device, m.nearest).Arg(), symmetric,
		int64(m.empty.stops), int64(m.meanDemand), int64(m.mostStrings), int64(m.longestString),
		places, int64(estimate.Rule), gpu.Float(estimate.Scale), gpu.Float(estimate.Bend), table, rows, int64(m.width), c.bestNext.Arg(),
	}
	return c, run.Err()
}

func (c *deviceRounds) Play(r *anneal.Round) {
	c.propose(r)
	blocks, threads := r.Grid()
	c.device.Launch("cvrp_apply", blocks, threads, slices.Concat(c.plan, []int64{r.Batch})...)
}

// propose also keeps the plan if it is the best so far, even with a batch of none.
func (c *deviceRounds) propose(r *anneal.Round) {
	blocks, threads := r.Grid()
	c.device.Launch("cvrp_propose", blocks, threads, slices.Concat(c.plan, c.model, []int64{int64(r.Seed), r.Number, r.Batch, r.Temperature})...)
}

func (c *deviceRounds) LowestCost() geo.Cost {
	var t [1]totals
	c.totals.Download(t[:])
	return min(t[0].cost, t[0].best)
}

func (c *deviceRounds) best() []int32 {
	c.propose(&anneal.Round{})
	next := make([]int32, c.bestNext.Len())
	c.bestNext.Download(next)
	return next
}
