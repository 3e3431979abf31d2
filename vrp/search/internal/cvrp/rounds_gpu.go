package cvrp

import (
	"unsafe"

	"geotour/backend"
	"geotour/geo"
	"geotour/gpu"
	"geotour/internal/geodesy"
	"geotour/vrp/search/internal/anneal"
)

// deviceMove is a move on the card; with no nodes, a proposal that was not accepted.
//
//kernel:share
type deviceMove struct {
	Ticket                int64
	Change                geo.Cost
	NodeCount, SlackCount int32
	_                     int64 // keeps the nodes aligned
	At                    [maxNodes]int32
	Route                 [maxRoutes]int32
	Used                  [maxRoutes]slack
	Nodes                 [maxNodes]node
}

// totals are the plan's costs on the card.
//
//kernel:share
type totals struct {
	cost, best geo.Cost
	seen       geo.Cost // the cost as the last round began, which best takes on once that plan is kept
}

// deviceRounds plays rounds on the GPU, where the plan stays. A warp makes a proposal.
type deviceRounds struct {
	device      *gpu.Session
	model, plan gpu.Args // the kernels' arguments
	bestNext    gpu.Slice[int32]
	totals      gpu.Slice[totals]
}

func newDeviceRounds(run *backend.Run, m *model, start plan, cost geo.Cost, batch int) (*deviceRounds, error) {
	run.Stage("upload", backend.GPU)
	device := run.Card()
	const bytesPerCell, bytesPerNode = 8, 400
	bytes := bytesPerCell*len(m.table) + batch*int(unsafe.Sizeof(deviceMove{})) + bytesPerNode*len(start.nodes)
	if err := device.CheckMemory("the search", uint64(bytes)); err != nil {
		return nil, err
	}
	c := &deviceRounds{device: device, bestNext: gpu.Copy(device, start.successors())}
	c.totals = gpu.Copy(device, []totals{{cost: cost, best: cost, seen: cost}})
	claims := gpu.Make[int64](device, len(start.nodes)+len(start.slacks))
	claims.Clear()
	c.plan = gpu.Args{
		gpu.Copy(device, start.nodes), gpu.Copy(device, start.slacks), claims, claims.From(len(start.nodes)),
		gpu.Make[deviceMove](device, batch), c.totals, m.limited.load, m.limited.length, m.limited.stops,
	}
	var estimate geodesy.Estimate
	var places, table, rows any = 0, 0, 0
	if m.table != nil {
		table, rows = gpu.Copy(device, m.table), gpu.Copy(device, m.rows)
	} else {
		estimate, places = *m.estimate, gpu.Copy(device, m.estimate.Places)
	}
	c.model = gpu.Args{
		m.stops, start.routes(), gpu.Copy(device, m.stopData), gpu.Copy(device, m.nearest), m.symmetric,
		m.empty.stops, m.meanDemand, m.mostStrings, m.longestString,
		places, estimate.Rule, estimate.Scale, estimate.Bend, table, rows, m.width, c.bestNext,
	}
	return c, run.Err()
}

func (c *deviceRounds) Play(r *anneal.Round) {
	c.propose(r)
	blocks, threads := r.Grid()
	c.device.Launch("cvrp_apply", blocks, threads, c.plan, r.Batch)
}

// propose also keeps the plan if it is the best so far, even with a batch of none.
func (c *deviceRounds) propose(r *anneal.Round) {
	blocks, threads := r.Grid()
	c.device.Launch("cvrp_propose", blocks, threads, c.plan, c.model, r.Seed, r.Number, r.Batch, r.Temperature)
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
