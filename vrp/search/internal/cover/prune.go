package cover

import (
	"slices"

	"geotour/vrp"
)

const (
	// mostPrunings bounds the passes of prune. Each is helped by the last, but less and less.
	mostPrunings = 16
	// mostRetries bounds how often pruned gives up some stops and begins again.
	mostRetries = 32
)

// pruned returns the graph less the legs that routes through all stops cannot use, and a cover by what is left with no
// stop alone. It leaves out the stops that are given up, and gives up more where it shows that there are no such
// routes. The graph is nil if that does not end, or if stopped comes to hold.
func (g *graph) pruned(givenUp []bool, stopped func() bool) (*graph, []int32) {
	for range mostRetries {
		tight := g.without(givenUp)
		next, conflicts := tight.prune(givenUp, stopped)
		if stopped() {
			break
		}
		if len(conflicts) == 0 {
			return tight, next
		}
		for _, stop := range conflicts {
			givenUp[stop] = true
		}
		g.markDeadEnds(givenUp)
	}
	return nil, nil
}

func (g *graph) without(givenUp []bool) *graph {
	part := *g
	part.out = make([][]int32, len(g.out))
	for from, legs := range g.out {
		if !givenUp[from] {
			part.out[from] = slices.DeleteFunc(slices.Clone(legs), func(to int32) bool { return givenUp[to] })
		}
	}
	return &part
}

// prune drops legs until it returns a cover, or else stops that cannot be served beside all others.
func (g *graph) prune(givenUp []bool, stopped func() bool) (next, conflicts []int32) {
	for pass := 1; ; pass++ {
		next = g.coverOf(nil)
		if conflicts = g.match(next, givenUp, stopped); conflicts != nil {
			return nil, conflicts
		}
		g.dropUnmatchable(next)
		if pass == mostPrunings {
			return next, nil
		}
		dropped, conflicts := g.dropBesideForced()
		if !dropped {
			return next, conflicts
		}
	}
}

// dropBesideForced finds the pairs of stops that have to be neighbours in a route. It drops the other legs of a stop
// with two such, and the way back of a leg without an alternative. It reports whether it dropped any, or else
// returns the stops that need a neighbour which two others have.
func (g *graph) dropBesideForced() (dropped bool, conflicts []int32) {
	in, forced := reversed(g.out), make([][]int32, len(g.out))
	for stop := int32(len(g.trips)); stop < g.nodes(); stop++ {
		for _, other := range g.forcedNeighbours(in[stop], g.out[stop]) {
			switch {
			case slices.Contains(forced[stop], other):
			case len(forced[other]) == 2 || len(forced[stop]) == 2:
				conflicts = append(conflicts, stop)
			default:
				forced[stop], forced[other] = append(forced[stop], other), append(forced[other], stop)
			}
		}
	}
	if conflicts != nil {
		return false, conflicts
	}
	excludes := func(stop, other int32) bool {
		return len(forced[stop]) == 2 && !slices.Contains(forced[stop], other)
	}
	for from := range g.nodes() {
		legs := len(g.out[from])
		g.out[from] = slices.DeleteFunc(g.out[from], func(to int32) bool {
			turnsBack := !g.isVehicle(from) && !g.isVehicle(to) && (isOnly(g.out[to], from) || isOnly(in[from], to))
			return turnsBack || excludes(from, to) || excludes(to, from)
		})
		dropped = dropped || len(g.out[from]) < legs
	}
	return dropped, nil
}

func isOnly(nodes []int32, node int32) bool { return len(nodes) == 1 && nodes[0] == node }

// forcedNeighbours returns the stops that a stop with these legs cannot do without.
func (g *graph) forcedNeighbours(in, out []int32) (forced []int32) {
	isCorridor := len(in) == 2 && len(out) == 2 && slices.Contains(out, in[0]) && slices.Contains(out, in[1])
	if isCorridor && !slices.ContainsFunc(in, g.isVehicle) {
		return in
	}
	for _, side := range [][]int32{in, out} {
		if len(side) == 1 && !g.isVehicle(side[0]) {
			forced = append(forced, side[0])
		}
	}
	return forced
}

// markDeadEnds marks the stops that could only be left by the stop that leads to them, or only by way of other dead
// ends, and the other ends of their shipments.
func (g *graph) markDeadEnds(dead []bool) {
	in := reversed(g.out)
	isPassable := func(stop int32) bool {
		if other := g.rules[stop].partner; other != vrp.NoStop && dead[other] {
			return false
		}
		return slices.ContainsFunc(in[stop], func(from int32) bool {
			leadsOn := func(to int32) bool { return !dead[to] && (to != from || g.isVehicle(to)) }
			return !dead[from] && slices.ContainsFunc(g.out[stop], leadsOn)
		})
	}
	var waiting []int32
	for stop := range g.nodes() {
		waiting = append(waiting, stop)
	}
	for ; len(waiting) > 0; waiting = waiting[1:] {
		if stop := waiting[0]; !g.isVehicle(stop) && !dead[stop] && !isPassable(stop) {
			dead[stop] = true
			if other := g.rules[stop].partner; other != vrp.NoStop {
				waiting = append(waiting, other)
			}
			waiting = append(append(waiting, in[stop]...), g.out[stop]...)
		}
	}
}
