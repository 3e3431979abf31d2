package lk

import (
	"geotour/backend"
	"geotour/geo"
	"geotour/gpu"
	"geotour/internal/integers"
)

const (
	// A large card is worth about widestDevice cores, and one that is slow at float64 a core for so many multiply-adds
	// a second.
	widestDevice, multiplyAddsPerCore = 400, 4e9
	// slotsInLaunch keeps a kernel short, as a card that drives a screen is reset after two seconds.
	slotsInLaunch = 1 << 17
	// mergeGroups is about how many groups share the offers of a round.
	mergeGroups = 8192
	// widePasses decide nearly all offers. One group for each member then decides the rest.
	widePasses = 3
	// A group of lk_write moves the positions of so many words.
	wordsTogether = 8 //kernel:share

	// cutsPerNode bounds the cuts of a member's children: their cycles share no leg, and each leg may bring a splice.
	cutsPerNode = 3
	// deviceBytesPerCell is what a member takes for each node, rounded up.
	deviceBytesPerCell = 96
	// deviceBytesPerKick is what the cuts of a kick take at most.
	deviceBytesPerKick = 12 * mostPieces
)

// deviceMember is a member's state during a round.
//
//kernel:share
type deviceMember struct {
	gain         geo.Cost
	side         int32 // which of its two rings is the tour
	partner      int32
	waiting      int32
	Offers, Cuts int32 // of the round, which only the kernels read
	taken        int32
}

// offer is a proposal on the card that changes something.
//
//kernel:share
type offer struct {
	Gain         geo.Cost
	Slot         int32
	First, Count int32 // of the member's cuts, which rise
	Lo, Hi       int32 // the positions of the first and the last
	State        int32
}

// offeredCut removes the leg after a position.
//
//kernel:share
type offeredCut struct {
	Position int32
	Mates    [2]int32 // the ends that are joined to the end below it, and to the one above
}

// stretch tells what a merge on the card makes of the positions after a cut: their turns are base + (position ^ flip).
//
//kernel:share
//kernel:aligned
type stretch struct {
	Base, Flip int32
	Outer      int32 // the cut after which the piece round the offer begins, or noNode
	Cut        int32 // among the member's
}

// deviceRounds plays rounds on the card, which keeps the population.
type deviceRounds struct {
	device *gpu.Session
	*guide
	cores     int
	graphArgs gpu.Args
	states    []deviceMember

	candidatesOnDevice gpu.Slice[candidates]
	likelyOnDevice     gpu.Slice[candidate]
	spacingOnDevice    gpu.Slice[geo.Cost]
	aim                gpu.Slice[float64]
	commonness         gpu.Slice[int32]

	// These have a part for each member; the three of the rings have two.
	members              gpu.Slice[deviceMember]
	ringNodes, positions gpu.Slice[int32]
	legs                 gpu.Slice[geo.Cost]
	waiting, marks       gpu.Slice[uint32]
	next                 gpu.Slice[int32]
	stretches            gpu.Slice[stretch]
	offers               gpu.Slice[offer]
	cuts                 gpu.Slice[offeredCut]
}

// newDeviceRounds makes room for so many members, on a card that is worth so many cores.
func newDeviceRounds(g *deviceGraph, u *guide, members, cores int) *deviceRounds {
	c := &deviceRounds{device: g.device, guide: u, cores: cores}
	cells := members * u.nodes
	c.graphArgs = g.args(gpu.Copy(c.device, u.penalty))
	c.candidatesOnDevice = gpu.Copy(c.device, u.candidates)
	c.likelyOnDevice = gpu.Copy(c.device, u.likelyEnds)
	c.spacingOnDevice = gpu.Copy(c.device, u.spacing)
	c.aim = gpu.Make[float64](c.device, int(u.dummy))
	c.commonness = gpu.Make[int32](c.device, members)
	c.members = gpu.Make[deviceMember](c.device, members)
	c.ringNodes = gpu.Make[int32](c.device, 2*cells)
	c.positions = gpu.Make[int32](c.device, 2*cells)
	c.legs = gpu.Make[geo.Cost](c.device, 2*cells)
	c.waiting = gpu.Make[uint32](c.device, members*wordsFor(u.nodes))
	c.marks = gpu.Make[uint32](c.device, members*wordsFor(u.nodes))
	c.next = gpu.Make[int32](c.device, 2*cells)
	c.stretches = gpu.Make[stretch](c.device, cells)
	return c
}

