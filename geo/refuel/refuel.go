// Package refuel turns costs into those of hops that land to refuel, so that no leg exceeds a range.
//
// A hop within the range is one leg. Any other is the cheapest chain of legs; among equals, the one with
// the fewest landings, then the lowest last landing, the lowest one before that, and so on.
package refuel

import (
	"fmt"
	"slices"
	"sync"

	"geotour/backend"
	"geotour/geo"
	"geotour/internal/fault"
)

const (
	nodeBits = 17
	nodeMask = 1<<nodeBits - 1

	// maxNodes bounds the places and fields together.
	maxNodes = nodeMask

	// fineScale is the scale from which two steps are no more than the noise of rounding.
	fineScale = 1000
)

// leg holds a cost, with the toll, above the node that it leads to.
type leg uint64

func (l leg) to() int32 { return int32(l & nodeMask) }

// Network is the legs within range between nodes: first the places, then any further fields.
// Its methods without a run may be called from several goroutines, and after the run is closed.
type Network struct {
	costs    geo.Costs
	places   int
	lands    []bool
	legRange geo.Cost
	// toll is added to each leg while chains are compared, lest a landing on the way win by rounding alone.
	toll     geo.Cost
	legs     [][]leg // by node
	longest  leg
	searches sync.Pool

	sequels  []sequels // by node; nil until they pay
	searched int       // sources that Rows was asked for
}

// New finds the legs of at most legRange steps. The first few nodes of the costs are the places. Lands says
// for each node whether a hop may land there on its way; nil allows all.
func New(run *backend.Run, costs geo.Costs, places int, lands []bool, legRange geo.Cost) (*Network, error) {
	nodes := costs.Len()
	if lands == nil {
		lands = slices.Repeat([]bool{true}, nodes)
	}
	switch {
	case nodes > maxNodes:
		return nil, fault.TooLarge("there are %d stops and refuelling fields; the limit is %d", nodes, maxNodes)
	case places < 1 || places > nodes || len(lands) != nodes:
		return nil, fault.Input("costs between %d nodes do not fit %d places and %d landing marks",
			nodes, places, len(lands))
	case legRange < 0:
		return nil, fault.Input("the leg range is negative")
	}
	w := &Network{
		costs: costs, places: places, lands: lands, legRange: min(legRange, geo.MaxCost), legs: make([][]leg, nodes),
	}
	if costs.Scale() >= fineScale {
		w.toll = 2
	}
	w.searches.New = func() any { return w.newSearch() }
	if err := w.findLegs(run); err != nil {
		return nil, err
	}
	return w, nil
}

func (w *Network) isUsed(node int) bool { return node < w.places || w.lands[node] }

func (w *Network) findLegs(run *backend.Run) error {
	type scratch struct {
		row     []geo.Cost
		found   []leg
		longest leg
	}
	run.Stage("legs within range", run.Host())
	nodes, workers := len(w.legs), make([]scratch, run.Threads())
	what := fmt.Sprintf("listing the legs within range of %d stops and fields", nodes)
	err := run.EachGrowing(nodes, what, func(worker, from int) int {
		if !w.isUsed(from) {
			return 0
		}
		s := &workers[worker]
		if s.row == nil {
			s.row = make([]geo.Cost, nodes)
		}
		w.costs.Row(from, 0, s.row)
		found, longest := s.found[:0], s.longest
		for to, cost := range s.row {
			if cost <= w.legRange && to != from && w.isUsed(to) {
				l := leg(cost+w.toll)<<nodeBits | leg(to)
				found = append(found, l)
				longest = max(longest, l)
			}
		}
		s.found, s.longest, w.legs[from] = found, longest, slices.Clone(found)
		return 8 * len(found)
	})
	for _, s := range workers {
		w.longest = max(w.longest, s.longest)
	}
	return err
}

// Landings returns the nodes at which the hop between two places lands on its way, in order, and whether
// the hop is possible. Its legs add up to the hop's cost.
func (w *Network) Landings(from, to int) (landings []int, possible bool) {
	if from == to || w.costs.Cost(from, to) <= w.legRange {
		return nil, true
	}
	s := w.searches.Get().(*search)
	defer w.searches.Put(s)
	s.from(int32(from), []int32{int32(to)})
	if s.labels[to] == unreached {
		return nil, false
	}
	for at := int(s.arrivals[to].from); at != from; at = int(s.arrivals[at].from) {
		landings = append(landings, at)
	}
	slices.Reverse(landings)
	return landings, true
}
