package brkga

import (
	"cmp"
	"math"
	"slices"
)

// score is a cost as an integer of which less is better. Kernel twin: score_of.
type score uint64

//kernel:share
const (
	signBit          = 1 << 63
	worstScore score = signBit | 0x7ff<<52 // that of an infinitely bad cost
)

func (sh *shape) score(cost float64) score {
	bits := math.Float64bits(cost)
	if sh.maximise {
		bits ^= signBit
	}
	if bits > signBit { // negative, and not a zero
		return score(^bits)
	}
	return score(bits | signBit)
}

func (sh *shape) cost(s score) float64 {
	cost := math.Float64frombits(uint64(s) &^ signBit)
	if s < signBit {
		cost = math.Float64frombits(^uint64(s))
	}
	if sh.maximise && cost != 0 {
		return -cost
	}
	return cost
}

// entry is an individual in a ranking, which goes by score and then by slot.
//
//kernel:share
//kernel:aligned
type entry struct {
	score score
	slot  int64
}

// isCopy reports whether one of the survivors, which are in order, has that score. Kernel twin: is_copy.
func isCopy(survivors []entry, s score) bool {
	_, found := slices.BinarySearchFunc(survivors, s, func(e entry, s score) int { return cmp.Compare(e.score, s) })
	return found
}

// rank sorts entries that are in the order of their slots. Kernel twins: brkga_rank and brkga_merge.
func rank(entries, spare []entry) {
	const radixPaysFrom = 128
	if len(entries) < radixPaysFrom {
		slices.SortFunc(entries, func(a, b entry) int {
			return cmp.Or(cmp.Compare(a.score, b.score), cmp.Compare(a.slot, b.slot))
		})
		return
	}
	var differing score
	for _, e := range entries {
		differing |= e.score ^ entries[0].score
	}
	from, to := entries, spare
	for shift := 0; shift < 64; shift += 8 {
		if uint8(differing>>shift) == 0 {
			continue
		}
		var next [256]int32
		for _, e := range from {
			next[uint8(e.score>>shift)]++
		}
		before := int32(0)
		for digit, count := range next {
			next[digit], before = before, before+count
		}
		for _, e := range from {
			digit := uint8(e.score >> shift)
			to[next[digit]] = e
			next[digit]++
		}
		from, to = to, from
	}
	copy(entries, from)
}
