package tour

import (
	"cmp"
	"slices"

	"geotour/backend"
	"geotour/geo"
	"geotour/geo/near"
)

// candidate is a leg that chains may add.
type candidate struct {
	node int32
	leg  geo.Cost
}

// candidates returns those of a node, the cheapest first.
func (g *graph) candidates(node int32) []candidate { return g.all[g.first[node]:g.first[node+1]] }

func (g *graph) spacing(node int32) geo.Cost { return g.space1[node] }

// findCandidates reports whether it had the time to.
func (g *graph) findCandidates(run *backend.Run, late func() bool) bool {
	var lists []int32
	if g.space != nil {
		lists, _ = near.InSpace(run, g.space, near.Shape{Nearest: kNear, PerQuadrant: kQuad}, late)
	} else {
		lists, _ = near.ByCost(run, g.nodes, min(g.nodes-1, kTab), func(a, b int) geo.Cost { return g.cost(int32(a), int32(b)) }, late)
	}
	if lists == nil {
		return false
	}
	run.Stage("candidates", run.Host())
	width := len(lists) / g.nodes
	g.first, g.floor, g.space1 = make([]int32, g.nodes+1), make([]geo.Cost, g.nodes), make([]geo.Cost, g.nodes)
	for node := range int32(g.nodes) {
		for _, other := range lists[int(node)*width:][:width] {
			if other == near.None {
				continue
			}
			if c := (candidate{other, g.cost(node, other)}); c.leg != bond && c.leg < geo.Unreachable && !slices.Contains(g.all[g.first[node]:], c) {
				g.all = append(g.all, c)
			}
		}
		g.first[node+1] = int32(len(g.all))
		own := g.candidates(node)
		slices.SortStableFunc(own, func(a, b candidate) int { return cmp.Compare(a.leg, b.leg) })
		if len(own) > 0 {
			g.floor[node], g.space1[node] = own[0].leg, own[min(2, len(own)-1)].leg
		}
	}
	hook(g)
	return true
}
