package cover

import (
	"cmp"
	"slices"

	"geotour/internal/splitmix"
	"geotour/vrp"
)

const (
	// A beam is as wide as its work pays for, within these bounds. A walk's step takes so much, and more for each pair
	// of a stop's legs.
	narrowest, widest, mostSteps = 16, 1 << 13, 1 << 22
	workForStep, workForLegs     = 100, 4
	// mostOffers bounds the stops that a walk may go on to.
	mostOffers = 48
	// bytesForBeam has room for so many steps, and for the widest beam's walks and their extensions.
	bytesForBeam = 8*mostSteps + widest*4096
)

// What a walk is charged for good: for a stop that it cuts off, for each further leg between its stops and the others,
// at most by chance, and for a stop that no later vehicle could take. And while they last: for a shipment on board, for
// a trip, and for each stop by which it lags behind its trips.
const (
	forStranded, forBorder, forChance, forLastChance = 48, 1, 4, -24
	forAboard, forTrip, forLagging                   = 24, 8, 4
)

// beam makes routes that keep an order, as that of shipments, which moves of whole parts seldom do. It walks the
// vehicles' trips one after another, stop by stop, and goes on with the most promising walks of each length.
type beam struct {
	*search
	// By node: the stops that it has legs from and to, the last trip that can begin with it, and whether one can end.
	in, out   [][]int32
	lastTrip  []int32
	leadsHome []bool
	laterRows []uint64 // by trip: as in stopRules, of the vehicles after its own

	steps [][]beamStep // by length, then by walk
	walks []partial
	// The walk that has the most stops and may end there.
	bestLength, bestWalk int
	bestStops            int32
}

// beamStep is the last node of a walk, and the walk before that.
type beamStep struct{ node, before int32 }

// partial is a walk from the first vehicle's node on.
type partial struct {
	tally         tally // of this vehicle
	head, trip    int32
	stops, aboard int32
	charge        int64 // which it can no longer be rid of
	visited       []uint64
	hash          uint64 // of those
	rides         []ride // on board, and limited
}

// ride has to be over before its vehicle has been busy for so long.
type ride struct {
	delivery int32
	due      vrp.Time
}

func (w *partial) hasVisited(node int32) bool { return w.visited[node/64]>>(node%64)&1 == 1 }

// extension is a step that a walk might take.
type extension struct {
	beamStep
	charge, rank int64
}

func newBeam(s *search) *beam {
	n := s.nodes()
	b := &beam{
		search: s, out: make([][]int32, n), lastTrip: make([]int32, n), leadsHome: make([]bool, n),
		laterRows: make([]uint64, len(s.trips)), steps: [][]beamStep{{{}}},
		walks: []partial{{visited: make([]uint64, n/64+1)}},
	}
	b.walks[0].tally.begin(s.vehicle(0))
	for from, legs := range s.out {
		b.out[from] = slices.DeleteFunc(slices.Clone(legs), s.isVehicle)
		b.leadsHome[from] = len(b.out[from]) < len(legs)
	}
	b.in = reversed(b.out)
	for node, legs := range b.in {
		if trips := len(legs) - len(slices.DeleteFunc(slices.Clone(legs), s.isVehicle)); trips > 0 {
			b.lastTrip[node], b.in[node] = legs[trips-1], legs[trips:]
		}
	}
	for node := len(s.trips) - 2; node >= 0; node-- {
		if b.laterRows[node] = b.laterRows[node+1]; !s.trips[node+1].isLater {
			b.laterRows[node] |= 1 << (s.trips[node+1].row % 64)
		}
	}
	return b
}

// widthFor returns the walks that so much work pays for.
func (b *beam) widthFor(work int64) int {
	n, legs := int64(b.nodes()), int64(0)
	for _, from := range b.in {
		legs += int64(len(from))
	}
	return int(max(min(work/(n*workForStep+workForLegs*legs*legs/n), mostSteps/n, widest), narrowest))
}

