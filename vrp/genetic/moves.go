package genetic

import (
	"slices"

	"geotour/geo"
	"geotour/vrp"
)

// span is the positions from lo up to, but without, hi.
type span struct{ lo, hi int32 }

// spanFrom returns count positions, from first on in a direction. An empty span lies just before first.
func spanFrom(first, count, direction int32) span {
	if direction > 0 {
		return span{lo: first, hi: first + count}
	}
	return span{lo: first + 1 - count, hi: first + 1}
}

// move exchanges two spans, of which the second may be empty, and turns both round or neither.
type move struct {
	a, b   span
	turned bool
	gain   geo.Cost
}

// end is a stop seen from one side. A move joins two ends: a string of stops that begins at u and runs in
// u's direction takes the place of a string that begins beside v and runs in v's direction.
type end struct {
	stop, at, direction int32
	route, rest         int32 // rest counts the stops past this one, in the direction
}

func (d *decoder) endOf(stop, direction int32) end {
	at := d.at[stop]
	route := d.route[at]
	if direction > 0 {
		return end{stop: stop, at: at, direction: direction, route: route, rest: d.opens[route+1] - at - 1}
	}
	return end{stop: stop, at: at, direction: direction, route: route, rest: at - d.opens[route] - 1}
}

// link returns the cost of the leg between two places that follow each other in a direction.
func (d *decoder) link(a, b, direction int32) geo.Cost {
	if direction < 0 && d.symmetric == 0 {
		a, b = b, a
	}
	return d.cost(a, b)
}

// descend makes improving moves until every stop is asleep, or the effort is spent.
func (d *decoder) descend(order []int32) {
	for moved := true; moved; {
		moved = false
		for _, key := range order {
			for stop := key + 1; d.awake[stop]; {
				if d.spent += effortOfVisit; d.spent > d.effort {
					return
				}
				m := d.firstMove(stop)
				d.awake[stop] = m.gain > 0
				if m.gain > 0 {
					d.apply(m)
					moved = true
				}
			}
		}
	}
}

// firstMove tries a stop's neighbours in turn, each from four sides. In the kernel, each is a lane.
//
// Nearly every improving move can be seen from an end at which the new leg is shorter than the old one, and
// at which an exchange already gains. So no others are tried.
func (d *decoder) firstMove(stop int32) move {
	ends := [2]end{d.endOf(stop, 1), d.endOf(stop, -1)}
	left := [2]geo.Cost{d.cost(d.path[ends[0].at-1], stop), d.cost(stop, d.path[ends[0].at+1])}
	fine := d.fine(d.loadOfRoute(ends[0].route))
	for _, neighbour := range d.neighbours[int64(stop)*d.width:][:d.width] {
		if d.nearness(stop, neighbour) >= max(left[0], left[1])+fine {
			break
		}
		for direction := int32(1); direction >= -1; direction -= 2 {
			v, joined := d.endOf(neighbour, direction), d.link(stop, neighbour, -direction)
			for side := range ends {
				if joined < left[side]+fine {
					if m := d.bestMove(&ends[side], &v, left[side]+fine, joined); m.gain > 0 {
						return m
					}
				}
			}
		}
	}
	return move{}
}

// bestMove relocates up to three stops, swaps up to two for two, exchanges the rests of two routes, or turns
// a stretch of one route round. Left is the cost of the leg that u leaves, with its route's fine, and joined
// that of its leg to v.
func (d *decoder) bestMove(u, v *end, left, joined geo.Cost) (best move) {
	beforeU, besideV := d.path[u.at-u.direction], d.path[v.at+v.direction]
	gainV := d.link(v.stop, besideV, v.direction) - joined + d.fine(d.loadOfRoute(v.route))
	for given := int32(1); given <= min(3, u.rest+1); given++ {
		last, after := d.path[u.at+(given-1)*u.direction], d.path[u.at+given*u.direction]
		d.offer(&best, u, v, given, 0,
			left+d.link(last, after, u.direction)-d.link(beforeU, after, u.direction),
			gainV-d.link(last, besideV, v.direction))
	}
	gainU := left - d.link(beforeU, besideV, u.direction)
	if gainU+gainV <= 0 {
		return best
	}
	for given := int32(1); given <= min(2, u.rest+1); given++ {
		for taken := int32(1); taken <= min(2, v.rest); taken++ {
			d.trySwap(&best, u, v, given, taken, gainU, gainV)
		}
	}
	switch {
	case u.route == v.route && u.direction != v.direction:
		d.tryTurn(&best, u, v)
	case u.route != v.route && v.rest > 0:
		d.trySwap(&best, u, v, u.rest+1, v.rest, gainU, gainV)
	case u.route != v.route:
		last := d.path[u.at+u.rest*u.direction]
		d.offer(&best, u, v, u.rest+1, 0, gainU+d.link(last, depot, u.direction),
			gainV-d.link(last, depot, v.direction))
	}
	return best
}

