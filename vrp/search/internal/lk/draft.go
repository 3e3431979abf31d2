package lk

import (
	"encoding/binary"

	"geotour/geo"
)

// allLabels is as many pieces as labels can tell apart. Arrays of that size need no check of an index.
const allLabels = 256

// draft is one thread's changed copy of a ring: the ring cut into a few pieces, which are joined in another
// order and direction. So a move takes a time that grows with the pieces, however many stops it reverses.
type draft struct {
	*guide
	ring   *ring
	labels labels // the piece of each position
	layout
	splits [allLabels]split // by the piece that each made
}

// layout is the part of a draft that can be copied to go back to.
type layout struct {
	count  int
	pieces [allLabels]piece
}

type piece struct {
	tips [2]tip // at its lowest and its highest position
	// A position's turn in the draft's tour is base + (position ^ flip).
	base int32
	flip int32 // 0, or -1 if the tour runs down the positions
}

// tip is where a piece ends and is joined to another.
type tip struct {
	leg      geo.Cost
	position int32
	to       int32  // the node across the leg
	mate     tipID  // the tip across the leg
	chain    uint16 // the chain that added the leg, if any
}

// tipID is twice a piece, plus the side.
type tipID uint16

// split records the positions whose labels changed.
type split struct {
	lo, hi int32
	bits   uint8
}

func (d *draft) tip(id tipID) *tip { return &d.pieces[uint8(id>>1)].tips[id&1] }

// endOf returns the ring's end at a tip.
func (d *draft) endOf(id tipID) end { return endAt(d.tip(id).position, int32(id&1)) }

// tipAt returns the tip of e's piece on e's side.
func (d *draft) tipAt(e end) tipID { return tipID(d.labels.at(e.position()))<<1 | tipID(e.side()) }

// reset makes the draft equal to a ring.
func (d *draft) reset(r *ring) {
	d.unsplit(1)
	d.ring = r
	last := r.size() - 1
	d.pieces[0] = piece{tips: [2]tip{{position: 0}, {position: last}}}
	d.join(0, 1, r.cells[last].leg, 0)
}

func (d *draft) save(to *layout) {
	to.count = copy(to.pieces[:], d.pieces[:d.count])
}

// restore goes back to a layout that was saved since the last reset.
func (d *draft) restore(saved *layout) {
	d.unsplit(saved.count)
	copy(d.pieces[:], saved.pieces[:saved.count])
}

func (d *draft) unsplit(count int) {
	for _, s := range d.splits[count:max(count, d.count)] {
		d.labels.toggle(s.lo, s.hi, s.bits)
	}
	d.count = count
}

// across returns the node at the other end of the tour's leg at e, with that leg's cost and chain.
func (d *draft) across(p *piece, e end) (node int32, leg geo.Cost, chain uint16) {
	position, side := e.position(), e.side()
	if t := &p.tips[side]; t.position == position {
		return t.to, t.leg, t.chain
	}
	return d.ring.cells[position+2*side-1].node, d.ring.cells[position+side-1].leg, 0
}

func (d *draft) join(a, b tipID, leg geo.Cost, chain uint16) {
	from, to := d.tip(a), d.tip(b)
	from.leg, from.to = leg, d.ring.cells[to.position].node
	from.mate, from.chain = b, chain
	to.leg = leg
	to.to, to.mate, to.chain = d.ring.cells[from.position].node, a, chain
}

// cut makes e the tip of a piece. The shorter half of its old piece becomes a new one.
func (d *draft) cut(e end) {
	old := d.tipAt(e)
	if d.tip(old).position == e.position() {
		return
	}
	old &^= 1
	fresh, above := tipID(2*d.count), e.position()+e.side()
	s, outer := split{lo: d.tip(old).position, hi: above, bits: uint8((old ^ fresh) >> 1)}, tipID(0)
	if top := d.tip(old + 1).position; top-above < above-s.lo {
		s.lo, s.hi, outer = above, top+1, 1
	}
	d.labels.toggle(s.lo, s.hi, s.bits)
	d.splits[d.count] = s
	d.count++

	moved := d.tip(fresh + outer)
	*moved = *d.tip(old + outer)
	d.tip(moved.mate).mate = fresh + outer
	d.tip(old+outer).position, d.tip(fresh+1-outer).position = above-int32(outer), above-1+int32(outer)
	d.join(old+outer, fresh+1-outer, d.ring.cells[above-1].leg, 0)
}