// byBeam returns a cover whose routes keep the rules as far as a tally tells. The other stops are alone.
func (s *search) byBeam(work int64) []int32 {
	b := newBeam(s)
	width := b.widthFor(work)
	var spare []partial
	var all []extension
	for len(b.walks) > 0 && !s.stopped() {
		all = all[:0]
		for k := range b.walks {
			all = b.extend(all, int32(k))
		}
		slices.SortFunc(all, func(x, y extension) int {
			return cmp.Or(cmp.Compare(x.rank, y.rank), cmp.Compare(x.before, y.before), cmp.Compare(x.node, y.node))
		})
		b.walks, spare = b.taken(all, width, spare[:0]), b.walks
	}
	return b.cover()
}

// extend appends the steps that a walk's order allows, and that cut off no delivery of a shipment on board.
func (b *beam) extend(all []extension, walk int32) []extension {
	w, end := &b.walks[walk], len(all)+mostOffers
	offer := func(to int32, aboard int32) {
		stranded, isFatal := b.strandedBy(w, to)
		if isFatal {
			return
		}
		e := extension{beamStep: beamStep{node: to, before: walk}}
		e.charge = w.charge + forStranded*stranded + forBorder*b.borderAdded(w, to) + int64(b.random.Below(forChance))
		trips := int64(w.trip)
		if b.isVehicle(to) {
			trips++
		} else if b.Has(vrp.Skills|vrp.Locks) && b.rules[to].rows&b.laterRows[w.trip] == 0 {
			e.charge += forLastChance
		}
		due := trips * int64(len(b.places)-len(b.trips)) / int64(len(b.trips))
		e.rank = e.charge + forAboard*int64(aboard) + forTrip*trips + forLagging*max(due-int64(w.stops), 0)
		all = append(all, e)
	}
	for _, to := range b.out[w.head] {
		switch r := &b.rules[to]; {
		case w.hasVisited(to) || len(all) >= end:
		case r.partner == vrp.NoStop:
			offer(to, w.aboard)
		case !r.isDelivery && !b.dead[to]:
			offer(to, w.aboard+1)
		case r.isDelivery && w.hasVisited(r.partner):
			offer(to, w.aboard-1)
		}
	}
	next := w.trip + 1
	mayEnd := w.head == w.trip || b.has(w.head, w.trip)
	if mayEnd && b.isVehicle(next) && (w.aboard == 0 || b.trips[next].isLater) {
		offer(next, w.aboard)
	}
	return all
}

// borderAdded returns how many more legs lie between a walk's stops and the others after a step. A walk that keeps them
// few leaves the others in one piece.
func (b *beam) borderAdded(w *partial, to int32) (added int64) {
	if b.isVehicle(to) {
		return 0
	}
	for _, legs := range [...][]int32{b.out[to], b.in[to]} {
		for _, other := range legs {
			if w.hasVisited(other) {
				added--
			} else {
				added++
			}
		}
	}
	return added
}

// strandedBy counts the stops that a step leaves with no leg to them or none from them. It also reports whether one is
// the delivery of a shipment on board.
func (b *beam) strandedBy(w *partial, to int32) (count int64, isFatal bool) {
	isOpen := func(node int32) bool { return node != to && !w.hasVisited(node) }
	note := func(stop int32) {
		r := &b.rules[stop]
		count, isFatal = count+1, isFatal || r.isDelivery && (w.hasVisited(r.partner) || r.partner == to)
	}
	leadsIn := func(from int32) bool { return from == to || isOpen(from) }
	if !b.isVehicle(w.head) {
		for _, stop := range b.out[w.head] {
			if isOpen(stop) && b.lastTrip[stop] <= w.trip && !slices.ContainsFunc(b.in[stop], leadsIn) {
				note(stop)
			}
		}
		b.work += workForLegs * int64(len(b.out[w.head]))
	}
	for _, stop := range b.in[to] {
		if isOpen(stop) && !b.leadsHome[stop] && !slices.ContainsFunc(b.out[stop], isOpen) {
			note(stop)
		}
	}
	return count, isFatal
}

