package savings

import (
	"container/heap"
	"slices"

	"geotour/backend"
	"geotour/geo"
)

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
		if *top = t.bestOffer(top.place, top.saving); top.saving < t.lo {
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

// offers is a heap with the first pair on top. It only ever shrinks, which joinBefore does itself.
type offers []offer

func (o offers) Len() int           { return len(o) }
func (o offers) Less(i, j int) bool { return o[j].comesAfter(o[i].saving, o[i].tie) }
func (o offers) Swap(i, j int)      { o[i], o[j] = o[j], o[i] }
func (offers) Push(any)             {}
func (offers) Pop() any             { return nil }
