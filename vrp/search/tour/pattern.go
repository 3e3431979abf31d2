package tour

import "slices"

// mostCuts is the most legs that one move replaces.
const mostCuts = 5

// pattern says how the cuts of a move lie round the tour, which alone decides whether the move leaves one
// tour. Turns count from the loose end of the first cut. Each later cut falls into a gap between the earlier
// ones, and frees the node before it or the one after.
type pattern struct {
	closes bool // joining the last freed node to the anchor gives one tour
	// next is the pattern after one more cut, by twice its gap, plus one if it frees the node after it. It is
	// nil where no move closes any more.
	next [2 * (mostCuts - 1)]*pattern
}

// patternsUpTo returns the pattern of the first cut, for moves of so many cuts at most.
func patternsUpTo(cuts int) *pattern { return patternOf(nil, cuts-1) }

// patternOf takes, for each cut after the first, twice its rank round the tour plus the side that it frees.
func patternOf(cuts []int, most int) *pattern {
	p := &pattern{closes: closes(cuts)}
	alive := p.closes
	for choice := 0; len(cuts) < most && choice < 2*(len(cuts)+1); choice++ {
		more := append(slices.Clone(cuts), choice)
		for k, cut := range cuts {
			if cut/2 >= choice/2 {
				more[k] += 2
			}
		}
		p.next[choice] = patternOf(more, most)
		alive = alive || p.next[choice] != nil
	}
	if !alive {
		return nil
	}
	return p
}

// closes walks the stretches between the cuts. Stretch k runs from tip 2k to tip 2k+1.
func closes(cuts []int) bool {
	mate, loose := make([]int, 2*len(cuts)+2), 0
	for _, cut := range cuts {
		joined := (cut ^ 1) + 1
		mate[loose], mate[joined] = joined, loose
		loose = cut + 1
	}
	anchor := len(mate) - 1
	mate[loose], mate[anchor] = anchor, loose
	stretches := 1
	for tip := mate[1]; tip != 0; tip = mate[tip^1] {
		stretches++
	}
	return stretches == len(cuts)+1
}
