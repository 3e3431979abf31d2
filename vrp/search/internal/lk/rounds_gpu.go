package lk

import (
	"geotour/backend"
	"geotour/geo"
	"geotour/gpu"
)

const (
	// A large card is worth about widestDevice cores, and one that is slow at float64 a core for so many multiply-adds a second.
	widestDevice, multiplyAddsPerCore = 400, 4e9
	// slotsInLaunch keeps a kernel short, as a card that drives a screen is reset after two seconds.
	slotsInLaunch = 1 << 17
	// mergeGroups is about how many groups share the offers of a round.
	mergeGroups = 8192
	// widePasses decide nearly all offers. One group for each member then decides the rest.
	widePasses = 3
	// cellsInGroup is how many positions a group of lk_write moves; it matches WORDS_TOGETHER.
	cellsInGroup = 8 * wordNodes

	// cutsPerNode bounds the cuts of a member's children: their cycles share no leg, and each leg may bring a splice.
	cutsPerNode = 3
	// deviceBytesPerCell is what a member takes for each node, rounded up.
	deviceBytesPerCell = 96
	// deviceBytesPerKick is what the cuts of a kick take at most.
	deviceBytesPerKick = 12 * mostPieces
)

// deviceMember is a member's state during a round. Kernel twin: Member.
type deviceMember struct {
	gain          geo.Cost
	side, partner int32
	waiting       int32
	_, _          int32 // the kernels count its offers and their cuts here
	taken         int32
}

// These stand for the structs of the kernels, which the host does not look into.
type (
	deviceOffer   [4]int64
	deviceCut     [3]int32
	deviceStretch [4]int32
)

// deviceRounds plays rounds on the card, which keeps the population.
type deviceRounds struct {
	holdings
	*guide
	cores     int
	graphArgs []int64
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
	stretches            gpu.Slice[deviceStretch]
	offers               gpu.Slice[deviceOffer]
	cuts                 gpu.Slice[deviceCut]
}

// newDeviceRounds makes room for so many members.
func newDeviceRounds(g *deviceGraph, u *guide, members int) *deviceRounds {
	c := &deviceRounds{holdings: holdings{device: g.device}, guide: u, cores: deviceWidth()}
	h, cells := &c.holdings, members*u.nodes
	c.graphArgs = g.args(holdCopy(h, u.penalty))
	c.candidatesOnDevice = holdCopy(h, u.candidates)
	c.likelyOnDevice = holdCopy(h, u.likelyEnds)
	c.spacingOnDevice = holdCopy(h, u.spacing)
	c.aim = hold[float64](h, int(u.dummy))
	c.commonness = hold[int32](h, members)
	c.members = hold[deviceMember](h, members)
	c.ringNodes = hold[int32](h, 2*cells)
	c.positions = hold[int32](h, 2*cells)
	c.legs = hold[geo.Cost](h, 2*cells)
	c.waiting = hold[uint32](h, members*wordsFor(u.nodes))
	c.marks = hold[uint32](h, members*wordsFor(u.nodes))
	c.next = hold[int32](h, 2*cells)
	c.stretches = hold[deviceStretch](h, cells)
	h.frees = append(h.frees, func() { c.offers.Free() }, func() { c.cuts.Free() })
	return c
}

// deviceWidth returns about how many cores the card is worth.
func deviceWidth() int {
	devices, err := gpu.Devices()
	if err != nil {
		return 1
	}
	return int(max(1, min(devices[0].Float64Rate/multiplyAddsPerCore, widestDevice)))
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
	c.forItems("lk_admit", len(starts)*c.nodes, c.args(&round{first: first, members: len(starts)}))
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
func (c *deviceRounds) args(r *round) []int64 {
	return append(c.graphArgs[:len(c.graphArgs):len(c.graphArgs)],
		c.members.Arg(), c.ringNodes.Arg(), c.legs.Arg(), c.positions.Arg(), c.waiting.Arg(), c.offers.Arg(), c.cuts.Arg(),
		int64(c.cutCapacity(r)), int64(r.first), int64(r.members), int64(r.slots), int64(r.seed), r.number)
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
		c.offers = gpu.Make[deviceOffer](c.device, need)
	}
	if need := r.members * c.cutCapacity(r); need > c.cuts.Len() {
		c.cuts.Free()
		c.cuts = gpu.Make[deviceCut](c.device, need)
	}
}

func (c *deviceRounds) propose(r *round) {
	var (
		kernel string
		own    []int64
	)
	switch r.kind {
	case descents:
		kernel, own = "lk_descend", []int64{int64(r.depth)}
	case kicks:
		kernel, own = "lk_kick", []int64{int64(r.kicks), c.aim.Arg(), c.likelyOnDevice.Arg(), int64(len(c.likelyEnds))}
	case crossovers:
		c.forItems("lk_link", r.members*c.nodes, c.args(r), []int64{c.next.Arg()})
		kernel, own = "lk_crossover", []int64{
			c.next.Arg(), c.spacingOnDevice.Arg(), c.commonness.Arg(), gpu.Float(r.heat),
			int64(r.bounds.cycleLegs), int64(r.bounds.subtours), int64(r.bounds.splicers),
		}
	}
	for skipped, all := 0, r.members*r.slots; skipped < all; skipped += slotsInLaunch {
		c.forGroups(kernel, min(slotsInLaunch, all-skipped), c.args(r), []int64{int64(skipped), c.candidatesOnDevice.Arg()}, own)
	}
}

func (c *deviceRounds) merge(r *round) {
	args := c.args(r)
	perMember := func(kernel string, groups int, own ...int64) {
		c.forGroups(kernel, r.members*groups, args, []int64{int64(groups)}, own)
	}
	groups := min(sharesOf(mergeGroups, r.members), r.slots)
	for range widePasses {
		perMember("lk_decide", groups)
	}
	perMember("lk_decide", 1)
	c.marks.Clear()
	perMember("lk_lay_out", groups, c.stretches.Arg(), c.marks.Arg(), int64(flag(r.kind == descents)))
	perMember("lk_write", sharesOf(c.nodes, cellsInGroup), c.stretches.Arg(), c.marks.Arg())
}
