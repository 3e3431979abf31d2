package exact

import (
	"geotour/geo"
	"geotour/vrp/internal/neighbours"
)

// tableScout reads a table's rows, and for asymmetric costs its columns too. It reads each once for a tree, and
// again only for a node whose nearest have all joined its component.
type tableScout struct {
	*graph
	run     clock
	nearest []int32
	// known is each node's cheapest exit in some earlier round. As components grow, none gets cheaper.
	known []exit
}

func newTableScout(run clock, g *graph) scout {
	if run.Card() != nil {
		return newTableScoutOnDevice(run, g)
	}
	return &tableScout{graph: g, run: run, known: make([]exit, g.hub)}
}

// nearestInTable lists for each inner node those to which its edges weigh least, the least first and without bonds.
func nearestInTable(run clock, g *graph, penalty []geo.Cost) []int32 {
	const nearest = 8
	cells, width, places := g.table.Cells(), g.table.Len(), len(g.byRow)
	length, shift := min(nearest, places-1), g.shift()
	lists := make([]int32, places<<shift*length)
	rows, charge := make([]int, places), make([]geo.Cost, places)
	for side := range 1 << shift {
		// A place's last node is the one to leave from, and reads its row. Any other reads its column.
		across, down := width, 1
		if side < shift {
			across, down = 1, width
		}
		otherAt := func(row int32) int32 { return g.byRow[row]<<shift + int32(shift-side) }
		for row, k := range g.byRow {
			rows[row], charge[row] = int(g.Order[k]), 2*absent
			if otherAt(int32(row)) != g.hub {
				charge[row] = penalty[otherAt(int32(row))]
			}
		}
		weigh := func(a, b int) geo.Cost { return g.refine(cells[rows[a]*across+rows[b]*down]) + charge[b] }
		found, _ := neighbours.ByCost(run.Run, places, length, weigh, run.Late)
		for at, row := range found {
			other := otherAt(row)
			if other == g.hub {
				other = neighbours.None
			}
			lists[(int(g.byRow[at/length])<<shift+side)*length+at%length] = other
		}
	}
	return lists[:int(g.hub)*length]
}

func (s *tableScout) look(r *round) bool {
	if r.first {
		s.nearest = nearestInTable(s.run, s.graph, r.penalty)
	}
	s.run.Stage(denseStage, s.run.Host())
	return !s.run.Stopped() && s.run.Each(len(s.byRow), 16, func(lo, hi int32) {
		for _, k := range s.byRow[lo:hi] {
			for node := k << s.shift(); node < min((k+1)<<s.shift(), s.hub); node++ {
				known, ceiling := &s.known[node], r.ceiling[node]
				isStale := known.to == none || r.component[known.to] == r.component[node]
				if r.first || known.weight < ceiling && isStale {
					*known = s.exitAmongNearest(r, node)
					if known.to == none && known.weight < ceiling {
						*known = s.exitOf(r, node)
					}
				}
				r.exits[node] = *known
				if known.weight >= ceiling {
					r.exits[node].to = none
				}
			}
		}
	})
}

// exitAmongNearest returns what exitOf would if the node's list shows that, and else an exit to none that weighs no
// more.
func (s *tableScout) exitAmongNearest(r *round, node int32) exit {
	length := len(s.nearest) / int(s.hub)
	best, last := exit{weight: absent, to: none}, geo.Cost(0)
	for _, other := range s.nearest[int(node)*length:][:length] {
		last = absent
		if other == neighbours.None {
			break
		}
		last = s.cost(node, other) + r.penalty[node] + r.penalty[other]
		if r.component[other] != r.component[node] &&
			(last < best.weight || last == best.weight && int64(other) < best.to) {
			best = exit{weight: last, to: int64(other)}
		}
	}
	if best.weight < min(last, absent/2) {
		return best
	}
	return exit{weight: min(last, absent/2), to: none}
}

// exitOf leaves out bonds, which the candidate graph has. Kernel twin: exact_exits_in_table.
func (s *tableScout) exitOf(r *round, node int32) exit {
	// A node to arrive at reads its column, and has edges to the odd nodes only.
	width, shift := s.table.Len(), s.shift()
	first := ^node & int32(shift)
	cells, stride := s.table.Cells()[int(s.Order[node>>shift])*width:], 1
	if first == 1 {
		cells, stride = s.table.Cells()[s.Order[node>>shift]:], width
	}
	best := exit{weight: absent, to: none}
	for other := first; other < s.hub; other += 1 << shift {
		weight := s.refine(cells[int(s.Order[other>>shift])*stride]) + r.penalty[node] + r.penalty[other]
		if weight < best.weight && r.component[other] != r.component[node] && other>>shift != node>>shift {
			best = exit{weight: weight, to: int64(other)}
		}
	}
	return best
}
