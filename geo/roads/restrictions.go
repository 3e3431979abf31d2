package roads

import (
	"cmp"
	"math"
	"slices"

	"github.com/paulmach/orb"
)

// noUTurnMetres is how far along the roads from a restricted junction nobody turns round who can go on.
const noUTurnMetres = 100

// history is the last arcs of a way, where they begin some restriction. The histories are the states of an automaton
// after Aho and Corasick.
type history struct {
	last    arc
	before  int32 // the history without the last arc, or noHistory
	shorter int32 // the longest other that it ends in, or noHistory
	length  int32

	banned []arc
	only   [][]arc // each is all that some restriction allows
}

const noHistory = -1

// restrictions are those of a network, by its arcs.
type restrictions struct {
	histories []history
	next      map[[2]int32]int32 // by history and arc
	nodeOf    []int32            // by history, once there is a graph
}

// placeRestrictions drops those along lines that cannot be travelled.
func (b *builder) placeRestrictions(given []Restriction, arms *grouped[arc]) *restrictions {
	r := &restrictions{next: map[[2]int32]int32{}}
	b.inOrder(len(given), func(k int) {
		course, exits := b.follow(&given[k], arms)
		state := int32(noHistory)
		for _, a := range course {
			if state != noHistory && given[k].Only {
				r.histories[state].only = append(r.histories[state].only, []arc{a})
			}
			state = r.extend(state, a)
		}
		switch {
		case state == noHistory:
		case given[k].Only:
			r.histories[state].only = append(r.histories[state].only, exits)
		default:
			r.histories[state].banned = append(r.histories[state].banned, exits...)
		}
	})
	r.linkShorter()
	return r
}

// follow returns the arcs up to a restriction's turn, and those that it names beyond.
func (b *builder) follow(r *Restriction, arms *grouped[arc]) (course, exits []arc) {
	junction, found := b.junctionAt(r.Joint)
	if !found {
		return nil, nil
	}
	from, _ := b.armAlong(arms.of(junction), []orb.Point{r.From})
	if from < 0 || !b.isOpen(from.reversed()) {
		return nil, nil
	}
	course = []arc{from.reversed()}
	for via := r.Via; len(via) > 0; {
		a, passed := b.armAlong(arms.of(junction), via)
		if a < 0 {
			return nil, nil
		}
		course, via, junction = append(course, a), via[passed:], b.head(a)
	}
	for k := range r.To {
		if a, _ := b.armAlong(arms.of(junction), r.To[k:k+1]); a >= 0 {
			exits = append(exits, a)
		}
	}
	return course, exits
}

// armAlong returns the arm that begins with some points or that they begin with, and how many it has; or -1.
func (b *builder) armAlong(arms []arc, points []orb.Point) (found arc, passed int) {
	for _, a := range arms {
		at, last, step := b.shapeOf(a)
		for passed = 0; at != last && passed < len(points); at += step {
			if vertex := b.shape[at+step]; b.points[vertex] == points[passed] {
				passed++
			} else if vertex < b.starts[len(b.lines)] { // and not one that was put into a long segment
				break
			}
		}
		if at == last || passed == len(points) {
			return a, passed
		}
	}
	return -1, 0
}

func (r *restrictions) extend(state int32, a arc) int32 {
	key := [2]int32{state, int32(a)}
	if next, isKnown := r.next[key]; isKnown {
		return next
	}
	h := history{last: a, before: state, shorter: noHistory, length: 1}
	if state != noHistory {
		h.length += r.histories[state].length
	}
	r.next[key], r.histories = int32(len(r.histories)), append(r.histories, h)
	return r.next[key]
}

func (r *restrictions) linkShorter() {
	order := make([]*history, len(r.histories))
	for k := range order {
		order[k] = &r.histories[k]
	}
	slices.SortFunc(order, func(a, b *history) int { return cmp.Compare(a.length, b.length) })
	for _, h := range order {
		if h.before != noHistory {
			h.shorter = r.after(r.histories[h.before].shorter, h.last)
		}
	}
}

// after returns the history once an arc has been travelled too.
func (r *restrictions) after(state int32, a arc) int32 {
	for {
		if next, isKnown := r.next[[2]int32{state, int32(a)}]; isKnown {
			return next
		}
		if state == noHistory {
			return noHistory
		}
		state = r.histories[state].shorter
	}
}

// endsIn reports whether the last arcs of a history are another one.
func (r *restrictions) endsIn(state, end int32) bool {
	for state != end && state != noHistory {
		state = r.histories[state].shorter
	}
	return state == end
}

func (r *restrictions) allows(state int32, a arc) bool {
	leavesOut := func(exits []arc) bool { return !slices.Contains(exits, a) }
	for ; state != noHistory; state = r.histories[state].shorter {
		if h := &r.histories[state]; slices.Contains(h.banned, a) || slices.ContainsFunc(h.only, leavesOut) {
			return false
		}
	}
	return true
}

// markStrict marks the junctions at which it matters where one comes from: those of restrictions, those near them, and
// on from these the ones that only join two lines.
func (r *restrictions) markStrict(n *network, arms *grouped[arc]) []bool {
	isStrict := make([]bool, len(n.junctions))
	away := slices.Repeat([]float64{math.Inf(1)}, len(n.junctions))
	var waiting []int32
	for _, h := range r.histories {
		if junction := n.head(h.last); !isStrict[junction] {
			isStrict[junction], away[junction], waiting = true, 0, append(waiting, junction)
		}
	}
	reach := noUTurnMetres * n.scale / n.metres
	for ; len(waiting) > 0; waiting = waiting[1:] {
		for _, a := range arms.of(waiting[0]) {
			next, steps := n.head(a), away[waiting[0]]+n.along[n.links[a.link()].last]
			count := len(arms.of(next))
			if steps <= reach && steps < away[next] && count <= mostArms || count <= 2 && !isStrict[next] {
				isStrict[next], away[next], waiting = true, steps, append(waiting, next)
			}
		}
	}
	return isStrict
}
