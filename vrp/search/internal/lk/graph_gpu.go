package lk

import (
	"slices"

	"geotour/geo"
	"geotour/gpu"
	"geotour/internal/geodesy"
)

const (
	lanes       = 32  // of a group; matches lanes.cuh
	itemThreads = 128 // of a block of items

	// cellsInUpload is how much of a table is gathered for the card at a time.
	cellsInUpload = 1 << 21
)

// The traits of a graph; they match lk_graph.cuh.
const (
	hasTable = 1 << iota
	isDirected
	fixedStart
	fixedFinish
)

// holdings are slices on a card that are freed together.
type holdings struct {
	device *gpu.Session
	frees  []func()
}

func hold[T any](h *holdings, n int) gpu.Slice[T] {
	v := gpu.Make[T](h.device, n)
	h.frees = append(h.frees, v.Free)
	return v
}

func holdCopy[T any](h *holdings, values []T) gpu.Slice[T] {
	v := hold[T](h, len(values))
	v.Upload(values)
	return v
}

func (h *holdings) free() {
	for _, free := range h.frees {
		free()
	}
}

// forItems launches a kernel with a thread for each of so many items.
func (h *holdings) forItems(kernel string, items int, args ...[]int64) {
	h.device.Launch(kernel, sharesOf(items, itemThreads), itemThreads, slices.Concat(args...)...)
}

// forGroups launches a kernel with so many groups of lanes.
func (h *holdings) forGroups(kernel string, groups int, args ...[]int64) {
	h.device.Launch(kernel, groups, lanes, slices.Concat(args...)...)
}

// deviceGraph is a graph's costs on the card. Kernel twin: Graph.
type deviceGraph struct {
	holdings
	*graph
	sites gpu.Slice[geodesy.Site]
	cells gpu.Slice[geo.Cost] // of the places visited
}

// bytesOnDevice returns what a deviceGraph takes.
func (g *graph) bytesOnDevice() int {
	const forCell, forSite = 8, 32
	if g.table != nil {
		return forCell * len(g.places) * len(g.places)
	}
	return forSite * len(g.places)
}

func newDeviceGraph(run clock, g *graph) *deviceGraph {
	c := &deviceGraph{holdings: holdings{device: run.Card()}, graph: g}
	if g.table == nil {
		c.sites = holdCopy(&c.holdings, g.space.Places)
		return c
	}
	places := len(g.places)
	c.cells = hold[geo.Cost](&c.holdings, places*places)
	together := min(sharesOf(cellsInUpload, places), places)
	rows := make([]geo.Cost, together*places)
	for first := 0; first < places && !run.Stopped(); first += together {
		count := min(together, places-first)
		run.For(count, 1, func(_, row, _ int) {
			for to := range places {
				rows[row*places+to] = g.lookUp(first+row, to)
			}
		})
		c.cells.From(first * places).Upload(rows[:count*places])
	}
	return c
}

// args returns the GRAPH_PARAMETERS of a kernel.
func (c *deviceGraph) args(penalty gpu.Slice[geo.Cost]) []int64 {
	traits := hasTable*flag(c.table != nil) | isDirected*flag(c.directed)
	if c.isPath() {
		traits |= fixedStart*flag(c.fixed[0]) | fixedFinish*flag(c.fixed[1])
	}
	var space geodesy.Estimate
	if c.space != nil {
		space = *c.space
	}
	return []int64{
		c.sites.Arg(), c.cells.Arg(), penalty.Arg(), int64(c.nodes), int64(c.dummy), int64(traits),
		int64(space.Rule), int64(c.fineness), gpu.Float(space.Scale), gpu.Float(space.Bend),
	}
}
