package roads

import (
	"fmt"
	"math"

	"github.com/paulmach/orb"

	"geotour/geo"
	"geotour/internal/geodesy"
)

// scrapDetour is how many metres further a stop may snap, to get past a scrap of road.
const scrapDetour = 200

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

func (x *index) snap(p orb.Point, standings []standing, options Options) (Snap, berth) {
	at := x.InSpace(p)
	nearest := x.nearest(&at, math.Inf(1), nil)
	snap, place := x.snapTo(nearest, p, options.SnapLimit)
	if standings[nearest.link] != scrap || options.SnapToScraps {
		return snap, place
	}
	if other := x.nearest(&at, math.Sqrt(nearest.square)+scrapDetour/x.metres, standings); other.link >= 0 {
		if better, there := x.snapTo(other, p, options.SnapLimit); better.OnRoad {
			better.PassedScrap = other.square > nearest.square
			return better, there
		}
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

// Snaps returns where each stop meets the roads, to be read only.
func (r *Router) Snaps() []Snap { return r.snaps }

// Hub returns the first stop of the largest group of stops that can all reach each other. It serves as the base
// of Reason where there is no depot.
func (r *Router) Hub() int {
	counts, most := map[int32]int{}, 0
	for _, node := range r.nodes {
		if node >= 0 {
			counts[r.part[node]]++
			most = max(most, counts[r.part[node]])
		}
	}
	for stop, node := range r.nodes {
		if node >= 0 && counts[r.part[node]] == most {
			return stop
		}
	}
	return 0
}

// Reason says why there is no way from base to a stop and back, in words that follow the stop's name. It is
// empty if there is one. Reason(stop, stop) tells whether the stop is on the roads at all.
func (r *Router) Reason(stop, base int) string {
	switch node, other := r.nodes[stop], r.nodes[base]; {
	case math.IsNaN(r.snaps[stop].Distance):
		return "it has no position"
	case node < 0:
		return fmt.Sprintf("the nearest road is %s away, beyond the snapping limit of %s",
			r.spell(r.snaps[stop].Distance), r.spell(r.limit))
	case other < 0:
		return "the place to reach it from is off the roads"
	case r.island[node] != r.island[other]:
		return "its road is on an island, not joined to the rest of the network"
	case r.part[node] != r.part[other]:
		return "one-way roads allow no round trip to it"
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
