package richvrp

import (
	"cmp"
	"slices"

	"geotour/internal/splitmix"
	"geotour/vrp"
	"geotour/vrp/search/internal/sisr"
)

const (
	// A route is judged once it has a request for so many of its edges.
	edgesPerRequest = 96
	// Under windows or reloads, the requests of a batch stay so many edges apart, as they would spoil each other.
	apart = 6
	// A route that refuses so many requests in a row is full.
	mostRefusals = 16
)

// bulk serves many requests where routes are long. Judging and rewriting a route takes a look at each of its edges, so
// it chooses places for a batch of requests in the route as it stands, and judges them together.
type bulk struct {
	*filler
	batches   []batch // by slot
	edgeAfter []int32 // by stop, counted along its route
	refusedBy []int32 // by leader: a slot, or sisr.Unserved
	retries   []int32
	reach     reach
	looks     int // at edges
}

// batch is a route as it stands, and what waits for it to be judged.
type batch struct {
	nodes     []int32 // by edge: the one that it leaves
	reached   []int32 // by edge: the highest locked position before it
	isTaken   []bool  // by edge
	placings  []placing
	postponed []int32 // leaders that want an edge which is taken
	refusals  int     // in a row
}

func (r *batch) isFull() bool { return r.refusals >= mostRefusals }

func newBulk(f *filler) *bulk {
	b := &bulk{
		filler: f, batches: make([]batch, f.Slots), edgeAfter: make([]int32, f.Stops),
		refusedBy: slices.Repeat([]int32{sisr.Unserved}, int(f.Stops)), reach: calmReach,
	}
	for slot := range f.used {
		b.listEdges(slot)
	}
	f.openEdges = nil // to be listed again
	return b
}

func (b *bulk) listEdges(slot int32) {
	r, reached := &b.batches[slot], int32(vrp.First-1)
	r.nodes, r.reached, r.isTaken = r.nodes[:0], r.reached[:0], r.isTaken[:0]
	for node := range b.Nodes(slot) {
		if b.IsStop(node) {
			b.edgeAfter[node], reached = int32(len(r.nodes)), max(reached, b.PositionOf(node))
		}
		r.nodes, r.reached, r.isTaken = append(r.nodes, node), append(r.reached, reached), append(r.isTaken, false)
	}
}

// serve takes requests from the most wanted on. Neighbours in that order want the same edge, so it shuffles about as
// many of equal priority as the longest route has stops. More would spread a route thinly before it is full.
func (b *bulk) serve(leaders []int32) {
	random := splitmix.Stream(0, 0, 0)
	for equals := range runsOf(slices.Clone(leaders), b.byPriority) {
		for len(equals) > 0 {
			some := equals[:min(len(equals), int(b.longest))]
			equals = equals[len(some):]
			for k := range some {
				other := k + int(random.Below(int32(len(some)-k)))
				some[k], some[other] = some[other], some[k]
				b.retries = append(b.retries, some[k])
				b.placeRetries()
			}
		}
	}
	for isPending := true; isPending && b.run.Err() == nil; {
		for slot := range b.used {
			b.judge(slot)
		}
		isPending = len(b.retries) > 0
		b.placeRetries()
	}
}

func (b *bulk) placeRetries() {
	for len(b.retries) > 0 && b.run.Err() == nil {
		leader := b.retries[len(b.retries)-1]
		b.retries = b.retries[:len(b.retries)-1]
		if b.IsWaiting(leader) {
			b.place(leader)
		}
	}
}

// place gives a request a route of its own, or a place in a batch.
func (b *bulk) place(leader int32) {
	best := b.cheapestPlacing(leader, b.limitFor(leader))
	mayStart := !best.isFound() || !b.Has(vrp.FewestVehicles)
	if b.Serve(leader, best.price, b.used, func(*sisr.Insertion) bool { return mayStart }) != vrp.NoStop {
		b.listEdges(b.used)
		b.used++
		return
	}
	if !best.isFound() {
		return
	}
	r := &b.batches[best.slot]
	if b.isFree(&best) {
		b.take(r, best)
	} else {
		r.postponed = append(r.postponed, leader)
	}
	if (len(r.placings)+len(r.postponed))*edgesPerRequest >= len(r.nodes) {
		b.judge(best.slot)
	}
}

func (b *bulk) isFree(p *placing) bool {
	return !slices.Contains(b.batches[p.slot].isTaken[p.first:p.last+1], true)
}

func (b *bulk) take(r *batch, p placing) {
	lo, hi := int(p.first), int(p.last)
	if b.Has(vrp.Windows | vrp.Reloads) {
		lo, hi = max(lo-apart, 0), min(hi+apart, len(r.nodes)-1)
	}
	if b.PositionOf(p.stop) != 0 { // another between the same two might come out of order
		begin, end := b.edgesFor(p.stop, r)
		lo, hi = min(lo, begin), max(hi, end-1)
	}
	for edge := lo; edge <= hi; edge++ {
		r.isTaken[edge] = true
	}
	r.placings = append(r.placings, p)
}

// judge lets a route take as much of its batch as holds. A request that it refuses gets one more try elsewhere.
func (b *bulk) judge(slot int32) {
	r := &b.batches[slot]
	if len(r.placings) == 0 {
		return
	}
	kept, isLaid := b.sifted(slot, nil, r.placings)
	if len(kept) > 0 && (isLaid || b.layWith(slot, kept)) {
		b.CommitLaid()
		b.noteGain(slot, len(kept))
	}
	for _, p := range r.placings {
		if leader := b.LeaderOf(p.stop); b.IsWaiting(leader) && (b.refusedBy[leader] == sisr.Unserved || r.isFull()) {
			b.refusedBy[leader], b.retries = slot, append(b.retries, leader)
		}
	}
	b.retries = append(b.retries, r.postponed...)
	r.placings, r.postponed = r.placings[:0], r.postponed[:0]
	b.listEdges(slot)
	if after(b.deadline)() {
		b.reach = hurriedReach
	}
}

// sifted adds those of some placings that hold to those that are kept, by halving. It reports whether the draft is left
// with the result.
func (b *bulk) sifted(slot int32, kept, some []placing) (_ []placing, isLaid bool) {
	r, all := &b.batches[slot], slices.Concat(kept, some)
	if r.isFull() || b.run.Err() != nil {
		return kept, false
	}
	if b.layWith(slot, all) {
		r.refusals = 0
		return all, true
	}
	b.judged += len(r.nodes)
	if len(some) == 1 || !b.mayJudge() {
		r.refusals++
		return kept, false
	}
	kept, _ = b.sifted(slot, kept, some[:len(some)/2])
	return b.sifted(slot, kept, some[len(some)/2:])
}

// layWith is Lay for a slot's route with some more requests.
func (b *bulk) layWith(slot int32, placings []placing) bool {
	var more []addition
	for _, p := range placings {
		more = b.additionsOf(p, more)
	}
	slices.SortStableFunc(more, func(a, b addition) int { return cmp.Compare(a.edge, b.edge) })
	nodes := b.batches[slot].nodes
	stops := make([]int32, 0, len(nodes)+len(more))
	for edge, node := range nodes {
		if b.IsStop(node) {
			stops = append(stops, node)
		} else if edge > 0 {
			stops = append(stops, vrp.Reload)
		}
		for ; len(more) > 0 && int(more[0].edge) == edge; more = more[1:] {
			stops = append(stops, more[0].stop)
		}
	}
	return b.Lay(slot, vrp.Route{Stops: stops, Vehicle: int(b.Routes[slot].Vehicle)})
}
