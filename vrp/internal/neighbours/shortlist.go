package neighbours

import "math"

// rank orders the places round one. Of those equally far, the one whose number is closest to its own comes
// first, so that a heap of equal places is linked throughout. Kernel twin: Rank.
type rank struct {
	far float64
	tie uint32
}

// last is behind the rank of any place.
var last = rank{math.Inf(1), math.MaxUint32}

// tieOf orders the offsets between two numbers as 0, -1, 1, -2, 2 and so on.
func tieOf(offset int32) uint32 { return uint32(offset<<1 ^ offset>>31) }

func (r rank) offset() int32 { return int32(r.tie>>1) ^ -int32(r.tie&1) }

func (r rank) before(other rank) bool {
	return r.far < other.far || r.far == other.far && r.tie < other.tie
}

// shortlist keeps the first ranks of those added, in order. Kernel twin: Shortlist.
type shortlist struct {
	ranks       [Most]rank
	size, limit int
	worst       rank // last until the list is full
}

func (s *shortlist) reset(limit int) { s.size, s.limit, s.worst = 0, limit, last }

func (s *shortlist) wants(r rank) bool { return r.before(s.worst) }

// add takes a rank that the list wants.
func (s *shortlist) add(r rank) {
	s.size = min(s.size+1, s.limit)
	at := s.size - 1
	for ; at > 0 && r.before(s.ranks[at-1]); at-- {
		s.ranks[at] = s.ranks[at-1]
	}
	if s.ranks[at] = r; s.size == s.limit {
		s.worst = s.ranks[s.size-1]
	}
}