// trySwap adds the legs at the far ends of two strings to the gains of their routes.
func (d *decoder) trySwap(best *move, u, v *end, given, taken int32, gainU, gainV geo.Cost) {
	lastA, afterA := d.path[u.at+(given-1)*u.direction], d.path[u.at+given*u.direction]
	lastB, afterB := d.path[v.at+taken*v.direction], d.path[v.at+(taken+1)*v.direction]
	d.offer(best, u, v, given, taken, gainU+d.link(lastA, afterA, u.direction)-d.link(lastB, afterA, u.direction),
		gainV+d.link(lastB, afterB, v.direction)-d.link(lastA, afterB, v.direction))
}

// offer keeps an exchange if it is the best so far and keeps the limits. So far the gains of the two routes
// count neither the legs within the strings nor their new fines.
func (d *decoder) offer(best *move, u, v *end, given, taken int32, gainU, gainV geo.Cost) {
	if gainU+gainV > best.gain {
		d.weigh(best, u, v, given, taken, gainU, gainV)
	}
}

func (d *decoder) weigh(best *move, u, v *end, given, taken int32, gainU, gainV geo.Cost) {
	a, b := spanFrom(u.at, given, u.direction), spanFrom(v.at+v.direction, taken, v.direction)
	turned, loadU, loadV := u.direction != v.direction, d.loadOfRoute(u.route), d.loadOfRoute(v.route)
	if d.measured == 1 {
		gainU += d.inner(a, false) - d.inner(b, turned)
		gainV += d.inner(b, false) - d.inner(a, turned)
	}
	gain := gainU + gainV
	if u.route == v.route {
		if a.hi >= b.lo && b.hi >= a.lo {
			return
		}
		gain -= 2 * d.fine(loadU)
	} else {
		shifted := d.loadOf(a) - d.loadOf(b)
		gain -= d.fine(loadU-shifted) + d.fine(loadV+shifted)
		if gain <= best.gain || !d.hasRoom(u.route, taken-given, d.fine(loadU)-gainU) ||
			!d.hasRoom(v.route, given-taken, d.fine(loadV)-gainV) {
			return
		}
	}
	if gain > best.gain {
		*best = move{a: a, b: b, turned: turned, gain: gain}
	}
}

// fine returns what a route pays for its load.
func (d *decoder) fine(load vrp.Load) geo.Cost {
	if load <= d.capacity {
		return 0
	}
	return 1 + geo.Cost(min(float64(load-d.capacity)*d.rate, prohibitive))
}

func (d *decoder) loadOfRoute(route int32) vrp.Load {
	return d.load[d.opens[route+1]] - d.load[d.opens[route]]
}

func (d *decoder) tryTurn(best *move, u, v *end) {
	a := span{lo: min(u.at, v.at), hi: max(u.at, v.at)}
	if v.direction > 0 {
		a = span{lo: a.lo + 1, hi: a.hi + 1}
	}
	before, first, last, after := d.path[a.lo-1], d.path[a.lo], d.path[a.hi-1], d.path[a.hi]
	gain := d.cost(before, first) + d.cost(last, after) - d.cost(before, last) - d.cost(first, after)
	if d.measured == 1 {
		gain += d.inner(a, false) - d.inner(a, true)
	}
	if gain > best.gain {
		*best = move{a: a, b: span{lo: a.hi, hi: a.hi}, turned: true, gain: gain}
	}
}

func (d *decoder) loadOf(s span) vrp.Load { return d.load[s.hi-1] - d.load[s.lo-1] }

// hasRoom reports whether a route can take more stops and length.
func (d *decoder) hasRoom(route, stops int32, length geo.Cost) bool {
	if d.measured == 1 {
		length += d.lengthOf(route)
	}
	return d.allows(0, d.opens[route+1]-d.opens[route]-1+stops, length)
}

// inner returns the length of the legs within a span.
func (d *decoder) inner(s span, turned bool) geo.Cost {
	switch {
	case s.lo == s.hi:
		return 0
	case turned:
		return d.back[s.hi-1] - d.back[s.lo]
	default:
		return d.forth[s.hi-1] - d.forth[s.lo]
	}
}

func (d *decoder) lengthOf(route int32) geo.Cost {
	s := span{lo: d.opens[route] + 1, hi: d.opens[route+1]}
	return d.cost(depot, d.path[s.lo]) + d.inner(s, false) + d.cost(d.path[s.hi-1], depot)
}

func (d *decoder) apply(m move) {
	x, y := m.a, m.b
	if y.lo < x.lo {
		x, y = y, x
	}
	for _, border := range [...]int32{x.lo, x.hi, y.lo, y.hi} {
		d.awake[d.path[border-1]], d.awake[d.path[border]] = true, true
	}
	if m.turned {
		slices.Reverse(d.path[x.lo:x.hi])
		slices.Reverse(d.path[y.lo:y.hi])
	}
	rearranged := append(append(append(d.spare[:0], d.path[y.lo:y.hi]...), d.path[x.hi:y.lo]...), d.path[x.lo:x.hi]...)
	copy(d.path[x.lo:], rearranged)
	d.refresh(x.lo, y.hi)
}