// taken appends the walks of the first so many extensions that keep the rules, and that differ in more than their
// order.
func (b *beam) taken(all []extension, width int, walks []partial) []partial {
	var steps []beamStep
	isKnown := make(map[uint64]bool, width)
	for _, e := range all {
		from, key := &b.walks[e.before], splitmix.Stream(0, int64(e.node), 0)
		hash := from.hash ^ uint64(key.Next())<<32 ^ uint64(key.Next())
		if len(walks) == width {
			break
		}
		if isKnown[hash+uint64(e.node)] {
			continue
		}
		walks = slices.Grow(walks, 1)[:len(walks)+1]
		w := &walks[len(walks)-1]
		visited, rides := w.visited[:0], w.rides[:0]
		*w = *from
		w.visited, w.rides = slices.Insert(visited, 0, from.visited...), slices.Insert(rides, 0, from.rides...)
		w.hash, w.charge = hash, e.charge
		b.work += workForStep + int64(len(w.visited))
		if !b.goOn(w, e.node) {
			walks = walks[:len(walks)-1]
			continue
		}
		isKnown[hash+uint64(e.node)], steps = true, append(steps, e.beamStep)
		if w.aboard == 0 && w.stops > b.bestStops && b.has(w.head, w.trip) && b.endsWell(w.tally, w) {
			b.bestLength, b.bestWalk, b.bestStops = len(b.steps), len(steps)-1, w.stops
		}
	}
	b.steps = append(b.steps, steps)
	return walks
}

// goOn takes a step, and reports whether the route keeps the rules so far.
func (b *beam) goOn(w *partial, to int32) bool {
	t, v := &w.tally, b.vehicle(w.trip)
	if b.isVehicle(to) {
		if w.head != w.trip {
			b.judge.addLeg(t, v, w.head, w.trip)
		}
		holds := b.judge.excess(t, v) == worth{}
		if w.head, w.trip = to, to; !b.trips[to].isLater {
			t.begin(b.vehicle(to))
		}
		return holds
	}
	if w.head == w.trip {
		b.judge.beginTrip(t, v)
	}
	b.judge.addStop(t, w.trip, w.head, to)
	if r := &b.rules[to]; r.isDelivery {
		w.aboard--
	} else if r.partner != vrp.NoStop {
		w.aboard++
	}
	w.visited[to/64] |= 1 << (to % 64)
	w.head, w.stops = to, w.stops+1
	return b.judge.excess(t, v) == worth{} && (!b.Has(vrp.Rides) || b.keepsRides(w))
}

// keepsRides brings a walk's rides up to date with its head.
func (b *beam) keepsRides(w *partial) bool {
	f, place := b.problem.Fleet, int(b.places[w.head])
	arrival := w.tally.busy - f.ServiceOf(place)
	holds := !slices.ContainsFunc(w.rides, func(r ride) bool { return arrival > r.due })
	w.rides = slices.DeleteFunc(w.rides, func(r ride) bool { return r.delivery == w.head })
	if r, longest := &b.rules[w.head], f.RequestOf(place).MaxRide; longest > 0 && !r.isDelivery {
		w.rides = append(w.rides, ride{delivery: r.partner, due: w.tally.busy + longest})
	}
	return holds
}

func (b *beam) endsWell(t tally, w *partial) bool {
	v := b.vehicle(w.trip)
	b.judge.addLeg(&t, v, w.head, w.trip)
	return b.judge.excess(&t, v) == worth{}
}

// cover follows the best walk back.
func (b *beam) cover() []int32 {
	next := b.coverOf(nil)
	var trip []int32
	for length, walk := b.bestLength, int32(b.bestWalk); length >= 0; length-- {
		step := b.steps[length][walk]
		if walk = step.before; !b.isVehicle(step.node) {
			trip = append(trip, b.places[step.node])
			continue
		}
		slices.Reverse(trip)
		b.link(next, step.node, trip, step.node)
		trip = trip[:0]
	}
	return next
}