// deviceWidth returns about how many cores the card is worth.
func deviceWidth(run *backend.Run) int {
	device, err := gpu.Chosen(run.Context())
	if err != nil {
		return 1
	}
	return int(max(1, min(device.Float64Rate/multiplyAddsPerCore, widestDevice)))
}

func (c *deviceRounds) backend() backend.Kind { return backend.GPU }

func (c *deviceRounds) width() int { return c.cores }

func (c *deviceRounds) admit(starts []start) {
	first := len(c.states)
	for k, s := range starts {
		c.ringNodes.From(2 * (first + k) * c.nodes).Upload(s.order)
		c.states = append(c.states, deviceMember{waiting: int32(c.nodes)})
	}
	c.commonness.Upload(commonness(len(c.states)))
	forItems(c.device, "lk_admit", len(starts)*c.nodes, c.args(&round{first: first, members: len(starts)}))
}

func (c *deviceRounds) takeAim(a aim) { c.aim.Upload(a) }

func (c *deviceRounds) order(member int) []int32 {
	order := make([]int32, c.nodes)
	c.ringNodes.From((2*member + int(c.states[member].side)) * c.nodes).Download(order)
	if c.device.Err() != nil {
		return nil
	}
	return order
}

// cutCapacity returns the most cuts that a member's offers have in a round.
func (c *deviceRounds) cutCapacity(r *round) int {
	return max(cutsPerNode*c.nodes, r.slots*min(mostPieces, c.nodes))
}

// args returns the GRAPH_PARAMETERS and the ROUND_PARAMETERS of a kernel.
func (c *deviceRounds) args(r *round) gpu.Args {
	return gpu.Args{
		c.graphArgs, c.members, c.ringNodes, c.legs, c.positions, c.waiting, c.offers, c.cuts,
		c.cutCapacity(r), r.first, r.members, r.slots, r.seed, r.number,
	}
}

func (c *deviceRounds) play(r *round, standings []standing) int {
	states := c.states[r.first:][:r.members]
	for k, before := range states {
		states[k] = deviceMember{side: before.side, waiting: before.waiting}
		if r.kind == crossovers {
			states[k].partner = r.partners[k]
		}
	}
	c.members.From(r.first).Upload(states)
	c.reserve(r)
	c.propose(r)
	c.merge(r)
	c.members.From(r.first).Download(states)
	if c.device.Err() != nil {
		return 0
	}
	for k := range states {
		state, st := &states[k], &standings[r.first+k]
		state.side ^= flag(state.taken > 0)
		*st = standing{length: st.length - state.gain, waiting: state.waiting, taken: state.taken}
	}
	return r.kicks
}

func (c *deviceRounds) reserve(r *round) {
	if need := r.members * r.slots; need > c.offers.Len() {
		c.offers.Free()
		c.offers = gpu.Make[offer](c.device, need)
	}
	if need := r.members * c.cutCapacity(r); need > c.cuts.Len() {
		c.cuts.Free()
		c.cuts = gpu.Make[offeredCut](c.device, need)
	}
}

func (c *deviceRounds) propose(r *round) {
	launch := func(kernel string, own ...any) {
		for skipped, all := 0, r.members*r.slots; skipped < all; skipped += slotsInLaunch {
			groups := min(slotsInLaunch, all-skipped)
			c.device.Launch(kernel, groups, gpu.Lanes, c.args(r), skipped, c.candidatesOnDevice, gpu.Args(own))
		}
	}
	switch r.kind {
	case descents:
		launch("lk_descend", r.depth)
	case kicks:
		launch("lk_kick", r.kicks, c.aim, c.likelyOnDevice, len(c.likelyEnds))
	case crossovers:
		forItems(c.device, "lk_link", r.members*c.nodes, c.args(r), c.next)
		b := r.bounds
		launch("lk_crossover", c.next, c.spacingOnDevice, c.commonness, r.heat, b.cycleLegs, b.subtours, b.splicers)
	}
}

func (c *deviceRounds) merge(r *round) {
	args := c.args(r)
	perMember := func(kernel string, groups int, own ...any) {
		c.device.Launch(kernel, r.members*groups, gpu.Lanes, args, groups, gpu.Args(own))
	}
	groups := min(integers.CeilDiv(mergeGroups, r.members), r.slots)
	for range widePasses {
		perMember("lk_decide", groups)
	}
	perMember("lk_decide", 1)
	c.marks.Clear()
	perMember("lk_lay_out", groups, c.stretches, c.marks, r.kind == descents)
	perMember("lk_write", integers.CeilDiv(c.nodes, wordsTogether*wordNodes), c.stretches, c.marks)
}
