package lk

import (
	"math/bits"

	"geotour/backend"
	"geotour/geo"
	"geotour/gpu"
	"geotour/internal/integers"
	"geotour/vrp/internal/mst"
)

const (
	// summedTogether is how many values a group adds up.
	summedTogether = 512 //kernel:share
	// deviceBytesPerNode is what the ascent or the guide takes on the card, rounded up.
	deviceBytesPerNode = 1000
)

// deviceAscent takes an ascent's steps and chooses the candidates on the card. Kernels: lk_ascent.cu.
type deviceAscent struct {
	device *gpu.Session
	graph  *deviceGraph
	host   *ascent
	nodes  int

	forest     gpu.Args // the FOREST_PARAMETERS of a kernel
	levels     int      // that the last tree took
	edges      gpu.Slice[mst.Edge]
	penalty    gpu.Slice[geo.Cost]
	components gpu.Slice[int32]  // by level and node
	cheapest   gpu.Slice[uint64] // by level and component
	tops       gpu.Slice[int32]  // by level
	above      gpu.Slice[int32]
	degree     gpu.Slice[int32]
	first      gpu.Slice[int32]
	adjacency  gpu.Slice[candidate]

	second        gpu.Slice[int32]
	dearest       gpu.Slice[uint64]
	pull, reach   gpu.Slice[float64]
	ranks         gpu.Slice[int32]
	runs          gpu.Slice[mst.Run]
	pulls, shifts gpu.Slice[int64] // by rank
	totals, total gpu.Slice[int64]
}

// guideOnDevice is guideOnHost on the card.
func (u *guide) guideOnDevice(run clock, g *deviceGraph, n *neighbourLists) {
	run.Stage("candidates", backend.GPU)
	a := u.ascent
	defer g.device.Scope()()
	c := newDeviceAscent(g, a)
	c.span()
	if a.steps > 0 {
		c.prepare()
	}
	if !a.climb(run, c.step) {
		return
	}
	c.choose(n, u.candidates)
	c.penalty.Download(a.penalty)
	// The host chooses the free ends and aims the kicks by the last tree.
	if a.steps > 0 && !run.Stopped() {
		run.Stage(treeStage, run.Host())
		a.forest.Span(run.Clock, a.penalty)
	}
}

func newDeviceAscent(g *deviceGraph, a *ascent) *deviceAscent {
	c := &deviceAscent{device: g.device, graph: g, host: a, nodes: len(a.penalty)}
	// Each level has at most half the components of the one before.
	mostLevels := bits.Len(uint(c.nodes)) + 1
	c.edges = gpu.Copy(c.device, a.edges)
	c.penalty = gpu.Copy(c.device, a.penalty)
	c.components = gpu.Make[int32](c.device, mostLevels*c.nodes)
	c.cheapest = gpu.Make[uint64](c.device, mostLevels*c.nodes)
	c.tops = gpu.Make[int32](c.device, mostLevels)
	c.above = gpu.Make[int32](c.device, c.nodes)
	c.degree = gpu.Make[int32](c.device, c.nodes)
	c.first = gpu.Copy(c.device, a.first)
	c.adjacency = gpu.Copy(c.device, a.legs)
	c.forest = gpu.Args{c.edges, c.penalty, c.components, c.cheapest, c.nodes}
	return c
}

// prepare makes room for the steps.
func (c *deviceAscent) prepare() {
	c.second = gpu.Make[int32](c.device, c.nodes)
	c.dearest = gpu.Make[uint64](c.device, 1)
	c.pull = gpu.Copy(c.device, c.host.pull)
	c.reach = gpu.Copy(c.device, c.host.reach)
	c.ranks = gpu.Copy(c.device, c.host.clusters.Ranks)
	c.runs = gpu.Copy(c.device, c.host.clusters.All)
	c.pulls = gpu.Make[int64](c.device, c.nodes)
	c.shifts = gpu.Make[int64](c.device, c.nodes+1)
	c.totals = gpu.Make[int64](c.device, integers.CeilDiv(c.nodes, summedTogether))
	c.total = gpu.Make[int64](c.device, 1)
}

// span finds the tree and its degrees. It asks whether that is whole only from the level on that the last one took.
func (c *deviceAscent) span() {
	c.tops.Clear()
	forItems(c.device, "lk_ascent_begin", c.nodes, c.forest, c.degree)
	level, tops := 0, []int32{0}
	for ; tops[0] != 1 && c.device.Err() == nil; level++ {
		forItems(c.device, "lk_ascent_offer", c.edges.Len(), c.forest, level, c.edges.Len())
		forItems(c.device, "lk_ascent_hook", c.nodes, c.forest, level, c.above, c.degree, c.tops)
		forItems(c.device, "lk_ascent_unite", c.nodes, c.forest, level, c.above)
		if level+1 >= c.levels {
			c.tops.From(level).Download(tops)
		}
	}
	c.levels = level
}

func (c *deviceAscent) step(size float64) {
	ends := [2]int32{noNode, noNode}
	if g := c.graph; g.isPath() {
		c.penalty.Download(c.host.penalty)
		ends = c.host.pathEnds(g.graph)
	} else {
		c.dearest.Clear()
		forItems(c.device, "lk_ascent_complete", c.nodes, c.forest, c.degree, c.first, c.adjacency, c.second, c.dearest)
	}
	forItems(c.device, "lk_ascent_move", c.nodes, c.forest, c.degree, c.second, c.dearest, ends[0], ends[1],
		c.pull, c.reach, size, c.ranks, c.pulls)
	c.sum(c.pulls)
	c.shifts.Clear()
	forItems(c.device, "lk_ascent_shift", c.runs.Len(), c.runs, c.runs.Len(), c.pulls, c.totals, size, c.shifts)
	c.sum(c.shifts)
	forItems(c.device, "lk_ascent_lift", c.nodes, c.forest, c.ranks, c.shifts, c.totals)
	c.span()
}

// sum makes running sums of a value for each rank.
func (c *deviceAscent) sum(values gpu.Slice[int64]) {
	parts := c.totals.Len()
	c.device.Launch("lk_ascent_sum", parts, gpu.Lanes, values, c.nodes, summedTogether, c.totals)
	c.device.Launch("lk_ascent_sum", 1, gpu.Lanes, c.totals, parts, parts, c.total)
}

func (c *deviceAscent) choose(n *neighbourLists, all []candidates) {
	spacing, lists := gpu.Copy(c.device, c.host.spacing), gpu.Copy(c.device, n.lists)
	chosen := gpu.Make[candidates](c.device, c.nodes)
	chosen.Clear() // its padding too is copied to the host
	forItems(c.device, "lk_ascent_choose", c.nodes, c.graph.args(c.penalty),
		c.edges, c.components, c.cheapest, c.first, c.adjacency, spacing, lists, n.nearest, n.width, chosen)
	chosen.Download(all[:c.nodes])
}
