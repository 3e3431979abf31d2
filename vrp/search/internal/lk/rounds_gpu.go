package lk

import (
	"geotour/backend"
	"geotour/geo"
	"geotour/gpu"
)

const (
	// A large card is worth about widestCard cores, and one that is slow at float64 a core for so many multiply-adds a second.
	widestCard, multiplyAddsPerCore = 400, 4e9
	// slotsInLaunch keeps a kernel short, as a card that drives a screen is reset after two seconds.
	slotsInLaunch = 1 << 17
	// mergeGroups is about how many groups share the offers of a round.
	mergeGroups = 8192
	// widePasses decide nearly all offers. One group for each member then decides the rest.
	widePasses = 3
	// cellsInGroup is how many positions a group of tour_write moves; it matches WORDS_TOGETHER.
	cellsInGroup = 8 * wordNodes

	// cutsPerNode bounds the cuts of a member's children: their cycles share no leg, and each leg may bring a splice.
	cutsPerNode = 3
	// cardBytesPerCell is what a member takes for each node, rounded up.
	cardBytesPerCell = 96
	// cardBytesPerKick is what the cuts of a kick take at most.
	cardBytesPerKick = 12 * mostPieces
)

// cardMember is a member's state during a round. Kernel twin: Member.
type cardMember struct {
	gain          geo.Cost
	side, partner int32
	waiting       int32
	_, _          int32 // the kernels count its offers and their cuts here
	taken         int32
}

// These stand for the structs of the kernels, which the host does not look into.
type (
	cardOffer   [4]int64
	cardCut     [3]int32
	cardStretch [4]int32
)

// cardRounds plays rounds on the card, which keeps the population.
type cardRounds struct {
	holdings
	*guide
	cores     int
	graphArgs []int64
	states    []cardMember

	candidatesOnCard gpu.Slice[candidates]
	likelyOnCard     gpu.Slice[candidate]
	spacingOnCard    gpu.Slice[geo.Cost]
	aim              gpu.Slice[float64]
	commonness       gpu.Slice[int32]

	// These have a part for each member; the three of the rings have two.
	members              gpu.Slice[cardMember]
	ringNodes, positions gpu.Slice[int32]
	legs                 gpu.Slice[geo.Cost]
	waiting, marks       gpu.Slice[uint32]
	next                 gpu.Slice[int32]
	stretches            gpu.Slice[cardStretch]
	offers               gpu.Slice[cardOffer]
	cuts                 gpu.Slice[cardCut]
}

// newCardRounds makes room for so many members.
func newCardRounds(g *cardGraph, u *guide, members int) *cardRounds {
	c := &cardRounds{holdings: holdings{card: g.card}, guide: u, cores: cardWidth()}
	h, cells := &c.holdings, members*u.nodes
	c.graphArgs = g.args(holdCopy(h, u.penalty))
	c.candidatesOnCard = holdCopy(h, u.candidates)
	c.likelyOnCard = holdCopy(h, u.likelyEnds)
	c.spacingOnCard = holdCopy(h, u.spacing)
	c.aim = hold[float64](h, int(u.closer))
	c.commonness = hold[int32](h, members)
	c.members = hold[cardMember](h, members)
	c.ringNodes = hold[int32](h, 2*cells)
	c.positions = hold[int32](h, 2*cells)
	c.legs = hold[geo.Cost](h, 2*cells)
	c.waiting = hold[uint32](h, members*wordsFor(u.nodes))
	c.marks = hold[uint32](h, members*wordsFor(u.nodes))
	c.next = hold[int32](h, 2*cells)
	c.stretches = hold[cardStretch](h, cells)
	h.frees = append(h.frees, func() { c.offers.Free() }, func() { c.cuts.Free() })
	return c
}

// cardWidth returns about how many cores the card is worth.
func cardWidth() int {
	cards, err := gpu.Devices()
	if err != nil {
		return 1
	}
	return int(max(1, min(cards[0].Float64Rate/multiplyAddsPerCore, widestCard)))
}

func (c *cardRounds) backend() backend.Kind { return backend.GPU }

func (c *cardRounds) width() int { return c.cores }

