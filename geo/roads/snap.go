package roads

import (
	"fmt"
	"math"
	"slices"

	"github.com/paulmach/orb"

	"geotour/geo"
	"geotour/geo/roads/internal/hierarchy"
	"geotour/internal/geodesy"
)

const (
	// scrapDetour is how many metres further a stop may snap, to get past a scrap of road.
	scrapDetour = 200
	// privateFactor is how many times as far a stop may snap, to keep off private roads and tracks.
	privateFactor = 2
	// junctionMetres is how far into a road a vehicle is still on the junction.
	junctionMetres = 5
)

// Snap is where a stop meets the roads.
type Snap struct {
	// Point is the place on a line, even if it lies beyond the limit.
	Point orb.Point
	// Distance is the metres, or units of the plane, from the stop to Point; NaN for a stop without a position.
	Distance float64
	// OnRoad is false for a stop without a position, or beyond the limit. It then reaches no other.
	OnRoad bool
	// PassedScrap tells that a nearer line was passed over, as a tiny island or a one-way dead end.
	PassedScrap bool
}

// berth is a stop's place in the network.
type berth struct {
	link   int32
	offset geo.Cost // from the link's start
}

func (n *Network) snap(p orb.Point, options Options) (Snap, berth) {
	at := n.InSpace(p)
	chosen := n.index.nearest(&at, math.Inf(1), func(segment) bool { return true })
	snap, place := n.index.snapTo(chosen, p, options.SnapLimit)
	prefer := func(within float64, accepts func(l *link, s standing) bool) {
		other := n.index.nearest(&at, within, func(s segment) bool {
			return !n.links[s.link].isFerry && accepts(&n.links[s.link], n.standing[s.link])
		})
		if other.link < 0 {
			return
		}
		if better, there := n.index.snapTo(other, p, options.SnapLimit); better.OnRoad {
			better.PassedScrap = snap.PassedScrap
			chosen, snap, place = other, better, there
		}
	}
	if n.links[chosen.link].isFerry {
		prefer(options.SnapLimit, func(*link, standing) bool { return true })
	}
	if nearest := chosen.square; n.standing[chosen.link] == scrap && !options.SnapToScraps {
		within := math.Sqrt(nearest) + scrapDetour/n.metres
		if n.links[chosen.link].access == Private { // it is open only as a last stretch, and is none
			within = max(within, options.SnapLimit)
		}
		prefer(within, func(_ *link, s standing) bool { return s == sound })
		snap.PassedScrap = chosen.square > nearest
	}
	if n.links[chosen.link].access == Private {
		prefer(privateFactor*math.Sqrt(chosen.square), func(l *link, s standing) bool {
			return l.access != Private && s == sound
		})
	}
	return snap, place
}

func (x *index) snapTo(f foot, p orb.Point, limit float64) (Snap, berth) {
	from, to := x.shape[f.at], x.shape[f.at+1]
	offset := rounded(x.along[f.at] + f.share*(x.along[f.at+1]-x.along[f.at]))
	var snap Snap
	switch {
	case f.share < 1 && offset == rounded(x.along[f.at]):
		snap.Point = x.points[from]
	case f.share == 1 || offset >= rounded(x.along[f.at+1]):
		snap.Point, offset = x.points[to], rounded(x.along[f.at+1])
	default:
		snap.Point = x.pointAbove(between(&x.positions[from], &x.positions[to], f.share))
	}
	snap.Distance = x.Distance(p, snap.Point)
	snap.OnRoad = snap.Distance <= limit
	return snap, berth{link: f.link, offset: offset}
}

// pullToJunction puts a stop onto a restricted junction, if to turn round at the stop would be a banned turn in all but
// name.
func (r *Router) pullToJunction(stop int, p orb.Point) {
	b, snap := &r.berths[stop], &r.snaps[stop]
	l := &r.links[b.link]
	side, away, offset := 0, b.offset, geo.Cost(0)
	if length := r.lengthOf(l); 2*b.offset > length {
		side, away, offset = 1, length-b.offset, length
	}
	if r.goesOn[stop] && l.isTwoWay() && float64(away) <= junctionMetres*r.scale/r.metres &&
		slices.ContainsFunc(r.arms.of(l.ends[side]), r.differsAtJunction) {
		b.offset, snap.Point = offset, r.points[r.junctions[l.ends[side]]]
		snap.Distance = r.Distance(p, snap.Point)
	}
}

