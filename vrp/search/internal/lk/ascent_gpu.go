package lk

import (
	"math/bits"

	"geotour/backend"
	"geotour/geo"
	"geotour/gpu"
	"geotour/vrp/internal/mst"
)

const (
	// summedTogether is how many values a group adds up; it matches lk_ascent.cu.
	summedTogether = 512
	// deviceBytesPerNode is what the ascent or the guide takes on the card, rounded up.
	deviceBytesPerNode = 1000
)

// deviceAscent takes an ascent's steps and chooses the candidates on the card. Kernels: lk_ascent.cu.
type deviceAscent struct {
	holdings
	graph *deviceGraph
	host  *ascent
	nodes int

	forest     []int64 // the FOREST_PARAMETERS of a kernel
	levels     int     // that the last tree took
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
	c := newDeviceAscent(g, a)
	defer c.free()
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
	c := &deviceAscent{holdings: holdings{device: g.device}, graph: g, host: a, nodes: len(a.penalty)}
	// Each level has at most half the components of the one before.
	h, mostLevels := &c.holdings, bits.Len(uint(c.nodes))+1
	c.edges = holdCopy(h, a.edges)
	c.penalty = holdCopy(h, a.penalty)
	c.components = hold[int32](h, mostLevels*c.nodes)
	c.cheapest = hold[uint64](h, mostLevels*c.nodes)
	c.tops = hold[int32](h, mostLevels)
	c.above = hold[int32](h, c.nodes)
	c.degree = hold[int32](h, c.nodes)
	c.first = holdCopy(h, a.first)
	c.adjacency = holdCopy(h, a.legs)
	c.forest = []int64{c.edges.Arg(), c.penalty.Arg(), c.components.Arg(), c.cheapest.Arg(), int64(c.nodes)}
	return c
}

// prepare makes room for the steps.
func (c *deviceAscent) prepare() {
	h := &c.holdings
	c.second = hold[int32](h, c.nodes)
	c.dearest = hold[uint64](h, 1)
	c.pull = holdCopy(h, c.host.pull)
	c.reach = holdCopy(h, c.host.reach)
	c.ranks = holdCopy(h, c.host.clusters.Ranks)
	c.runs = holdCopy(h, c.host.clusters.All)
	c.pulls = hold[int64](h, c.nodes)
	c.shifts = hold[int64](h, c.nodes+1)
	c.totals = hold[int64](h, sharesOf(c.nodes, summedTogether))
	c.total = hold[int64](h, 1)
}

// span finds the tree and its degrees. It asks whether that is whole only from the level on that the last one took.
func (c *deviceAscent) span() {
	c.tops.Clear()
	c.forItems("lk_ascent_begin", c.nodes, c.forest, []int64{c.degree.Arg()})
	level, tops := int64(0), []int32{0}
	for ; tops[0] != 1 && c.device.Err() == nil; level++ {
		c.forItems("lk_ascent_offer", c.edges.Len(), c.forest, []int64{level, int64(c.edges.Len())})
		c.forItems("lk_ascent_hook", c.nodes, c.forest, []int64{level, c.above.Arg(), c.degree.Arg(), c.tops.Arg()})
		c.forItems("lk_ascent_unite", c.nodes, c.forest, []int64{level, c.above.Arg()})
		if int(level)+1 >= c.levels {
			c.tops.From(int(level)).Download(tops)
		}
	}
	c.levels = int(level)
}

func (c *deviceAscent) step(size float64) {
	ends := [2]int32{noNode, noNode}
	if g := c.graph; g.isPath() {
		c.penalty.Download(c.host.penalty)
		ends = c.host.pathEnds(g.graph)
	} else {
		c.dearest.Clear()
		c.forItems("lk_ascent_complete", c.nodes, c.forest, []int64{c.degree.Arg(), c.first.Arg(), c.adjacency.Arg(), c.second.Arg(), c.dearest.Arg()})
	}
	c.forItems("lk_ascent_move", c.nodes, c.forest, []int64{
		c.degree.Arg(), c.second.Arg(), c.dearest.Arg(), int64(ends[0]), int64(ends[1]),
		c.pull.Arg(), c.reach.Arg(), gpu.Float(size), c.ranks.Arg(), c.pulls.Arg(),
	})
	c.sum(c.pulls)
	c.shifts.Clear()
	c.forItems("lk_ascent_shift", c.runs.Len(), []int64{c.runs.Arg(), int64(c.runs.Len()), c.pulls.Arg(), c.totals.Arg(), gpu.Float(size), c.shifts.Arg()})
	c.sum(c.shifts)
	c.forItems("lk_ascent_lift", c.nodes, c.forest, []int64{c.ranks.Arg(), c.shifts.Arg(), c.totals.Arg()})
	c.span()
}

// sum makes running sums of a value for each rank.
func (c *deviceAscent) sum(values gpu.Slice[int64]) {
	parts := int64(c.totals.Len())
	c.forGroups("lk_ascent_sum", int(parts), []int64{values.Arg(), int64(c.nodes), summedTogether, c.totals.Arg()})
	c.forGroups("lk_ascent_sum", 1, []int64{c.totals.Arg(), parts, parts, c.total.Arg()})
}

func (c *deviceAscent) choose(n *neighbourLists, all []candidates) {
	h := &c.holdings
	spacing, lists, chosen := holdCopy(h, c.host.spacing), holdCopy(h, n.lists), hold[candidates](h, c.nodes)
	chosen.Clear() // its padding too is copied to the host
	c.forItems("lk_ascent_choose", c.nodes, c.graph.args(c.penalty), []int64{
		c.edges.Arg(), c.components.Arg(), c.cheapest.Arg(), c.first.Arg(), c.adjacency.Arg(), spacing.Arg(),
		lists.Arg(), int64(n.nearest), int64(n.width), chosen.Arg(),
	})
	chosen.Download(all[:c.nodes])
}
