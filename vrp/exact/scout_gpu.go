package exact

import (
	"geotour/backend"
	"geotour/geo"
	"geotour/gpu"
)

const (
	blockThreads  = 128 // matches exact.cu
	warpsInBlock  = blockThreads / 32
	nodesInLaunch = 1 << 16
)

// checkCard refuses a table that the run's card has no room for.
func checkCard(run clock, g *graph) error {
	if run.Card() == nil || g.table == nil {
		return nil
	}
	return run.Card().CheckMemory("the bound", 8*uint64(len(g.table.Cells())))
}

// scoutOnCard holds a round on the card.
type scoutOnCard struct {
	run              clock
	penalty, ceiling gpu.Slice[geo.Cost]
	clump            gpu.Slice[int32]
	exits            gpu.Slice[exit]
	// What differs between space and tables.
	kernel       string
	nodesInBlock int
	args         []int64
	prepare      func(r *round)
	own          []interface{ Free() }
}

func newScoutOnCard(run clock, g *graph, kernel string, nodesInBlock int) *scoutOnCard {
	card, n := run.Card(), int(g.hub)
	s := &scoutOnCard{
		run: run, kernel: kernel, nodesInBlock: nodesInBlock, prepare: func(*round) {},
		penalty: gpu.Make[geo.Cost](card, n), ceiling: gpu.Make[geo.Cost](card, n), clump: gpu.Make[int32](card, n), exits: gpu.Make[exit](card, n),
	}
	s.own = append(s.own, s.penalty, s.ceiling, s.clump, s.exits)
	s.args = []int64{int64(n), s.penalty.Arg(), s.clump.Arg(), s.ceiling.Arg(), s.exits.Arg(), int64(g.longestLeg()), int64(g.fineness)}
	return s
}

func newSpaceScoutOnCard(host *spaceScout) scout {
	card, s := host.run.Card(), newScoutOnCard(host.run, host.graph, "exits_in_space", blockThreads)
	all, rule := host.formula.Recipe()
	sites, at, boxes, tags := gpu.Copy(card, all), gpu.Copy(card, host.at), gpu.Copy(card, host.boxes), gpu.Make[tag](card, len(host.tags))
	s.own = append(s.own, sites, at, boxes, tags)
	s.args = append(s.args, sites.Arg(), int64(rule), gpu.Float(host.formula.Scale()), at.Arg(), boxes.Arg(), tags.Arg(),
		int64(len(host.boxes)/2), gpu.Float(host.slope), gpu.Float(host.margin), int64(host.limit))
	s.prepare = func(r *round) {
		host.tagBoxes(r)
		tags.Upload(host.tags)
	}
	return s
}

func newTableScoutOnCard(run clock, g *graph) scout {
	card, s := run.Card(), newScoutOnCard(run, g, "exits_in_table", warpsInBlock)
	cells, order := gpu.Copy(card, g.table.Cells()), gpu.Copy(card, g.Order)
	s.own = append(s.own, cells, order)
	s.args = append(s.args, cells.Arg(), int64(g.table.Len()), order.Arg(), int64(g.shift()))
	return s
}

func (s *scoutOnCard) look(r *round) bool {
	s.run.Stage(denseStage, backend.GPU)
	if s.prepare(r); r.first {
		s.penalty.Upload(r.penalty)
	}
	s.clump.Upload(r.clump)
	s.ceiling.Upload(r.ceiling)
	for first := 0; first < len(r.exits) && !s.run.Stopped(); first += nodesInLaunch {
		end := min(first+nodesInLaunch, len(r.exits))
		s.run.Card().Launch(s.kernel, (end-first+s.nodesInBlock-1)/s.nodesInBlock, blockThreads, append([]int64{int64(first), int64(end)}, s.args...)...)
		s.run.Card().Wait()
	}
	s.exits.Download(r.exits)
	return !s.run.Stopped()
}

func (s *scoutOnCard) close() {
	for _, slice := range s.own {
		slice.Free()
	}
}
