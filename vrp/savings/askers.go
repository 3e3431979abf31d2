package savings

import (
	"container/heap"
	"slices"

	"geotour/backend"
)

// askers serves the flooded ends, which ties and deep fronts bring about. Each holds only its best pair,
// and asks for the next when that one has had its turn.
type askers struct {
	*front
	offers offers
	// alike counts, for each place on the front, the ends right after it that share its position.
	alike []int32
	asked int
}

// offer is the best pair of the end at one place on the front.
type offer struct {
	pair
	at int32
}

// fill takes the band's flooded ends.
func (a *askers) fill(run *backend.Run, flooded []int32) {
	if len(flooded) == 0 || run.Err() != nil {
		return
	}
	run.Stage("best partners", run.Host())
	a.countAlike()
	a.offers = resized(a.offers, len(flooded))
	run.For(len(flooded), 128, func(_, lo, hi int) {
		for k := lo; k < hi; k++ {
			a.offers[k] = a.bestOffer(flooded[k])
		}
	})
	a.offers = slices.DeleteFunc(a.offers, func(o offer) bool { return o.saving < a.lo })
	heap.Init(&a.offers)
}

func (a *askers) countAlike() {
	sites, _ := a.costs.Recipe()
	a.alike = append(a.alike[:0], make([]int32, len(a.open))...)
	for at := len(a.open) - 2; at >= 0; at-- {
		if e, next := &a.open[at], &a.open[at+1]; e.bearing == next.bearing && sites[e.stop] == sites[next.stop] {
			a.alike[at] = a.alike[at+1] + 1
		}
	}
}

// joinBefore tries the offers that come before a pair.
func (a *askers) joinBefore(run *backend.Run, next pair) {
	for len(a.offers) > 0 && a.offers[0].before(next) {
		top := &a.offers[0]
		a.try(top.pair)
		if *top = a.bestOffer(top.at); top.saving < a.lo {
			*top = a.offers[len(a.offers)-1]
			a.offers = a.offers[:len(a.offers)-1]
		}
		if len(a.offers) > 0 {
			heap.Fix(&a.offers, 0)
		}
		if a.asked++; a.asked%256 == 0 && run.Err() != nil {
			a.offers = nil
		}
	}
}

// bestOffer returns an end's first pair in the band that can be joined now; if there is none, one below
// the band. Each better pair shortens the reach of all that are still to be looked at.
func (a *askers) bestOffer(at int32) offer {
	best := offer{pair{a.lo - 1, -1, -1}, at}
	from := &a.open[at]
	if a.roles[from.stop] == 0 {
		return best
	}
	horizon := a.horizonAt(a.lo)
	for _, step := range a.directions() {
		s := a.scanFrom(int(at), step)
		s.reach = horizon.reach(from.closeness)
		for place := s.next(); place >= 0; place = s.next() {
			to := &a.open[place]
			if step == behind && to.waits == 0 || !a.joinable(pairOf(a.hi-1, from.stop, to.stop)) || !s.reaches(to, horizon) {
				continue
			}
			p := pairOf(from.out+to.out, from.stop, to.stop)
			if p.before(best.pair) {
				p.saving -= a.costs.Cost(int(from.stop), int(to.stop))
			}
			if p.before(best.pair) {
				if !a.joinable(p) {
					continue
				}
				best.pair, horizon = p, a.horizonAt(p.saving)
				s.reach = horizon.reach(from.closeness)
			}
			if step == ahead { // the ends alike save the same, and come later
				s.skip(int(a.alike[place]))
			}
		}
	}
	return best
}

// reaches reports whether the end just passed is within reach at a nearer horizon than the band's.
func (s *scan) reaches(to *openEnd, h horizon) bool {
	return spread((int64(to.bearing)-s.origin)*int64(s.step)) <= s.reach*h.reach(to.closeness)
}

// offers is a heap with the first pair on top. It only ever shrinks, which joinBefore does itself.
type offers []offer

func (o offers) Len() int           { return len(o) }
func (o offers) Less(i, j int) bool { return o[i].before(o[j].pair) }
func (o offers) Swap(i, j int)      { o[i], o[j] = o[j], o[i] }
func (offers) Push(any)             {}
func (offers) Pop() any             { return nil }
