package savings

import (
	"container/heap"
	"math"
	"math/bits"
	"slices"

	"geotour/backend"
	"geotour/geo"
)

// partnerTree finds an end's best partner on the front. It is a binary tree over blocks of places, laid
// out as a heap, whose nodes bound what the ends below them can offer.
type partnerTree struct {
	*front
	leaves int // a power of two; the leaf of a block is leaves + block
	nodes  []bound
	// alike counts, for each place, the ends right after it that share its position.
	alike []int32
}

// bound holds the most favourable value of each field among some ends. Joins only make ends worse, so a
// bound that is out of date is still a bound.
type bound struct {
	end       // other is the lowest stop in the problem's own numbers; stops is noEnds if there is none
	out       geo.Cost
	closeness float64
	waits     int32
}

const noEnds = math.MaxInt32

var emptyBound = bound{
	end:       end{load: math.MaxInt64, booked: math.MaxInt64, stops: noEnds, other: math.MaxInt32},
	closeness: math.MaxFloat64,
}

func (b *bound) join(left, right *bound) {
	b.load, b.booked = min(left.load, right.load), min(left.booked, right.booked)
	b.stops, b.other = min(left.stops, right.stops), min(left.other, right.other)
	b.out, b.waits = max(left.out, right.out), left.waits|right.waits
	if b.closeness = left.closeness; right.closeness < b.closeness {
		b.closeness = right.closeness
	}
}

func (t *partnerTree) build() {
	blocks := len(t.blockReach)
	t.leaves = 1 << bits.Len(uint(blocks-1))
	t.nodes, t.alike = resized(t.nodes, 2*t.leaves), resized(t.alike, len(t.open))
	for block := range t.leaves {
		t.nodes[t.leaves+block] = t.boundOf(block)
	}
	for node := t.leaves - 1; node > 0; node-- {
		t.nodes[node].join(&t.nodes[2*node], &t.nodes[2*node+1])
	}
	clear(t.alike)
	for place := len(t.open) - 2; place >= 0; place-- {
		e, next := &t.open[place], &t.open[place+1]
		if e.bearing == next.bearing && t.costs.Coincide(int(e.stop), int(next.stop)) {
			t.alike[place] = t.alike[place+1] + 1
		}
	}
}

func (t *partnerTree) boundOf(block int) bound {
	b := emptyBound
	for place := block * endsInBlock; place < min((block+1)*endsInBlock, len(t.open)); place++ {
		if e := &t.open[place]; e.stops != noEnds {
			b.load, b.booked = min(b.load, e.load), min(b.booked, e.booked)
			b.stops, b.other = min(b.stops, e.stops), min(b.other, t.own[e.stop])
			b.out, b.waits = max(b.out, t.out[e.stop]), b.waits|e.waits
			if closeness := t.closeness[e.stop]; closeness < b.closeness {
				b.closeness = closeness
			}
		}
	}
	return b
}

// refresh brings an end up to date, and reports whether it was not. Before the band's first join it
// writes nothing, so all threads may search at once until then.
func (t *partnerTree) refresh(e *openEnd) bool {
	switch now := &t.ends[e.stop]; {
	case t.roles[e.stop] == 0:
		e.stops = noEnds
	case now.stops != e.stops:
		e.end = now.end
	default:
		return false
	}
	return true
}

// tighten works out a block's bound again, and those above it.
func (t *partnerTree) tighten(block int) {
	node := t.leaves + block
	for b := t.boundOf(block); node > 0 && t.nodes[node] != b; node /= 2 {
		t.nodes[node] = b
		b.join(&t.nodes[node], &t.nodes[node^1])
	}
}

// search is one end's look for its best partner. Each better pair draws its horizon closer.
type search struct {
	*partnerTree
	from    *openEnd
	route   *end
	most    geo.Cost
	step    int   // ahead or behind
	origin  int64 // from's bearing, a turn off once the walk has wrapped round
	best    offer
	horizon horizon
	reach   float32
}

// bestOffer returns an end's first pair in the band that can be joined now; if there is none, one below
// the band. No pair that can be joined saves more than most.
func (t *partnerTree) bestOffer(at int32, most geo.Cost) offer {
	s := search{
		partnerTree: t, from: &t.open[at], most: most,
		best: offer{pair: pair{saving: t.lo - 1}, place: at}, horizon: t.horizon,
	}
	if t.roles[s.from.stop] == 0 {
		return s.best
	}
	s.route, s.reach = &t.ends[s.from.stop].end, s.from.reach
	for s.step = ahead; s.step >= t.lastStep(); s.step -= 2 {
		s.origin = int64(s.from.bearing)
		s.walk(int(at) + s.step)
	}
	return s.best
}

// walk goes on from a place, skipping the largest subtrees that it can.
func (s *search) walk(place int) {
	for {
		if uint(place) >= uint(len(s.open)) {
			place, s.origin = 0, s.origin-int64(s.step)*fullTurn
			if s.step == behind {
				place = len(s.open) - 1
			}
		}
		haversine, near := s.haversineTo(&s.open[place])
		if !near || haversine > s.reach*s.horizon.reach(s.nodes[1].closeness) {
			return
		}
		leaf := s.leaves + place/endsInBlock
		height := bits.TrailingZeros(uint(leaf)) // of the largest subtree that begins with this block
		if s.step == behind {
			height = bits.TrailingZeros(uint(leaf+1)) - leaf/(2*s.leaves-1)
		}
		for height >= 0 && s.mayBeat(&s.nodes[leaf>>height], haversine) {
			height--
		}
		switch block := place / endsInBlock; {
		case height < 0:
			place = s.walkBlock(place)
		case s.step == ahead:
			place = (block + 1<<height) * endsInBlock
		default:
			place = (block+1-1<<height)*endsInBlock - 1
		}
	}
}

