package lk

import (
	"math/bits"
	"slices"

	"geotour/internal/integers"
)

//kernel:share
const (
	// wordNodes is how many nodes share a word of a waiting set.
	wordNodes = 32
	// anchorsPerSlot is how many nodes a slot tries in a round, as most give no chain that gains.
	anchorsPerSlot = 4

	descentHoming = 2
)

// waiting has a bit for each node at which a descent is still to start a chain.
type waiting []uint32

func wordsFor(nodes int) int { return integers.CeilDiv(nodes, wordNodes) }

func allWaiting(nodes int) waiting {
	w := waiting(slices.Repeat([]uint32{1<<wordNodes - 1}, wordsFor(nodes)))
	w[len(w)-1] >>= len(w)*wordNodes - nodes
	return w
}

func (w waiting) add(node int32) { w[node/wordNodes] |= 1 << (node % wordNodes) }

func (w waiting) count() (nodes int) {
	for _, word := range w {
		nodes += bits.OnesCount32(word)
	}
	return nodes
}

// take removes the first node of a slot's share, and returns it or noNode.
func (w waiting) take(slot, slots int) int32 {
	for at := slot * len(w) / slots; at < (slot+1)*len(w)/slots; at++ {
		if word := w[at]; word != 0 {
			w[at] = word & (word - 1)
			return int32(at*wordNodes + bits.TrailingZeros32(word))
		}
	}
	return noNode
}

// descend offers the first chain that gains, from the next few of a slot's waiting nodes. Kernel twin: lk_descend.
func (c *chainer) descend(m *member, r *round, slot int, out *proposal) {
	for range anchorsPerSlot {
		anchor := m.waiting.take(slot, r.slots)
		if anchor == noNode {
			return
		}
		for side := range int32(2) {
			c.begin(m.ring, r.depth, descentHoming)
			if out.gain = c.tryChain(endAt(m.ring.position[anchor], side)); out.gain > 0 {
				out.joins = c.joins(out.joins)
				return
			}
		}
	}
}

// wake lets the nodes wait again at whose legs a change was offered, whether or not it was taken.
func (m *member) wake(proposals []proposal) {
	for _, p := range proposals {
		for _, j := range p.joins {
			m.waiting.add(m.ring.nodeAt(j.a))
			m.waiting.add(m.ring.nodeAt(j.b))
		}
	}
}
