package roads

import (
	"cmp"
	"slices"

	"geotour/backend"
	"geotour/geo"
	"geotour/geo/roads/internal/hierarchy"
)

// stretch is the piece of a link that an edge travels, between two offsets.
type stretch struct {
	link, node int32 // the node is at its end
	start, end geo.Cost
}

// cutAtStops makes the graph. Its nodes are the junctions, and then the places within links that have stops.
// Offsets and times are rounded from a link's start, so no stop changes the costs between the others.
func (r *Router) cutAtStops(run *backend.Run, berths []berth) []hierarchy.Edge {
	var inside []int32
	for stop, b := range berths {
		switch l := &r.links[b.link]; {
		case !r.snaps[stop].OnRoad:
			r.nodes[stop] = -1
		case b.offset == 0:
			r.nodes[stop] = l.ends[0]
		case b.offset == r.lengthOf(l):
			r.nodes[stop] = l.ends[1]
		default:
			inside = append(inside, int32(stop))
		}
	}
	slices.SortFunc(inside, func(a, b int32) int {
		return cmp.Or(cmp.Compare(berths[a].link, berths[b].link),
			cmp.Compare(berths[a].offset, berths[b].offset), cmp.Compare(a, b))
	})
	edges := make([]hierarchy.Edge, 0, 2*(len(r.links)+len(inside)))
	r.stretches = make([]stretch, 0, cap(edges))
	run.Among(1, len(r.links), 1<<14, func(_, lo, hi int) {
		for k := int32(lo); k < int32(hi); k++ {
			l := &r.links[k]
			node, offset := l.ends[0], geo.Cost(0)
			for ; len(inside) > 0 && berths[inside[0]].link == k; inside = inside[1:] {
				if next := berths[inside[0]].offset; next > offset {
					added := r.addNode(l, inside[0])
					edges = r.addEdges(edges, k, [2]int32{node, added}, [2]geo.Cost{offset, next})
					node, offset = added, next
				}
				r.nodes[inside[0]] = node
			}
			edges = r.addEdges(edges, k, [2]int32{node, l.ends[1]}, [2]geo.Cost{offset, r.lengthOf(l)})
		}
	})
	return edges
}

func (r *Router) addNode(l *link, stop int32) int32 {
	node, part := int32(len(r.part)), r.part[l.ends[0]]
	if part != r.part[l.ends[1]] {
		part = node
	}
	r.part, r.island, r.addedFor = append(r.part, part), append(r.island, r.island[l.ends[0]]), append(r.addedFor, stop)
	return node
}

func (r *Router) addEdges(edges []hierarchy.Edge, k int32, nodes [2]int32, offsets [2]geo.Cost) []hierarchy.Edge {
	for side, pace := range r.links[k].pace {
		if pace == 0 {
			continue
		}
		w := hierarchy.Weight{
			First:  int64(offsets[1] - offsets[0]),
			Second: int64(rounded(float64(offsets[1])*pace) - rounded(float64(offsets[0])*pace)),
		}
		if r.fastest {
			w.First, w.Second = w.Second, w.First
		}
		edges = append(edges, hierarchy.Edge{From: nodes[side], To: nodes[1-side], Weight: w})
		r.stretches = append(r.stretches, stretch{
			link: k, node: nodes[1-side], start: offsets[side], end: offsets[1-side],
		})
	}
	return edges
}
