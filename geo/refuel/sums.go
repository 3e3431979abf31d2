package refuel

import (
	"fmt"

	"geotour/backend"
	"geotour/geo"
	"geotour/internal/integers"
)

// Sums returns, row by row, what the legs of each hop between two places add up to by another measure than their
// cost, or geo.Unreachable. The measure is told whether its leg begins at a landing on the way.
func (w *Network) Sums(run *backend.Run, measure func(from, to int, hasLanded bool) geo.Cost) ([]geo.Cost, error) {
	n := w.places
	if err := run.ClaimMemory(fmt.Sprintf("the times of the hops between %d places", n), 8*uint64(n)*uint64(n)); err != nil {
		return nil, err
	}
	run.Stage("times of hops", run.Host())
	places, cells, searches := integers.Below[int32](n), make([]geo.Cost, n*n), w.newSearches(run)
	for _, s := range searches {
		s.sequels = w.sequels
	}
	return cells, run.Each(n, func(worker, source int) {
		s, row := searches[worker], cells[source*n:][:n]
		s.fill(int32(source), places, row)
		for target, cost := range row {
			if target == source || cost == geo.Unreachable {
				continue
			}
			sum, at := geo.Cost(0), target
			if w.costs.Cost(source, target) > w.legRange {
				for from := int(s.arrivals[at].from); from != source; from = int(s.arrivals[at].from) {
					sum, at = sum+measure(from, at, true), from
				}
			}
			row[target] = min(sum+measure(source, at, false), geo.Unreachable-1)
		}
	})
}
