package refuel

import (
	"geotour/backend"
)

// sequels lists, for each leg from one node, the legs that can follow it in a best chain. Every part of a
// best chain is a best chain, so a leg follows another only if no other one or two legs join their ends
// better. That leaves a node one sequel for each node two legs away, not one for each pair of legs.
type sequels struct {
	starts []int32 // by the first leg's slot among the node's legs, into all
	all    []sequel
}

// sequel is a second leg, with its own sequels among those of the node that it leaves.
type sequel struct {
	leg
	next span
}

type span struct{ lo, hi int32 }

func (q *sequels) after(slot int) span { return span{lo: q.starts[slot], hi: q.starts[slot+1]} }

func (w *Network) findSequels(run *backend.Run, searches []*search) error {
	found := make([]sequels, len(w.legs))
	err := run.EachGrowing(len(found), "listing the chains of legs within range", func(worker, node int) int {
		found[node] = searches[worker].sequelsOf(int32(node))
		return 4*len(found[node].starts) + 16*len(found[node].all)
	})
	if err != nil {
		return err
	}
	err = run.Each(len(found), func(_, node int) {
		for k, q := range found[node].all {
			found[node].all[k].next = found[q.next.lo].after(int(q.next.hi))
		}
	})
	if err == nil {
		w.sequels = found
	}
	return err
}

// sequelsOf leaves in each sequel's span, for now, the node that it leaves and its slot there.
func (s *search) sequelsOf(source int32) sequels {
	s.reset(source)
	labels, legs := s.labels, s.legs[source]
	for _, l := range legs {
		labels[l.to()] = label(0).after(l)
	}
	// Legs go by rising node, so the lowest landing wins a tie.
	for first, l := range legs {
		if s.lands[l.to()] {
			s.tryPairs(label(0).after(l), int32(first), s.legs[l.to()])
		}
	}
	isPair := func(l label) bool { return l != unreached && l&nodeMask == 2 }
	q := sequels{starts: make([]int32, len(legs)+1)}
	for node, l := range labels {
		if isPair(l) {
			q.starts[s.arrivals[node].next.lo]++
		}
	}
	for slot := range legs {
		q.starts[slot+1] += q.starts[slot]
	}
	q.all = make([]sequel, q.starts[len(legs)])
	for node, l := range labels {
		if isPair(l) {
			first, second := s.arrivals[node].next.lo, s.arrivals[node].next.hi
			landing := legs[first].to()
			q.starts[first]--
			q.all[q.starts[first]] = sequel{leg: s.legs[landing][second], next: span{lo: landing, hi: second}}
		}
	}
	return q
}

// tryPairs keeps the slots of both legs in the span of an arrival.
func (s *search) tryPairs(here label, first int32, seconds []leg) {
	labels := s.labels
	for second, l := range seconds {
		if with := here.after(l); with < labels[l.to()] {
			labels[l.to()], s.arrivals[l.to()].next = with, span{lo: first, hi: int32(second)}
		}
	}
}
