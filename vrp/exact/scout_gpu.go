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

// checkDevice refuses a table that the run's card has no room for.
func checkDevice(run clock, g *graph) error {
	if run.Card() == nil || g.table == nil {
		return nil
	}
	return run.Card().CheckMemory("the bound", 8*uint64(len(g.table.Cells())))
}

// scoutOnDevice holds a round on the card.
type scoutOnDevice struct {
	run              clock
	penalty, ceiling gpu.Slice[geo.Cost]
	component        gpu.Slice[int32]
	exits            gpu.Slice[exit]
	// What differs between space and tables.
	kernel       string
	nodesInBlock int
	args         []int64
	prepare      func(r *round)
	own          []interface{ Free() }
}

func newScoutOnDevice(run clock, g *graph, kernel string, nodesInBlock int) *scoutOnDevice {
	device, n := run.Card(), int(g.hub)
	s := &scoutOnDevice{
		run: run, kernel: kernel, nodesInBlock: nodesInBlock, prepare: func(*round) {},
		penalty: gpu.Make[geo.Cost](device, n), ceiling: gpu.Make[geo.Cost](device, n), component: gpu.Make[int32](device, n), exits: gpu.Make[exit](device, n),
	}
	s.own = append(s.own, s.penalty, s.ceiling, s.component, s.exits)
	s.args = []int64{int64(n), s.penalty.Arg(), s.component.Arg(), s.ceiling.Arg(), s.exits.Arg(), int64(g.longestLeg()), int64(g.fineness)}
	return s
}

func newSpaceScoutOnDevice(host *spaceScout) scout {
	device, s := host.run.Card(), newScoutOnDevice(host.run, host.graph, "exact_exits_in_space", blockThreads)
	all, rule := host.formula.Recipe()
	sites, at, boxes, tags := gpu.Copy(device, all), gpu.Copy(device, host.at), gpu.Copy(device, host.boxes), gpu.Make[tag](device, len(host.tags))
	s.own = append(s.own, sites, at, boxes, tags)
	s.args = append(s.args, sites.Arg(), int64(rule), gpu.Float(host.formula.Scale()), at.Arg(), boxes.Arg(), tags.Arg(),
		int64(len(host.boxes)/2), gpu.Float(host.slope), gpu.Float(host.margin), int64(host.limit))
	s.prepare = func(r *round) {
		host.tagBoxes(r)
		tags.Upload(host.tags)
	}
	return s
}

func newTableScoutOnDevice(run clock, g *graph) scout {
	device, s := run.Card(), newScoutOnDevice(run, g, "exact_exits_in_table", warpsInBlock)
	cells, order := gpu.Copy(device, g.table.Cells()), gpu.Copy(device, g.Order)
	s.own = append(s.own, cells, order)
	s.args = append(s.args, cells.Arg(), int64(g.table.Len()), order.Arg(), int64(g.shift()))
	return s
}

func (s *scoutOnDevice) look(r *round) bool {
	s.run.Stage(denseStage, backend.GPU)
	if s.prepare(r); r.first {
		s.penalty.Upload(r.penalty)
	}
	s.component.Upload(r.component)
	s.ceiling.Upload(r.ceiling)
	for first := 0; first < len(r.exits) && !s.run.Stopped(); first += nodesInLaunch {
		end := min(first+nodesInLaunch, len(r.exits))
		s.run.Card().Launch(s.kernel, (end-first+s.nodesInBlock-1)/s.nodesInBlock, blockThreads, append([]int64{int64(first), int64(end)}, s.args...)...)
		s.run.Card().Wait()
	}
	s.exits.Download(r.exits)
	return !s.run.Stopped()
}

func (s *scoutOnDevice) close() {
	for _, slice := range s.own {
		slice.Free()
	}
}