// Snaps returns where each stop meets the roads, to be read only.
func (r *Router) Snaps() []Snap { return r.snaps }

// Hub returns the first stop of the largest group of stops that can all reach each other. It serves as the base
// of Reason where there is no depot.
func (r *Router) Hub() int {
	counts, most := map[berth]int{}, 0
	for stop, snap := range r.snaps {
		if snap.OnRoad {
			counts[r.groupOf(stop)]++
			most = max(most, counts[r.groupOf(stop)])
		}
	}
	hub := -1
	for stop, snap := range r.snaps {
		if snap.OnRoad && counts[r.groupOf(stop)] == most && (hub < 0 || r.inMain(stop) && !r.inMain(hub)) {
			hub = stop
		}
	}
	return max(hub, 0)
}

// groupOf is equal for stops that could reach each other if all turns were allowed.
func (r *Router) groupOf(stop int) berth {
	b := r.berths[stop]
	ends := r.links[b.link].ends
	if junction := r.junctionOf(b); junction >= 0 {
		ends = [2]int32{junction, junction}
	}
	if r.part[ends[0]] != r.part[ends[1]] {
		return b
	}
	return berth{link: r.part[ends[0]], offset: -1}
}

// inMain reports whether restrictions are known to leave the stop a way to and from the main part of the network.
func (r *Router) inMain(stop int) bool {
	return len(r.isInMain) == 0 || r.isInMain[r.berths[stop].link]
}

// refusesSome reports whether some legs may not end at a stop, as a route could not go on.
func (r *Router) refusesSome(stop int) (refuses bool) {
	r.eachPort(stop, false, func(p port) {
		_, found := firstAt(r.refusals, p.spot)
		refuses = refuses || found && p.goesOn
	})
	return refuses
}

func (r *Router) hasWay(from, to int) bool {
	_, w := r.bestWay(from, to)
	return w != hierarchy.Never
}

// Reason says why there is no way from base to a stop and back, in words that follow the stop's name. It is
// empty if there is one. Reason(stop, stop) tells whether the stop is on the roads at all.
func (r *Router) Reason(stop, base int) string {
	islandOf := func(stop int) int32 { return r.island[r.links[r.berths[stop].link].ends[0]] }
	switch {
	case math.IsNaN(r.snaps[stop].Distance):
		return "it has no position"
	case !r.snaps[stop].OnRoad:
		return fmt.Sprintf("the nearest road is %s away, beyond the snapping limit of %s",
			r.spell(r.snaps[stop].Distance), r.spell(r.limit))
	case !r.snaps[base].OnRoad:
		return "the place to reach it from is off the roads"
	case islandOf(stop) != islandOf(base):
		return "its road is on an island, not joined to the rest of the network"
	case r.groupOf(stop) != r.groupOf(base):
		return "one-way roads allow no round trip to it"
	case stop == base || r.inMain(stop) && r.inMain(base) && !r.refusesSome(stop) && !r.refusesSome(base):
	case !r.hasWay(base, stop) || !r.hasWay(stop, base):
		return "turn restrictions allow no round trip to it"
	}
	return ""
}

func (r *Router) spell(distance float64) string {
	switch {
	case r.unit != "":
		value := distance
		if r.unit != geo.Unscaled {
			value = distance * r.metres / r.unit.Metres()
		}
		if value < 1 {
			return fmt.Sprintf("%.3g %s", value, r.unit)
		}
		return fmt.Sprintf("%.12g %s", math.Round(value*1000)/1000, r.unit)
	case r.Metric == geodesy.Plane:
		return fmt.Sprintf("%.7g units", distance)
	case distance < 10_000:
		return fmt.Sprintf("%.5g m", distance)
	default:
		return fmt.Sprintf("%.1f km", distance/1000)
	}
}
