package lk

import (
	"geotour/geo"
	"geotour/gpu"
	"geotour/internal/geodesy"
	"geotour/internal/integers"
)

const (
	itemThreads = 128 // of a block of items

	// cellsInUpload is how much of a table is gathered for the card at a time.
	cellsInUpload = 1 << 21
)

// The traits of a graph.
//
//kernel:share
const (
	hasTable = 1 << iota
	isDirected
	fixedStart
	fixedFinish
)

// forItems launches a kernel with a thread for each of so many items.
func forItems(device *gpu.Session, kernel string, items int, args ...any) {
	device.Launch(kernel, integers.CeilDiv(items, itemThreads), itemThreads, args...)
}

// deviceGraph is a graph's costs on the card. Kernel twin: Graph.
type deviceGraph struct {
	*graph
	device *gpu.Session
	sites  gpu.Slice[geodesy.Site]
	cells  gpu.Slice[geo.Cost] // of the places visited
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
	c := &deviceGraph{device: run.Card(), graph: g}
	if g.table == nil {
		c.sites = gpu.Copy(c.device, g.space.Places)
		return c
	}
	places := len(g.places)
	c.cells = gpu.Make[geo.Cost](c.device, places*places)
	together := min(integers.CeilDiv(cellsInUpload, places), places)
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
func (c *deviceGraph) args(penalty gpu.Slice[geo.Cost]) gpu.Args {
	traits := hasTable*flag(c.table != nil) | isDirected*flag(c.directed)
	if c.isPath() {
		traits |= fixedStart*flag(c.fixed[0]) | fixedFinish*flag(c.fixed[1])
	}
	var space geodesy.Estimate
	if c.space != nil {
		space = *c.space
	}
	return gpu.Args{
		c.sites, c.cells, penalty, c.nodes, c.dummy, traits, space.Rule, c.fineness, space.Scale, space.Bend,
	}
}
