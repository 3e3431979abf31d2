package exact

// tableScout reads a table's rows, and for asymmetric costs its columns too.
type tableScout struct {
	*graph
	run clock
	// known is each node's cheapest exit in some earlier round. As clumps grow, none gets cheaper.
	known []exit
}

func newTableScout(run clock, g *graph) scout {
	if run.Card() != nil {
		return newTableScoutOnCard(run, g)
	}
	return &tableScout{g, run, make([]exit, g.hub)}
}

func (*tableScout) close() {}

func (s *tableScout) look(r *round) bool {
	s.run.Stage(denseStage, s.run.Host())
	return s.run.Each(len(r.exits), 16, func(lo, hi int32) {
		for node := lo; node < hi; node++ {
			known := &s.known[node]
			if r.first || known.weight < r.ceiling[node] && r.clump[known.to] == r.clump[node] {
				*known = s.exitOf(r, node)
			}
			if r.exits[node] = *known; known.weight >= r.ceiling[node] {
				r.exits[node].to = none
			}
		}
	})
}

// exitOf leaves out bonds, which the web has. Kernel twin: exits_in_table.
func (s *tableScout) exitOf(r *round, node int32) exit {
	// A place has 1 << shift nodes. A node to arrive at reads its column, and has edges to the odd nodes only.
	width, shift, first := s.table.Len(), 0, int32(0)
	if s.directed {
		shift, first = 1, 1-node&1
	}
	cells, stride := s.table.Cells()[int(s.Order[node>>shift])*width:], 1
	if first == 1 {
		cells, stride = s.table.Cells()[s.Order[node>>shift]:], width
	}
	best := exit{absent, none}
	for other := first; other < s.hub; other += 1 << shift {
		weight := s.refine(cells[int(s.Order[other>>shift])*stride]) + r.penalty[node] + r.penalty[other]
		if weight < best.weight && r.clump[other] != r.clump[node] && other>>shift != node>>shift {
			best = exit{weight, int64(other)}
		}
	}
	return best
}
