package cvrp

import (
	"unsafe"

	"geotour/backend"
	"geotour/geo"
	"geotour/gpu"
	"geotour/internal/geodesy"
	"geotour/vrp"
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
	Route                 [maxRoutes]int32
	Used                  [maxRoutes]slack
	Nodes                 [maxNodes]node
}

// deviceRounds plays the rounds of all chains on the GPU, where their plans stay, one after the other in each array. A
// warp makes a proposal.
type deviceRounds struct {
	device *gpu.Session
	model  *model
	slots  int
	chains int
	give   vrp.Load // of all chains

	nodes    gpu.Slice[node]
	slacks   gpu.Slice[slack]
	claims   gpu.Slice[int64] // of a chain's nodes, then of its routes
	moves    gpu.Slice[deviceMove]
	totals   gpu.Slice[totals]
	bestNext gpu.Slice[int32]
	costs    gpu.Args // and the rest of the model, for the kernels
}

func onDevice(run *backend.Run, m *model, slots, batch, chains int) (anneal.Engine, error) {
	run.Stage("upload", backend.GPU)
	device, nodes := run.Card(), chains*(int(m.stops)+slots)
	const bytesPerCell, bytesPerNode = 8, 400
	bytes := bytesPerCell*len(m.table) + batch*int(unsafe.Sizeof(deviceMove{})) + bytesPerNode*nodes
	if err := device.CheckMemory("the search", uint64(bytes)); err != nil {
		return anneal.Engine{}, err
	}
	d := &deviceRounds{
		device: device, model: m, slots: slots, chains: chains,
		nodes: gpu.Make[node](device, nodes), slacks: gpu.Make[slack](device, chains*(slots+1)),
		claims: gpu.Make[int64](device, nodes+chains*slots), moves: gpu.Make[deviceMove](device, batch),
		totals: gpu.Make[totals](device, chains), bestNext: gpu.Make[int32](device, nodes),
	}
	var estimate geodesy.Estimate
	var places, table, rows any = 0, 0, 0
	if m.table != nil {
		table, rows = gpu.Copy(device, m.table), gpu.Copy(device, m.rows)
	} else {
		estimate, places = *m.estimate, gpu.Copy(device, m.estimate.Places)
	}
	d.costs = gpu.Args{
		gpu.Copy(device, m.stopData), gpu.Copy(device, m.nearest), m.symmetric,
		m.empty.stops, m.meanDemand, m.mostStrings, m.longestString, m.mostRemoved,
		places, estimate.Rule, estimate.Scale, estimate.Bend, table, rows, m.width, d.bestNext,
	}
	engine := anneal.Engine{Batch: batch, Play: d.play}
	for number := range chains {
		engine.Chains = append(engine.Chains, &deviceChain{deviceRounds: d, number: number})
	}
	return engine, run.Err()
}

// plans returns the first arguments of both kernels.
func (d *deviceRounds) plans() gpu.Args {
	limited := d.model.limited
	return gpu.Args{
		d.nodes, d.slacks, d.claims, d.moves, d.totals, d.model.stops, d.slots, d.give,
		limited.load, limited.length, limited.stops,
	}
}

func (d *deviceRounds) play(r anneal.Round, rounds int64) {
	groups, plans := d.chains*int(r.Batch), d.plans()
	for end := r.Number + rounds; r.Number < end; r.Number++ {
		d.device.Launch("cvrp_propose", groups, gpu.Lanes, plans, d.costs, r.Seed, r.Number, r.Batch, r.Temperature)
		d.device.Launch("cvrp_apply", groups, gpu.Lanes, plans, r.Batch)
	}
}

// deviceChain is one of the plans on the card.
type deviceChain struct {
	*deviceRounds
	number int
	seen   plan // its slacks as of Overloads
}

func (c *deviceChain) nodeCount() int { return int(c.model.stops) + c.slots }

func (c *deviceChain) ownSlacks() gpu.Slice[slack] { return c.slacks.From(c.number * (c.slots + 1)) }

func (c *deviceChain) Begin(routes []vrp.Route, lenient bool) {
	p, claims := newPlan(c.model, routes, c.slots, lenient), c.nodeCount()+c.slots
	c.give, c.seen = p.give, plan{slacks: p.slacks, give: p.give}
	c.nodes.From(c.number * len(p.nodes)).Upload(p.nodes)
	c.bestNext.From(c.number * len(p.nodes)).Upload(p.successors())
	c.ownSlacks().Upload(p.slacks)
	c.claims.From(c.number * claims).Upload(make([]int64, claims))
	c.totals.From(c.number).Upload([]totals{p.totals(c.model)})
}

func (c *deviceChain) ownTotals() totals {
	var t [1]totals
	c.totals.From(c.number).Download(t[:])
	return t[0]
}

func (c *deviceChain) Scores() (now, best vrp.Score) { return c.ownTotals().scores() }

func (c *deviceChain) Routes() []vrp.Route {
	p := plan{nodes: make([]node, c.nodeCount())}
	c.nodes.From(c.number * len(p.nodes)).Download(p.nodes)
	return c.routesOf(p.successors())
}

// BestRoutes knows that the card keeps a plan only as the next round begins.
func (c *deviceChain) BestRoutes() []vrp.Route {
	if t := c.ownTotals(); t.isBest() {
		return c.Routes()
	}
	next := make([]int32, c.nodeCount())
	c.bestNext.From(c.number * len(next)).Download(next)
	return c.routesOf(next)
}

// routesOf gives none if the card has failed, as nothing was downloaded then.
func (c *deviceChain) routesOf(next []int32) []vrp.Route {
	if c.device.Err() != nil {
		return nil
	}
	return c.model.routesOf(next)
}

func (c *deviceChain) Overloads(list []float64) []float64 {
	c.ownSlacks().Download(c.seen.slacks)
	return c.seen.overloads(c.model, list)
}

func (c *deviceChain) Fine(rates []float64) {
	c.seen.setFines(c.model, rates)
	c.ownSlacks().Upload(c.seen.slacks)
}