func (c *cardRounds) admit(starts []start) {
	first := len(c.states)
	for k, s := range starts {
		c.ringNodes.From(2 * (first + k) * c.nodes).Upload(s.order)
		c.states = append(c.states, cardMember{waiting: int32(c.nodes)})
	}
	c.commonness.Upload(commonness(len(c.states)))
	c.forItems("tour_admit", len(starts)*c.nodes, c.args(&round{first: first, members: len(starts)}))
}

func (c *cardRounds) takeAim(a aim) { c.aim.Upload(a) }

func (c *cardRounds) order(member int) []int32 {
	order := make([]int32, c.nodes)
	c.ringNodes.From((2*member + int(c.states[member].side)) * c.nodes).Download(order)
	if c.card.Err() != nil {
		return nil
	}
	return order
}

// cutRoom returns the most cuts that a member's offers have in a round.
func (c *cardRounds) cutRoom(r *round) int {
	return max(cutsPerNode*c.nodes, r.slots*min(mostPieces, c.nodes))
}

// args returns the GRAPH_PARAMETERS and the ROUND_PARAMETERS of a kernel.
func (c *cardRounds) args(r *round) []int64 {
	return append(c.graphArgs[:len(c.graphArgs):len(c.graphArgs)],
		c.members.Arg(), c.ringNodes.Arg(), c.legs.Arg(), c.positions.Arg(), c.waiting.Arg(), c.offers.Arg(), c.cuts.Arg(),
		int64(c.cutRoom(r)), int64(r.first), int64(r.members), int64(r.slots), int64(r.seed), r.number)
}

func (c *cardRounds) play(r *round, standings []standing) int {
	states := c.states[r.first:][:r.members]
	for k, before := range states {
		states[k] = cardMember{side: before.side, waiting: before.waiting}
		if r.kind == crossings {
			states[k].partner = r.partners[k]
		}
	}
	c.members.From(r.first).Upload(states)
	c.makeRoom(r)
	c.propose(r)
	c.merge(r)
	c.members.From(r.first).Download(states)
	if c.card.Err() != nil {
		return 0
	}
	for k := range states {
		state, st := &states[k], &standings[r.first+k]
		state.side ^= flag(state.taken > 0)
		*st = standing{length: st.length - state.gain, waiting: state.waiting, taken: state.taken}
	}
	return r.kicks
}

func (c *cardRounds) makeRoom(r *round) {
	if need := r.members * r.slots; need > c.offers.Len() {
		c.offers.Free()
		c.offers = gpu.Make[cardOffer](c.card, need)
	}
	if need := r.members * c.cutRoom(r); need > c.cuts.Len() {
		c.cuts.Free()
		c.cuts = gpu.Make[cardCut](c.card, need)
	}
}

func (c *cardRounds) propose(r *round) {
	var (
		kernel string
		own    []int64
	)
	switch r.kind {
	case descents:
		kernel, own = "tour_descend", []int64{int64(r.depth)}
	case kicks:
		kernel, own = "tour_kick", []int64{int64(r.kicks), c.aim.Arg(), c.likelyOnCard.Arg(), int64(len(c.likelyEnds))}
	case crossings:
		c.forItems("tour_link", r.members*c.nodes, c.args(r), []int64{c.next.Arg()})
		kernel, own = "tour_cross", []int64{
			c.next.Arg(), c.spacingOnCard.Arg(), c.commonness.Arg(), gpu.Float(r.heat),
			int64(r.bounds.cycleLegs), int64(r.bounds.subtours), int64(r.bounds.splicers),
		}
	}
	for skipped, all := 0, r.members*r.slots; skipped < all; skipped += slotsInLaunch {
		c.forGroups(kernel, min(slotsInLaunch, all-skipped), c.args(r), []int64{int64(skipped), c.candidatesOnCard.Arg()}, own)
	}
}

func (c *cardRounds) merge(r *round) {
	args := c.args(r)
	perMember := func(kernel string, groups int, own ...int64) {
		c.forGroups(kernel, r.members*groups, args, []int64{int64(groups)}, own)
	}
	groups := min(sharesOf(mergeGroups, r.members), r.slots)
	for range widePasses {
		perMember("tour_decide", groups)
	}
	perMember("tour_decide", 1)
	c.marks.Clear()
	perMember("tour_lay_out", groups, c.stretches.Arg(), c.marks.Arg(), int64(flag(r.kind == descents)))
	perMember("tour_write", sharesOf(c.nodes, cellsInGroup), c.stretches.Arg(), c.marks.Arg())
}