// exchange removes the leg at each of the ends, and joins the far side of each to the next end, that of the
// last to the first. It returns what that saves. The pieces then need to be put in order.
func (d *draft) exchange(ends []end, chain uint16) (gain geo.Cost) {
	for _, e := range ends {
		d.cut(e)
	}
	first := d.tipAt(ends[0])
	loose := d.tip(first).mate
	gain = d.tip(first).leg
	for _, e := range ends[1:] {
		next := d.tipAt(e)
		freed := *d.tip(next)
		gain += freed.leg - d.connect(loose, next, chain)
		loose = freed.mate
	}
	return gain - d.connect(loose, first, chain)
}

func (d *draft) connect(a, b tipID, chain uint16) geo.Cost {
	leg := d.cost(d.ring.cells[d.tip(a).position].node, d.ring.cells[d.tip(b).position].node)
	d.join(a, b, leg, chain)
	return leg
}

// order works out the turns of the pieces, which must form one tour.
func (d *draft) order() {
	entry, turn := tipID(0), int32(0)
	for range d.count {
		p, side := &d.pieces[uint8(entry>>1)], entry&1
		p.flip = -int32(side)
		p.base = turn - (p.tips[side].position ^ p.flip)
		turn += p.tips[1].position - p.tips[0].position + 1
		entry = p.tips[side^1].mate
	}
}

// joins appends the legs by which the draft differs from the ring; none if it is the same tour.
func (d *draft) joins(list []join) []join {
	before, differs := len(list), false
	for id := range tipID(2 * d.count) {
		if t := d.tip(id); id < t.mate {
			if a, b := d.endOf(id), d.endOf(t.mate); b != d.ring.facing(a) {
				list = append(list, join{a: a, b: b, leg: t.leg})
				differs = differs || !d.ring.links(t.position, t.to)
			}
		}
	}
	if !differs {
		return list[:before]
	}
	return list
}

const blockBits = 6

// labels gives each position a byte. It reads one without a branch, and changes a long range in few writes:
// a label is the exclusive or of a byte for the position and one for its block.
type labels struct{ blocks, positions []byte }

func newLabels(positions int) labels {
	const spare = 8 // toggleBytes writes whole words
	return labels{blocks: make([]byte, positions>>blockBits+spare), positions: make([]byte, positions+spare)}
}

func (l *labels) at(position int32) uint8 {
	return l.blocks[position>>blockBits] ^ l.positions[position]
}

// toggle flips bits in the labels from lo up to hi.
func (l *labels) toggle(lo, hi int32, bits uint8) {
	word := uint64(bits) * 0x0101010101010101
	if hi-lo <= 2<<blockBits {
		toggleBytes(l.positions, lo, hi, word)
		return
	}
	toggleBytes(l.blocks, lo>>blockBits, hi>>blockBits, word)
	toggleBytes(l.positions, lo>>blockBits<<blockBits, lo, word)
	toggleBytes(l.positions, hi>>blockBits<<blockBits, hi, word)
}

func toggleBytes(bytes []byte, lo, hi int32, word uint64) {
	mask := word << (lo & 7 * 8)
	for at := lo &^ 7; at < hi&^7; at += 8 {
		toggleWord(bytes[at:at+8], mask)
		mask = word
	}
	toggleWord(bytes[hi&^7:hi&^7+8], mask^word<<(hi&7*8))
}

func toggleWord(bytes []byte, mask uint64) {
	binary.LittleEndian.PutUint64(bytes, binary.LittleEndian.Uint64(bytes)^mask)
}
