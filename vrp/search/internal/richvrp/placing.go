package richvrp

import (
	"slices"
	"sort"

	"geotour/geo"
	"geotour/vrp"
	"geotour/vrp/internal/rule"
	"geotour/vrp/search/internal/sisr"
)

// reach says how widely a request looks for its place: next to so many served stops, or else at so many edges of a
// route, and for a delivery so many edges on.
type reach struct{ nearest, samples, ride int }

var calmReach, hurriedReach = reach{nearest: 12, samples: 48, ride: 48}, reach{nearest: 3, samples: 8, ride: 8}

// placing is where a request is to go, as far as the edges can tell.
type placing struct {
	stop, slot                int32
	first, last               int32 // the edges for the stop and for its delivery, counted along the route
	reloadBefore, reloadAfter bool
	price                     geo.Cost
}

// noPlacing returns none yet, and a price that one has to beat.
func noPlacing(price geo.Cost) placing { return placing{slot: sisr.Unserved, price: price} }

func (p *placing) isFound() bool { return p.slot != sisr.Unserved }

// cheapestPlacing returns the best that it finds below a price for a request, or for another of its group.
func (b *bulk) cheapestPlacing(leader int32, price geo.Cost) placing {
	best := noPlacing(price)
	for member := leader; ; {
		b.placeStop(&best, member)
		if member = b.Requests[member].NextMember; member == leader {
			return best
		}
	}
}

// placeStop tries both sides of the nearest stops. Then it samples their routes, and those that were begun last.
func (b *bulk) placeStop(best *placing, stop int32) {
	slots, looks := make([]int32, 0, sisr.Listed+recentRoutes), 0
	for _, other := range &b.Nearest[stop] {
		slot := b.Links[other].Slot
		if slot == sisr.Unserved || !b.mayTake(slot, stop) {
			continue
		}
		slots = append(slots, slot)
		b.tryEdge(best, stop, slot, b.edgeAfter[other]-1)
		b.tryEdge(best, stop, slot, b.edgeAfter[other])
		if looks++; looks >= b.reach.nearest && best.isFound() {
			break
		}
	}
	if best.isFound() && !b.Has(vrp.Windows) {
		return
	}
	for slot := max(b.used-recentRoutes, 0); slot < b.used && !best.isFound(); slot++ {
		if b.mayTake(slot, stop) {
			slots = append(slots, slot)
		}
	}
	slices.Sort(slots)
	for _, slot := range slices.Compact(slots) {
		lo, hi := b.edgesFor(stop, &b.batches[slot])
		for edge := hi - 1; edge >= lo; edge -= (hi-lo)/b.reach.samples + 1 {
			b.tryEdge(best, stop, slot, int32(edge))
		}
	}
}

func (b *bulk) mayTake(slot, stop int32) bool {
	return !b.batches[slot].isFull() && b.refusedBy[b.LeaderOf(stop)] != slot && b.Admitted(&b.Routes[slot], stop)
}

// edgesFor returns the part of a route that a stop's windows and its locked position leave.
func (b *bulk) edgesFor(stop int32, r *batch) (lo, hi int) {
	visit, edges := &b.Visits[stop], len(r.nodes)
	lo = sort.Search(edges, func(k int) bool { return b.Edges[r.nodes[k]].After.Latest >= visit.Ready })
	hi = sort.Search(edges, func(k int) bool { return b.Edges[r.nodes[k]].Before.Ready > visit.Latest })
	if position := b.PositionOf(stop); position != 0 {
		end := sort.Search(edges, func(k int) bool { return r.reached[k] > position })
		begin, _ := slices.BinarySearch(r.reached, r.reached[end-1])
		lo, hi = max(lo, begin), min(hi, end)
	}
	return lo, hi
}