// walkBlock goes from a place to the end of its block, and returns where to go on.
func (s *search) walkBlock(place int) int {
	block, stale := place/endsInBlock, false
	for ; uint(place) < uint(len(s.open)) && place/endsInBlock == block; place += s.step {
		to := &s.open[place]
		if !s.fits(&to.end, to.waits) {
			continue
		}
		if haversine, near := s.haversineTo(to); !near || haversine > s.reach*to.reach ||
			!s.mayReach(s.out[to.stop], s.closeness[to.stop], s.own[to.stop], haversine) {
			continue
		}
		stale = s.refresh(to) || stale
		if s.consider(to) && s.step == ahead {
			place += int(s.alike[place]) // they save the same, and come later
		}
	}
	if stale {
		s.tighten(block)
	}
	return place
}

// haversineTo returns haversineBelow for the bearings, and whether they are within half a turn.
func (s *search) haversineTo(to *openEnd) (haversine float32, near bool) {
	apart := (int64(to.bearing) - s.origin) * int64(s.step)
	return haversineBelow(apart), apart <= fullTurn/2
}

func (s *search) mayBeat(b *bound, haversine float32) bool {
	return s.fits(&b.end, b.waits) && s.mayReach(b.out, b.closeness, b.other, haversine)
}

func (s *search) fits(other *end, waits int32) bool {
	return other.stops != noEnds && (s.step == ahead || waits != 0) && s.limits.allow(s.route, other, s.most)
}

func (s *search) mayReach(out geo.Cost, closeness float64, own int32, haversine float32) bool {
	return haversine <= s.reach*s.horizon.reach(closeness) &&
		s.best.comesAfter(min(s.most, s.out[s.from.stop]+out), tieOf(s.own[s.from.stop], own))
}

// consider keeps the pair with an end if it is the best so far. It returns false if that end cannot be joined.
func (s *search) consider(to *openEnd) bool {
	if s.roles[to.stop] == 0 || to.stop == s.route.other {
		return false
	}
	i, j := s.from.stop, to.stop
	p, tie := pair{saving: s.out[i] + s.out[j] - s.costs.Cost(int(i), int(j)), i: i, j: j}, s.own.tie(i, j)
	if !s.best.comesAfter(p.saving, tie) {
		return true
	}
	if !s.joinable(p) {
		return false
	}
	s.best.pair, s.best.tie, s.horizon = p, tie, s.horizonAt(p.saving)
	s.reach = s.horizon.reach(s.closeness[i])
	return true
}

// askers serves the flooded ends, which ties and nearly full routes bring about. Each holds only its best
// pair, and asks for the next when that one has had its turn.
type askers struct {
	tree   partnerTree
	offers offers
	asked  int
}

// offer is the best pair of the end at one place on the front.
type offer struct {
	pair
	tie   uint64
	place int32
}

func (o *offer) comesAfter(saving geo.Cost, tie uint64) bool {
	return saving > o.saving || saving == o.saving && tie < o.tie
}

// fill takes the band's flooded ends.
func (a *askers) fill(run *backend.Run, flooded []int32) {
	if len(flooded) == 0 || run.Err() != nil {
		return
	}
	run.Stage("best partners", run.Host())
	t := &a.tree
	t.build()
	a.offers = resized(a.offers, len(flooded))
	run.For(len(flooded), 128, func(_, lo, hi int) {
		for k := lo; k < hi; k++ {
			a.offers[k] = t.bestOffer(flooded[k], t.hi-1)
		}
	})
	a.offers = slices.DeleteFunc(a.offers, func(o offer) bool { return o.saving < t.lo })
	heap.Init(&a.offers)
}

// joinBefore tries the offers that come before a pair.
func (a *askers) joinBefore(run *backend.Run, next pair) {
	for t := &a.tree; len(a.offers) > 0 && t.own.before(a.offers[0].pair, next); {
		top := &a.offers[0]
		t.try(top.pair)
		*top = t.bestOffer(top.place, top.saving)
		if top.saving < t.lo {
			*top = a.offers[len(a.offers)-1]
			a.offers = a.offers[:len(a.offers)-1]
		}
		if len(a.offers) > 0 {
			heap.Fix(&a.offers, 0)
		}
		a.asked++
		if a.asked%256 == 0 && run.Err() != nil {
			a.offers = nil
		}
	}
}

// offers is a heap with the first pair on top. It only ever shrinks, which joinBefore does itself.
type offers []offer

func (o offers) Len() int           { return len(o) }
func (o offers) Less(i, j int) bool { return o[j].comesAfter(o[i].saving, o[i].tie) }
func (o offers) Swap(i, j int)      { o[i], o[j] = o[j], o[i] }
func (offers) Push(any)             {}
func (offers) Pop() any             { return nil }
