package lk

import "encoding/binary"

const blockBits = 6

// labels gives each position a byte. It reads one without a branch, and changes a long range in few writes:
// a label is the exclusive or of a byte for the position and one for its block.
type labels struct{ blocks, positions []byte }

func newLabels(positions int) labels {
	const spare = 8 // toggleBytes writes whole words
	return labels{make([]byte, positions>>blockBits+spare), make([]byte, positions+spare)}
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
