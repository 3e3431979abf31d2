package roads

import (
	"slices"

	"geotour/geo"
	"geotour/geo/roads/internal/hierarchy"
)

// A stop is no part of the graph, so that one hierarchy serves any stops. A leg may leave it, and come to it, along any
// arc that it lies on or at whose junction it lies.

// port is a stop's place on an arc that is open.
type port struct {
	arc
	at      geo.Cost // from the arc's beginning
	entries int32    // to get onto the arc from a junction
	spot    spot
	goesOn  bool  // a route does, from the stop
	node    int32 // that a leg heads for, if it leaves here
}

// junctionOf returns the junction that a berth is at, or -1.
func (n *Network) junctionOf(b berth) int32 {
	switch l := &n.links[b.link]; b.offset {
	case 0:
		return l.ends[0]
	case n.lengthOf(l):
		return l.ends[1]
	}
	return -1
}

// eachPort visits those by which legs leave a stop, or else by which they come. In a network without tolls or
// restrictions, a junction has none, as its one node stands for them.
func (r *Router) eachPort(stop int, leaving bool, visit func(port)) {
	b := r.berths[stop]
	offer := func(p port) {
		p.goesOn, p.node = r.goesOn[stop], r.arrivals[p.arc].node
		if leaving && p.goesOn {
			p.node = r.exitNode(p.spot, p.node)
		}
		if p.node != noNode {
			visit(p)
		}
	}
	switch junction := r.junctionOf(b); {
	case !r.snaps[stop].OnRoad || junction >= 0 && r.isPlain:
	case junction < 0:
		for side, at := range [2]geo.Cost{b.offset, r.lengthOf(&r.links[b.link]) - b.offset} {
			if a := arcOf(b.link, side); r.isOpen(a) {
				offer(port{arc: a, at: at, spot: onArc(a)})
			}
		}
	default:
		arms, here := r.arms.of(junction), Closed
		for _, arm := range arms {
			here = min(here, r.accessOf(arm))
		}
		for _, arm := range arms {
			if leaving && r.isOpen(arm) {
				offer(port{arc: arm, entries: entries(here, r.accessOf(arm)), spot: atJunction(arm)})
			} else if by := arm.reversed(); !leaving && r.isOpen(by) {
				offer(port{arc: by, at: r.lengthOf(&r.links[arm.link()]), spot: atJunction(by)})
			}
		}
	}
}

// eachEnd visits the ends of the paths from a stop, or else to it, each with its port. That has the arc -1 if the stop
// is at the node.
func (r *Router) eachEnd(stop int, leaving bool, visit func(hierarchy.End, port)) {
	if junction := r.junctionOf(r.berths[stop]); r.snaps[stop].OnRoad && junction >= 0 && r.isPlain {
		visit(hierarchy.End{Node: r.firstNode[junction]}, port{arc: -1})
	}
	r.eachPort(stop, leaving, func(p port) {
		if there := r.arrivals[p.arc]; leaving {
			w := r.weigh(there.plus(toll{entries: p.entries}), p.arc, p.at, r.lengthOf(&r.links[p.link()]))
			visit(hierarchy.End{Node: p.node, Weight: w}, p)
			return
		}
		byArc := func(t turn, a arc) int { return int(t.into - a) }
		for node := r.firstNode[r.tail(p.arc)]; node < r.firstNode[r.tail(p.arc)+1]; node++ {
			turns := r.turns.of(node)
			if k, found := slices.BinarySearchFunc(turns, p.arc, byArc); found && r.admits(p, turns[k].node) {
				visit(hierarchy.End{Node: node, Weight: r.weigh(turns[k].toll, p.arc, 0, p.at)}, p)
			}
		}
	})
}

// admits reports whether a leg that heads for a node may end at a port on its way.
func (r *Router) admits(p port, node int32) bool {
	return !p.goesOn || !r.refuses(passage{spot: p.spot, node: node})
}

// endsFrom returns those of the stops from one on.
func (r *Router) endsFrom(first int, leaving bool) hierarchy.Ends {
	return func(ends []hierarchy.End, k int) []hierarchy.End {
		r.eachEnd(first+k, leaving, func(e hierarchy.End, _ port) { ends = append(ends, e) })
		return ends
	}
}

// portAt returns the best one that leads from a stop to a node, or else from the node to the stop.
func (r *Router) portAt(stop int, leaving bool, node int32) (best port) {
	least := hierarchy.Never
	r.eachEnd(stop, leaving, func(e hierarchy.End, p port) {
		if e.Node == node && e.Less(least) {
			best, least = p, e.Weight
		}
	})
	return best
}

// eachMooring is eachPort for the legs that pass no node. These also join the stops at one junction, as if on an arc
// with its negative number.
func (r *Router) eachMooring(stop int, leaving bool, visit func(port)) {
	if junction := r.junctionOf(r.berths[stop]); r.snaps[stop].OnRoad && junction >= 0 {
		visit(port{arc: ^arc(junction)})
	}
	r.eachPort(stop, leaving, visit)
}

// direct returns the weight between two moorings along their arc, or Never.
func (r *Router) direct(from, to port) hierarchy.Weight {
	switch {
	case from.arc != to.arc || from.at > to.at || !r.admits(to, from.node):
		return hierarchy.Never
	case from.arc < 0:
		return hierarchy.Weight{}
	}
	return r.weigh(toll{entries: from.entries}, from.arc, from.at, to.at)
}
