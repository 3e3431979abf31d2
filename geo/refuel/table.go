package refuel

import (
	"fmt"
	"slices"

	"geotour/backend"
	"geotour/geo"
	"geotour/internal/hugepage"
	"geotour/internal/integers"
)

// Table returns the costs of the hops between all places. Its scale is that of the costs, or coarser by a
// power of ten where a hop would pass geo.MaxCost, which cannot happen at any usual range on the Earth.
func (w *Network) Table(run *backend.Run) (*geo.Table, error) {
	n := w.places
	what := fmt.Sprintf("the table of hops between %d places", n)
	if err := run.ClaimMemory(what, 8*uint64(n)*uint64(n)); err != nil {
		return nil, err
	}
	places, cells := integers.Below[int32](n), hugepage.Make[geo.Cost](n*n)
	if err := w.Rows(run, places, places, cells); err != nil {
		return nil, err
	}
	return geo.FilledTable(n, cells, w.costs.Scale()/float64(coarsen(cells)), w.costs.Symmetric()), nil
}

// coarsen divides the costs by the least power of ten that brings them within geo.MaxCost, and returns it.
func coarsen(cells []geo.Cost) geo.Cost {
	divisor := geo.Cost(1)
	for _, cost := range cells {
		for cost != geo.Unreachable && cost > divisor*geo.MaxCost {
			divisor *= 10
		}
	}
	if divisor > 1 {
		for at, cost := range cells {
			if cost != geo.Unreachable {
				cells[at] = (cost + divisor/2) / divisor
			}
		}
	}
	return divisor
}

// Rows fills out, row by row, with the costs of the hops from some places to some places, at the scale of
// the network's costs. Two calls must not overlap.
func (w *Network) Rows(run *backend.Run, sources, targets []int32, out []geo.Cost) error {
	run.Stage("refuelling", run.Host())
	searches := w.newSearches(run)
	w.searched += len(sources)
	if w.sequels == nil && w.sequelsPay() {
		if err := w.findSequels(run, searches); err != nil {
			return err
		}
	}
	for _, s := range searches {
		s.sequels = w.sequels
	}
	return run.Each(len(sources), func(worker, row int) {
		searches[worker].fill(sources[row], targets, out[row*len(targets):][:len(targets)])
	})
}

func (w *Network) newSearches(run *backend.Run) []*search {
	searches := make([]*search, run.Threads())
	for worker := range searches {
		searches[worker] = w.newSearch()
	}
	return searches
}

// sequelsPay reports whether the searches asked for would try more legs than finding the sequels does.
// Where most places are one leg apart, they would not try many.
func (w *Network) sequelsPay() bool {
	var legs, pairs, amongPlaces float64
	for node, from := range w.legs {
		legs, pairs = legs+float64(len(from)), pairs+float64(len(from))*float64(len(from))+float64(len(w.legs))
		if node < w.places {
			count, _ := slices.BinarySearchFunc(from, w.places, func(l leg, node int) int { return int(l.to()) - node })
			amongPlaces += min(float64(w.places-1-count), 1)
		}
	}
	return float64(w.searched)*amongPlaces/float64(w.places)*legs > pairs
}

func (s *search) fill(source int32, targets []int32, out []geo.Cost) {
	s.far = s.far[:0]
	s.reset(source)
	for _, l := range s.legs[source] {
		s.labels[l.to()] = label(0).after(l)
	}
	for k, target := range targets {
		if out[k] = s.costTo(target); out[k] == geo.Unreachable {
			s.far = append(s.far, target)
		}
	}
	if len(s.far) == 0 {
		return
	}
	s.from(source, s.far)
	for k, target := range targets {
		if out[k] == geo.Unreachable {
			out[k] = s.costTo(target)
		}
	}
}

func (s *search) costTo(node int32) geo.Cost {
	best := s.labels[node]
	if best == unreached {
		return geo.Unreachable
	}
	return geo.Cost(best>>nodeBits) - s.toll*geo.Cost(best&nodeMask)
}

// Sums returns, row by row, what the legs of each hop between two places add up to by another measure than their
// cost, or geo.Unreachable. The measure is told whether its leg begins at a landing on the way.
func (w *Network) Sums(run *backend.Run, measure func(from, to int, hasLanded bool) geo.Cost) ([]geo.Cost, error) {
	n := w.places
	what := fmt.Sprintf("the times of the hops between %d places", n)
	if err := run.ClaimMemory(what, 8*uint64(n)*uint64(n)); err != nil {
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