// tryEdge tries each way in which a request can go into a route from one edge on.
func (b *bulk) tryEdge(best *placing, stop, slot, edge int32) {
	r, node := &b.Routes[slot], b.batches[slot].nodes[edge]
	v, e := &b.Vehicles[r.Vehicle], &b.Edges[node]
	b.looks++
	if !e.MayFit(&b.Visits[stop]) || v.Fare(b.Leg(e.From, stop)+b.Leg(stop, e.To)-e.Leg) > best.price {
		return
	}
	here := placing{stop: stop, slot: slot, first: edge, last: edge}
	if b.Carries(v, b.loadsOf(node), stop) && b.IsInOrder(e, b.summaryOf(node), stop) {
		detour := b.Leave(e, b.summaryOf(node), stop)
		b.Extend(v, &detour, stop)
		if b.PartnerOf(stop) == vrp.NoStop {
			b.offer(best, here, detour)
		} else {
			b.tryDeliveries(best, here, &detour)
		}
	}
	if r.Reloads >= v.MaxReloads {
		return
	}
	for _, here.reloadAfter = range []bool{false, true} {
		here.reloadBefore = !here.reloadAfter
		isInside := here.reloadBefore && b.IsStop(e.From) || here.reloadAfter && b.IsStop(e.To)
		if isInside && b.CarriesInPart(v, b.loadsOf(node), stop, here.reloadAfter) {
			detour := b.Leave(e, nil, stop)
			for _, added := range b.additionsOf(here, make([]addition, 0, 3)) {
				if added.stop == vrp.Reload {
					added.stop = v.Reload
				}
				b.Extend(v, &detour, added.stop)
			}
			b.offer(best, here, detour)
		}
	}
}

// tryDeliveries goes on from a pickup along the route, for as long as the shipment can stay on board.
func (b *bulk) tryDeliveries(best *placing, here placing, atPickup *rule.Detour) {
	v, nodes := &b.Vehicles[b.Routes[here.slot].Vehicle], b.batches[here.slot].nodes
	second, detour := b.PartnerOf(here.stop), *atPickup
	for _, node := range nodes[here.first:min(int(here.first)+b.reach.ride, len(nodes))] {
		if !detour.Holds || detour.Misses(&b.Visits[second]) || !b.Carries(v, b.loadsOf(node), here.stop) {
			return
		}
		b.looks++
		e := &b.Edges[node]
		mayBeat := here.last == here.first || v.Fare(detour.Cost+b.Leg(e.From, second)*2-e.Leg*2) <= best.price
		if mayBeat && e.MayFit(&b.Visits[second]) && b.IsInOrder(e, b.summaryOf(node), second) {
			delivered := detour
			b.Extend(v, &delivered, second)
			if !b.RidesTooLong(&delivered, atPickup) {
				b.offer(best, here, delivered)
			}
		}
		if b.IsEnd(e.To) {
			return
		}
		b.Pass(v, &detour, e)
		here.last++
	}
}

// offer ends a detour at the last edge of a placing, and keeps that if it is the best. Of equal ones, a free one wins.
func (b *bulk) offer(best *placing, here placing, detour rule.Detour) {
	r, node := &b.Routes[here.slot], b.batches[here.slot].nodes[here.last]
	v, summary := &b.Vehicles[r.Vehicle], b.summaryOf(node)
	if here.reloadBefore || here.reloadAfter {
		summary = nil
	}
	longer := b.Rejoin(v, r.Length, &detour, &b.Edges[node], summary)
	here.price = v.Fare(detour.Cost) + v.Wage(longer)
	if detour.Holds && (here.price < best.price || here.price == best.price && best.isFound() && !b.isFree(best)) {
		*best = here
	}
}

func (b *bulk) loadsOf(node int32) []rule.LoadSegment { return b.Loads[node*b.Segments():] }

func (b *bulk) summaryOf(node int32) *rule.Summary {
	if !b.Has(rule.Intricate) {
		return &rule.Summary{}
	}
	return &b.Summaries[node]
}

// addition is a stop or a vrp.Reload that goes into an edge.
type addition struct{ edge, stop int32 }

// additionsOf appends those of a placing, in their order.
func (b *bulk) additionsOf(p placing, all []addition) []addition {
	if p.reloadBefore {
		all = append(all, addition{edge: p.first, stop: vrp.Reload})
	}
	all = append(all, addition{edge: p.first, stop: p.stop})
	if second := b.PartnerOf(p.stop); second != vrp.NoStop {
		all = append(all, addition{edge: p.last, stop: second})
	}
	if p.reloadAfter {
		all = append(all, addition{edge: p.last, stop: vrp.Reload})
	}
	return all
}
