package refuel

import (
	"geotour/backend"
	"geotour/geo"
	"geotour/internal/integers"
)

// Link is a landing on the hops from one place.
type Link struct {
	Node   int32
	Before int32 // the index of the landing before it, which is lower; or -1
}

// Chains returns the Landings of all hops, by the place that they leave. Row by row, last has the index of each hop's
// last landing among those, or -1.
func (w *Network) Chains(run *backend.Run) (links [][]Link, last []geo.Cost, err error) {
	const bytesForHop, bytesForLink = 8, 8
	n, what := w.places, "listing the landings of the hops"
	if err := run.ClaimMemory(what, bytesForHop*uint64(n)*uint64(n)); err != nil {
		return nil, nil, err
	}
	run.Stage("times of hops", run.Host())
	places, searches := integers.Below[int32](n), w.newSearches(run)
	for _, s := range searches {
		s.sequels = w.sequels
	}
	links, last = make([][]Link, n), make([]geo.Cost, n*n)
	err = run.EachGrowing(n, what, func(worker, source int) int {
		s, row := searches[worker], last[source*n:][:n]
		s.fill(int32(source), places, row)
		indexOf := map[int32]int32{int32(source): -1}
		var link func(node int32) int32
		link = func(node int32) int32 {
			if _, isLinked := indexOf[node]; !isLinked {
				before := link(s.arrivals[node].from)
				indexOf[node] = int32(len(links[source]))
				links[source] = append(links[source], Link{Node: node, Before: before})
			}
			return indexOf[node]
		}
		for target, cost := range row {
			row[target] = -1
			if target != source && cost != geo.Unreachable && w.costs.Cost(source, target) > w.legRange {
				row[target] = geo.Cost(link(s.arrivals[target].from))
			}
		}
		return bytesForLink * len(links[source])
	})
	return links, last, err
}
