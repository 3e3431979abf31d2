package exact

import (
	"geotour/backend"
	"geotour/geo"
	"geotour/gpu"
	"geotour/internal/integers"
)

//kernel:share
const (
	blockThreads  = 128
	warpsInBlock  = blockThreads / gpu.Lanes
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
	args         gpu.Args
	prepare      func(r *round)
}

func newScoutOnDevice(run clock, g *graph, kernel string, nodesInBlock int) *scoutOnDevice {
	device, n := run.Card(), int(g.hub)
	s := &scoutOnDevice{
		run: run, kernel: kernel, nodesInBlock: nodesInBlock, prepare: func(*round) {},
		penalty: gpu.Make[geo.Cost](device, n), ceiling: gpu.Make[geo.Cost](device, n),
		component: gpu.Make[int32](device, n), exits: gpu.Make[exit](device, n),
	}
	s.args = gpu.Args{n, s.penalty, s.component, s.ceiling, s.exits, g.longestLeg(), g.fineness}
	return s
}

func newSpaceScoutOnDevice(host *spaceScout) scout {
	device, s := host.run.Card(), newScoutOnDevice(host.run, host.graph, "exact_exits_in_space", blockThreads)
	all, rule := host.formula.Recipe()
	tags := gpu.Make[tag](device, len(host.tags))
	s.args = append(s.args, gpu.Copy(device, all), rule, host.formula.Scale(), gpu.Copy(device, host.at),
		gpu.Copy(device, host.boxes), tags, len(host.boxes)/2, host.slope, host.margin, host.limit)
	s.prepare = func(r *round) {
		host.tagBoxes(r)
		tags.Upload(host.tags)
	}
	return s
}

func newTableScoutOnDevice(run clock, g *graph) scout {
	device, s := run.Card(), newScoutOnDevice(run, g, "exact_exits_in_table", warpsInBlock)
	s.args = append(s.args, gpu.Copy(device, g.table.Cells()), g.table.Len(), gpu.Copy(device, g.Order), g.shift())
	return s
}

func (s *scoutOnDevice) look(r *round) bool {
	s.run.Stage(denseStage, backend.GPU)
	s.prepare(r)
	if r.first {
		s.penalty.Upload(r.penalty)
	}
	s.component.Upload(r.component)
	s.ceiling.Upload(r.ceiling)
	for first := 0; first < len(r.exits) && !s.run.Stopped(); first += nodesInLaunch {
		end := min(first+nodesInLaunch, len(r.exits))
		s.run.Card().Launch(s.kernel, integers.CeilDiv(end-first, s.nodesInBlock), blockThreads, first, end, s.args)
		s.run.Card().Wait()
	}
	s.exits.Download(r.exits)
	return !s.run.Stopped()
}

// edgesInLaunch, over all its subsets, keeps a launch short.
const edgesInLaunch = 1 << 24

// mark is what a block knows of an edge.
//
//kernel:share
type mark struct{ Uses, State uint16 }

// examinerOnDevice has a block of threads examine each subset.
type examinerOnDevice struct {
	*shortlist
	run      clock
	list     gpu.Slice[edge]
	words    gpu.Slice[uint32]
	verdicts gpu.Slice[verdict]
	// Scratch for each block.
	marks       gpu.Slice[mark]
	links       gpu.Slice[int32]
	bestPenalty gpu.Slice[geo.Cost]
	staged      []uint32
}

// examineAll leaves the verdicts as they are once the run has stopped.
func (x *examinerOnDevice) examineAll(parts []part, wanted goal, verdicts []verdict) error {
	device, edges, width := x.run.Card(), len(x.edges), x.shortlist.words()
	for len(parts) > 0 && !x.run.Stopped() {
		n := min(len(parts), edgesInLaunch/edges)
		x.staged = x.staged[:0]
		for _, p := range parts[:n] {
			x.staged = append(x.staged, p.Subset.words...)
		}
		x.words.Reserve(device, len(x.staged))
		x.verdicts.Reserve(device, n)
		x.marks.Reserve(device, n*edges)
		x.links.Reserve(device, n*edges)
		x.bestPenalty.Reserve(device, n*int(x.hub+1))
		x.words.Upload(x.staged)
		device.Launch("exact_examine", n, blockThreads, x.list, edges, x.hub, wanted.cutoff, wanted.pitch,
			x.words, x.verdicts, x.marks, x.links, x.bestPenalty)
		x.words.Download(x.staged)
		x.verdicts.Download(verdicts[:n])
		for k, p := range parts[:n] {
			copy(p.Subset.words, x.staged[k*width:])
		}
		parts, verdicts = parts[n:], verdicts[n:]
	}
	return device.Err()
}
